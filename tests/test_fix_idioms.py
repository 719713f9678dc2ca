"""`defensive` and `stdlib`: a fix only where it is exact, and advice that can be followed."""

from textwrap import dedent, indent

import pytest

ANY = "for x in items:\n    if x > 2:\n        return True\nreturn False"
GROUP = (
    "d = {}\nfor x in items:\n    if x not in d:\n        d[x] = []\n    d[x].append(x)\nreturn d"
)
SEEN = """\
out: list[int] = []
seen = set()
for x in items:
    if x not in seen:
        seen.add(x)
        out.append(x)
return out"""
CHECKED = "if items is None:\n    return 0\n"
GUARDED = "try:  # why\n    import json\nexcept ImportError:\n    json = None\n"

# A function's body, and what the fix makes of it.
FIXED = {
    "any": (ANY, "return any(x > 2 for x in items)"),
    "all": (
        "for x in items, 1:\n    if not x: return False\nreturn True",
        "return all(x for x in (items, 1))",
    ),
    "setdefault": (GROUP, "d = {}\nfor x in items:\n    d.setdefault(x, []).append(x)\nreturn d"),
    "fromkeys": (SEEN, "return list(dict.fromkeys(items))"),
    "fromkeys, and more work": (
        SEEN.replace("return out", "return out[1:]"),
        "out: list[int] = list(dict.fromkeys(items))\nreturn out[1:]",
    ),
    "a result that was tested": (
        "out = (  # why\n    items[1:]\n)\nif out is None:\n    return out\nreturn out",
        "return (  # why\n    items[1:]\n)",
    ),
    "a result that was stored anyway": (
        CHECKED + "if items is None:\n    return 1\nout = items[2:]\nreturn out",
        CHECKED + "out = items[2:]\nreturn out",
    ),
    "a result that a closure sees": (
        "print(lambda: out)\nout = items[3:]\nif out is None:\n    return out\nreturn out",
        "print(lambda: out)\nout = items[3:]\nreturn out",
    ),
    "never true": (
        CHECKED + "if items is None:\n    return 1\nelse:\n    print(2)  # two\nreturn 3",
        CHECKED + "print(2)  # two\nreturn 3",
    ),
    "always true": (
        CHECKED + "if items is not None:\n    if len(items):\n        print(1)\nreturn 3",
        CHECKED + "if len(items):\n    print(1)\nreturn 3",
    ),
    "equal branches": ("if items:\n    print(1)\nelse:\n    print(1)", "print(1)"),
    "equal to what follows": ("if not items:\n    return items\nreturn items", "return items"),
    "an import": (
        GUARDED + "else:\n    print(1)\nreturn json",
        "# why\nimport json\nprint(1)\nreturn json",
    ),
}
LEFT = {
    "a builtin that is hidden": "any = 1\nprint(any)\n" + ANY,
    "a test that can stop an iteration": ANY.replace("x > 2", "next(x)"),
    "a comment in the loop": ANY.replace("True", "True  # found"),
    "a variable that is seen later": "show = lambda: x\nprint(show)\n" + ANY,
    "a mapping of any kind": GROUP.replace("{}", "items.table"),
    "a computed key": GROUP.replace("[x]", "[id(x)]").replace("if x", "if id(x)"),
    "a list that may be left half full": "try:\n"
    + indent(SEEN, "    ")
    + "\nfinally:\n    print(out)",
    "a property": CHECKED.replace("items", "items.a")
    + "if items.a is None:\n    return 1\nreturn 2",
    "the only yield": CHECKED + "if items is None:\n    yield 1\nreturn 2",
    "a string of several lines": CHECKED + 'if items is not None:\n    print("""\n    a""")',
    "a comparison that can raise": "if items > 1:\n    print(1)\nelse:\n    print(1)",
    "an import with a last word": GUARDED + "finally:\n    print(1)\nreturn json",
}


def functions(bodies):
    return {
        f"m{number}.py": f"def f(items):\n{indent(body, '    ')}\n"
        for number, body in enumerate(bodies)
    }


def test_exact_rewrites(bare):
    bare.write(functions(before for before, _ in FIXED.values()))
    bare.gate("--all", "--fix", "--unsafe-fixes", "--disable", "copy,exists")
    expected = functions(after for _, after in FIXED.values())
    assert {path: bare.read(path) for path in expected} == expected


def test_rewrites_in_doubt_are_only_advised(bare):
    bare.write(functions(LEFT.values()))
    findings = bare.check(scope="all", disable=["copy", "exists"]).findings
    fixes = {list(LEFT)[int(each.path[1:-3])]: each.fix for each in findings}
    assert fixes == dict.fromkeys(LEFT)


OBSTACLES = {
    "set the global `x` in another way": "global x\n" + ANY,
    "does not need the loop's `x`": SEEN.replace("return out", "return out, x"),
    "`next` does the same in a generator": LEFT["a test that can stop an iteration"],
    "its only `yield`": LEFT["the only yield"],
    "keep the function a generator": LEFT["the only yield"].replace("items", "items.a"),
    "makes an import fail": GUARDED + "sys.modules.update(dict.fromkeys(['json']))",
    "move the `global` out": CHECKED + "if items is None:\n    global n\nn = 2",
    "nothing changes `items`": "if items:\n    return 0\nn = items[1]\nif items:\n    return n",
}


@pytest.mark.parametrize(("obstacle", "body"), OBSTACLES.items(), ids=OBSTACLES)
def test_advice_starts_with_what_stands_in_its_way(bare, obstacle, body):
    [finding] = bare.judge(functions([body])).findings
    first_step, _, _ = finding.advice.partition(". Then ")
    assert finding.fix is None and first_step.startswith("First ") and obstacle in first_step


COUNTING = "def f(items):\n    n = {{}}\n    for x in items:\n{}\n    return n\n"
COUNTS = {
    "a filter": "if x % 2:\n    n[x] = n.get(x, 0) + 1",
    "a skip": "if x == 1 or x == 2:\n    continue\nn[x] = n.get(x, 0) + 1",
    "a key": "k = x // 2\nn[k] = n.get(k, 0) + 1",
    "a key and a skip": "k = x // 2\nif not k:\n    continue\nn[k] = n.get(k, 0) + 1",
}


@pytest.mark.parametrize("body", COUNTS.values(), ids=COUNTS)
def test_advice_on_counting_gives_the_same_counts(bare, body):
    source = COUNTING.format(indent(body, " " * 8))
    [finding] = bare.judge({"a.py": source}).findings
    _, assignment, _, needed_import, *_ = finding.advice.split("`")
    names = {"items": [0, 1, 1, 2, 3, 3, 3]}
    exec(f"{source}\n{needed_import}\n{assignment}", names)
    assert names["n"] == names["f"](names["items"])


@pytest.mark.parametrize(
    ("imports", "advice"),
    [
        ("import collections as c", "Write `n = c.Counter(items)`. Wrap"),
        ("from collections import Counter as Tally", "Write `n = Tally(items)`. Wrap"),
        (
            "from metrics import Counter",
            "`n = collections.Counter(items)`. Add `import collections`.",
        ),
    ],
)
def test_advice_names_what_is_in_scope(bare, imports, advice):
    source = COUNTING.format("        n[x] = n.get(x, 0) + 1")
    [finding] = bare.judge({"a.py": f"{imports}\n{dedent(source)}"}).findings
    assert advice in finding.advice
