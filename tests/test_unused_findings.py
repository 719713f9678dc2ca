"""What `unused` reports, and how it words and grades that."""

import pytest
from scratch import graded

pytestmark = pytest.mark.usefixtures("every_tag")

CART = """\
class Cart:
    def __init__(self):
        self.rows = []
        self._opened = 0

    def add(self, row):
        self.rows.append(row)

    def _weigh(self):
        return len(self.rows)

    def empty_out(self):
        self.rows.clear()


print(Cart().add(1), Cart().rows)
"""
OPTION = """\
def render(rows, upper=False):
    text = ",".join(rows)
    if upper:
        text = text.upper()
    return text


print(render([]))
"""
TIMED = """\
from functools import wraps
def timed(function):
    @wraps(function)
    def run(*args):
        return [function(*args)]
    return run
"""
ROUTER = """\
from fastapi import APIRouter
router = APIRouter(prefix="/rows")
@router.get("/")
def rows():
    return []
"""
# Each ends in a call, which makes it a script.
REPORTED = {
    "function": ("def slug(text):\n    return text[:3]\nprint()", {"slug": "likely"}),
    "class": ("class _Row:\n    size = 1\n    def grow(self): ...\nprint()", {"_Row": "likely"}),
    "constant": (
        "LIMIT = 3\n_names = {'a'}\ndef run(): ...\nrun()",
        {"LIMIT": "likely", "_names": "likely"},
    ),
    "members": (
        CART,
        {"Cart._opened": "heuristic", "Cart._weigh": "likely", "Cart.empty_out": "heuristic"},
    ),
    "nested function": (
        "def run():\n    def step():\n        return 1\n    return 2\nrun()",
        {"run.step": "likely"},
    ),
    "only by itself": ("def _walk(n):\n    return _walk(n - 1)\nprint()", {"_walk": "likely"}),
    "only by each other": (
        "def _odd(n):\n    return _even(n - 1)\ndef _even(n):\n    return n and _odd(n)\nprint()",
        {"_odd": "likely", "_even": "likely"},
    ),
    "only by what is in doubt": (
        "def _rate(): ...\nclass Row:\n    def cost(self):\n        return _rate()\nRow()",
        {"_rate": "heuristic", "Row.cost": "heuristic"},
    ),
    "plain decorator": (
        "from functools import cache\n@cache\ndef _rate():\n    return 1\nprint()",
        {"_rate": "likely"},
    ),
    "named in prose": (
        'def _slug():\n    return 1\n# _slug\nprint("we had _slug once")',
        {"_slug": "likely"},
    ),
    "namesake in the standard library": (
        "import json\nclass Row:\n    def dumps(self):\n        return 1\nRow()\njson.dumps(1)",
        {"Row.dumps": "heuristic"},
    ),
    "namesake in a known class": (
        "class Row:\n    def _size(self):\n        return 1\n"
        "class Page:\n    def _size(self):\n        return 2\n"
        "def show(pages: dict[str, Page]):\n"
        "    for name, page in pages.items():\n        print(name, page._size())\n"
        "Row()\nshow({})",
        {"Row._size": "likely"},
    ),
    "field": (
        "from dataclasses import dataclass\n@dataclass\nclass Row:\n    cents: int\n    memo: str\n"
        "print(Row(1, memo='').cents)",
        {"Row.memo": "heuristic"},
    ),
    "parameter": (
        "def _show(rows, theme):\n    print(rows)\n_show([], 1)",
        {"_show.theme": "likely"},
    ),
    "parameter that is only a keyword in the body": (
        "def show(rows, end):\n    print(rows, end='')\nshow([], 1)",
        {"show.end": "heuristic"},
    ),
    "option": (OPTION, {"render.upper": "heuristic"}),
    "option that switches nothing": (
        "def _join(rows, glue=','):\n    return glue.join(rows)\n_join([])",
        {"_join.glue": "heuristic"},
    ),
    "own decorator": (TIMED + "@timed\ndef _rate(): ...\nprint(timed)", {"_rate": "heuristic"}),
    "own decorator with arguments": (
        "def retry(times):\n    def decorate(function):\n"
        "        def run():\n            return [function() for _ in range(times)]\n"
        "        return run\n    return decorate\n@retry(3)\ndef _rate(): ...\nprint(retry)",
        {"_rate": "heuristic"},
    ),
    "only filled": (
        "class Log:\n    def __init__(self):\n        self._seen = {}\n"
        "    def note(self, row):\n        self._seen[row] = 1\nLog().note(1)",
        {"Log._seen": "heuristic"},
    ),
    "registry that nothing reads": (
        "STEPS = []\ndef step(function):\n    STEPS.append(function)\n    return function\n"
        "@step\ndef _first(): ...",
        {"STEPS": "heuristic"},
    ),
    "router": (ROUTER, {"router": "heuristic"}),
    "after a return": ("def run():\n    return 1\n    print(2)\nrun()", {"run": "heuristic"}),
    "after a try that always leaves": (
        "def run():\n    try:\n        return g()\n    except OSError:\n        raise\n"
        "    g()\nrun()",
        {"run": "heuristic"},
    ),
}


