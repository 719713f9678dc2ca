from textwrap import dedent, indent

import pytest

PLAN = """\
from dataclasses import dataclass


@dataclass
class Plan:
    seats: int


class Meter:
    def __init__(self):
        self.count = 0


"""


def function(body, parameters="rows"):
    return f"def f({parameters}):\n" + indent(dedent(body).strip(), "    ") + "\n"


def guarded(statement, errors="ImportError"):
    return f"try:\n    {statement}\nexcept {errors}:\n    missing = True\n"


def probing(expression, parameters="plan: Plan"):
    return PLAN + function(f"return {expression}", parameters)


# Each with its grade and the proof that its message must give.
REPORTED = {
    "standard module": (guarded("import json"), "likely", "library of Python 3.9"),
    "standard name": (guarded("from typing import Literal"), "likely", "`typing.Literal`"),
    "own module": (guarded("from shop.prices import net_price"), "likely", "part of this package"),
    "field": (probing("getattr(plan, 'seats', 0)"), "likely", "declares it at shop/a.py:6"),
    "field of an item": (
        probing("[hasattr(p, 'seats') for p in plans]", "plans: list[Plan]"),
        "likely",
        "`p.seats` is always there",
    ),
    "field of a mapping's value": (
        probing("hasattr(plans['a'], 'seats')", "plans: dict[str, Plan]"),
        "likely",
        "always there",
    ),
    "field of a loop's variable": (
        PLAN
        + function(
            "for p in other:\n    print(p)\nfor p in plans.values():\n    hasattr(p, 'seats')",
            "plans: dict[str, Plan], other",
        ),
        "likely",
        "always there",
    ),
    "optional that was tested": (
        PLAN + function("if plan:\n    return hasattr(plan, 'seats')", "plan: Plan | None"),
        "likely",
        "always there",
    ),
    "set by the constructor": (probing("hasattr(Meter(), 'count')"), "heuristic", "shop/a.py:11"),
    "never there": (probing("hasattr(plan, 'renew')"), "likely", "`plan.renew` is never there"),
    "enclosing test": (
        function("if rows:\n    print(1)\n    if rows:\n        print(2)"),
        "likely",
        "always true here: the test of `rows` at line 2",
    ),
    "earlier exit": (
        function("if rows is None:\n    return\nlog()\nif rows is None:\n    print(2)"),
        "likely",
        "always false",
    ),
    "opposite in an elif": (
        function("if rows == 1:\n    print(1)\nelif rows != 1:\n    print(2)"),
        "heuristic",
        "always true",
    ),
    "same condition": (
        function("if rows and len(rows) > 0:\n    print(1)"),
        "heuristic",
        "just before it",
    ),
    "equal to else": (
        function("if rows:\n    print(1)\nelse:\n    print(\n        1,\n    )"),
        "likely",
        "the one at line 4",
    ),
    "equal to the next case": (
        function("if rows:\n    a()\n    b()\nelif more:\n    a()\n    b()"),
        "heuristic",
        "the one at line 5",
    ),
    "equal to what follows": (
        function("if not rows:\n    return []\nreturn []"),
        "likely",
        "after it, at line 4",
    ),
    "last of several cases": (
        function("if rows == 1:\n    return 1\nif rows == 2:\n    return 0\nreturn 0"),
        "heuristic",
        "after it",
    ),
    "same as the catch-all": (
        "try:\n    f()\nexcept OSError:\n    g()\nexcept Exception:\n    g()\n",
        "heuristic",
        "the one at line 5",
    ),
    "true, so not None": (
        function("if not rows:\n    sys.exit(1)\nsave()\nif rows is not None:\n    print(2)"),
        "likely",
        "always true",
    ),
    "length, then truth": (
        function("if len(rows) <= 0:\n    return 0\nreturn sum(rows) if rows else 0"),
        "likely",
        "always true",
    ),
    "field of a numbered item": (
        probing("[hasattr(p, 'seats') for n, p in enumerate(sorted(ps))]", "ps: set[Plan]"),
        "likely",
        "always there",
    ),
    "slice": (function("return rows[:9] if len(rows) > 9 else rows"), "heuristic", "a slice"),
    "error beside Exception": (guarded("f()", "(OSError, Exception)"), "heuristic", "`OSError`"),
}
LEFT_ALONE = {
    "platform module": guarded("import fcntl"),
    "module that a build may lack": guarded("import ssl"),
    "newer module": guarded("import tomllib"),
    "newer name": guarded("from typing import Self"),
    "optional package": guarded("import json, yaml"),
    "written by a build": guarded("from shop._version import version"),
    "name that its module lacks": guarded("from shop.prices import gross_price"),
    "call that may import": guarded("import json; json.load(f)"),
    "other errors too": guarded("import json", "(ImportError, OSError)"),
    "second route": "try:\n    from shop import prices\nexcept ImportError:\n    import prices\n",
    "unknown class": probing("hasattr(plan, 'seats')", "plan"),
    "may be None": probing("hasattr(plan, 'seats')", "plan: Plan = None"),
    "missing key": probing("hasattr(plans.get(1), 'seats')", "plans: dict[int, Plan]"),
    "key of a mapping": probing("[hasattr(k, 'seats') for k in plans]", "plans: dict[str, Plan]"),
    "takes more than it says": probing("isinstance(plan, dict) or hasattr(plan, 'seats')"),
    "bound again": PLAN + function("plan = load()\nhasattr(plan, 'seats')", "plan: Plan"),
    "set elsewhere": probing("hasattr(plan, 'renew')") + "def g(p):\n    p.renew = 1\n",
    "given by a subclass": probing("hasattr(plan, 'renew')") + "class Pro(Plan):\n    renew = 1\n",
    "deleted": probing("hasattr(Meter(), 'count')") + "def g(m):\n    del m.count\n",
    "outside base": "import x\nclass A(x.B):\n    def f(self):\n        hasattr(self, 'renew')\n",
    "set later": "class A:\n    def f(self):\n        if not hasattr(self, 'n'):\n"
    "            self.n = 1\n",
    "assertion": PLAN + function("assert hasattr(plan, 'seats')", "plan: Plan"),
    "assigned between": function("if rows:\n    rows = g()\n    if rows:\n        print(2)"),
    "emptied between": function("if rows:\n    rows.pop()\n    if rows:\n        print(2)"),
    "handed on between": function("if rows:\n    g(rows)\n    if rows:\n        print(2)"),
    "changed later in a loop": function(
        "if rows:\n    while g():\n        if rows:\n            rows = []"
    ),
    "double-checked lock": function(
        "if rows.x is None:\n    with lock:\n        if rows.x is None:\n            print(2)"
    ),
    "joined between": function("if rows.x:\n    rows.join(5)\n    if rows.x:\n        print(2)"),
    "fetched between": function("if rows.x:\n    web.get(url)\n    if rows.x:\n        print(2)"),
    "stop flag": function("if rows.x:\n    return\nwhile True:\n    if rows.x:\n        return"),
    "NaN": function("if rows <= 0:\n    return\nif rows > 0:\n    print(2)"),
    "filled in by name": probing("hasattr(plan, 'renew')") + "def g(p, k):\n    setattr(p, k, 1)\n",
    "unpickled": "import pickle\n" + probing("hasattr(plan, 'seats')"),
    "starts as None": PLAN + "@dataclass\nclass A:\n    plan: Plan = field(default=None)\n"
    "    def f(self):\n        hasattr(self.plan, 'seats')\n",
    "closed after a failed constructor": "class A:\n    def __init__(self):\n        self.f = g()\n"
    "    def __del__(self):\n        self.close()\n"
    "    def close(self):\n        hasattr(self, 'f')\n",
    "more than the catch-all": "try:\n    f()\nexcept (OSError, SystemExit):\n    g()\n"
    "except Exception:\n    g()\n",
    "cancelled": guarded("f()", "(asyncio.CancelledError, Exception)"),
    "a call is asked again": function("if g():\n    if g():\n        print(2)"),
    "only one side of an or": function("if rows or more:\n    if rows:\n        print(2)"),
    "empty is not None": function("if rows is not None:\n    if rows:\n        print(2)"),
    "no exit": function("if not rows:\n    print(1)\nif rows:\n    print(2)"),
    "closure": function("if rows:\n    def g():\n        if rows:\n            print(2)"),
    "other strings": function("if rows:\n    print('a')\nelse:\n    print('b')"),
    "explained": function("if rows:\n    # differs soon\n    print(1)\nelse:\n    print(1)"),
    "test that does something": function("if g():\n    return 1\nreturn 1"),
    "list of cases": function("if rows == 1:\n    a()\nelif rows == 2:\n    a()"),
    "not an Exception": guarded("f()", "(KeyboardInterrupt, Exception)"),
}


