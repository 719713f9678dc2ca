"""Each idiom is reported, and does the same as the replacement that is advised."""

import collections
import copy
import functools
import itertools
import os
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scratch import found

SEEN = """seen = set()
out = []
for x in items:
    if x not in seen:
        seen.add(x)
        out.append(x)
return out"""
COUNT = "n = {}\nfor x in items:\n    n[x] = n.get(x, 0) + 1\nreturn n"
GROUP = (
    "d = {}\n"
    "for x in items:\n"
    "    if x % 2 not in d:\n"
    "        d[x % 2] = []\n"
    "    d[x % 2].append(x)\n"
    "return d"
)
ANY = "for x in items:\n    if x > 2:\n        return True\nreturn False"
PAIRS = (
    "out = []\nfor i in range(len(items) - 1):\n    out.append(items[i + 1] - items[i])\nreturn out"
)
SLICES = "return [sum(items[i : i + 2]) for i in range(0, len(items), 2)]"
COUNTER = "n = Counter(items)"
UNIQUE = "out = list(dict.fromkeys(items))"
DIFFERENCES = "return [b - a for a, b in itertools.pairwise(items)]"

# The idiom, its line, what the advice must say, and the code after following it.
IDIOMS = {
    "get": (COUNT, 3, COUNTER, f"{COUNTER}\nreturn n"),
    "zero first": (
        COUNT.replace("n[x] = n.get(x, 0) + 1", "if x not in n:\n        n[x] = 0\n    n[x] += 1"),
        3,
        COUNTER,
        f"{COUNTER}\nreturn n",
    ),
    "if and else": (
        COUNT.replace(
            "n[x] = n.get(x, 0) + 1", "if x in n:\n        n[x] += 1\n    else:\n        n[x] = 1"
        ),
        3,
        COUNTER,
        f"{COUNTER}\nreturn n",
    ),
    "filtered": (
        COUNT.replace("n[x] =", "if x:\n        n[x] ="),
        4,
        "Counter(x for x in items if x)",
        "return Counter(x for x in items if x)",
    ),
    "setdefault": (
        GROUP,
        3,
        "d.setdefault(x % 2, [])",
        "d = {}\nfor x in items:\n    d.setdefault(x % 2, []).append(x)\nreturn d",
    ),
    "seen": (SEEN, 3, UNIQUE, f"{UNIQUE}\nreturn out"),
    "seen, with continue": (
        SEEN.replace("not in seen:", "in seen: continue").replace("        ", "    "),
        3,
        UNIQUE,
        f"{UNIQUE}\nreturn out",
    ),
    "list of hashables": (
        "out: list[int] = []\nfor x in items:\n    if x not in out: out.append(x)\nreturn out",
        2,
        UNIQUE,
        f"{UNIQUE}\nreturn out",
    ),
    "any": (ANY, 1, "return any(x > 2 for x in items)", "return any(x > 2 for x in items)"),
    "any of a tuple": (
        ANY.replace("in items", "in len(items), 1"),
        1,
        "return any(x > 2 for x in (len(items), 1))",
        "return any(x > 2 for x in (len(items), 1))",
    ),
    "all": (
        "for x in items:\n    if not x: return False\nreturn True",
        1,
        "return all(x for x in items)",
        "return all(x for x in items)",
    ),
    "none": (
        "for x in items:\n    if x: return False\nreturn True",
        1,
        "return not any(x for x in items)",
        "return not any(x for x in items)",
    ),
    "zip": ("return [b - a for a, b in zip(items, items[1:])]", 1, "pairwise(items)", DIFFERENCES),
    "next index": (PAIRS, 2, "pairwise(items)", DIFFERENCES),
    "previous index": (
        "return [items[i] - items[i - 1] for i in range(1, len(items))]",
        1,
        "pairwise(items)",
        DIFFERENCES,
    ),
    "slices": (
        SLICES,
        1,
        "batched(items, 2)",
        "return [sum(batch) for batch in itertools.batched(items, 2)]",
    ),
}
LEFT_ALONE = {
    "seeded counts": COUNT.replace("{}", "{0: 0}"),
    "counts of the caller": COUNT.replace("n = {}", "n = items"),
    "counts filled before": COUNT.replace("{}", "{}\nn[0] = 5"),
    "sums": COUNT.replace("+ 1", "+ x"),
    "starts at one": COUNT.replace(", 0)", ", 1)"),
    "other key": COUNT.replace("get(x", "get(-x"),
    "running count is read": COUNT.replace("+ 1", "+ 1\n    print(n[x])"),
    "loop with another job": COUNT.replace("    n[x]", "    print(x)\n    n[x]"),
    "costly default": GROUP.replace("= []", "= load()"),
    "nothing is added": GROUP.replace("d[x % 2].append(x)", "print(d)"),
    "has an else": GROUP.replace("= []", "= []\n    else:\n        print(x)"),
    "own mapping": GROUP.replace("in d:", "in self:").replace("d[", "self["),
    "list has items": SEEN.replace("out = []", "out = [0]"),
    "seen has items": SEEN.replace("set()", "{0}"),
    "seen is used later": SEEN.replace("return out", "return out, seen"),
    "keyed": SEEN.replace("x not in", "x.id not in").replace("add(x)", "add(x.id)"),
    "may be unhashable": (
        "out = []\nfor x in items:\n    if x not in out:\n        out.append(x)\nreturn out"
    ),
    "awaits": ANY.replace("x > 2", "await check(x)"),
    "async for": ANY.replace("for", "async for"),
    "returns the item": ANY.replace("True", "x"),
    "does more": ANY.replace("return True", "print(x)\n        return True"),
    "for and else": ANY.replace("return False", "else:\n    print(1)\nreturn False"),
    "two lists": "return zip(items, others[1:])",
    "every other": "return zip(items, items[2:])",
    "index has another use": PAIRS.replace("- items[i]", "- items[i] + i"),
    "assigns elements": PAIRS.replace(
        "out.append(items[i + 1] - items[i])", "items[i + 1] = items[i]"
    ),
    "starts later": PAIRS.replace("range(", "range(2, "),
    "slices of text": SLICES.replace("items", "text"),
    "plural text": 'lines = "abc"\n' + SLICES.replace("items", "lines"),
    "slices joined as text": 'return " ".join(items[i : i + 4] for i in range(0, len(items), 4))',
    "slices with methods": (
        "for i in range(0, len(items), 2):\n    part = items[i : i + 2]\n    part.sort()"
    ),
    "index outlives the loop": PAIRS.replace("return out", "return i"),
    "slices of formatted text": 'digits = "{:x}".format(items)\n'
    + SLICES.replace("items", "digits"),
    "slices kept on an object": "for i in range(0, len(items), 2):\n"
    "    job.part = items[i : i + 2]\n    job.part.sort()",
    "overlapping slices": SLICES.replace("i + 2", "i + 3"),
}
LAZY_PROPERTY = """\
class Report:
    def __init__(self):
        self._rows = None

    @property
    def rows(self):
        if self._rows is None:
            self._rows = load()
        return self._rows
"""
LAZY_GLOBAL = """\
_rows = None
def rows():
    global _rows
    if _rows is None:
        _rows = load()
    return _rows
"""
WHICH = """\
import os
def find(name):
    for folder in os.environ["PATH"].split(os.pathsep):
        path = os.path.join(folder, name)
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
"""
DEFINITIONS_LEFT_ALONE = {
    "reset": LAZY_PROPERTY + "    def reload(self):\n        self._rows = None\n",
    "setter": LAZY_PROPERTY + "    @rows.setter\n    def rows(self, value): ...\n",
    "slots": LAZY_PROPERTY + '    __slots__ = ("a",)\n',
    "given to the constructor": LAZY_PROPERTY.replace("= None", "= given"),
    "set by a subclass": LAZY_PROPERTY
    + "class Big(Report):\n    def fill(self):\n        self._rows = []\n",
    "set from outside": LAZY_PROPERTY + "def fill(report):\n    report._rows = []\n",
    "global is reset": LAZY_GLOBAL + "def reload():\n    global _rows\n    _rows = None\n",
    "takes an argument": LAZY_GLOBAL.replace("rows():", "rows(path):"),
    "coroutine": LAZY_GLOBAL.replace("def", "async def"),
    "loops over something else": WHICH.replace("for folder in", "print(").replace(
        "sep):", "sep))\n    for folder in name:"
    ),
    "extends PATH": 'import os\ndef extend(p):\n    os.environ["PATH"] += os.pathsep + p\n',
}


