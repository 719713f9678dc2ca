import pytest
from scratch import PRICES, WRAPPER, graded

IMPORT = "from shop.prices import net_price\n"
PUBLIC = WRAPPER.replace("_net", "net")
METHOD = (
    IMPORT
    + "class Cart{}:\n    def _net(self, gross, rate):\n        return net_price(gross, rate)\n"
)
FORWARD = "def _net(gross, rate):\n    return {}(gross, rate)\n"

REPORTED = {
    "plain": WRAPPER,
    "one line": IMPORT + "def _net(gross, rate): return net_price(gross, rate)\n",
    "docstring": IMPORT
    + 'def _net(a, b):\n    """Kept for compatibility."""\n    return (net_price(a, b))\n',
    "no return": IMPORT + "def _net(gross, rate):\n    net_price(gross, rate)\n",
    "keywords in any order": IMPORT + "def _net(a, b):\n    return net_price(rate=b, gross=a)\n",
    "stars": IMPORT + "def _net(*args, **kwargs):\n    return net_price(*args, **kwargs)\n",
    "alias": "from shop.prices import net_price as real\n" + FORWARD.format("real"),
    "module": "import shop.prices\n" + FORWARD.format("shop.prices.net_price"),
    "module alias": "import shop.prices as p\n" + FORWARD.format("p.net_price"),
    "relative module": "from . import prices\n" + FORWARD.format("prices.net_price"),
    "relative name": "from .prices import net_price\n" + FORWARD.format("net_price"),
    "star import": "from shop.prices import *\n" + FORWARD.format("net_price"),
    "in its own __all__": WRAPPER + '__all__ = ["_net"]\n',
    "equal default": (
        "def real(a, b=1):\n    print(a, b)\ndef _net(a, b=1):\n    return real(a, b)\n"
    ),
    "static method": "class Tax:\n    @staticmethod\n    def of(a, b):\n        print(a)\n"
    + FORWARD.format("Tax.of"),
    "coroutine": "async def real(a):\n    print(a)\nasync def _net(a):\n    return await real(a)\n",
}
LEFT_ALONE = {
    "decorated": IMPORT + "@cache\n" + FORWARD.format("net_price"),
    "adds a default": IMPORT + "def _net(gross, rate=19):\n    return net_price(gross, rate)\n",
    "other default": "def real(a=1):\n    print(a)\ndef _net(a=2):\n    return real(a)\n",
    "reorders": IMPORT + "def _net(rate, gross):\n    return net_price(gross, rate)\n",
    "reorders by keyword": IMPORT
    + "def _net(rate, gross):\n    return net_price(rate=rate, gross=gross)\n",
    "renames a keyword": IMPORT
    + "def _net(gross, *, vat):\n    return net_price(gross, rate=vat)\n",
    "binds a value": IMPORT + "def _net(gross):\n    return net_price(gross, 19)\n",
    "drops an argument": IMPORT
    + "def _net(gross, rate, event):\n    return net_price(gross, rate)\n",
    "passes one twice": IMPORT + "def _net(gross, rate):\n    return net_price(gross, gross)\n",
    "unpacks": IMPORT + "def _net(pair):\n    return net_price(*pair)\n",
    "lazy import": (
        "def _net(a, b):\n    from shop.prices import net_price\n    return net_price(a, b)\n"
    ),
    "outside callee": "from math import pow\n" + FORWARD.format("pow"),
    "builtin": FORWARD.format("divmod"),
    "factory": "class Price:\n    pass\n" + FORWARD.format("Price"),
    "variable": "handler = make()\n" + FORWARD.format("handler"),
    "rebound import": IMPORT + "net_price = traced(net_price)\n" + FORWARD.format("net_price"),
    "calls a parameter": IMPORT + "def _net(net_price):\n    return net_price(net_price)\n",
    "recursion": FORWARD.format("_net"),
    "nested": IMPORT
    + "def outer():\n    def _net(a, b):\n        return net_price(a, b)\n    return _net\n",
    "conditional": IMPORT + "if FAST:\n    def _net(a, b):\n        return net_price(a, b)\n",
    "async bridge": IMPORT + "async " + FORWARD.format("net_price"),
    "type guard": IMPORT + "def _net(a, b) -> TypeGuard[int]:\n    return net_price(a, b)\n",
    "dunder": IMPORT + "def __getattr__(a, b):\n    return net_price(a, b)\n",
    "public method": METHOD.format("").replace("_net", "net"),
    "own method": "class Cart:\n    def _net(self, a):\n        return self.total(a)\n",
    "override": "class Base:\n    def _net(self, a, b): ...\n" + METHOD.format("(Base)"),
    "overridden": METHOD.format("")
    + "class Big(Cart):\n    def _net(self, a, b):\n        return 0\n",
    "hook of an outside base": "from vendorlib import Model\n" + METHOD.format("(Model)"),
    "hook that the class calls too": "import lib\n"
    + METHOD.format("(lib.Tool)")
    + "    def go(self): self._net(1, 2)\n",
    "overloaded": IMPORT + "@overload\ndef _net(a: int, b): ...\n" + FORWARD.format("net_price"),
    "many comments": "def _net(a, b):\n    return (\n"
    + "        # why\n" * 80
    + "        a > b)\n",
    "looked up by name": WRAPPER + 'STEP = "_net"\n',
}


@pytest.mark.parametrize("code", REPORTED.values(), ids=REPORTED)
def test_reported(project, code):
    assert graded(project.judge({"shop/cart.py": code}), "wrapper") == [("_net", "likely")]


