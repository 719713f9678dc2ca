"""Each idiom, and the small edits that make it something else or leave it what it is."""

from textwrap import indent

import pytest

GET = """\
def f(items):
    n = {}
    for x in items:
        n[x] = n.get(x, 0) + 1
"""
ZERO_FIRST = """\
def f(items):
    n = {}
    for x in items:
        if x not in n:
            n[x] = 0
        n[x] += 1
"""
IF_ELSE = """\
def f(items):
    n = {}
    for x in items:
        if x in n:
            n[x] += 1
        else:
            n[x] = 1
"""
GROUP = """\
def f(groups, key, x):
    if key not in groups:
        groups[key] = []
    groups[key].append(x)
"""
SEEN = """\
def f(items):
    seen = set()
    out = []
    for x in items:
        if x not in seen:
            seen.add(x)
            out.append(x)
"""
TYPED = """\
def f(items: list[str]):
    out = []
    for x in items:
        if x not in out:
            out.append(x)
"""
PROPERTY = """\
class A:
    @property
    def rows(self):
        if self._rows is None:
            self._rows = load()
        return self._rows
"""
GLOBAL = """\
def f():
    global _rows
    if _rows is None:
        _rows = load()
    return _rows
"""
PAIRS = """\
def f(items):
    for i in range(len(items) - 1):
        print(items[i], items[i + 1])
"""
BATCHES = """\
def f(items):
    for i in range(0, len(items), 2):
        print(items[i : i + 2])
"""
WHICH = """\
def f(name):
    folders = os.environ["PATH"].split(":")
    for folder in folders:
        if os.path.isfile(folder + name):
            return folder
"""
LOOP = "    for x in items:\n"
COUNTER = "collections.Counter"
PYTHON_3_12 = {"pyproject.toml": '[project]\nrequires-python = ">=3.12"\n'}

# The code, the line of its finding, and the replacement.
REPORTED = {
    "get": (GET, 4, COUNTER),
    "zero first": (ZERO_FIRST, 4, COUNTER),
    "if and else": (IF_ELSE, 4, COUNTER),
    "a key is worked out first": (GET.replace(LOOP, LOOP + "        x = x.id\n"), 5, COUNTER),
    "some are skipped": (GET.replace(LOOP, LOOP + "        if not x: continue\n"), 5, COUNTER),
    "the name had another use": (GET.replace("f(items)", "f(items, n)"), 4, COUNTER),
    "setdefault": (GROUP, 2, "dict.setdefault"),
    "seen": (SEEN, 4, "dict.fromkeys"),
    "another function has a seen too": (SEEN + "def g(seen): ...\n", 4, "dict.fromkeys"),
    "the source has a type": (TYPED, 3, "dict.fromkeys"),
    "property": (PROPERTY, 3, "functools.cached_property"),
    "property with hasattr": (
        PROPERTY.replace("self._rows is None", 'not hasattr(self, "_rows")'),
        3,
        "functools.cached_property",
    ),
    "another class has the attribute too": (
        PROPERTY + "class B:\n    def fill(self):\n        self._rows = []\n",
        3,
        "functools.cached_property",
    ),
    "global": (GLOBAL, 1, "functools.cache"),
    "pairs": (PAIRS, 2, "itertools.pairwise"),
    "the index is bound again": (
        PAIRS + "    for i in items:\n        print(i)\n",
        2,
        "itertools.pairwise",
    ),
    "pairs after another range": (
        "x = [i for i in range(3)], [a[i] - a[i - 1] for i in range(1, len(a))]\n",
        1,
        "itertools.pairwise",
    ),
    "batches": (BATCHES, 2, "itertools.batched"),
    "declared a list": (
        BATCHES.replace("items", "data").replace("(data):", "(data: list):"),
        2,
        "itertools.batched",
    ),
    "PATH in a variable": (WHICH, 1, "shutil.which"),
    "PATH after another loop": (
        WHICH.replace("    for", "    for x in name: print(x)\n    for"),
        1,
        "shutil.which",
    ),
}
LEFT_ALONE = {
    "counts from 5": ZERO_FIRST.replace("= 0", "= 5"),
    "adds more than 1": ZERO_FIRST.replace("+= 1", "+= 1 + x"),
    "counts from 2 in the else": IF_ELSE.replace("n[x] = 1", "n[x] = 2"),
    "does more for a known key": IF_ELSE.replace("+= 1", "+= 1; print(x)"),
    "adds more for a known key": IF_ELSE.replace("n[x] += 1", "n[x] += 1 + x"),
    "starts again when the key is known": IF_ELSE.replace("x in n", "x not in n"),
    "inside another loop": GET.replace(LOOP, "    while go():\n      for x in items:\n"),
    "the dictionary is global": GET.replace("    n = {}", "    global n\n    n = {}"),
    "the dictionary comes from outside": GET.replace("    n = {}\n", ""),
    "looks for another key": GROUP.replace("if key", "if x"),
    "looks in another mapping": GROUP.replace("in groups", "in others"),
    "adds to another entry": GROUP.replace("groups[key].append", "groups[x].append"),
    "sorts the entry": GROUP.replace("append(x)", "sort()"),
    "does more for a new item": SEEN + "            print(x)\n",
    "tests another item": SEEN.replace("if x not", "if y not"),
    "seen is used right after": SEEN + "    print(seen)\n",
    "a plain method": PROPERTY.replace("    @property\n", ""),
    "a property with another test": PROPERTY.replace("is None", "is not None"),
    "hasattr of another name": PROPERTY.replace("self._rows is None", 'not hasattr(self, "_a")'),
    "a decorated function": "@retry\n" + GLOBAL,
    "a conditional function": "if FAST:\n" + indent(GLOBAL, "    "),
    "the index numbers the batches": BATCHES.replace("print(", "print(i, "),
    "only lists what is on PATH": WHICH.replace("return folder", "print(folder)"),
    "tests no file on PATH": WHICH.replace("os.path.isfile", "accessible"),
}


@pytest.mark.parametrize(("code", "line", "replacement"), REPORTED.values(), ids=REPORTED)
def test_reported(bare, code, line, replacement):
    [finding] = bare.judge({**PYTHON_3_12, "a.py": code}).findings
    assert (finding.tag, finding.line) == ("stdlib", line)
    assert f"`{replacement}`" in finding.message


@pytest.mark.parametrize("code", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(bare, code):
    result = bare.judge({**PYTHON_3_12, "a.py": code, "control.py": "zip(a, a[1:])\n"})
    assert [finding.path for finding in result.findings] == ["control.py"]
    assert result.skipped == ()


def test_advice_names_the_key_that_is_counted(bare):
    code = GET.replace("n[x] = n.get(x,", "n[x.id] = n.get(x.id,")
    [finding] = bare.judge({"a.py": code}).findings
    assert finding.advice.startswith("Write `n = Counter(x.id for x in items)`.")
