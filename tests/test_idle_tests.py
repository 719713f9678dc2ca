"""`test`: a new test that proves nothing."""

from textwrap import dedent, indent

import pytest
from scratch import found, graded

FILE = "tests/test_prices.py"
HEAD = """\
import contextlib, unittest
from unittest import mock
import pytest
from shop import prices
from shop.prices import net_price
"""
OLD = "def test_old():\n    assert net_price(120, 0.2) == 100\n"
CHECK = "assert net_price(1, 0) == 1"


def function(body, name="test_new", parameters=""):
    return f"def {name}({parameters}):\n{indent(body, '    ')}\n"


def method(body, header="class TestNew", name="test_new"):
    return f"{header}:\n{indent(function(body, name, 'self'), '    ')}"


def case(body):
    return method(body, "class Prices(unittest.TestCase)")


LIKELY = {
    "pass": function("pass"),
    "dots": function('"""Later."""\n...'),
    "a tuple": function('assert (net_price(1, 0) == 2, "wrong")'),
    "literals": function("net_price(1, 0)\nassert 1 == 1"),
    "its own constant": function("net_price(1, 0)\nworked = True\nassert worked"),
    "a length": function("assert 0 <= len(net_price(1, 0))"),
    "either way": function("net = net_price(1, 0)\nassert net == 1 or net != 1"),
    "in or not": function("net = net_price(1, 0)\nassert 'a' in net or 'a' not in net"),
    "a generator": function("assert (each for each in net_price(1, 0))"),
    "an object": function("assert isinstance(net_price(1, 0), object)"),
    "assertTrue": case("net_price(1, 0)\nself.assertTrue(True)"),
    "assertGreaterEqual": case("self.assertGreaterEqual(len(net_price(1, 0)), 0)"),
    "printed": function(f"try:\n    {CHECK}\nexcept AssertionError as error:\n    print(error)"),
    "suppressed": function(f"with contextlib.suppress(Exception):\n    {CHECK}"),
    "returned": function(f"try:\n    {CHECK}\nexcept Exception:\n    return False"),
    "only a print": function("print('ok')"),
    "no check of a mock": function("assert net_price.called_once_with(1)"),
    "never awaited": case(CHECK).replace("def", "async def"),
    "if False": function(f"if False:\n    {CHECK}"),
    "an empty loop": function(f"for _ in []:\n    {CHECK}"),
    "in a function that is never called": function(function(CHECK, "inner")),
    "async": "async " + function("await net_price(1, 0)\nassert True"),
    "in a class of another name": method(CHECK, "class PriceTests"),
    "in a class with __init__": method(CHECK) + "    def __init__(self): ...\n",
    "inside another": function(f"assert net_price(2, 0)\n{function(CHECK)}", "test_outer"),
    "misspelt": function(CHECK, "tset_new"),
    "twice under one name": function(CHECK) + function("assert net_price(2, 0)"),
    "an old name": function(CHECK, "test_old"),
    "equal but for its comments": function("assert net_price(120, .2) == 100  # again"),
    "equal in a plain class": method("assert net_price(9, 0)")
    + method("assert net_price(9, 0)", "class TestMore"),
}
HEURISTIC = {
    "a mock": function("db = mock.Mock()\ndb.save(1)\ndb.save.assert_called_once_with(1)"),
    "a patch": function(
        "with mock.patch('shop.prices.net_price', return_value=3):\n"
        "    assert prices.net_price(1, 0) == 3"
    ),
    "mocker": function("db = mocker.Mock(size=3)\nassert db.size == 3", parameters="mocker"),
    "its own values": function("row = {'a': 1}\nassert row['a'] == 1"),
    "settled": function("net = net_price(1, 0)\nif net:\n    assert net"),
    "a helper without a caller": function("return net_price(1, 0)", "make_price"),
}
FAIR = {
    "a cache": function("assert net_price(1, 0) is net_price(1, 0)"),
    "fails otherwise": function(
        "try:\n    net_price(1, 0)\n    assert True\nexcept ValueError:\n    pytest.fail('no')"
    ),
    "skips otherwise": function(f"try:\n    {CHECK}\nexcept Exception:\n    pytest.skip('no')"),
    "pytest.fail": function(
        "try:\n    net_price()\n    pytest.fail()\nexcept Exception:\n    pass"
    ),
    "a fake's method": method("pass", "class Fake", "test_connection")
    + function("net_price(Fake)"),
    "made a test": method(CHECK, "class Prices") + "    __test__ = True\n",
    "another error": function(f"try:\n    {CHECK}\nexcept OSError:\n    pass"),
    "collects": function(f"bad = []\ntry:\n    {CHECK}\nexcept Exception:\n    bad.append(1)"),
    "a helper asserts": function(CHECK, "compare") + function("compare()\nassert True"),
    "a flag that is set later": function(
        "seen = False\ndef note():\n    nonlocal seen\n    seen = True\n"
        "net_price(note)\nassert not seen"
    ),
    "a list that is filled later": function("seen = []\nnet_price(seen.append)\nassert not seen"),
    "skipped from birth": "@pytest.mark.skip\n" + function("pass"),
    "a doctest": function('""">>> 1\n1\n"""'),
    "a mock and real code": function("db = mock.Mock()\nnet_price(db)\ndb.save.assert_called()"),
    "a mock and a fixture": function(
        "db = mock.Mock()\nshop.run(db)\ndb.save.assert_called()", parameters="shop"
    ),
    "a mixin": method(CHECK, "class Cases") + "class TestIt(Cases): ...\n",
    "an override": method(CHECK) + method("pass", "class TestLess(TestNew)"),
    "a fixture": "@pytest.fixture\n" + function(CHECK, "test_data"),
    "a fixture by a string": function(CHECK, "prepare") + "NAMES = ['prepare']\n",
    "a route": function("@app.get('/')\n" + function(CHECK, "test_page"), parameters="app"),
    "another fixture": function("assert net_price(120, 0.2) == 100", parameters="offline"),
    "another mark": "@pytest.mark.slow\n" + function("assert net_price(120, 0.2) == 100"),
    "other annotations": function("class A:\n    a: int\nassert net_price(A)")
    + function("class A:\n    a: str\nassert net_price(A)", "test_text"),
    "set-up": case("assert net_price(self.a)") + "    def setUp(self):\n        assert net_price\n",
}


