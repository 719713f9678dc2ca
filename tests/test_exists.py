from textwrap import indent

import pytest
from scratch import COPY, PRICES, found, graded

READ = "def {}(path):\n    text = {}(path, LIMIT)\n    return text.strip().splitlines()\n"
HELPER = """\
def {}(self, rows):
    names = [row.name.strip() for row in rows if row.name]
    return ", ".join(sorted(names)) + {}
"""


def in_class(name, method):
    return f"class {name}:\n" + indent(method, "    ")


def pair(first, second, body=READ):
    return first + body.format("first", "load"), second + body.format("second", "load")


COPIES = {
    "other layout, quotes and comments": (
        "def first(a):\n    b = a.split('x' 'y')\n    return [b, 0x10, 1.0]\n",
        (
            "def second(c: str):\n"
            '    "Doc."\n'
            '    d: list = (c.split("xy",))  # split\n'
            "    return [\n"
            " d, 16, 1.00,\n"
            "]\n"
        ),
    ),
    "same import": pair("from io import load\n", "from io import load\n"),
    "equal constant": pair("LIMIT = 10\n", "LIMIT: int = 10\n"),
    "a logger for each module": pair(*["LIMIT = logging.getLogger(__name__)\n"] * 2),
    "equal pattern": pair(
        "import re\nLIMIT = re.compile('a')\n", 'import re\nLIMIT = re.compile("a")\n'
    ),
    "recursion": tuple(
        f"def {n}(x):\n    y = x.parent\n    return {n}(y) + 1 if y else 0\n"
        for n in ("first", "second")
    ),
    "f-string locals": tuple(
        f"def {n}({v}):\n    log({v}.a, {v}.b)\n    return f'{{{v}.c}}!'\n"
        for n, v in [("first", "x"), ("second", "y")]
    ),
}
DIFFERENT = {
    "other import": pair("from io import load\n", "from json import load\n"),
    "other constant": pair("LIMIT = 10\n", "LIMIT = 20\n"),
    "module state": pair("LIMIT = {}\n", "LIMIT = {}\n"),
    "own object": pair("LIMIT = Lock()\n", "LIMIT = Lock()\n"),
    "rebound global": pair(*["LIMIT = 1\ndef up():\n    global LIMIT\n"] * 2),
    "list that grows": pair(*["LIMIT = [1]\nLIMIT.append(2)\n"] * 2),
    "bound by with": pair(*["with open(NAME) as LIMIT:\n    pass\n"] * 2),
    "other star import": pair("from io import *\n", "from json import *\n"),
    "dispatched by type": pair(*["@encode.register\n"] * 2),
    "other injected default": tuple(
        READ.format("f", "load").replace("(path)", f"(path=Depends({n}))") for n in "ab"
    ),
    "small, for other types": tuple(
        f"def {n}(x: {n.upper()}):\n    return post(x.dump(), URL)\n" for n in "ab"
    ),
    "each fills an interface": (
        "class Base:\n    def _join(self): ...\n"
        + in_class("A(Base)", HELPER.format("_join", "'.'")),
        "from b import Base\n" + in_class("B(Base)", HELPER.format("_join", "'.'")),
    ),
    "a nested class of that name": (
        "",
        "class A:\n    class join: pass\n" + in_class("B(A)", HELPER.format("join", "self")),
    ),
    "__file__": pair("", "", READ.replace("LIMIT", "__file__")),
    "other helper": pair("def load(a, b):\n    return a\n", "def load(a, b):\n    return b\n"),
    "other decorator": pair('@route("/a")\n', '@route("/b")\n'),
    "async": pair("", "async "),
    "other literal": (PRICES, COPY.replace("100", "1000")),
    "other operator": (PRICES, COPY.replace("amount - share", "amount + share")),
    "swapped parameters": (
        PRICES,
        COPY.replace("amount: float, percent", "percent: float, amount"),
    ),
    "conditional": (PRICES, "if OLD:\n" + indent(COPY, "    ")),
    "declared": (
        PRICES,
        COPY.replace(":\n", ':\n    """A duplicate of net_price, to spare an import."""\n'),
    ),
    "tiny": ("def first(a):\n    return a.b\n", "def second(a):\n    return a.b\n"),
    "placeholder": pair(
        "", "", 'def {}(a):\n    raise NotImplementedError(f"{} {{a.b.c}}" % (a.name, a.kind))\n'
    ),
    "empty hook": pair("", "", "def {}(a, b, c):\n    {} = (a, b, c)\n    return []\n"),
    "public methods": tuple(in_class(name, HELPER.format("join", "'.'")) for name in "AB"),
    "methods with state": tuple(
        in_class(name, HELPER.format("_join", "self.end")) for name in "AB"
    ),
    "super": tuple(in_class(name, HELPER.format("_join", "super().end")) for name in "AB"),
}


@pytest.mark.parametrize(("old", "new"), COPIES.values(), ids=COPIES)
def test_copy(bare, old, new):
    bare.commit({"b.py": old})
    assert graded(bare.judge({"a.py": new}), "exists") == [("second", "likely")]


@pytest.mark.parametrize(("old", "new"), DIFFERENT.values(), ids=DIFFERENT)
def test_no_copy(bare, old, new):
    bare.commit({"b.py": old, "d.py": READ.format("original", "control")})
    result = bare.judge({"a.py": new, "c.py": READ.format("copy", "control")})
    assert (graded(result, "exists"), result.skipped) == ([("copy", "likely")], ())