def function(body, keyword="def"):
    return f"{keyword} f(items):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


def run(code, **names):
    names |= {"Counter": collections.Counter, "itertools": itertools, "functools": functools}
    exec(code, names)
    return names


@pytest.fixture
def modern(bare):
    bare.commit({"pyproject.toml": '[project]\nrequires-python = ">=3.12"\n'})
    return bare


@pytest.mark.parametrize(("idiom", "line", "advice", "_"), IDIOMS.values(), ids=IDIOMS)
def test_reported(modern, idiom, line, advice, _):
    [finding] = modern.judge({"a.py": function(idiom)}).findings
    assert (finding.tag, finding.grade, finding.line) == ("stdlib", "heuristic", line + 1)
    assert advice in finding.advice


@pytest.mark.parametrize("name", IDIOMS)
@given(items=st.lists(st.integers(0, 4), max_size=8))
def test_replacement_is_equivalent(name, items):
    idiom, _, _, replacement = IDIOMS[name]
    if "batched" in replacement and sys.version_info < (3, 12):
        pytest.skip("itertools.batched needs Python 3.12")
    before, after = (run(function(body))["f"](copy.copy(items)) for body in (idiom, replacement))
    assert before == after
    assert not isinstance(before, dict) or list(before) == list(after)


@pytest.mark.parametrize("body", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(modern, body):
    result = modern.judge({"a.py": function(body, "async def"), "control.py": function(ANY)})
    assert (found(result, "stdlib"), result.skipped) == (["stdlib control.py:2 f"], ())


@pytest.mark.parametrize("code", DEFINITIONS_LEFT_ALONE.values(), ids=DEFINITIONS_LEFT_ALONE)
def test_definition_left_alone(modern, code):
    result = modern.judge({"a.py": code, "control.py": function(ANY)})
    assert (found(result, "stdlib"), result.skipped) == (["stdlib control.py:2 f"], ())


@pytest.mark.parametrize(
    ("idiom", "place", "replacement", "use"),
    [
        (
            LAZY_PROPERTY,
            "6 Report.rows",
            (
                "class Report:\n"
                "    @functools.cached_property\n"
                "    def rows(self):\n"
                "        return load()\n"
            ),
            "a, b = Report(), Report()\nseen = [a.rows, b.rows, a.rows]",
        ),
        (
            LAZY_GLOBAL,
            "2 rows",
            "@functools.cache\ndef rows():\n    return load()\n",
            "seen = [rows(), rows()]",
        ),
    ],
    ids=["cached_property", "cache"],
)
def test_lazy_value(modern, idiom, place, replacement, use):
    assert found(modern.judge({"a.py": idiom})) == [f"stdlib a.py:{place}"]
    before, after = (
        run(code + use, load=itertools.count().__next__)["seen"] for code in (idiom, replacement)
    )
    assert before == after


def test_which(modern):
    assert found(modern.judge({"a.py": WHICH})) == ["stdlib a.py:2 find"]
    if os.name == "posix":
        assert [run(WHICH)["find"](name) for name in ("git", "no-such")] == [
            shutil.which("git"),
            None,
        ]


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        ({}, []),
        ({"pyproject.toml": '[project]\nrequires-python = ">=3.10,<4"\n'}, [3]),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.12"\n'}, [3, 7]),
        ({"setup.cfg": "[options]\npython_requires = >3.11\n"}, [3]),
        (
            {
                "pyproject.toml": 'project.requires-python = ">=3.12"',
                "api/setup.py": 'from setuptools import *\nsetup(python_requires=">=3.8")',
            },
            [],
        ),
    ],
)
def test_offered_only_where_the_lowest_python_has_it(bare, files, lines):
    result = bare.judge({**files, "api/a.py": function(PAIRS) + function(SLICES)})
    assert [finding.line for finding in result.findings] == lines


def test_an_edit_elsewhere_in_the_function_is_quiet_but_a_second_idiom_is_not(modern):
    modern.commit({"a.py": function(COUNT)})
    assert found(modern.judge({"a.py": function("print(1)\n" + COUNT.replace("x", "y"))})) == []
    assert found(modern.judge({"a.py": function(COUNT.replace("return n", ANY))})) == [
        "stdlib a.py:5 f"
    ]
