"""Each number that decides a finding, on both sides of its edge."""

import json
from itertools import cycle, islice
from textwrap import indent

import pytest
from scratch import WRAPPER, filler, found, graded, used

from ratchet_gate import GateError


def cases(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table)


def chain(tokens, words="a"):
    """An expression of exactly this many tokens, such as `-x.a.b`."""
    sign = "" if tokens % 2 else "-"
    attributes = islice(cycle(words), (tokens - 1) // 2)
    return sign + ".".join(["x", *attributes])


def function(name, tokens, statements=1, words="a", parameters="x"):
    """A function whose body has exactly this many tokens and statements."""
    setup = "    y = x\n" * (statements - 1)
    rest = tokens - 3 * (statements - 1) - 1
    return f"def {name}({parameters}):\n{setup}    return {chain(rest, words)}\n"


def in_class(header, name, tokens, statements):
    method = function(name, tokens, statements, parameters="self, x")
    return f"class {header}:\n" + indent(method, "    ")


def grades(result, tag):
    assert result.skipped == ()
    return [grade for _, grade in graded(result, tag)]


def needing_python(version):
    return f'[project]\nrequires-python = ">={version}"\n'


# exists, by body


@cases(
    ("tokens", "statements", "expected"),
    {
        "8 tokens": (8, 1, []),
        "9 tokens": (9, 1, ["heuristic"]),
        "8 tokens in two statements": (8, 2, []),
        "9 tokens in two statements": (9, 2, ["heuristic"]),
        "13 tokens in two statements": (13, 2, ["heuristic"]),
        "14 tokens in two statements": (14, 2, ["likely"]),
        "14 tokens in three statements": (14, 3, ["likely"]),
        "14 tokens in one statement": (14, 1, ["heuristic"]),
        "24 tokens in one statement": (24, 1, ["heuristic"]),
        "25 tokens in one statement": (25, 1, ["likely"]),
    },
)
def test_size_of_equal_functions(bare, tokens, statements, expected):
    first = function("first", tokens, statements)
    second = function("second", tokens, statements)
    result = bare.judge({"a.py": first, "b.py": second})
    assert grades(result, "exists") == expected


@cases(
    ("name", "tokens", "statements", "expected"),
    {
        "helper of 29 tokens": ("_read", 29, 2, []),
        "helper of 30 tokens": ("_read", 30, 2, ["likely"]),
        "helper of one statement": ("_read", 30, 1, []),
        "public method of 59 tokens": ("read", 59, 2, []),
        "public method of 60 tokens": ("read", 60, 2, ["heuristic"]),
        "public method of one statement": ("read", 60, 1, []),
    },
)
def test_size_of_equal_methods(bare, name, tokens, statements, expected):
    first = in_class("A", name, tokens, statements)
    second = in_class("B", name, tokens, statements)
    result = bare.judge({"a.py": first, "b.py": second})
    assert grades(result, "exists") == expected


@cases(
    ("tokens", "statements", "expected"),
    {
        "29 tokens": (29, 2, []),
        "30 tokens": (30, 2, ["likely"]),
        "one statement": (30, 1, []),
    },
)
def test_size_of_a_repeated_override(bare, tokens, statements, expected):
    parent = in_class("A", "read", tokens, statements)
    child = in_class("B(A)", "read", tokens, statements)
    result = bare.judge({"a.py": parent + child})
    assert grades(result, "exists") == expected


@cases(("tokens", "expected"), {"24 tokens": (24, []), "25 tokens": (25, ["likely"])})
def test_size_of_a_hook_that_does_nothing(bare, tokens, expected):
    body = f"    y = {chain(tokens - 4)}\n    return None\n"
    result = bare.judge({"a.py": f"def first(x):\n{body}def second(x):\n{body}"})
    assert grades(result, "exists") == expected


@cases(
    ("tokens", "statements", "expected"),
    {
        "13 tokens in two statements": (13, 2, []),
        "14 tokens in two statements": (14, 2, ["likely"]),
        "24 tokens in one statement": (24, 1, []),
        "25 tokens in one statement": (25, 1, ["likely"]),
    },
)
def test_size_of_equal_functions_for_other_types(bare, tokens, statements, expected):
    first = function("first", tokens, statements, parameters="x: Order")
    second = function("second", tokens, statements, parameters="x: Refund")
    result = bare.judge({"a.py": first + second})
    assert grades(result, "exists") == expected


@cases(("count", "expected"), {"one": (1, []), "two": (2, ["likely"])})
def test_assignments_in_a_placeholder(bare, count, expected):
    body = f"    y = {chain(25)}\n" * count + "    raise NotImplementedError(y)\n"
    result = bare.judge({"a.py": f"def first(x):\n{body}def second(x):\n{body}"})
    assert grades(result, "exists") == expected


# exists, by name


@cases(
    ("name", "respelt", "expected"),
    {
        "four letters": ("to_id", "toId", []),
        "five letters": ("to_ids", "toIds", ["heuristic"]),
        "one word": ("netprice", "Netprice", []),
        "two words": ("net_price", "netPrice", ["heuristic"]),
    },
)
def test_length_of_a_shared_name(bare, name, respelt, expected):
    first = function(name, 20, words="a")
    second = function(respelt, 20, words="b")
    result = bare.judge({"a.py": first, "b.py": second})
    assert grades(result, "exists") == expected


@cases(("others", "expected"), {"three files": ("ab", ["heuristic"]), "four files": ("abc", [])})
def test_files_that_share_a_name(bare, others, expected):
    bare.commit({f"{name}.py": function("net_price", 20, words=name) for name in others})
    result = bare.judge({"z.py": function("netPrice", 20, words="z")})
    assert grades(result, "exists") == expected


@cases(
    ("name", "in_common", "expected"),
    {
        "respelt, three names": ("netPrice", 3, ["heuristic"]),
        "respelt, four names": ("netPrice", 4, []),
        "same signature, one name": ("net_price", 1, ["heuristic"]),
        "same signature, two names": ("net_price", 2, []),
    },
)
def test_names_that_two_modules_share(bare, name, in_common, expected):
    stubs = "".join(f"def step{number}(): ...\n" for number in range(in_common - 1))
    first = function("net_price", 20, words="a")
    second = function(name, 20, words="b")
    result = bare.judge({"a.py": first + stubs, "b.py": second + stubs})
    assert grades(result, "exists") == expected


@cases(
    ("name", "old_tokens", "new_tokens", "expected"),
    {
        "new one of 13 tokens": ("netPrice", 20, 13, []),
        "new one of 14 tokens": ("netPrice", 20, 14, ["heuristic"]),
        "old one of 13 tokens": ("netPrice", 13, 20, []),
        "old one of 14 tokens": ("netPrice", 14, 20, ["heuristic"]),
        "helper of 120 tokens": ("net_price", 120, 60, ["heuristic"]),
        "helper of 121 tokens": ("net_price", 121, 60, []),
        "40 of 100 tokens": ("net_price", 100, 40, ["heuristic"]),
        "40 of 101 tokens": ("net_price", 101, 40, []),
    },
)
def test_size_of_namesakes(bare, name, old_tokens, new_tokens, expected):
    first = function("net_price", old_tokens, words="a")
    second = function(name, new_tokens, words="b")
    result = bare.judge({"a.py": first, "b.py": second})
    assert grades(result, "exists") == expected


@cases(
    ("tokens", "old_words", "new_words", "expected"),
    {
        "24 tokens": (24, "abc", "abc", []),
        "25 tokens": (25, "abc", "abc", ["heuristic"]),
        "7 of 10 words": (30, "abcdefghi", "abcdefgz", ["heuristic"]),
        "9 of 13 words": (30, "abcdefghijk", "abcdefghiyz", []),
    },
)
def test_near_copy_under_one_name(bare, tokens, old_words, new_words, expected):
    first = function("net_price", 32, words=old_words)
    second = function("net_price", tokens, words=new_words, parameters="x, digits")
    result = bare.judge({"a.py": first, "b.py": second})
    assert grades(result, "exists") == expected


# wrapper, yagni and validation


@cases(
    ("others", "expected"),
    {"two files": ("a", ["heuristic"]), "three files": ("ab", []), "four files": ("abc", [])},
)
def test_files_that_make_a_wrapper_a_convention(project, others, expected):
    files = {f"shop/{name}.py": "def net(x): ...\n" for name in others}
    result = project.judge({**files, "shop/cart.py": WRAPPER.replace("_net", "net")})
    assert grades(result, "wrapper") == expected


@cases(("calls", "expected"), {"no call": (0, []), "one call": (1, ["likely"])})
def test_calls_that_show_a_static_method_to_be_no_hook(project, calls, expected):
    code = (
        "from shop.prices import net_price\n"
        "import lib\n"
        "class Cart(lib.Model):\n"
        "    @staticmethod\n"
        "    def _net(gross, rate):\n"
        "        return net_price(gross, rate)\n"
    )
    result = project.judge({"shop/cart.py": code + "Cart._net(1, 2)\n" * calls})
    assert grades(result, "wrapper") == expected


@cases(
    ("count", "expected"),
    {"none": (0, ["likely"]), "one": (1, ["likely"]), "two": (2, []), "three": (3, [])},
)
def test_subclasses_of_an_interface(bare, count, expected):
    base = "import abc\nclass Store(abc.ABC):\n    def put(self): ...\n"
    children = "".join(f"class Store{number}(Store): ...\n" for number in range(count))
    result = bare.judge({"a.py": base + children})
    assert grades(result, "yagni") == expected


@cases(("hops", "expected"), {"three variables": (3, ["likely"]), "four variables": (4, [])})
def test_hops_from_a_pattern_to_its_use(bare, hops, expected):
    lines = ["import re", r'P1 = r"^\w+@\w+\.\w+$"', "P2 = re.compile(P1)"]
    lines += [f"P{number + 1} = P{number}" for number in range(2, hops)]
    lines += [f"P{hops}.match(text)"]
    result = bare.judge({"a.py": "\n".join(lines)})
    assert grades(result, "validation") == expected


@cases(("signs", "expected"), {"two signs": ("@#", ["likely"]), "three signs": ("@#%", [])})
def test_width_of_the_class_that_holds_the_at_sign(bare, signs, expected):
    call = rf're.fullmatch(r"\w+[{signs}]\w+\.\w+", text)'
    result = bare.judge({"a.py": f"import re\n{call}\n"})
    assert grades(result, "validation") == expected


# stdlib and native

COUNT = "counts = {}\nfor x in items:\n    counts[x] = counts.get(x, 0) + 1\n"
GROUP = "if key not in groups:\n    groups[key] = []\ngroups[key].append(x)\n"
ANY = """\
def has_match(items):
    for x in items:
        if {}:
            return True
    return False
"""
UNIQUE = "out: list[str] = []\nfor x in items:\n    if x not in out:\n        out.append(x)\n"
PAIRS = "pairs = zip(items, items[1:])\n"
BATCHES = "parts = [items[i : i + 2] for i in range(0, len(items), 2)]\n"
WHICH = """\
def find(name):
    for folder in os.get_exec_path():
        if os.path.isfile(folder + name):
            return folder
"""
LAZY_PROPERTY = """\
class Report:
    @property
    def rows(self):
        if self._rows is None:
            self._rows = load()
        return self._rows
"""
LAZY_GLOBAL = """\
def rows():
    global _rows
    if _rows is None:
        _rows = load()
    return _rows
"""


@cases(
    ("code", "too_old", "first"),
    {
        "setdefault": (GROUP, "2.7", "3.0"),
        "any": (ANY.format("x"), "2.7", "3.0"),
        "Counter": (COUNT, "3.0", "3.1"),
        "which": (WHICH, "3.2", "3.3"),
        "fromkeys": (UNIQUE, "3.6", "3.7"),
        "cached_property": (LAZY_PROPERTY, "3.7", "3.8"),
        "cache": (LAZY_GLOBAL, "3.8", "3.9"),
        "pairwise": (PAIRS, "3.9", "3.10"),
        "batched": (BATCHES, "3.11", "3.12"),
    },
)
def test_first_python_of_an_idiom(bare, code, too_old, first):
    before = bare.judge({"a.py": code, "pyproject.toml": needing_python(too_old)})
    assert grades(before, "stdlib") == []
    since = bare.judge({"pyproject.toml": needing_python(first)})
    assert grades(since, "stdlib") == ["heuristic"]


def test_python_3_9_is_assumed(bare):
    result = bare.judge({"needs_3_9.py": LAZY_GLOBAL, "needs_3_10.py": PAIRS})
    assert found(result) == ["stdlib needs_3_9.py:1 rows"]


# By the minor version of the first Python 3 that replaces them.
PACKAGES = {
    0: "uuid",
    1: "ordereddict",
    2: "argparse configparser futures",
    3: """backports-functools-lru-cache backports-lzma backports-shutil-which faulthandler
        funcsigs ipaddress monotonic whichcraft""",
    4: "asyncio enum34 pathlib selectors34 statistics",
    5: "scandir subprocess32 typing unittest2",
    6: "pathlib2 pyblake2",
    7: "async-exit-stack contextvars dataclasses",
    8: "asynctest backports-cached-property cached-property mock pickle5 singledispatch typed-ast",
    9: """astunparse backports-zoneinfo graphlib-backport importlib-resources
        pkgutil-resolve-name pytz""",
    10: "async-generator contextlib2 importlib-metadata",
    11: """async-timeout backports-datetime-fromisoformat backports-strenum exceptiongroup
        taskgroup tomli""",
    14: "backports-zstd",
}
PARTLY_REPLACED = ("async-generator", "asynctest", "cached-property", "typed-ast")


@pytest.mark.parametrize("minor", range(15), ids="Python 3.{}".format)
def test_first_python_that_replaces_a_package(bare, minor):
    listed = [(since, name) for since, names in PACKAGES.items() for name in names.split()]
    bare.write({"pyproject.toml": needing_python(f"3.{minor}")})
    result = bare.judge({"requirements.txt": "\n".join(name for _, name in listed)})
    grade = dict.fromkeys(PARTLY_REPLACED, "likely")
    replaced = [(name, grade.get(name, "certain")) for since, name in listed if since <= minor]
    assert graded(result, "native") == replaced


@cases(("length", "expected"), {"50 characters": (50, ["heuristic"]), "51 characters": (51, [])})
def test_length_of_a_test_that_any_may_take(bare, length, expected):
    result = bare.judge({"a.py": ANY.format("n" * length)})
    assert grades(result, "stdlib") == expected


# The budget

LIMITS = {"advise": (8, 3, 400), "guard": (3, 1, 150), "strict": (1, 0, 60)}


def change_of(files, deps, lines):
    change = {f"part{number}.js": "run()\n" for number in range(1, files)}
    change["main.js"] = filler(lines - len(change))
    change["requirements.txt"] = "".join(f"package{number}\n" for number in range(deps))
    return change


@pytest.mark.parametrize("mode", LIMITS)
def test_a_change_at_the_limits(bare, mode):
    result = bare.judge(change_of(*LIMITS[mode]), mode=mode)
    assert tuple(total.limit for total in result.budget.values()) == LIMITS[mode]
    assert used(result) == LIMITS[mode]
    assert graded(result, "budget") == []
    assert not result.blocked


@cases(
    ("mode", "size", "overruns", "is_blocked"),
    {
        "advise never warns": ("advise", (9, 4, 401), [], False),
        "guard, 4 files": ("guard", (4, 1, 150), ["new_files"], False),
        "guard, 2 dependencies": ("guard", (3, 2, 150), ["new_deps"], False),
        "guard, 151 lines": ("guard", (3, 1, 151), ["net_lines"], False),
        "strict, 2 files": ("strict", (2, 0, 60), ["new_files"], True),
        "strict, 1 dependency": ("strict", (1, 1, 60), ["new_deps"], True),
        "strict, 61 lines": ("strict", (1, 0, 61), ["net_lines"], True),
    },
)
def test_a_change_one_past_a_limit(bare, mode, size, overruns, is_blocked):
    result = bare.judge(change_of(*size), mode=mode)
    assert used(result) == size
    assert graded(result, "budget") == [(name, "certain") for name in overruns]
    assert result.blocked == is_blocked


@cases(
    ("moved", "fresh", "blank", "new_files"),
    {
        "under half": (20, 21, 0, 1),
        "half": (20, 20, 0, 1),
        "over half": (21, 20, 0, 0),
        "over half, blank lines aside": (21, 20, 5, 0),
    },
)
def test_share_of_moved_lines_in_a_new_file(bare, moved, fresh, blank, new_files):
    bare.commit({"old.js": filler(100, "KEPT") + filler(moved, "MOVED")})
    new = filler(moved, "MOVED") + "\n" * blank + filler(fresh, "FRESH")
    result = bare.judge({"old.js": filler(100, "KEPT"), "new.js": new})
    assert used(result) == (new_files, 0, fresh + blank)


@cases(("position", "lines"), {"byte 8000": (8000, 0), "byte 8001": (8001, 2)})
def test_nul_byte_that_makes_a_file_binary(bare, position, lines):
    result = bare.judge({"a.js": b"\xff\n".ljust(position - 1, b"b") + b"\0\n"})
    assert result.budget["net_lines"].used == lines


@cases(("end", "expected"), {"byte 2000": (2000, (0, 0, 0)), "byte 2001": (2001, (1, 0, 2))})
def test_end_of_a_generated_header(bare, end, expected):
    header = "// " + "@generated".rjust(end - 3)
    result = bare.judge({"a.js": f"{header}\nrun()\n"})
    assert used(result) == expected


@cases(
    ("number", "ending"), {"twenty": (20, "28.js and 29.js."), "more": (21, "29.js and 1 more.")}
)
def test_paths_that_a_note_names(bare, number, ending):
    result = bare.judge({f"{name}.js": "// @generated\n" for name in range(10, 10 + number)})
    [note] = result.notes
    assert note.startswith('This change adds a "generated" header') and note.endswith(ending)


@pytest.mark.parametrize("key", ["new-files", "new-deps", "net-lines"])
def test_lowest_configured_limit(bare, key):
    result = bare.judge({".ratchet/config.toml": f"budget.{key} = 0\n"})
    assert result.budget[key.replace("-", "_")].limit == 0
    with pytest.raises(GateError, match=f"budget.{key} is -1"):
        bare.judge({".ratchet/config.toml": f"budget.{key} = -1\n"})


@pytest.mark.parametrize("key", ["lines", "files"])
def test_lowest_amount_in_a_mark(bare, key):
    mark = {"version": 1, "reason": "why", "date": "2026-01-05T10:00:00+00:00", "deps": []}
    mark |= {"lines": 0, "files": 0, "repo_lines": 0, "repo_files": 0}
    result = bare.judge({".ratchet/marks/a.json": json.dumps(mark)})
    assert tuple(total.limit for total in result.budget.values()) == LIMITS["guard"]
    with pytest.raises(GateError, match="is damaged"):
        bare.judge({".ratchet/marks/a.json": json.dumps(mark | {key: -1})})


@cases(("pins", "new_deps"), {"two pins": (2, 2), "three pins": (3, 0)})
def test_pins_that_make_a_poetry_export(bare, pins, new_deps):
    lines = [f'package{number}==1.0 ; python_version >= "3.9"\n' for number in range(pins)]
    result = bare.judge({"poetry.lock": "", "requirements.txt": "".join(lines)})
    assert used(result) == (0, new_deps, 0)


# What is too large to read

TOO_DEEP = "nested too deeply to parse (over 1000 links or 200 brackets)"


@cases(
    ("path", "text", "finding"),
    {
        "Python": ("shop/cart.py", WRAPPER, "wrapper shop/cart.py:4 _net"),
        "manifest": ("requirements.txt", "tenacity\n", "dep requirements.txt:1 tenacity"),
    },
)
def test_size_of_a_file(project, path, text, finding):
    at_limit = project.judge({path: text.encode().ljust(2_000_000, b"#")})
    assert (found(at_limit), at_limit.skipped) == ([finding], ())
    past_limit = project.judge({path: text.encode().ljust(2_000_001, b"#")})
    assert found(past_limit) == []
    [skipped] = past_limit.skipped
    assert skipped.path == path
    assert skipped.reason.endswith("larger than the limit of 2 MB")


@cases(
    ("nested", "limit"),
    {
        "operators": (lambda count: "x = a" + " + a" * count, 1000),
        "attributes": (lambda count: "x = a" + ".a" * count, 1000),
        "calls": (lambda count: "x = a" + "()" * count, 1000),
        "strings": (lambda count: "x =" + ' "a"' * count, 1000),
        "elifs": (lambda count: "if a: pass" + "\nelif a: pass" * count, 1000),
        "brackets": (lambda count: "x = " + "(   " * count + "a" + "   )" * count, 200),
    },
)
def test_depth_of_code(bare, nested, limit):
    # Python's own parser rejects the first line, so the whole file is left to LibCST.
    at_limit = bare.judge({"a.py": f"lazy import a\n{nested(limit)}\n"})
    assert at_limit.skipped == ()
    past_limit = bare.judge({"a.py": f"lazy import a\n{nested(limit + 1)}\n"})
    assert [(each.path, each.reason) for each in past_limit.skipped] == [("a.py", TOO_DEEP)]


def test_time_for_a_pattern(bare):
    result = bare.judge({"a.py": 'import re\nre.fullmatch("(((((((.*)*)*)*)*)*)*)*@!", x)\n'})
    [skipped] = result.skipped
    assert skipped.reason.endswith("its pattern backtracks for over 2 seconds")