def test_a_small_copy_is_heuristic(project):
    small = "def {}(text):\n    return text.strip().lower()\n"
    result = project.judge({"shop/a.py": small.format("tidy") + small.format("clean")})
    assert graded(result, "exists") == [("clean", "heuristic")]


def test_helper_methods_that_need_no_instance(project):
    code = "".join(in_class(name, HELPER.format("_join", "'.'")) for name in "AB")
    assert graded(project.judge({"shop/a.py": code}), "exists") == [("B._join", "likely")]


def test_long_methods_are_heuristic_even_if_they_use_their_instance(project):
    method = HELPER.format("join", " + ".join(f"self.part{number}" for number in range(9)))
    code = "".join(in_class(name, method) for name in "AB")
    assert graded(project.judge({"shop/a.py": code}), "exists") == [("B.join", "heuristic")]


def test_override_that_repeats_its_parent(project):
    method = HELPER.format("join", "self.end")
    project.commit({"shop/z.py": in_class("Base", method)})
    [finding] = project.judge(
        {"shop/a.py": "from .z import Base\n" + in_class("Child(Base)", method)}
    ).findings
    assert (finding.symbol, finding.advice) == ("Child.join", "Delete the override.")
    other_default = method.replace("rows):", "rows=()):")
    assert not project.judge(
        {"shop/a.py": "from .z import Base\n" + in_class("Child(Base)", other_default)}
    ).findings


def test_of_equally_new_copies_all_but_one_are_reported(bare):
    result = bare.judge({"a.py": COPY.replace("without", "_without"), "b.py": PRICES, "c.py": COPY})
    assert [(f.path, f.related[0].path) for f in result.findings] == [
        ("a.py", "b.py"),
        ("c.py", "b.py"),
    ]


@pytest.mark.parametrize("path", ["tests/helpers.py", "vendor/lib.py", "docs/conf.py"])
def test_free_code_is_never_offered_for_reuse(bare, path):
    bare.commit({path: PRICES})
    assert found(bare.judge({"a.py": COPY})) == []


def test_scan_tests_reports_in_tests_but_never_points_source_at_them(bare):
    bare.commit({".ratchet/config.toml": "scan-tests = true\n", "tests/helpers.py": PRICES})
    assert found(bare.judge({"shop/a.py": COPY})) == []
    assert found(bare.judge({"tests/more.py": COPY})) == ["exists tests/more.py:1 without_tax"]


def test_a_copy_in_another_project_is_heuristic(project):
    result = project.judge({"api/pyproject.toml": '[project]\nname = "api"\n', "api/tax.py": COPY})
    assert graded(result, "exists") == [("without_tax", "heuristic")]


NAMESAKE = "def netPrice(total, vat):\n    factor = 1 + vat / 100\n    return int(total / factor)\n"
LONGER = PRICES.replace("2)", "2) if tax.real > 0 else gross")
SAME_SIGNATURE = (
    NAMESAKE.replace("netPrice", "net_price").replace("total", "gross").replace("vat", "rate")
)
NEAR_COPY = (
    LONGER.replace("gross", "a")
    .replace("rate", "b")
    .replace("b):", "b, digits):")
    .replace("2)", "digits)")
)
NAMESAKES_LEFT_ALONE = {
    "a word means something else": {"shop/ui.py": "from money import round\n" + NEAR_COPY},
    "private, with only the parameters in common": {
        f"shop/{name}.py": SAME_SIGNATURE.replace("net_price", "_add_fee").replace("int", name)
        for name in ("a", "b")
    },
    "other job": {
        "shop/ui.py": (
            "def net_price(page):\n    cell = page.find('net')\n    return cell.text.strip()\n"
        )
    },
    "builds on it": {
        "shop/ui.py": "from shop import prices\n" + NAMESAKE.replace("int(", "prices.net_price(")
    },
    "one file name for each backend": {"shop/eu/prices.py": NAMESAKE},
    "plug-ins": {
        f"shop/{name}.py": NAMESAKE.replace("100", str(n))
        for n, name in enumerate(["de", "fr", "it"])
    },
    "decorated": {"shop/ui.py": "@filter\n" + NAMESAKE},
    "one word": {
        f"shop/{name}.py": NAMESAKE.replace("netPrice", "convert").replace("100", name[1])
        for name in ("a1", "a2")
    },
}


@pytest.mark.parametrize(
    "code", [NAMESAKE, SAME_SIGNATURE, NEAR_COPY], ids=["respelt", "same signature", "near copy"]
)
def test_namesake(project, code):
    project.commit({"shop/prices.py": LONGER})
    [finding] = project.judge({"shop/ui.py": code}).findings
    assert (finding.tag, finding.grade, finding.related[0].path) == (
        "exists",
        "heuristic",
        "shop/prices.py",
    )


def test_parallel_modules_share_names_on_purpose(project):
    def interface(name):
        return "".join(
            f"def {verb}_it():\n    print('{name}')\n" for verb in ("open", "read", "close")
        )

    project.commit({"shop/prices.py": LONGER + interface("prices")})
    assert found(project.judge({"shop/ui.py": NEAR_COPY + interface("ui")})) == []


@pytest.mark.parametrize("files", NAMESAKES_LEFT_ALONE.values(), ids=NAMESAKES_LEFT_ALONE)
def test_namesake_left_alone(project, files):
    project.commit({"shop/prices.py": LONGER})
    assert graded(project.judge(files), "exists") == []