def unused(result):
    return [finding for finding in result.findings if finding.tag == "unused"]


@pytest.mark.parametrize("case", REPORTED)
def test_reported(project, case):
    code, expected = REPORTED[case]
    assert dict(graded(project.judge({"shop/a.py": code}), "unused")) == expected


@pytest.mark.parametrize("call", ["render([], True)", "render([], upper=1)", "render(*[[], 1])"])
def test_an_option_that_one_call_passes(project, call):
    assert not unused(project.judge({"shop/a.py": OPTION + call}))


def test_an_option_names_the_block_that_it_leaves_dead(project):
    [finding] = unused(project.judge({"shop/a.py": OPTION}))
    assert "always `False`, and the block at line 3 never runs" in finding.message
    assert finding.lines == 2


def test_an_option_that_the_last_call_stops_passing(project):
    project.commit(
        {"shop/a.py": OPTION, "shop/b.py": "from shop.a import render\nrender([], True)"}
    )
    result = project.judge({"shop/b.py": "from shop.a import render\nrender([])"})
    assert graded(result, "unused") == [("render.upper", "heuristic")]


def test_a_router_that_is_mounted_until_a_change(project):
    main = "from shop import a, web\nweb.app.include_router(a.router)\n"
    assert not unused(project.judge({"shop/a.py": ROUTER, "shop/main.py": main}))
    project.commit()
    [finding] = unused(project.judge({"shop/main.py": "from shop import web\nprint(web)\n"}))
    assert finding.symbol == "router" and finding.advice.startswith("Use it, or else")


HANDLER = "def lambda_entry(request):\n    return request\nprint()\n"


@pytest.mark.parametrize(
    ("others", "path", "grade"),
    [
        ({}, "jobs/run.py", "heuristic"),
        ({}, "shop/run.py", "likely"),
        ({"shop/other.py": HANDLER.replace("return", "assert")}, "shop/run.py", "heuristic"),
    ],
    ids=["outside a package", "inside one", "beside its like"],
)
def test_a_file_that_a_tool_may_load(project, others, path, grade):
    project.commit(others)
    assert graded(project.judge({path: HANDLER}), "unused") == [("lambda_entry", grade)]


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("data/tips.json", '["keep the tally short"]', 1),
        ("data/jobs.json", '{"call": "tally"}', 0),
        ("docs/use.md", "We keep a tally.", 1),
        ("docs/use.md", "Call `tally`.", 0),
        ("docs/plans/next.md", "Call `tally`.", 1),
    ],
)
def test_a_word_of_a_sentence_or_a_plan_is_no_use(project, path, text, count):
    script = "def tally(): ...\nprint()"
    assert len(unused(project.judge({path: text, "tools/count.py": script}))) == count


