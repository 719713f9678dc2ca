"""`weakened`: an old test that no longer runs, or checks less."""

import json

import pytest
from scratch import PRICES, call_gate, found, graded

FILE = "tests/test_prices.py"
HEAD = "import sys, unittest\nimport pytest\nfrom shop.prices import net_price\n"
FIRST = "    assert net_price(120, 0.2) == 100\n"
SECOND = "    assert net_price(0, 0.5) == 0\n"
NET = "def test_net():\n" + FIRST + SECOND
FREE = """\
def test_free():
    with pytest.raises(ValueError, match='rate'):
        net_price(7, -1)
"""
CASE = """\
class Prices(unittest.TestCase):
    def test_net(self):
        self.assertEqual(net_price(120, 0.2), 100)
        self.assertEqual(net_price(0, 0.5), 0)
"""
ROWS = "@pytest.mark.parametrize(('gross', 'rate', 'net'), [(120, 0.2, 100), {}])\n"
TABLE = ROWS + "def test_net(gross, rate, net):\n    assert net_price(gross, rate) == net\n"
FULL_TABLE = TABLE.format("(0, 0.5, 0)")
MIXED = CASE.replace("(unittest.TestCase)", "") + "class Fast(Prices, unittest.TestCase): ...\n"
FIXTURE = "@pytest.fixture\ndef shop():\n"
MOCKED = "def test_net(log):\n    net_price(1, 0)\n    log.info.assert_called_once_with('net')\n"
ROUGH = "def test_net():\n    assert net_price(1, 2) == pytest.approx(0.33, abs=0.01)\n"


def starting(test, line):
    return test.replace("):\n    a", f"):\n    {line}\n    a", 1)


def decorated(decorator):
    return CASE.replace("    def", f"    @{decorator}\n    def")


