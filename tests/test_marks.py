import json

import pytest
from scratch import WRAPPER, filler, found, limits

from ratchet_gate import GateError

LARGE = {"a.py": filler(100), "b.py": filler(100, "B"), "requirements.txt": "pytz\n"}
# Format version 1, as released.
STORED = {
    "version": 1,
    "reason": "the export page",
    "date": "2026-01-05T10:00:00+00:00",
    "lines": 200,
    "files": 2,
    "deps": ["pytz"],
    "repo_lines": 203,
    "repo_files": 3,
}
MARK = ".ratchet/marks/export.json"


def written(project):
    return [json.loads(file.read_text()) for file in (project.root / ".ratchet/marks").iterdir()]


def test_accept_writes_and_stages_what_the_change_needs(project):
    project.stage(LARGE)
    assert project.gate("accept", " the export page ", cwd="shop").returncode == 0
    [mark] = written(project)
    assert mark | {"date": STORED["date"]} == STORED
    assert not project.check(scope="staged", mode="strict").blocked


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(STORED).encode(),
        json.dumps(STORED, indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_a_mark_raises_limits_and_waives_packages_but_not_code(project, data):
    result = project.judge(
        {**LARGE, "shop/prices.py": project.read("shop/prices.py") + WRAPPER[35:], MARK: data},
        mode="strict",
    )
    assert (limits(result), [finding.tag for finding in result.findings]) == (
        (3, 0, 260),
        ["wrapper"],
    )
    assert [(w.finding.tag, w.by, w.reason) for w in result.waived] == [
        (tag, "mark", "the export page") for tag in ("dep", "native")
    ]
    assert "the export page" in result.notes[0]


@pytest.mark.parametrize(
    "edit",
    [
        {},
        {MARK: json.dumps(STORED | {"lines": 999})},
        {MARK: None, ".ratchet/marks/again.json": json.dumps(STORED)},
    ],
    ids=["kept", "edited", "renamed"],
)
def test_later_changes_get_nothing(project, edit):
    project.commit({MARK: json.dumps(STORED)})
    assert limits(project.judge({**edit, **LARGE}, mode="strict")) == (1, 0, 60)


def test_a_mark_that_a_merge_brings_in_pays_for_nothing(project):
    project.git("switch", "-qc", "side")
    project.commit({MARK: json.dumps(STORED)})
    project.git("switch", "-q", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")
    assert limits(project.judge(LARGE, mode="strict")) == (1, 0, 60)


def test_a_second_mark_records_only_the_rest(project):
    base = project.git("rev-parse", "HEAD")
    project.commit(LARGE)
    project.gate("accept", "first", "--base", base)
    project.gate("accept", "planned", "--base", base, "--lines", "250", "--files", "1")
    assert sorted((mark["lines"], mark["files"], mark["deps"]) for mark in written(project)) == [
        (50, 0, []),
        (200, 2, ["pytz"]),
    ]
    project.commit()
    assert found(project.check(base=base, mode="strict")) == []


def test_committed_work_is_pointed_to_the_base_flag(project):
    project.commit(LARGE)
    assert 'accept "reason" --base' in project.gate("--base", "HEAD~", "--mode", "strict").stdout
    assert "--base" in project.gate("accept", "too late").stdout


def test_room_can_be_reserved_on_a_clean_tree(project):
    project.gate("accept", "импорт", "--lines", "400")
    assert limits(project.check(mode="strict")) == (1, 0, 460)


def test_refusals_write_nothing(project):
    project.commit({".gitignore": ".ratchet\n"})
    assert [project.gate("accept", reason).returncode for reason in (" ", "ignored")] == [2, 2]
    assert not (project.root / ".ratchet").exists()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"version": 3}, "Upgrade"),
        ({"reason": " "}, "damaged"),
        ({"lines": "9"}, "damaged"),
        ({"deps": "a"}, "damaged"),
        ({"more": 1}, "damaged"),
    ],
)
def test_bad_mark_is_refused(project, edit, message):
    with pytest.raises(GateError, match=message):
        project.judge({MARK: json.dumps(STORED | edit)})


def test_a_failed_accept_leaves_no_mark(project):
    project.stage({"a.py": filler(200)})
    project.write({".git/index.lock": ""})
    assert project.gate("accept", "why").returncode == 2
    assert not (project.root / ".ratchet").exists()
