import pytest
from scratch import COPY, VALIDATOR, WRAPPER, found

IMPORT = "from shop.prices import net_price\n"
BODY = "    return net_price(a, b)\n"
METHOD = "class A:\n    {}\n    @staticmethod{}\n    def _net(a, b):\n    " + BODY

WAIVED = {
    "above": "# ratchet-ignore: why\n\n# more\ndef _net(a, b):\n" + BODY,
    "after code": "def _net(a, b):  # noqa  # Ratchet-Ignore [yagni, wrapper] : why\n" + BODY,
    "inside brackets": "def _net(\n    # ratchet-ignore: why\n    a, b\n):\n" + BODY,
    "above a decorator": METHOD.format("# ratchet-ignore: why", ""),
    "after a decorator": METHOD.format("", "  # ratchet-ignore: why"),
    "above its class": "# ratchet-ignore: why\n" + METHOD.format("", ""),
}
NOT_WAIVED = {
    "after the line before": "X = 1  # ratchet-ignore: why\ndef _net(a, b):\n" + BODY,
    "above another statement": "# ratchet-ignore: why\nX = 1\ndef _net(a, b):\n" + BODY,
    "after its class": METHOD.format("", "").replace("A:", "A:  # ratchet-ignore: why"),
    "at the end": "def _net(a, b):\n" + BODY + "# ratchet-ignore: why\n",
    "in a docstring": '"""\n# ratchet-ignore: why\n"""\ndef _net(a, b):\n' + BODY,
    "other tag": "# ratchet-ignore[exists]: why\ndef _net(a, b):\n" + BODY,
}


@pytest.mark.parametrize("code", WAIVED.values(), ids=WAIVED)
def test_waived(project, code):
    result = project.judge({"shop/a.py": IMPORT + code})
    assert (result.findings, [(w.by, w.reason) for w in result.waived]) == (
        (),
        [("comment", "why")],
    )


@pytest.mark.parametrize("code", NOT_WAIVED.values(), ids=NOT_WAIVED)
def test_not_waived(project, code):
    result = project.judge({"shop/a.py": IMPORT + code})
    assert (len(result.findings), result.waived) == (1, ())


def test_comment_after_a_wrapped_pattern(project):
    code = VALIDATOR.replace("compile(", "compile(\n    ").replace(
        '$")', '$"\n)  # ratchet-ignore: staff only'
    )
    assert [waived.reason for waived in project.judge({"shop/a.py": code}).waived] == ["staff only"]


@pytest.mark.parametrize("scope", ["staged", "all"])
@pytest.mark.parametrize(
    ("comment", "note"),
    [
        ("# ratchet-ignore", "no reason"),
        ("# ratchet-ignore:  # noqa: E501", "no reason"),
        ("# ratchet-ignore[wraper]: x", "'wraper'"),
    ],
)
def test_comment_that_does_not_work_gets_a_note(project, scope, comment, note):
    project.stage({"shop/a.py": WRAPPER.replace("def", f"{comment}\ndef")})
    result = project.check(scope=scope)
    assert (
        len(result.findings) == 1 and "shop/a.py:4" in result.notes[0] and note in result.notes[0]
    )


def test_a_comment_is_named_once_when_it_is_added(project):
    code = WRAPPER.replace("def", "# ratchet-ignore: a cache comes next\ndef")
    assert "a cache comes next" in project.judge({"shop/a.py": code}).notes[0]
    project.commit()
    assert project.judge({"shop/a.py": "X = 1\n" + code}).notes == ()


def test_the_audit_honours_a_comment_on_either_copy(project):
    project.commit({"shop/a.py": "# ratchet-ignore: runs without the package\n" + COPY})
    result = project.check(scope="all")
    assert (found(result), [waived.finding.path for waived in result.waived]) == ([], ["shop/a.py"])


def test_comments_can_be_turned_off(project):
    project.commit({".ratchet/config.toml": "ignore-comments = false\n"})
    result = project.judge({"shop/a.py": IMPORT + WAIVED["above"]})
    assert len(result.findings) == 1 and "ignore-comments = false" in result.notes[0]
