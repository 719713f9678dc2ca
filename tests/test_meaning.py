"""Names mean what Python says, and a guard that can matter is not called needless."""

from textwrap import dedent, indent

import pytest
from programs import output
from scratch import found

from ratchet_gate.python.model import Module
from ratchet_gate.python.model.shape import body_shape

PLAN = "class Plan:\n    seats = 1\n"
RECORD = "from dataclasses import dataclass, field\n@dataclass\nclass Plan:\n    total: int\n"
SET_UP = "class Plan:\n    def __init__(self):\n        self.total = 0\n"
TOTAL = "def f(plan: Plan):\n    return getattr(plan, 'total', 0)\n"
TWICE = "    if {0}:\n        return 1\n    {1}\n    if {0}:\n        return 2\n"
INSIDE = "    if {0}:\n        if {0}:\n            return 1\n        return 2\n"
TIMER = "import time\nclass Timer:\n    {}\n    def over(self):\n        return time.time() > 9\n"

# Each has a guard that matters, and then the nearest one that does not.
GUARDS = {
    "a parameter hides a class": (
        PLAN + "def f(Plan):\n    plan = Plan()\n    return getattr(plan, 'seats', 0)\n",
        PLAN + "def f():\n    plan = Plan()\n    return getattr(plan, 'seats', 0)\n",
    ),
    "a comprehension hides a parameter": (
        PLAN
        + "def f(plan: Plan, rows):\n    return [getattr(plan, 'seats', 0) for plan in rows]\n",
        PLAN + "def f(plan: Plan, rows):\n    return [getattr(plan, 'seats', 0) for _ in rows]\n",
    ),
    "a lambda hides self": (
        PLAN + "    def f(self):\n        return lambda self: getattr(self, 'seats', 0)\n",
        PLAN + "    def f(self):\n        return lambda: getattr(self, 'seats', 0)\n",
    ),
    "a type parameter hides a class": (
        PLAN + "def f[Plan](plan: Plan):\n    return getattr(plan, 'seats', 0)\n",
        PLAN + "def f[T](plan: Plan):\n    return getattr(plan, 'seats', 0)\n",
    ),
    "getattr is another function": (
        PLAN + "def f(plan: Plan, getattr):\n    return getattr(plan, 'seats', 0)\n",
        PLAN + "def f(plan: Plan, other):\n    return getattr(plan, 'seats', 0)\n",
    ),
    "a coroutine is not its result": (
        PLAN + "async def get() -> Plan: ...\nasync def f():\n    return hasattr(get(), 'seats')\n",
        PLAN + "def get() -> Plan: ...\nasync def f():\n    return hasattr(get(), 'seats')\n",
    ),
    "a class lacks the attributes of its objects": (
        SET_UP + "    @classmethod\n    def f(cls):\n        return hasattr(cls, 'total')\n",
        SET_UP + "    def f(self):\n        return hasattr(self, 'total')\n",
    ),
    "the constructor hands the object on first": (
        SET_UP.replace("self.total", "f(self)\n        self.total") + TOTAL,
        SET_UP + TOTAL,
    ),
    "a dataclass without a constructor": (
        RECORD.replace("@dataclass", "@dataclass(init=False)") + TOTAL,
        RECORD + TOTAL,
    ),
    "a subclass skips the constructor": (
        RECORD + "class Free(Plan):\n    def __init__(self): pass\n" + TOTAL,
        RECORD + "class Free(Plan):\n    def __init__(self): super().__init__(0)\n" + TOTAL,
    ),
    "a private attribute of a model": (
        "from pydantic import BaseModel\nclass Plan(BaseModel):\n    _a: int\n"
        + TOTAL.replace("total", "_a"),
        "from pydantic import BaseModel\nclass Plan(BaseModel):\n    total: int\n" + TOTAL,
    ),
    "a decorator may add it": ("from lib import more\n@more\n" + PLAN + TOTAL, PLAN + TOTAL),
    "a subclass may inherit it": (
        PLAN + "import lib\nclass Big(Plan, lib.Sums): ...\n" + TOTAL,
        PLAN + "class Big(Plan): ...\n" + TOTAL,
    ),
    "it is spelt mangled": (
        PLAN + "    __total = 1\n" + TOTAL.replace("total", "_Plan__total"),
        PLAN + "    __sum = 1\n" + TOTAL,
    ),
    "`in` uses an iterator up": (
        "def f(rows):\n    rest = iter(rows)\n" + INSIDE.format("1 in rest"),
        "def f(rows):\n    rest = list(rows)\n" + INSIDE.format("1 in rest"),
    ),
    "a parameter may be an iterator": (
        "def f(rest):\n" + INSIDE.format("1 in rest"),
        "def f(rest: set):\n" + INSIDE.format("1 in rest"),
    ),
    "a property": (
        TIMER.format("@property") + "def f(timer):\n" + TWICE.format("timer.over", "pass"),
        TIMER.format("@cached_property") + "def f(timer):\n" + TWICE.format("timer.over", "pass"),
    ),
    "an annotated assignment": (
        "def f(a):\n" + TWICE.format("a.done", "a.done: bool = True"),
        "def f(a):\n" + TWICE.format("a.done", "done: bool = True"),
    ),
    "a function that is named like a builtin": (
        "def f(a, sorted):\n" + TWICE.format("a.done", "sorted(a)"),
        "def f(a):\n" + TWICE.format("a.done", "sorted(a)"),
    ),
    "a read fills a defaultdict": (
        "def f(key):\n    seen = defaultdict(int)\n" + TWICE.format("key in seen", "seen[key]"),
        "def f(key):\n    seen = dict()\n" + TWICE.format("key in seen", "seen[key]"),
    ),
    "a closure sets it": (
        "def f(a):\n    def g():\n        nonlocal a\n        a = 1\n"
        + TWICE.format("a is None", "g()"),
        "def f(a):\n    def g():\n        a = 1\n" + TWICE.format("a is None", "g()"),
    ),
    "it is set by its mangled name": (
        "class A:\n" + indent("def f(__a):\n" + TWICE.format("__a is None", "_A__a = g()"), "    "),
        "class A:\n" + indent("def f(__a):\n" + TWICE.format("__a is None", "_B__a = g()"), "    "),
    ),
    "it is set by its unmangled name": (
        "class A:\n"
        + indent("def f(_A__a):\n" + TWICE.format("_A__a is None", "__a = g()"), "    "),
        "def f(_A__a):\n" + TWICE.format("_A__a is None", "__a = g()"),
    ),
    "the branches print other text": (
        "def f(a):\n    if a:\n        print(f'{a = }')\n    else:\n        print(f'{a=}')\n",
        "def f(a):\n    if a is None:\n        print(f'{a=}')\n    else:\n        print(f'{a=}')\n",
    ),
    "an error that is no Exception": (
        "class StopError(BaseException): ...\ntry: f()\nexcept (StopError, Exception): pass\n",
        "class StopError(ValueError): ...\ntry: f()\nexcept (StopError, Exception): pass\n",
    ),
}