def test_an_import_of_a_namesake_hides_nothing(project):
    result = project.judge(
        {
            "shop/a.py": "def net_price(gross):\n    return gross\nprint()",
            "shop/b.py": "from shop.prices import net_price\nprint(net_price(1, 2))",
        }
    )
    assert graded(result, "unused") == [("net_price", "likely")]


def test_the_advice_names_the_lines_that_would_break(project):
    result = project.judge(
        {
            "shop/text/__init__.py": "from .slugs import slug\n__all__ = ['slug']",
            "shop/text/slugs.py": "def slug(text):\n    return text[:3]",
        }
    )
    [finding] = unused(result)
    assert finding.grade == "heuristic"
    assert finding.advice == (
        "Use it, or else first make sure that no code outside this repository uses `slug`. "
        "Then delete `slug`, and take it out of the lines that import or export it."
    )
    assert [place.line for place in finding.related] == [1, 2]


def test_a_module_gets_one_finding(project):
    code = '"""Slugs."""\nimport re\n\nSPACE = re.compile(" ")\n\n\ndef slug():\n    return SPACE\n'
    [finding] = unused(project.judge({"shop/slugs.py": code}))
    assert (finding.symbol, finding.lines) == ("<module>", 8)
    assert finding.advice == "Use it, or else delete the file shop/slugs.py."


def test_code_that_only_tests_use(project):
    result = project.judge(
        {
            "shop/a.py": "def _slug(): ...\ndef title(): ...\ndef _reset_rates(): ...\nprint()",
            "tests/test_a.py": "from shop import a\na._slug(), a.title(), a._reset_rates()",
        }
    )
    assert graded(result, "unused") == [("_slug", "heuristic"), ("title", "heuristic")]
    assert unused(result)[0].message == "Only tests use the function `_slug`."


@pytest.mark.parametrize("spelling", ["\r\n", "\n\n"])
def test_line_ends_and_a_bom_change_nothing(project, spelling):
    saved = b"\xef\xbb\xbf" + CART.replace("\n", spelling).encode()
    assert dict(graded(project.judge({"shop/a.py": saved}), "unused")) == REPORTED["members"][1]


@pytest.mark.parametrize("pattern", ["_weigh", "_w*", "Cart._weigh", "shop.a.Cart._weigh"])
def test_used_names(project, pattern):
    project.commit({".ratchet/config.toml": f'used-names = ["{pattern}"]'})
    symbols = dict(graded(project.judge({"shop/a.py": CART}), "unused"))
    assert list(symbols) == ["Cart._opened", "Cart.empty_out"]


def test_used_names_cover_subclasses_and_what_they_call(project):
    project.commit({".ratchet/config.toml": 'used-names = ["Job.perform"]'})
    code = "class Job: ...\nclass Mail(Job):\n    def perform(self):\n        _send()\n"
    assert not unused(project.judge({"shop/a.py": code + "def _send(): ...\nMail()"}))


@pytest.mark.parametrize(("setting", "count"), [("shop.web.admin", 0), ("history.admin", 1)])
def test_a_dotted_string_hands_out_only_the_module_that_it_names(project, setting, count):
    files = {
        "shop/web/__init__.py": f"from shop.web.admin import site\nprint(site, [{setting!r}])",
        "shop/web/admin.py": "site = 1\ndef link(): ...",
    }
    assert len(unused(project.judge(files))) == count


def test_the_options_of_a_private_function_in_a_module_that_is_handed_out(project):
    code = "def _price(net, gross=False):\n    return net, gross\nprint(_price(1))"
    result = project.judge({"shop/a.py": code, "shop/b.py": "print(['a.py'])"})
    assert graded(result, "unused") == [("_price.gross", "heuristic")]


def test_a_dead_tail_hides_no_dead_code_above_it(project):
    code = (
        "def run(a):\n    if a:\n        return 1\n        print(2)\n    return 3\n    print(4)\n"
    )
    result = project.judge({"shop/a.py": f"{code}run(input())\n"})
    assert [each.line for each in result.findings if each.tag == "unused"] == [4, 6]
