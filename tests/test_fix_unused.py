"""Deleting unused code changes nothing that a program does."""

import pytest
from programs import assert_fixed, assert_left, assert_unsafe, table

pytestmark = pytest.mark.usefixtures("every_tag")

FIXED = [
    (
        "with what only it used",
        "import sys\nfrom os import (\n    sep,\n)\n\n\nprint(",
        '''
        import json, sys
        from os import (
            linesep,
            sep,
        )
        from typing import TYPE_CHECKING

        if TYPE_CHECKING:
            from decimal import Decimal

        _SIZE = 2
        """Of an indent."""


        def _dump(rows: "Decimal"):
            return json.dumps(rows, indent=_SIZE) + linesep
            # Done.


        print(sep, sys.argv)
        ''',
    ),
    (
        "an import with an effect stays",
        "import app.noisy\nprint",
        """
        import app.noisy
        def _dump():
            return app.noisy.NAME + "!"
        print(1)
        --- app/noisy.py
        NAME = "a"
        print(NAME)
        """,
    ),
    (
        "an import that is taken from here stays",
        "import json",
        """
        from app.views import json
        print(json.dumps(1))
        --- app/views.py
        import json
        def _dump(rows):
            return json.dumps(rows) + "!"
        """,
    ),
    (
        "a submodule that is taken for granted stays",
        "from xml.dom import minidom",
        """
        import xml, app.views
        print(xml.dom.minidom.__name__)
        --- app/views.py
        from xml.dom import minidom
        def _parse(text):
            return minidom.parseString(text).toxml()
        """,
    ),
    (
        "an import that loads first stays",
        "from app import second, first",
        """
        from app import second, first
        def _spare():
            return second.__name__ + "!"
        print(first.__name__)
        --- app/first.py
        print(1)
        import app.second
        --- app/second.py
        print(2)
        """,
    ),
    (
        "an import that is meant to fail stays",
        "import missing",
        """
        try:
            import app.views
        except ImportError:
            print("without")
        --- app/views.py
        import missing
        def _spare():
            return missing.name + "!"
        """,
    ),
    (
        "a backslash in an import",
        "sep",
        r"""
        from os import linesep, \
            sep, \
            pathsep
        def _ends():
            return linesep + pathsep
        print(sep)
        """,
    ),
]
UNSAFE = [
    (
        "a parameter",
        "_show(1, 3)\n_show(\n    1,\n    width=3,\n)",
        """
        def _show(rows, theme, width):
            print(rows, width)
        _show(1, "dark", 3)
        _show(
            1,
            theme=None,
            width=3,
        )
        """,
    ),
    (
        "the only method",
        "class Page:\n    pass\n",
        """
        class Page:
            @property
            def _size(self):
                return 1
        print(Page.__name__)
        """,
    ),
    (
        "a module",
        "print(1)",
        """
        print(1)
        --- app/spare.py
        import json
        def dump(rows):
            return json.dumps(rows) + "!"
        """,
    ),
]
LEFT = [
    (
        "a string names the parameter",
        "through a string",
        """
        def _large(table, limit):
            return table.query("size > @limit")
        print(_large(1, 2))
        """,
    ),
    (
        "its base has another hook for subclasses",
        "has no effect",
        """
        from pydantic import BaseModel
        class Event(BaseModel):
            @classmethod
            def __pydantic_init_subclass__(cls):
                print(cls)
        class _Ping(Event): ...
        print(Event)
        """,
    ),
    (
        "a field's annotation has an effect",
        "has no effect",
        """
        class _Spare:
            title: print("defined")
        """,
    ),
    (
        "a call lacks the argument",
        "meant to fail",
        """
        def _show(rows, theme):
            return rows
        print(_show(1))
        """,
    ),
    (
        "it is kept for old users",
        "outside this repository",
        """
        # For backward compatibility.
        _SIZE = 2
        """,
    ),
    (
        "subclasses are listed",
        "`__subclasses__`",
        """
        def kinds(base):
            return base.__subclasses__()
        class Base: ...
        class _Kind(Base): ...
        print(kinds(Base))
        """,
    ),
    (
        "a default has an effect",
        "has no effect",
        """
        def _later(started=print("defined")):
            return started
        """,
    ),
    (
        "an annotation has an effect",
        "has no effect",
        """
        def _later(rows: print("defined")):
            return rows
        """,
    ),
    (
        "a class body has an effect",
        "has no effect",
        """
        class _Spare:
            print("defined")
        """,
    ),
    (
        "an argument has an effect",
        "the argument at main.py:3",
        """
        def _show(rows, theme):
            print(rows)
        _show(1, input())
        """,
    ),
    (
        "a test searches its module",
        "computed name",
        """
        import app.views
        --- app/views.py
        def _spare():
            return 1
        --- tests/test_views.py
        import inspect
        from app import views
        print(inspect.getmembers(views))
        """,
    ),
]


@pytest.mark.parametrize(("program", "expected"), table(FIXED))
def test_fixed(app, program, expected):
    assert_fixed(app, program, expected)


@pytest.mark.parametrize(("program", "expected"), table(UNSAFE))
def test_fixed_only_when_asked(app, program, expected):
    assert_unsafe(app, program, expected)


@pytest.mark.parametrize(("program", "advice"), table(LEFT))
def test_left_with_advice(app, program, advice):
    assert_left(app, program, "unused", advice)