@pytest.mark.parametrize(("needed", "needless"), GUARDS.values(), ids=GUARDS)
def test_only_the_needless_guard_is_reported(bare, every_tag, needed, needless):
    for code, expected in ((needed, 0), (needless, 1)):
        result = bare.judge({"new.py": code}, disable=["unused"])
        assert (len(found(result, "defensive")), result.skipped) == (expected, ())


@pytest.mark.parametrize(
    ("inner", "expected"),
    [("from subprocess import STARTUPINFO", 0), ("from math import cbrt", 0), ("import math", 1)],
)
def test_an_import_is_sure_only_of_what_every_python_has(project, every_tag, inner, expected):
    guarded = "try:\n    from shop import extra\nexcept ImportError:\n    extra = None\n"
    result = project.judge({"shop/extra.py": inner + "\n", "shop/new.py": guarded})
    assert len(found(result, "defensive")) == expected


USED = {
    "by position in a pattern": """
        from dataclasses import dataclass
        @dataclass
        class _Box:
            side: int = 1
        match _Box():
            case _Box(one): print(one)
        """,
    "in a type comment": "_Rows = list[str]\nrows = []  # type: dict[int, _Rows]\n",
    "in a quoted annotation": "_Row = int\nrows: \"Literal['a b'] or _Row\" = 1\n",
    "mangled": "class _Page:\n    def __size(self): return 1\nprint(_Page()._Page__size())\n",
    "unmangled": "def _A__size(): return 1\nclass _A:\n    size = __size()\nprint(_A.size)\n",
    "as a default of a type parameter": "class _Row: ...\ntype Rows[R = _Row] = list[R]\n",
    "before a class binds it": "def _a(): return 1\nclass _B:\n    _a = _a()\nprint(_B._a)\n",
    "by a call that is printed": "def _show(rows): return rows\nprint(f'{_show(1) = }')\n",
    "through `global`": """
        def _a(): return 1
        def _b(_a):
            def c():
                global _a
                return _a()
            return c, _a
        _b(1)
        """,
}


@pytest.mark.parametrize("code", USED.values(), ids=USED)
def test_used_code_is_not_reported(project, every_tag, code):
    result = project.judge({"shop/new.py": dedent(code)})
    assert (found(result, "unused"), result.skipped) == ([], ())


HIDING_NOTHING = {
    "a parameter": "def _b(_spare): return _spare\n",
    "a local": "def _b(a):\n    _spare = a\n    return _spare\n",
    "a comprehension": "def _b(a): return [_spare for _spare in a]\n",
    "the locals of another function": "def _b(a): return '{a}'.format(**locals())\n",
}


@pytest.mark.parametrize("other", HIDING_NOTHING.values(), ids=HIDING_NOTHING)
def test_a_namesake_in_another_scope_stops_neither_finding_nor_fix(project, every_tag, other):
    result = project.judge({"shop/new.py": f"def _spare(): return 1\n{other}_b(1)\n"})
    assert [(each.symbol, each.fix) for each in result.findings] == [("_spare", "safe")]


