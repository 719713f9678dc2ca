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
    "just appended": (
        function("names = []\nnames.append(rows)\nnames.extend(g())\nif names:\n    show(names)"),
        "heuristic",
        "`names` is given an item at line 3",
    ),
    "still empty": (
        function("names = []\nlog(rows)\nif names:\n    show(names)"),
        "heuristic",
        "always false here: `names` is made empty",
    ),
    "default": (
        function("if not rows:\n    rows = {}\ng(rows)\nif rows is None:\n    return 0"),
        "heuristic",
        "`rows` is given a default at line 2",
    ),
    "never None on any way": (
        function("if rows:\n    a = [1]\nelse:\n    a = g() or ''\ng(a)\nif a is None:\n    g()"),
        "heuristic",
        "`a` is given a value",
    ),
    "always true": (
        PLAN + function("plan = Plan(rows)\nreturn plan or g()"),
        "heuristic",
        "`plan` is given a true value",
    ),
    "known class": (
        function("text = str(rows).strip()\nif isinstance(text, str):\n    g()"),
        "heuristic",
        "`text` is made a `str`",
    ),
    "split": (
        function("parts = rows.split(',')\nreturn parts[0] if parts else ''"),
        "heuristic",
        "`parts` is made with an item",
    ),
    "length of two tests": (
        function(
            "if not rows:\n    return\nif len(rows) == 1:\n    g()\nelif len(rows) > 1:\n    h()"
        ),
        "heuristic",
        "always true",
    ),
    "wider bound": (function("if rows > 5:\n    if rows > 0:\n        g()"), "heuristic", "always"),
    "other case": (
        function("if rows in ('a', 'b'):\n    return\nif rows == 'a':\n    g()"),
        "heuristic",
        "always false",
    ),
    "negated bound of an int": (
        function("if n <= 0:\n    return\nif n > 0:\n    g()", "n: int"),
        "heuristic",
        "always true",
    ),
    "failed `and`": (
        function("if rows and a:\n    g()\nelse:\n    if rows and a:\n        h()", "rows, a"),
        "likely",
        "always false",
    ),
    "equal arms": (function("return rows.a if len(rows) > 3 else rows.a"), "heuristic", "the same"),
    "arms that meet when it is empty": (
        function("names = sorted(rows)\nreturn ', '.join(names) if names else ''"),
        "heuristic",
        "when `names` is empty",
    ),
    "converted twice": (
        function("price = float(rows)\nreturn round(float(price))"),
        "heuristic",
        "`price` is already of the class `float`",
    ),
    "option of its own parser": (
        "import argparse\n"
        + function(
            "parser = argparse.ArgumentParser()\nparser.add_argument('-n', '--dry-run')\n"
            "args = parser.parse_args()\nreturn getattr(args, 'dry_run', None)"
        ),
        "heuristic",
        "the parser declares it at shop/a.py:4",
    ),
    "optional that the same expression tests": (
        probing("plan and hasattr(plan, 'seats')", "plan: Plan | None"),
        "likely",
        "always there",
    ),
    "property that gives what is stored": (
        PLAN.rstrip() + "\n    @property\n    def n(self):\n        return self.count\n"
        "hasattr(Meter(), 'n')\n",
        "heuristic",
        "always there",
    ),
    "required package": (guarded("from flask import Flask"), "heuristic", "the project requires"),
    "broad guard": (guarded("import json", "Exception"), "heuristic", "standard library"),
    "nothing can raise": (guarded("rows = [1]", "KeyError"), "heuristic", "never runs"),
    "error beside its base": (
        "import json\n" + guarded("f()", "(json.JSONDecodeError, ValueError)"),
        "heuristic",
        "a kind of `ValueError`",
    ),
    "same as the handler of its base": (
        "try:\n    f()\nexcept FileNotFoundError:\n    g()\nexcept OSError:\n    g()\n",
        "heuristic",
        "the one at line 5",
    ),
    "error beside Exception": (guarded("f()", "(OSError, Exception)"), "heuristic", "`OSError`"),
}
LEFT_ALONE = {
    "platform module": guarded("import fcntl"),
    "module that a build may lack": guarded("import ssl"),
    "import at shutdown": "class A:\n    def __del__(self):\n"
    + indent(guarded("import json"), " " * 8),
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
    "taken out again": function("a = []\na.append(rows)\na.pop()\nif a:\n    g()"),
    "appended to what may be anything": function("rows.append(1)\nif rows:\n    g()"),
    "filled through another name": function("a = []\nb = a\nb.append(1)\nif a:\n    g()"),
    "filled by a closure": function("a = []\ng(lambda: a.append(1))\nif a:\n    g()"),
    "filled later in a loop": function(
        "a = []\nfor r in rows:\n    if a:\n        g()\n    a.append(r)"
    ),
    "unpacked": function("a = [*rows]\nif a:\n    g()"),
    "split at blanks": function("a = rows.split()\nif a:\n    g()"),
    "a default that may be None": function(
        "if rows is None:\n    rows = g()\nif rows is None:\n    h()"
    ),
    "None on one way": function("a = None\nif rows:\n    a = []\nif a is None:\n    g()"),
    "None the next time round": function(
        "a = []\nwhile g():\n    if a is None:\n        h()\n    a = None"
    ),
    "set in a try": function(
        "a = None\ntry:\n    a = [g()]\nexcept OSError:\n    h()\nif a is None:\n    h()"
    ),
    "a switch": function("debug = False\nif debug:\n    g()"),
    "an object that may be empty": "class A:\n    def __len__(self): ...\n"
    + function("a = A()\nif a:\n    g()"),
    "between two whole numbers": function("if rows > 0:\n    if rows >= 1:\n        g()"),
    "joined, but may be None": function("return ', '.join(rows) if rows else ''"),
    "copied": function("a = list(rows)\nreturn list(a)"),
    "converted on one way": function("if g():\n    rows = int(rows)\nreturn int(rows)"),
    "positional argument, which keeps its dash": "import argparse\n"
    + function(
        "parser = argparse.ArgumentParser()\nparser.add_argument('in-file')\n"
        "args = parser.parse_args()\nreturn getattr(args, 'in_file', None)"
    ),
    "option of a subcommand": "import argparse\n"
    + function(
        "parser = argparse.ArgumentParser()\nrun = parser.add_subparsers().add_parser('run')\n"
        "run.add_argument('--fast')\nargs = parser.parse_args()\nreturn hasattr(args, 'fast')"
    ),
    "made without its constructor": probing("hasattr(Meter(), 'count')")
    + "object.__new__(Meter)\n",
    "inner module of a required package": guarded("from flask.json.provider import JSONProvider"),
    "a name that may be unbound": guarded("text = unicode", "NameError"),
    "unpacking": guarded("a, b = rows", "ValueError"),
    "unrelated errors": guarded("f()", "(KeyError, ValueError)"),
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


@pytest.mark.parametrize(
    ("entry", "count"),
    [
        ('dependencies = ["PyYAML>=6"]', 1),
        ("dependencies = [\"PyYAML; sys_platform == 'linux'\"]", 0),
        ('[project.optional-dependencies]\nall = ["PyYAML"]', 0),
    ],
)
def test_only_what_is_always_installed_needs_no_guard(project, entry, count):
    project.commit({"pyproject.toml": f'[project]\nname = "shop"\n{entry}\n'})
    assert len(defensive(project.judge({"shop/a.py": guarded("import yaml")}))) == count


def test_of_two_equal_guards_the_new_one_is_reported(project):
    old = "    if g() and hasattr(plan, 'seats'):\n        g()\n"
    head = PLAN + "def f(plan: Plan):\n"
    project.commit({"shop/a.py": head + old})
    [finding] = defensive(project.judge({"shop/a.py": head + "    hasattr(plan, 'seats')\n" + old}))
    assert finding.line == head.count("\n") + 1