@pytest.fixture
def tested(project):
    project.commit({FILE: HEAD + OLD})
    return project


def grades(result):
    return [grade for _, grade in graded(result, "test")]


@pytest.mark.parametrize("name", [*LIKELY, *HEURISTIC])
def test_reported(tested, name):
    result = tested.judge({FILE: HEAD + OLD + (LIKELY | HEURISTIC)[name]})
    assert grades(result) == ["likely" if name in LIKELY else "heuristic"]


@pytest.mark.parametrize("name", FAIR)
def test_left_alone(tested, name):
    result = tested.judge({FILE: HEAD + OLD + FAIR[name]})
    assert (found(result), result.skipped) == ([], ())


@pytest.mark.parametrize(
    ("settings", "path", "code", "is_reported"),
    [
        ("", "tests/prices_checks.py", function(CHECK), True),
        ("", "tests/prices_test.py", function(CHECK), False),
        ("", "tests/tests_more.py", case(CHECK), False),
        ("", "tests/try_it.py", function(CHECK) + "if __name__ == '__main__':\n    ...\n", False),
        ("", "tests/fixtures/app/test_it.py", function("pass"), False),
        ("python_files = check_*.py", "checks/check_it.py", function(CHECK), False),
        ("python_files = check_*.py", "checks/check_it.py", function("pass"), True),
        ("python_functions = test should_*", FILE, OLD + function(CHECK, "should_add"), False),
        ("python_classes = *Tests", FILE, OLD + method(CHECK, "class PriceTests"), False),
        ("testpaths = tests", "shop/test_it.py", function(CHECK), True),
        ("testpaths = ./tests/ shop", "shop/test_it.py", function(CHECK), False),
    ],
)
def test_collection_follows_the_settings(tested, settings, path, code, is_reported):
    tested.commit({"pytest.ini": f"[pytest]\n{settings}\n"})
    assert grades(tested.judge({path: HEAD + code})) == ["likely"] * is_reported


@pytest.mark.parametrize("setting", ["testpaths = tests", "norecursedirs = e2e"])
@pytest.mark.parametrize("path", ["e2e/test_b.py", "e2e/web/test_b.py"])
def test_a_folder_that_is_run_by_name_may_grow(tested, setting, path):
    slow = HEAD + function("assert net_price(5, 0)")
    tested.commit({"pytest.ini": f"[pytest]\n{setting}\n", "e2e/test_a.py": slow})
    assert not tested.judge({path: HEAD + function(CHECK)}).findings


