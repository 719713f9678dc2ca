"""How a name is used on a line."""

import pytest

from ratchet_gate.python.cst.mentions import references_on
from ratchet_gate.python.text.outline import Module

USES = {
    "def it(): pass": "DEFINED",
    "def f(it=1): pass": "DEFINED",
    "class it: pass": "DEFINED",
    "from it.a import b": "IMPORTED",
    "from a import b as it": "IMPORTED",
    '__all__ = ["it"]': "EXPORTED",
    '__all__.append("it")': "EXPORTED",
    '__all__ = []; step = "it"': "QUOTED",
    "global it": "DECLARED",
    "a, *it = b": "ASSIGNED",
    "a.it += 1": "ASSIGNED",
    "del it": "ASSIGNED",
    "for it in a: pass": "ASSIGNED",
    "it[0] = 1": "READ",
    "it.a = 1": "READ",
    "class A(m.it[T]): pass": "INHERITED",
    "class A(list[it]): pass": "READ",
    "a().it()": "CALLED",
    "@it": "CALLED",
    "f(it=1)": "KEYWORD",
    "f(it)": "READ",
    'f("a.it" "")': "QUOTED",
    'x = f"{it()}"': "CALLED",
    "it = it": "ASSIGNED READ",
    'def f(): "Call it."': "",
    "its = 'its'  # it": "",
}


@pytest.mark.parametrize(("code", "expected"), USES.items())
def test_how_a_name_is_used(code, expected):
    lines = Module("a.py", code + "\n").statements
    references = [each for line in lines for each in references_on(line).get("it", [])]
    assert sorted(reference.how.name for reference in references) == expected.split()
