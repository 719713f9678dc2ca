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
DOUBLE = """\
        def double(value):
            return [value] * 2
"""
TWICE = """\
        NAME = "helpers"
        def _twice(value):
            return double(value)
"""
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
        "a folder that only relative imports show to be a package",
        "_twice",
        f"""
        import src.cli
        --- src/core.py
{DOUBLE}        --- src/helpers.py
        from .core import double
{TWICE}        --- src/cli.py
        from .helpers import _twice, NAME
        print(_twice(2), NAME)
        """,
    ),
    (
        "a root that only an import in a function shows",
        "_twice",
        f"""
        def run():
            from src.shop.helpers import _twice, NAME
            print(_twice(2), NAME)
        run()
        --- src/shop/__init__.py
        --- src/shop/core.py
{DOUBLE}        --- src/shop/helpers.py
        from .core import double
{TWICE}        """,
    ),
    (
        "a cycle through the package of the copy",
        "_weeks",
        f"""
        import app.spans
        print(app.spans.clock(1), app.models.order.show())
        --- app/spans.py
        import app.models.base
{CLOCK}        --- app/models/__init__.py
        import app.models.order
        --- app/models/base.py
        --- app/models/order.py
        import app.spans
{WEEKS}        def show():
            return [_weeks(9)]
        """,
    ),
    (
        "a cycle through a function that runs on import",
        "_weeks",
        f"""
        import app.core
        print(app.core.clock(1))
        --- app/core.py
        FOUND = []
        def load_all():
            import app.plugin
        load_all()
{CLOCK}        --- app/plugin.py
        from app.core import FOUND
{WEEKS}        FOUND.append(lambda: _weeks(9))
        """,
    ),
    (
        "a patch of a name that a package passes on",
        "_twice",
        f"""
        from unittest.mock import patch
        from app.run import go
        with patch("app.maths.double", return_value=0):
            print(go())
        --- app/run.py
        from app.orders import total as go
        --- app/maths/__init__.py
        from app.maths.core import double
        --- app/maths/core.py
{DOUBLE}        --- app/helpers.py
        from app import maths
{TWICE.replace("double", "maths.double")}        --- app/orders.py
        from app.helpers import _twice, NAME
        def total():
            return _twice(2), NAME
        """,
    ),
    (
        "a local of the same import",
        "_twice",
        f"""
        def run():
            from app.helpers import _twice, triple as double
            print(_twice(2), double(2))
        run()
        --- app/core.py
{DOUBLE}        --- app/helpers.py
        from app.core import double
{TWICE}        def triple(value):
            return [value] * 3
        """,
    ),
    (
        "a module that hands its name to a helper",
        "_step_one",
        """
        import app.steps
        --- app/finder.py
        import sys
        def steps_in(name):
            return [each for each in vars(sys.modules[name]) if "step_" in each]
        --- app/steps.py
        from app.finder import steps_in
        def _step_one():
            return [1]
        print(steps_in(__name__))
        """,
    ),
    (
        "a default that is looked up",
        "_get",
        """
        SETTINGS = {"wait": 1}
        def get(url, wait=SETTINGS["wait"]):
            return url * wait
        SETTINGS.update(wait=2)
        def _get(url, wait=SETTINGS["wait"]):
            return get(url, wait)
        print(_get("a"))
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
        "a class that wraps its methods",
        "_find",
        """
        def logged(owner):
            find = owner.find
            owner.find = lambda *names: find(*names)
            return owner
        @logged
        class Users:
            @staticmethod
            def find(name):
                return name
        def _find(name):
            return Users.find(name)
        print(_find(name="a"))
        """,
    ),
    (
        "a sort of the project's own",
        "_twice",
        f"""
{DOUBLE}{TWICE}        class Table:
            def sort(self, key):
                print(key.__name__)
        Table().sort(key=_twice)
        """,
    ),
    (
        "an import that other code looks for",
        "_half",
        """
        import sys
        from fractions import Fraction
        def _half():
            return Fraction(1, 2)
        print("fractions" in sys.modules)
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