def test_a_comma_in_a_subscript_makes_another_function(project):
    pick = (
        "def {}(table, key):\n    rows = sorted(table[key{}], reverse=True)\n    return rows[:3]\n"
    )
    code = pick.format("first", "") + pick.format("second", ",") + pick.format("third", "")
    assert found(project.judge({"shop/new.py": code}), "exists") == ["exists shop/new.py:7 third"]


def test_to_mend_a_syntax_error_adds_only_what_it_edits(project):
    old = "from shop.prices import net_price\ndef _net(a, b):\n    return net_price(a, b)\n"
    project.commit({"shop/new.py": old + "print(\n"})
    assert found(project.judge({"shop/new.py": old + "print()\n"})) == []


NEWER = """\
lazy import subprocess
from shop.prices import net_price
type Rows[T = int] = list[T]
def _net[T: (int, float)](gross: T, rate: T) -> T:
    return net_price(gross, rate)
class Plan[T]:
    seats = 1
def show(plan: Plan, rows: Rows):
    try:
        print(t"{getattr(plan, "seats", 0)!r:>{9}}", f"{"é" + str(_net(1, 2))}")
    except KeyError, Exception:
        subprocess.run(["rm", f"{rows["a"]}"])
    for row in [*rows for _ in rows]:
        if row[*rows]: return True
    return False
print(show)
"""


def test_findings_in_syntax_that_is_newer_than_some_pythons(project, every_tag):
    """`make pythons` runs this on each."""
    result = project.judge({"shop/new.py": NEWER})
    rows = [f"{each.tag} {each.line} {each.fingerprint} {each.fix}" for each in result.findings]
    assert (rows, result.skipped) == (
        [
            "wrapper 4 f14a3536d6b18caa safe",
            "defensive 10 0d9da453fc4c9eeb None",
            "defensive 11 3457e73e0ca84b7b None",
            "native 12 b6e46b229f573318 None",
            "stdlib 13 1bd3f368a5e54bed unsafe",
        ],
        (),
    )
    project.gate("--worktree", "--fix")
    assert 'f"{"é" + str(net_price(1, 2))}"' in project.read("shop/new.py")


def test_very_many_strings_side_by_side_are_no_chain(project):
    result = project.judge({"shop/new.py": "TEXT = (\n" + "    'a line'\n" * 5000 + ")\n"})
    assert result.skipped == ()


# Each prints the same after every fix.
PROGRAMS = {
    "a class reads the global that it then hides": """
        from datetime import date
        class Row:
            date: date
        def _today(): return date.today()
        print(Row.__annotations__)
        """,
    "a class passes over the function around it": """
        _X = 3
        def go():
            _X = 4
            class A:
                _X = _X
            return A._X, _X
        print(go())
        """,
    "a wrapped tuple of one item": """
        def has(names):
            for n in names:
                if n in (
                    "a".upper(),
                ):
                    return True
            return False
        print(has([""]))
        """,
    "an argument of a decorator in parentheses": """
        def _tag(name, junk, n=1):
            return lambda f: (name, n)
        @_tag("a", ("long "
                    "text"))
        def go(): pass
        print(go)
        """,
    "a dead branch holds the only binding": """
        def go(x):
            if x is None:
                return 0
            if x is None:
                y = 1
            def set_it():
                nonlocal y
                y = 2
            return set_it()
        print(go(1))
        """,
    "a generator binds it later": """
        def go(x, values):
            later = ((x := each) for each in values)
            if x is None:
                return 0
            list(later)
            if x is None:
                return 1
            return 2
        print(go(1, [None]))
        """,
    "fields stand at other places": r"""
        def go(x, y):
            if x is None:
                return f"a\0{y}"
            return f"a{y}\0"
        print(ascii(go(None, 1)))
        """,
    "a string above ends like a comment": """
        def has(rows):
            head = '''
            # title'''
            for row in rows:
                if row == head:
                    return True
            return False
        print(has([1]))
        """,
    "an async comprehension in a loop": """
        import asyncio
        async def numbers():
            yield 1
        async def has(rows):
            for row in rows:
                if [n async for n in numbers()]:
                    return True
            return False
        print(asyncio.run(has([1])))
        """,
}


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_no_fix_changes_what_it_prints(bare, every_tag, program):
    bare.write({"main.py": dedent(program)})
    before = output(bare)
    bare.gate("--worktree", "--fix", "--unsafe-fixes")
    assert output(bare) == before


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("try: f()\nexcept E: pass", "try: f()\nexcept* E: pass"),
        ("a = 1\nreturn t'{a}'", "b = 1\nreturn t'{b}'"),
    ],
)
def test_code_that_acts_otherwise_has_another_shape(one, other):
    functions = [f"def f():\n{indent(body, ' ')}" for body in (one, other)]
    first, second = (body_shape(Module("a.py", each).statements[0]) for each in functions)
    assert first.key != second.key
