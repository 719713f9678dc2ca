"""A fix must reach the very function that was called, by whatever route the program imports it."""

import pytest
from programs import files_in, fix, output, table

pytestmark = pytest.mark.usefixtures("every_tag")

CLOCK = """\
        def clock(seconds):
            minutes, rest = divmod(seconds, 7)
            return f"{minutes}w {rest:02d}d"
"""
WEEKS = CLOCK.replace("clock", "_weeks")
STAMP = """\
        import time
        def stamp(text):
            now = int(time.time()) // 10**9
            return text.strip() + str(now)
"""
# Each has a finding on the function whose name is given, and the obvious fix would break it.
TRAPS = [
    (
        "an object that hides its module",
        "_weeks",
        f"""
        from app import config
{WEEKS}        print(_weeks(config.days))
        --- app/__init__.py
        from app.config import config
        --- app/config.py
{CLOCK}        class Config:
            days = 9
        config = Config()
        print(clock(1))
        """,
    ),
    (
        "a file that is named like a standard module",
        "_weeks",
        f"""
        import app.tools.page, app.tools.time
        --- app/tools/time.py
{CLOCK}        print(clock(1))
        --- app/tools/page.py
        import time
{WEEKS}        print(_weeks(9), time.time() > 0)
        """,
    ),
    (
        "a file that is named like an installed package",
        "_weeks",
        f"""
        import sys
        sys.path.append("site-packages")
        import app.tools.page, app.tools.dates
        --- site-packages/dates.py
        --- app/tools/dates.py
{CLOCK}        print(clock(1))
        --- app/tools/page.py
        import dates
{WEEKS}        print(_weeks(9), dates.__name__)
        """,
    ),
    (
        "a module under two names",
        "_add",
        """
        import sys
        sys.path.append("src")
        from src.cart import _add, count
        _add(1)
        print(count())
        --- src/stock.py
        ITEMS = []
        def add(item):
            ITEMS.append(item)
        def count():
            return len(ITEMS)
        --- src/cart.py
        from stock import add, count
        def _add(item):
            return add(item)
        """,
    ),
    (
        "a property that runs before the original is defined",
        "_weeks",
        f"""
        from enum import Enum
{WEEKS}        class Span(Enum):
            SHORT = 9
            @property
            def label(self):
                return _weeks(self.value)
        LABELS = [span.label for span in Span]
{CLOCK}        print(LABELS, clock(1))
        """,
    ),
    (
        "a patch of a module that is handed over",
        "_stamp",
        f"""
        from types import SimpleNamespace
        from app.pages import chosen
        chosen.time = SimpleNamespace(time=int)
        print(chosen.show()[0])
        --- app/pages.py
        from app import home
        chosen = home
        --- app/marks.py
{STAMP}        --- app/home.py
        from app.marks import stamp
{STAMP.replace("stamp", "_stamp")}        def show():
            return _stamp("a"), stamp("b")
        """,
    ),
    (
        "a default that is set anew",
        "_get",
        """
        from app import settings
        def get(url, wait=settings.WAIT):
            return url * wait
        settings.WAIT = 2
        def _get(url, wait=settings.WAIT):
            return get(url, wait)
        print(_get("a"))
        --- app/settings.py
        WAIT = 1
        """,
    ),
    (
        "a module that takes a setting when it is loaded",
        "_spare",
        """
        from app import settings, page
        settings.WAIT = 2
        from app.worker import WAIT, work
        print(WAIT, work())
        --- app/settings.py
        WAIT = 1
        --- app/worker.py
        from app import settings
        WAIT = settings.WAIT
        def work():
            return 1
        --- app/page.py
        from app.worker import work
        def _spare():
            return work() + 1
        """,
    ),
    (
        "a module and a prefix in a file of settings",
        "_load_rows",
        """
        import importlib, json, app.page
        job = json.load(open("jobs.json"))
        print(getattr(importlib.import_module(job["in"]), job["verb"] + job["noun"])())
        --- jobs.json
        {"in": "app.page", "verb": "_load_", "noun": "rows"}
        --- app/page.py
        def _load_rows():
            return [1]
        """,
    ),
    (
        "a constant among the annotations",
        "_LIMIT",
        """
        _LIMIT: int = 3
        print(__annotations__)
        """,
    ),
    (
        "a variable that may have no value",
        "show",
        """
        def show(row):
            if row:
                size = 1
            if size is None:
                print(row)
            else:
                print(row)
        try:
            show(0)
        except NameError:
            print("no size")
        """,
    ),
]


@pytest.mark.parametrize(("program", "symbol"), table(TRAPS))
def test_the_program_does_what_it_did(app, program, symbol):
    app.write(files_in(program))
    before = output(app)
    assert symbol in [each.symbol for each in app.check().findings]
    fix(app)
    assert output(app) == before


def test_a_builtin_that_a_star_import_hides_makes_another_function(app):
    area = "def {}(side, count):\n    one = pow(side, 2)\n    return one * count + pow(count, 2)\n"
    app.write({"app/common.py": "from math import pow\n", "app/shapes.py": area.format("area")})
    for first_line, expected in (("", 1), ("from app.common import *\n", 0)):
        app.write({"app/page.py": first_line + area.format("_area")})
        assert [each.tag for each in app.check().findings].count("exists") == expected