@pytest.mark.parametrize(("hook", "expected"), [("setUp", ["likely"]), ("__call__", [])])
def test_a_case_of_its_own_kind_may_await_its_tests(tested, hook, expected):
    case = f"import unittest\nclass Case(unittest.TestCase):\n    def {hook}(self): ...\n"
    test = f"    async def test_new(self):\n        {CHECK}\n"
    assert grades(tested.judge({FILE: HEAD + OLD + case + test})) == expected


def test_equal_tests_with_their_own_recordings(tested):
    twin = function("assert net_price(120, 0.2) == 100")
    assert not tested.judge({FILE: HEAD + OLD + twin, "tests/tapes/test_new.yaml": ""}).findings


FIXTURE = """\
@pytest.fixture
def shop(tmp_path):
    (tmp_path / "rows.txt").write_text("a\\nb\\n", encoding="utf-8")
    return prices.Shop(tmp_path, limit=3)
"""
FAKE = """\
class Clock:
    def __init__(self, start):
        self.now = start
        self.waits = []
    def sleep(self, seconds):
        self.now += seconds
        self.waits.append(seconds)
"""
SET_UP = dedent("""\
    shop = prices.Shop(name="north", currency="EUR", rates=prices.load("rates.csv"))
    shop.add(prices.Item("tea", price=3, tags=["hot", "dry"]), shelf=shop.shelves[0])
    shop.add(prices.Item("jam", price=5, tags=["sweet"]), shelf=shop.shelves[1])
    till = shop.open_till(prices.Clerk(shift="early"), cash=100)
    """)


def uses(name, number):
    return function(f"assert {name}({number})", f"test_{number}")


@pytest.mark.parametrize(("helper", "name"), [(FIXTURE, "shop"), (FAKE, "Clock")])
def test_a_pasted_helper_is_one_finding_that_names_where_to_share_it(tested, helper, name):
    tested.commit({"tests/unit/a/test_a.py": HEAD + helper + uses(name, 1)})
    [finding] = tested.judge({"tests/unit/b/test_b.py": HEAD + helper + uses(name, 2)}).findings
    assert (finding.symbol, finding.grade) == (name, "heuristic")
    assert finding.original.path == "tests/unit/a/test_a.py"
    assert "tests/unit/conftest.py" in finding.advice


def test_a_method_of_one_statement_is_not_worth_a_base_class(tested):
    ending = "    def tearDown(self):\n        shutil.rmtree(self.top.path, ignore_errors=True)\n"
    cases = "".join(f"class Test{n}:\n    size = {n}\n{ending}" for n in range(3))
    assert not tested.judge({FILE: HEAD + OLD + cases}).findings


def test_a_fixture_that_conftest_has(tested):
    tested.commit({"tests/conftest.py": HEAD + FIXTURE})
    [finding] = tested.judge({FILE: HEAD + OLD + FIXTURE}).findings
    assert finding.advice == "Delete it, and use `shop`."


def test_a_set_up_must_stand_three_times(tested):
    tests = [function(f"{SET_UP}assert till.sell({n})", f"test_{n}") for n in range(3)]
    assert not tested.judge({FILE: HEAD + OLD + tests[0] + tests[1]}).findings
    tested.commit()
    assert graded(tested.judge({"tests/test_b.py": HEAD + tests[2]}), "test") == [
        ("test_2", "heuristic")
    ]


def test_rows_of_assertions_are_no_set_up(tested):
    rows = "".join(f"assert net_price(shop.items[{n}].price, rate=1) == 2\n" for n in range(9))
    tests = "".join(function(f"{rows}assert net_price({n})", f"test_{n}") for n in range(4))
    assert not tested.judge({FILE: HEAD + OLD + tests}).findings


def test_an_old_baseline_stays_green_and_can_take_the_tag(tested):
    tested.commit({FILE: HEAD + LIKELY["pass"], ".ratchet/baseline.jsonl": ""})
    audit = tested.check(scope="all", mode="strict", fail_on="likely")
    assert grades(audit) == ["likely"] and not audit.blocked
    tested.gate("baseline", "--add", "test")
    assert not tested.check(scope="all").findings


def test_a_comment_waives_it_once_whatever_scan_tests_says(tested):
    tested.commit({"pyproject.toml": "[tool.ratchet-gate]\nscan-tests = true\n"})
    result = tested.judge({FILE: HEAD + OLD + "# ratchet-ignore: imports only\n" + LIKELY["pass"]})
    assert (result.findings, len(result.waived), len(result.notes)) == ((), 1, 1)