@pytest.mark.parametrize("code", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(project, code):
    result = project.judge(
        {"shop/other.py": code, "shop/cart.py": WRAPPER.replace("_net", "_control")}
    )
    assert (graded(result, "wrapper"), result.skipped) == ([("_control", "likely")], ())


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("net = net_price(a, b)\n    return net", [("_net", "heuristic")]),
        ("net = net_price(a, b); return (net)", [("_net", "heuristic")]),
        ("net: Money = net_price(a, b)\n    return net", []),
        ("net = net_price(a, b)\n    return a", []),
        ("self.net = net_price(a, b)\n    return net", []),
    ],
)
def test_behind_a_temporary(project, body, expected):
    result = project.judge({"shop/cart.py": f"{IMPORT}def _net(a, b):\n    {body}\n"})
    assert graded(result, "wrapper") == expected


def test_private_method(project):
    assert graded(project.judge({"shop/cart.py": METHOD.format("")}), "wrapper") == [
        ("Cart._net", "likely")
    ]


@pytest.mark.parametrize(
    "evidence",
    [
        {"README.md": "Call `net()`.\n"},
        {"pyproject.toml": '[project.scripts]\nshop = "shop.cart:net"\n'},
        {"docs/api.txt": "net\n"},
        {"shop/__init__.py": "from .cart import net\n"},
        {"shop/__init__.py": "from .cart import *\n"},
        {"shop/a.py": "def net(x): ...\n", "shop/b.py": "def net(x): ...\n"},
    ],
)
def test_public_function_is_heuristic_until_it_is_api_or_convention(project, evidence):
    assert graded(project.judge({"shop/cart.py": PUBLIC}), "wrapper") == [("net", "heuristic")]
    assert graded(project.judge(evidence), "wrapper") == []


@pytest.mark.parametrize(
    ("test", "excuses"),
    [
        ('patch("shop.cart._net")', True),
        ('from shop import cart\nmonkeypatch.setattr(cart, "_net", fake)', True),
        ("from shop import cart\ncart._net = fake", True),
        ("from shop.cart import _net\nassert _net(1, 2)", False),
        ('import cart\npatch("shop.other._net")', False),
        ('from shop import other\nmonkeypatch.setattr(other, "_net", fake)', False),
    ],
)
def test_a_test_that_patches_it(project, test, excuses):
    project.commit({"tests/test_it.py": test, "shop/other.py": "def _net(): ...\n"})
    assert bool(graded(project.judge({"shop/cart.py": WRAPPER}), "wrapper")) != excuses


@pytest.mark.parametrize("root", ["src/", "packages/core/src/", "backend/"])
def test_callee_behind_a_re_export_in_another_layout(bare, root):
    bare.commit(
        {
            f"{root}shop/__init__.py": "from .prices import net_price as net\n",
            f"{root}shop/prices.py": PRICES,
        }
    )
    [finding] = bare.judge(
        {"tools/sync.py": "from shop import net\n" + FORWARD.format("net")}
    ).findings
    assert (finding.related[0].path, finding.advice) == (
        f"{root}shop/prices.py",
        "Call `net` directly, and delete `_net`.",
    )


def test_default_of_one_name_and_another_value(project):
    project.commit({"shop/rows.py": "LIMIT = 100\ndef load(limit=LIMIT):\n    print(limit)\n"})
    code = "from .rows import load\nLIMIT = {}\ndef _few(limit=LIMIT):\n    return load(limit)\n"
    assert [
        len(project.judge({"shop/a.py": code.format(limit)}).findings) for limit in (5, 100)
    ] == [0, 1]


def test_src_folder_with_an_init_file(bare):
    bare.commit({"src/__init__.py": "", "src/shop/prices.py": PRICES})
    assert graded(bare.judge({"src/shop/cart.py": WRAPPER}), "wrapper") == [("_net", "likely")]


def test_import_cycles_end(project):
    cycle = {
        "shop/a.py": "from shop.b import *\nfrom .gone import *\n",
        "shop/b.py": "from shop.a import *\n",
    }
    code = "from shop.a import lost\n" + FORWARD.format("lost")
    result = project.judge(
        {**cycle, "shop/__init__.py": "from .gone import *\n", "shop/cart.py": code}
    )
    assert {each.tag for each in result.findings} == {"undeclared"} and not result.skipped


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (
            IMPORT.replace("\n", " as real\n") + "def net_price(a, b):\n    return real(a, b)\n",
            "Call `real` directly",
        ),
        ("def _run(a):\n    print(a)\ndef run(a):\n    return _run(a)\n", "Rename `_run` to `run`"),
    ],
)
def test_advice_fits_the_case(project, code, advice):
    [finding] = project.judge({"shop/cart.py": code}).findings
    assert finding.advice.startswith(advice)


SERVICE = """\
class Store:
    def ids(self, key):
        return [key]
class Service:
    def __init__(self, store: Store):
        self._store = store
    def load(self, key):
        return self._ids(key) * 2
    def _ids(self, key):
        return self._store.ids(key)
"""


@pytest.mark.parametrize(
    ("edit", "count"),
    [
        (("", ""), 1),
        (("self._store.ids(key)", "self.load(key)"), 1),
        (("store: Store", "store"), 1),
        (("store: Store", "store: Store | None"), 0),
        (("= store", "= {}"), 0),
        (("._store.ids(key)", "._store.ids(key, 1)"), 0),
        (("self._ids(key) * 2", "self._ids"), 0),
        (("self._ids(key) * 2", "1\n    def swap(self):\n        self._store = None"), 0),
    ],
)
def test_a_private_method_that_forwards_through_self(project, edit, count):
    result = project.judge({"shop/a.py": SERVICE.replace(*edit)})
    grades = [each.grade for each in result.findings if each.tag == "wrapper"]
    assert grades == ["heuristic"] * count
