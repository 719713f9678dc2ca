"""Words in docstrings and comments waive a finding only in the open."""

import pytest
from scratch import COPY, found
from test_copy import BODY, HEADER, REFUND

NO_EXCUSE = [
    "Not a duplicate of anything.",
    "This is not a duplicate of net_price.",
    "It isn't an exact duplicate of net_price.",
    "Remove duplicates from net_price.",
    "A duplicate of net_prices.",
    "A duplicate of something else.",
]
BRANCHES = "def f(a):\n    if a:\n        g(1){}\n    else:\n        g(1)\n\nf(1)\n"
STAND_IN = 'class _Box:\n    """{}"""\n    def _put(self): print(1)\n\n_Box()\n'
# Each sample with a gap, the words for it, and the one finding that they waive.
WAIVED = {
    "branches": (BRANCHES, "  # both on purpose", "defensive", "comment"),
    "a stand-in": (STAND_IN, "It mimics a queue.", "unused", "docstring"),
    "deprecated": ('def f():\n    """{}"""\n    print(1)\n', "Deprecated.", "unused", "docstring"),
    "obsolete": ("def old():\n    print(1){}\n", "  # obsolete", "unused", "comment"),
    "full name": ('"""{}"""\ndef go():\n    print(1)\n', "Call shop.a.go.", "unused", "docstring"),
    "noqa": ("def _f(a):{}\n    print(1)\n\n_f(1)\n", "  # noqa: ARG001", "unused", "comment"),
}
PROBE = "class A:\n    {}\n    b = 1\n\ndef f(a: A):\n    {}\n    hasattr(a, 'zz')\nf(1)\n"
IDLE_WORDS = {
    "locals": ("def _f(a):\n    # see locals()\n    print(1)\n\n_f(1)\n", "unused"),
    "a warning": ('def _f():\n    """Deprecated: warn(it)."""\n    print(1)\n', "unused"),
    "denied": ('def f():\n    """It is not deprecated."""\n    print(1)\n', "unused"),
    "extra": (PROBE.format('"""No extra work."""', ""), "defensive"),
    "isinstance": (PROBE.format("", "# isinstance(a, B)"), "defensive"),
}


def documented(code, docstring):
    return code.replace(":\n", f':\n    """{docstring}"""\n', 1)


@pytest.mark.parametrize("docstring", NO_EXCUSE)
def test_other_words_waive_no_copy(project, docstring):
    result = project.judge({"shop/a.py": documented(COPY, docstring)})
    assert found(result) == ["exists shop/a.py:1 without_tax"]


@pytest.mark.parametrize("scope", ["staged", "all"])
def test_a_declared_duplicate_is_counted_and_named(project, scope):
    project.stage({"shop/a.py": documented(COPY, "Net. A duplicate of\n    `prices.net_price`.")})
    result = project.check(scope=scope)
    [waived] = result.waived
    assert (result.findings, waived.finding.symbol) == ((), "without_tax")
    assert (waived.by, waived.reason) == ("docstring", "A duplicate of `prices.net_price`.")
    assert scope == "all" or "`without_tax` at shop/a.py:1" in result.notes[0]


def test_a_declared_duplicate_waives_no_further_one(project):
    project.commit({"shop/prices.py": documented(COPY, "A duplicate of what the till has.")})
    assert found(project.judge({"shop/a.py": COPY})) == ["exists shop/a.py:1 without_tax"]


def test_a_near_copy_is_waived_likewise(project):
    project.commit({"shop/a.py": REFUND})
    result = project.judge({"shop/b.py": documented(f"{HEADER}\n{BODY}", "Duplicate of refund.")})
    assert [(each.finding.tag, each.by) for each in result.waived] == [("copy", "docstring")]


@pytest.mark.parametrize(("code", "words", "tag", "by"), WAIVED.values(), ids=WAIVED)
def test_other_excuses_are_named(project, every_tag, code, words, tag, by):
    assert found(project.judge({"shop/a.py": code.format("")}), tag)
    result = project.judge({"shop/a.py": code.format(words)})
    assert not result.findings and len(result.notes) == 1
    assert [(each.finding.tag, each.by) for each in result.waived] == [(tag, by)]


@pytest.mark.parametrize(("code", "tag"), IDLE_WORDS.values(), ids=IDLE_WORDS)
def test_prose_is_not_taken_for_code(project, every_tag, code, tag):
    assert len(found(project.judge({"shop/a.py": code}), tag)) == 1