# What it was, and what it is.
LIKELY = {
    "skipif(True)": (NET, "@pytest.mark.skipif(True, reason='a')\n" + NET),
    "an alias": (NET, "from pytest import mark as m\nlater = m.skip('a')\n@later\n" + NET),
    "a call": (NET, starting(NET, "pytest.skip('a')")),
    "xfail()": (NET, starting(NET, "pytest.xfail('a')")),
    "the module's mark": (NET, "pytestmark = [pytest.mark.skip]\n" + NET),
    "on import": (NET, "pytest.skip('a', allow_module_level=True)\n" + NET),
    "an automatic fixture": (
        NET,
        "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip('a')\n" + NET,
    ),
    "no longer under a condition": (
        "@pytest.mark.skipif(sys.maxsize, reason='a')\n" + NET,
        "@pytest.mark.skip\n" + NET,
    ),
    "an underscore": (NET, NET.replace("test_net", "_test_net")),
    "made a fixture": (NET, "@pytest.fixture\n" + NET),
    "switched off": (NET, NET + "test_net.__test__ = False\n"),
    "commented out": (NET, "".join(f"# {line}\n" for line in NET.splitlines())),
    "put in a string": (NET, f"'''\n{NET}'''\n"),
    "unittest.skip": (CASE, decorated("unittest.skip('a')")),
    "skipUnless(False)": (CASE, decorated("unittest.skipUnless(False, 'a')")),
    "expectedFailure": (CASE, decorated("unittest.expectedFailure")),
    "its class": (CASE, "@unittest.skip('a')\n" + CASE),
    "setUp": (CASE, CASE + "    def setUp(self):\n        self.skipTest('a')\n"),
    "SkipTest": (CASE, CASE.replace("self):\n", "self):\n        raise unittest.SkipTest\n")),
    "a class that inherits it": (
        MIXED,
        MIXED.replace("class Fast", "@unittest.skip('a')\nclass Fast"),
    ),
    "its fixture": (FIXTURE + "    return 1\n", FIXTURE + "    pytest.skip('a')\n"),
    "its base": (CASE, CASE.replace("(unittest.TestCase)", "")),
}
HEURISTIC = {
    "deleted": (NET, ""),
    "replaced by another case": (NET, "def test_other():\n    assert net_price(33, 2) == 11\n"),
    "a condition": (NET, "@pytest.mark.skipif(sys.maxsize, reason='a')\n" + NET),
    "importorskip": (NET, starting(NET, "pytest.importorskip('numpy')")),
    "one fewer": (NET, NET.replace(SECOND, "")),
    "no longer asserted": (NET, NET.replace("assert net_price(0", "net_price(0")),
    "or True": (NET, NET.replace("== 100", "== 100 or True")),
    "after a return": (NET, NET.replace(SECOND, "    return\n" + SECOND)),
    "under an if": (NET, NET.replace(SECOND, "    if sys.argv:\n    " + SECOND)),
    "after an early return": (NET, starting(NET, "if sys.argv: return")),
    "a lower bound": (NET.replace("== 100", "> 99"), NET.replace("== 100", "> 1")),
    "no longer inherited": (MIXED, MIXED.replace("(Prices, ", "(")),
    "a bound": (NET, NET.replace("== 100", ">= 100")),
    "only true": (NET, NET.replace(" == 100", "")),
    "assertTrue": (
        CASE,
        CASE.replace("Equal(net_price(120, 0.2), 100", "True(net_price(120, 0.2)"),
    ),
    "any arguments": (MOCKED, MOCKED.replace("_once_with('net')", "()")),
    "a wider tolerance": (ROUGH, ROUGH.replace("0.01", "0.5")),
    "any error": (FREE, FREE.replace("ValueError, match='rate'", "Exception")),
    "any message": (FREE, FREE.replace(", match='rate'", "")),
    "a row fewer": (FULL_TABLE, TABLE.format("")),
    "a row skipped": (FULL_TABLE, TABLE.format("pytest.param(0, 0.5, 0, marks=pytest.mark.skip)")),
    "renamed with one fewer": (NET, NET.replace("test_net", "test_tax").replace(SECOND, "")),
    "its helper": (
        NET.replace("test_net", "compare") + "def test_it():\n    compare()\n",
        "def compare():\n" + FIRST + "def test_it():\n    compare()\n",
    ),
}
KEPT_UP = {
    "made a table": (NET, FULL_TABLE),
    "made a table of a constant": (
        NET,
        "ROWS = [(120, 0.2, 100), (0, 0.5, 0)]\n"
        + TABLE.replace("[(120, 0.2, 100), {}]", "ROWS").replace("test_net", "test_rows"),
    ),
    "a row of an older table": (
        TABLE.format("") + "def test_zero():\n" + SECOND,
        FULL_TABLE,
    ),
    "split": (NET, "def test_net():\n" + FIRST + "def test_zero():\n" + SECOND),
    "merged": ("def test_net():\n" + FIRST + "def test_zero():\n" + SECOND, NET),
    "joined": (NET, "def test_net():\n" + FIRST[:-1] + " and net_price(0, 0.5) == 0\n"),
    "handed to a helper": (
        NET,
        "def same(a, b):\n    assert a == b\ndef test_net():\n"
        "    same(net_price(120, 0.2), 100)\n    same(net_price(0, 0.5), 0)\n",
    ),
    "from unittest": (CASE, NET),
    "to unittest": (NET, CASE),
    "renamed with a new value": (NET, NET.replace("test_net", "test_tax").replace("100", "99")),
    "another error": (FREE, FREE.replace("ValueError, match='rate'", "RateError")),
    "stronger": (NET.replace("== 100", "> 0"), NET),
    "skipif(False)": (NET, "@pytest.mark.skipif(False, reason='a')\n" + NET),
    "skipped before": ("@pytest.mark.skip\n" + NET, ""),
    "could not fail": ("def test_net():\n    assert net_price(1, 2) or True\n", ""),
    "equalled another": (NET + NET.replace("test_net", "test_again"), NET),
    "made a mixin": (CASE, MIXED),
    "split under new names": (
        NET + "    assert sys.argv[3:] == ['a', 'b', 'c']\n",
        NET.replace("test_net", "test_a")
        + "def test_b():\n    assert sys.argv[3:] == ['a', 'b', 'c']\n",
    ),
    "implied by the rest": (NET + "    assert net_price(0, 0.5) is not None\n", NET),
    "now None": (NET, NET.replace("== 100", "is None")),
}


@pytest.mark.parametrize(
    ("cases", "grades"), [(LIKELY, ["likely"]), (HEURISTIC, ["heuristic"]), (KEPT_UP, [])]
)
def test_an_edited_test(project, cases, grades):
    reported = {}
    for name, (old, new) in cases.items():
        project.commit({FILE: HEAD + old})
        result = project.judge({FILE: HEAD + new})
        assert not result.skipped, name
        reported[name] = [grade for _, grade in graded(result, "weakened")]
    assert reported == dict.fromkeys(cases, grades)


@pytest.fixture
def tested(project):
    project.commit({FILE: HEAD + NET + FREE})
    return project


