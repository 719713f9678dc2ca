"""Replacing a copy by its twin changes nothing that a program does."""

import pytest
from programs import assert_fixed, assert_left, assert_unsafe, table

FIXED = [
    (
        "through a module in scope",
        "store.clock(61)",
        """
        from app import store
        COPY
        print(_pretty(61), store.load("a"))
        """,
    ),
    (
        "a relative import",
        "from .store import clock, load",
        """
        from app.views import show
        print(show())
        --- app/views.py
        from .store import load
        COPY
        def show():
            return _pretty(61), load("a")
        """,
    ),
]
UNSAFE = [
    (
        "equal constants, and records at import time",
        "join([1, 2])",
        """
        from app.two import show
        print(show())
        --- app/one.py
        from dataclasses import dataclass
        @dataclass
        class Rule:
            name: str
        RULES = [Rule("a")]
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        def show():
            return _join([1, 2])
        """,
    ),
    (
        "below a docstring",
        '"""Main."""\n\nfrom app.store import clock\n',
        '''
        """Main."""
        COPY
        print(_pretty(total=61), __doc__)
        ''',
    ),
    (
        "an exported name stays",
        "from app.store import clock as pretty",
        """
        from app.views import *
        from app import other
        print(pretty(61), "pretty" in other.__all__, getattr(other, "pretty"))
        --- app/other.py
        __all__ = ["pretty"]
        pretty = 1
        --- app/views.py
        __all__ = ["pretty"]
        def pretty(seconds):
            m, s = divmod(seconds, 60)
            return f"{m}m {s:02d}s"
        """,
    ),
    (
        "a namespace package under src",
        "from ns.time import double",
        """
        import sys
        sys.path.insert(0, "src")
        from ns.views import show
        print(show())
        --- src/ns/time.py
        def double(rows):
            twice = [each * 2 for each in rows if each]
            return sorted(twice)
        --- src/ns/views.py
        import ns.other
        def _double(items):
            twice = [each * 2 for each in items if each]
            return sorted(twice)
        def show():
            return _double([1])
        --- src/ns/other.py
        """,
    ),
    (
        "an override",
        "class Child(Base):\n    pass",
        """
        class Base:
            size = 1
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        class Child(Base):
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        print(Child().show([1]))
        """,
    ),
]
LEFT = [
    (
        "inner functions have other types",
        "types and docstrings",
        """
        def route(app, users):
            def read(key) -> dict:
                return users[key]
            return app.get(read, len(users))
        def _route(app, users):
            def read(key) -> str:
                return users[key]
            return app.get(read, len(users))
        """,
    ),
    (
        "the twin's module is only half loaded",
        "would make a cycle",
        """
        --- app/one.py
        from app import two
        def join(rows):
            parts = [str(each) for each in rows if each]
            return ",".join(sorted(parts)) + str(len(parts))
        --- app/two.py
        from app import one
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return ",".join(sorted(parts)) + str(len(parts))
        EMPTY = _join([])
        """,
    ),
    (
        "a string names a global",
        "`LIMIT` of app/one.py",
        """
        --- app/one.py
        LIMIT = 1
        def large(table):
            rows = table.query("size > @LIMIT")
            return sorted(rows, key=len)[:3], len(rows)
        --- app/two.py
        LIMIT = 2
        def _large(table):
            rows = table.query("size > @LIMIT")
            return sorted(rows, key=len)[:3], len(rows)
        """,
    ),
    (
        "a test replaces the twin's module",
        "stand-in",
        """
        IMPORT
        COPY
        --- tests/conftest.py
        import sys
        sys.modules["app.store"] = object()
        """,
    ),
    (
        "a diamond",
        "another of its bases",
        """
        class Base:
            size = 1
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        class Child(Base):
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        class Other(Base):
            show = print
        class Both(Child, Other): ...
        """,
    ),
    (
        "mangled names",
        "rename `__show`",
        """
        class Base:
            size = 1
            def __show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        class Child(Base):
            def __show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        """,
    ),
    (
        "the override is detected",
        "which class defines",
        """
        class Base:
            size = 1
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        class Child(Base):
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        print(Child.show is Base.show)
        """,
    ),
    (
        "the parent's decorator may wrap it",
        "which class defines",
        """
        from tracing import traced
        @traced
        class Base:
            size = 1
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        class Child(Base):
            def show(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + self.size)
        """,
    ),
    (
        "the twin comes too late",
        "move `join` above",
        """
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        SEP = ","
        _join([1])
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        """,
    ),
    (
        "each has its logger",
        "`log` of app/one.py",
        """
        --- app/one.py
        import logging
        log = logging.getLogger(__name__)
        def join(rows):
            log.info(rows)
            return sorted(rows, key=len)[:3]
        --- app/two.py
        import logging
        log = logging.getLogger(__name__)
        def _join(rows):
            log.info(rows)
            return sorted(rows, key=len)[:3]
        """,
    ),
    (
        "each has its list",
        "`SEEN` of app/one.py",
        """
        --- app/one.py
        SEEN = [1]
        def join(rows):
            print(rows, len(rows), 1)
            return sorted(rows), SEEN
        --- app/two.py
        SEEN = [1]
        def _join(rows):
            print(rows, len(rows), 1)
            return sorted(rows), SEEN
        """,
    ),
    (
        "a star import may hide a builtin",
        "of app/one.py will do",
        """
        --- app/one.py
        from numpy import *
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        """,
    ),
    (
        "a builtin is patched",
        "patch of `open`",
        """
        --- app/one.py
        def join(rows):
            with open(rows) as file:
                return sorted(file.read().split())
        --- app/two.py
        def _join(rows):
            with open(rows) as file:
                return sorted(file.read().split())
        --- tests/test_two.py
        patch("app.two.open", create=True)
        """,
    ),
    (
        "a keyword would hit a parameter",
        "fit the arguments",
        """
        --- app/one.py
        def join(name, **more):
            print(sorted(more.items()), len(more))
            return dict(more, size=1)
        --- app/two.py
        def _join(key, **more):
            print(sorted(more.items()), len(more))
            return dict(more, size=1)
        _join(1, name=2)
        """,
    ),
    (
        "other defaults",
        "pass `2`",
        """
        --- app/one.py
        SEP = ","
        def join(rows=1):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows=2):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        """,
    ),
    (
        "a variable hides a global",
        "hides a global",
        """
        x = 1
        def one(rows):
            return [x for x in sorted(rows) if x], x, len(rows)
        y = 2
        def _two(rows):
            return [y for y in sorted(rows) if y], y, len(rows)
        """,
    ),
    (
        "inner functions have other keywords",
        "inner functions",
        """
        --- app/one.py
        def adder(n):
            size = len(sorted(n)) + 1
            return lambda left: left + size
        def _adder(n):
            size = len(sorted(n)) + 1
            return lambda right: right + size
        """,
    ),
    (
        "the twin's module reads the environment",
        "would run app/one.py:2",
        """
        --- app/one.py
        import os
        MODE = os.getenv("MODE")
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        _join([])
        """,
    ),
    (
        "the twin's module is only perhaps loaded",
        "would run app/one.py:1",
        """
        --- app/one.py
        print("ready")
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        import app.relay
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        _join([])
        --- app/relay.py
        if False:
            import app.one
        """,
    ),
    (
        "the twin's module imports a value that is set later",
        "patch of `LIMIT`",
        """
        --- app/one.py
        from app.limits import LIMIT
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        _join([])
        --- app/limits.py
        LIMIT = 1
        --- run.py
        from app import limits
        limits.LIMIT = 2
        """,
    ),
    (
        "the twin's module needs a package",
        "`numpy` is there",
        """
        --- app/one.py
        import numpy
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        _join([])
        """,
    ),
    (
        "a cycle",
        "would make a cycle",
        """
        --- app/one.py
        import app.two
        SEP = ","
        def join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        --- app/two.py
        SEP = ","
        def _join(rows):
            parts = [str(each) for each in rows if each]
            return SEP.join(sorted(parts)) + str(len(parts))
        _join([])
        """,
    ),
    (
        "a later star import",
        "star import",
        """
        COPY
        from app.other import *
        print(_pretty(61))
        --- app/other.py
        clock = 1
        """,
    ),
    (
        "a file in a package is run by its path",
        "`app` can be imported",
        """
        --- app/tool.py
        COPY
        print(_pretty(61))
        --- Makefile
        run: ; python app/tool.py
        """,
    ),
    (
        "a script may not find the package",
        "`app` can be imported",
        """
        --- scripts/tool.py
        COPY
        print(_pretty(61))
        """,
    ),
    (
        "an outside base may call it",
        "no framework or base class",
        """
        --- app/one.py
        def join(rows):
            parts = [str(each) for each in rows if each is not None]
            return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + 1)
        --- app/two.py
        from tools import Tool
        class Joiner(Tool):
            def _run(self, rows):
                parts = [str(each) for each in rows if each is not None]
                return ", ".join(sorted(parts, reverse=True)) + str(len(parts) + 1)
        """,
    ),
    (
        "a host calls it by its name",
        "no framework or base class",
        """
        --- app/plugin.py
        def setup(total):
            m, s = divmod(total, 60)
            return f"{m}m {s:02d}s"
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
    assert_left(app, program, "exists", advice)