def defensive(result):
    return [finding for finding in result.findings if finding.tag == "defensive"]


@pytest.mark.parametrize("case", REPORTED)
def test_reported(project, case):
    code, grade, proof = REPORTED[case]
    [finding] = defensive(project.judge({"shop/a.py": code}))
    assert finding.grade == grade
    assert proof in finding.message


@pytest.mark.parametrize("case", LEFT_ALONE)
def test_left_alone(project, case):
    result = project.judge({"shop/a.py": LEFT_ALONE[case], "shop/b.py": guarded("import csv")})
    assert [finding.path for finding in defensive(result)] == ["shop/b.py"]


@pytest.mark.parametrize(("lowest", "count"), [("3.10", 0), ("3.11", 1)])
def test_the_lowest_python_decides(project, lowest, count):
    project.commit({"pyproject.toml": f'[project]\nrequires-python = ">={lowest}"\n'})
    assert len(defensive(project.judge({"shop/a.py": guarded("import tomllib")}))) == count


@pytest.mark.parametrize(
    "needs",
    ["import numpy", "import shop.a", "from os import fork", "def f():\n    import numpy\nf()"],
    ids=["package", "cycle", "platform", "in a function that runs"],
)
def test_an_own_module_that_may_fail(project, needs):
    files = {"shop/a.py": guarded("import shop.b"), "shop/b.py": "import shop.c"}
    assert defensive(project.judge({**files, "shop/c.py": "import json"}))
    assert not defensive(project.judge({"shop/c.py": needs}))


def test_each_probe_of_a_statement_has_its_own_line(project):
    code = probing("[\n    hasattr(plan, 'seats'),\n    hasattr(plan, 'renew'),\n]")
    assert sorted(each.line for each in defensive(project.judge({"shop/a.py": code}))) == [16, 17]


def test_an_old_guard_stays_quiet_when_its_function_changes(project):
    code = REPORTED["enclosing test"][0]
    project.commit({"shop/a.py": code})
    assert not defensive(project.judge({"shop/a.py": code.replace("print(1)", "print(1, 2)")}))