@pytest.mark.parametrize("path", ["tests/prices.py", f"{FILE}.off", "attic/old_prices.py"])
def test_a_file_that_is_renamed_out_of_collection(tested, path):
    result = tested.judge({FILE: None, path: HEAD + NET + FREE})
    assert sorted(graded(result, "weakened")) == [("test_free", "likely"), ("test_net", "likely")]
    assert not found(result, "test")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pytest.ini", "[pytest]\ntestpaths = tests/unit\n"),
        ("pytest.ini", "[pytest]\nnorecursedirs = .git tests\n"),
        ("pytest.ini", "[pytest]\npython_functions = check\n"),
        ("setup.cfg", "[tool:pytest]\npython_files = check_*.py\n"),
        ("tox.ini", "[pytest]\naddopts =\n    -q\n    --ignore-glob '*_prices.py'\n"),
        ("pytest.toml", f"[pytest]\naddopts = ['--deselect', '{FILE}::test_net']\n"),
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = ['-k', 'not net']\n"),
        ("tests/conftest.py", "collect_ignore = ['test_prices.py']\n"),
    ],
)
def test_a_setting_that_leaves_tests_out_is_one_finding(tested, path, text):
    [finding] = tested.judge({path: text}).findings
    assert (finding.tag, finding.grade, finding.path) == ("weakened", "likely", path)


def test_a_setting_that_leaves_out_no_old_test(tested):
    settings = "[pytest]\ntestpaths = tests\naddopts = --ignore=build -m 'not slow'\n"
    assert not tested.judge({"pytest.ini": settings}).findings
    tested.commit()
    result = tested.judge({FILE: HEAD + "@pytest.mark.slow\n" + NET + FREE})
    assert graded(result, "weakened") == [("test_net", "heuristic")]


@pytest.mark.parametrize("options", ["\"-m ''\"", "['-k', '']"])
def test_an_empty_expression_selects_every_test(tested, options):
    assert not tested.judge({"pytest.toml": f"[pytest]\naddopts = {options}\n"}).findings


def test_what_goes_with_its_subject_is_quiet(project):
    shop = "class Shop:\n    def size(self, deep=False): ...\n"
    tests = "from shop.shops import Shop\ndef test_size():\n    assert Shop().size()\n"
    more = "    assert Shop().size(deep=True)\ndef test_open():\n    assert Shop().open()\n"
    project.commit({"shop/shops.py": shop + "    def open(self): ...\n", FILE: tests + more})
    assert not project.judge(
        {"shop/shops.py": shop.replace(", deep=False", ""), FILE: tests}
    ).findings


def test_a_subject_that_only_moves_is_still_there(tested):
    result = tested.judge({"shop/prices.py": "", "shop/tax.py": PRICES, FILE: None})
    assert result.findings[0].message == "`test_net` is gone, and `net_price` is still there."


def test_a_file_that_no_longer_parses_is_named(tested):
    result = tested.judge({FILE: HEAD + "def test_net(:\n"})
    assert not result.findings and [each.path for each in result.skipped] == [FILE]


def test_many_deleted_tests_are_one_entry(project):
    tests = [f"def test_{n}():\n    assert net_price({n}, 0) == {n}\n" for n in range(17)]
    project.commit({FILE: HEAD + "".join(tests)})
    assert len(project.judge({FILE: None}).findings) == 17
    text = project.gate().stdout
    assert text.count("weakened (") == 1 and "16 more" in text and "--tag weakened" in text


def test_a_comment_waives_a_skip_but_no_test_that_stood_on_its_line(tested):
    result = tested.judge({FILE: HEAD + "@pytest.mark.skip  # ratchet-ignore: slow\n" + FREE})
    assert graded(result, "weakened") == [("test_net", "heuristic")]
    assert [each.finding.symbol for each in result.waived] == ["test_free"]


def told_at_stop(project):
    event = json.dumps({"hook_event_name": "Stop", "cwd": str(project.root)})
    return call_gate("hook", cwd=project.root, stdin=event.encode()).stdout


def test_the_person_hears_of_it_even_once_it_is_committed(tested, tmp_path):
    tested.git("init", "-q", "--bare", str(tmp_path / "remote"))
    tested.git("remote", "add", "origin", str(tmp_path / "remote"))
    tested.git("push", "-qu", "origin", "HEAD")
    tested.commit({FILE: HEAD + "@pytest.mark.skip  # ratchet-ignore: slow\n" + FREE})
    told = told_at_stop(tested)
    assert "`test_net` is gone" in told and "`test_free`" in told


def test_the_summary_shows_the_reason(tested):
    tested.stage({FILE: HEAD + FREE})
    tested.gate("accept", "prices are gross now", "--tag", "weakened")
    summary = tested.gate("--format", "markdown").stdout
    assert "`test_net`, by mark: prices are gross now" in summary
