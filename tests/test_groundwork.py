"""Public code may be committed before its caller, and a mark can waive the findings of a tag."""

import json

import pytest
from scratch import PRICES, WRAPPER, found

pytestmark = pytest.mark.usefixtures("every_tag")

STRICT = {".ratchet/config.toml": 'mode = "strict"\nfail-on = "likely"\nwarn = ["budget"]\n'}
USED = PRICES + "print(net_price)\n"
EXPORT = """\
def export(rows):
    return _joined(rows) + "."
def _joined(rows):
    return ";".join(rows)
"""


@pytest.fixture
def strict(project):
    project.commit(STRICT | {"shop/prices.py": USED})
    return project


def marks_of(project):
    return [json.loads(file.read_text()) for file in project.root.glob(".ratchet/marks/*")]


def test_it_warns_in_a_commit_and_blocks_the_branch(strict):
    strict.stage({"shop/prices.py": USED + EXPORT})
    staged = strict.check(scope="staged")
    assert [(each.symbol, each.grade) for each in staged.findings] == [
        ("export", "likely"),
        ("_joined", "likely"),
    ]
    assert not staged.blocked and "will block the branch" in strict.gate().stdout
    assert staged.findings[0].advice == "Use it, or else delete `export`."
    strict.commit()
    branch = strict.check(base="HEAD^")
    assert branch.blocked and branch.findings == staged.findings


def test_private_code_and_an_orphan_block_at_once(strict):
    assert strict.judge({"shop/prices.py": USED + "def _spare(): ...\n"}).blocked
    assert strict.judge({"shop/prices.py": PRICES + "print()\n"}).blocked


def test_it_hides_no_guard(strict):
    guard = "def first(rows):\n    if rows:\n        if rows:\n            return rows[0]\n"
    result = strict.judge({"shop/prices.py": USED + guard})
    assert [each.tag for each in result.findings if result.blocks(each)] == ["defensive"]


def test_a_mark_waives_what_the_change_has_and_nothing_later(strict):
    strict.stage({"shop/prices.py": USED + "def _spare(): ...\n"})
    done = strict.gate("accept", "a hook follows", "--tag", "unused")
    assert "waives unused `_spare`" in done.stdout and "still" not in done.stdout
    result = strict.judge({"shop/prices.py": USED + "def _spare():\n    return 1\n"})
    assert [(each.by, each.reason) for each in result.waived] == [("mark", "a hook follows")]
    assert not result.blocked and any("a hook follows" in note for note in result.notes)
    result = strict.judge({"shop/prices.py": USED + "def _more(): ...\ndef _spare(): ...\n"})
    assert found(result) == ["unused shop/prices.py:5 _more"]


def test_it_covers_only_the_named_tags_and_says_what_is_left(strict):
    strict.stage({"shop/cart.py": WRAPPER + "print(_net(1, 2))\n", "run.log": "ok\n"})
    done = strict.gate("accept", "read by a test", "--tag", "stray")
    assert "This still blocks: wrapper `_net`" in done.stdout
    [mark] = marks_of(strict)
    assert (mark["version"], mark["lines"], len(mark["findings"])) == (2, 0, 1)


def test_a_mark_without_findings_keeps_the_first_format(strict):
    strict.stage({"run.log": "ok\n", "shop/a.py": "print(1)\n"})
    done = strict.gate("accept", "large")
    assert '`ratchet-gate accept "reason" --tag stray`' in done.stdout
    [mark] = marks_of(strict)
    assert mark["version"] == 1 and "findings" not in mark


@pytest.mark.parametrize("tag", ["unusd", ","])
def test_an_unknown_tag_writes_nothing(strict, tag):
    done = strict.gate("accept", "why", "--tag", tag)
    assert (done.returncode, marks_of(strict)) == (2, []) and "The tags are" in done.stderr


def test_the_note_on_a_needless_comment_says_to_delete_it(strict):
    code = "# ratchet-ignore: the caller follows\ndef export(): ...\nexport()\n"
    [note] = strict.judge({"shop/prices.py": USED + code}).notes
    assert "Delete it" in note
