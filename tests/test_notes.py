"""A change is told of what it loosens, and of nothing that was loose before."""

import json

import pytest
from scratch import WRAPPER

BASELINE = ".ratchet/baseline.jsonl"
COMMENT = "# ratchet-ignore: {}\n"
RULE = "gen/** linguist-generated\n"


def entry(tag, shape):
    row = {"version": 1, "path": "a.py", "symbol": "f", "tag": tag, "shape": shape}
    return json.dumps(row) + "\n"


def mark(**amounts):
    row = {"version": 1, "reason": "why", "date": "2026-01-05T10:00:00+00:00"}
    row |= {"lines": 0, "files": 0, "deps": [], "repo_lines": 0, "repo_files": 0}
    return json.dumps(row | amounts)


# The files that are there, the change, and its notes.
CASES = {
    "a comment that waives": (
        {},
        {"shop/a.py": WRAPPER.replace("def", COMMENT.format("why") + "def")},
        ["This change adds an ignore comment at shop/a.py:4: why"],
    ),
    "an idle comment after an old one": (
        {"a.py": COMMENT.format("old") + "A = 1\n"},
        {"a.py": COMMENT.format("old") + "A = 1\n" + COMMENT.format("new") + "B = 2\n"},
        [
            "This change adds an ignore comment at a.py:3, which covers none of its findings. "
            "Delete it, unless it is for older code: new"
        ],
    ),
    "two old comments with one reason": (
        {"a.py": (COMMENT.format("old") + "print(1)\n") * 2},
        {"a.py": (COMMENT.format("old") + "print(1)\n") * 2 + "B = 2\n"},
        [],
    ),
    "more entries in the baseline": (
        {BASELINE: entry("wrapper", "1")},
        {BASELINE: entry("wrapper", "1") + entry("yagni", "2") + entry("yagni", "3")},
        ["This change adds to the baseline: 2 yagni. That waives nothing that it adds itself."],
    ),
    "fewer entries in the baseline": (
        {BASELINE: entry("wrapper", "1") + entry("yagni", "2")},
        {BASELINE: entry("wrapper", "1")},
        [],
    ),
    "a repaired baseline": (
        {BASELINE: "=======\n" + entry("wrapper", "1")},
        {BASELINE: entry("wrapper", "1")},
        ["This change adds to the baseline: 1 wrapper. That waives nothing that it adds itself."],
    ),
    "a mark": (
        {},
        {".ratchet/marks/a.json": mark(lines=5, deps=["pytz"])},
        ["This change adds a mark that raises the limit on lines by 5, and accepts pytz: why"],
    ),
    "files that are no marks": (
        {},
        {".ratchet/marks/README.md": "Why.\n", "data/a.json": mark(lines=5)},
        [],
    ),
    "an edit under an old generated header": (
        {"a.js": "// @generated\none()\n"},
        {"a.js": "// @generated\ntwo()\n"},
        [],
    ),
    "a generated header in files that are free anyway": (
        {},
        {"tests/a.js": "// @generated\n", "a.toml": "# @generated\n"},
        [],
    ),
    "an edit beside an old attribute": (
        {".gitattributes": RULE},
        {".gitattributes": RULE + "*.png binary\n"},
        [],
    ),
}


@pytest.mark.parametrize(("old", "new", "notes"), CASES.values(), ids=CASES)
def test_notes(project, old, new, notes):
    project.commit(old)
    assert list(project.judge(new).notes) == notes


def test_new_code_in_the_baseline_is_named(project):
    project.write({"shop/cart.py": WRAPPER})
    project.gate("baseline")
    project.git("add", ".ratchet")
    project.git("commit", "-qm", "the entry comes first")
    named = "The baseline lets new code through: wrapper `_net` in shop/cart.py."
    assert named in project.judge({}).notes
    assert project.check(scope="all").notes == ()
