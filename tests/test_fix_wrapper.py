"""Inlining a wrapper changes nothing that a program does."""

import pytest
from programs import assert_fixed, assert_left, assert_unsafe, table

FIXED = [
    (
        "calls of every form",
        "load(limit=1, path=load('a')[0])",
        r"""
        IMPORT
        WRAPPER
        print(_fetch(limit=1, name=_fetch('a')[0]), f"é{_fetch('b')!r}", sorted("ab", key=_fetch))
        x = 1; print(_fetch("c")); y = _fetch(name="d")
        if x: print((_fetch)("e"))
        print([_fetch(each) for each in "fg"], \
            _fetch(  # why
                "h"))
        match _fetch("m"):
            case [_, _] if _fetch(
                name="n"):
                pass
        class Page:
            rows = _fetch("i")
            def show(self, rows=_fetch("j")):
                return _fetch("k")
            def other(self, load):
                return load
        Page().show()
        """,
    ),
    (
        "a module that is loaded anyway",
        "from app.noisy import ping",
        """
        from app.views import _ping, show
        print(_ping(1), show())
        --- app/views.py
        from app.noisy import ping
        def _ping(n):
            return ping(n)
        def show():
            return _ping(2)
        --- app/noisy.py
        print("loaded")
        def ping(n):
            return n + 1
        """,
    ),
    (
        "a chain",
        'print(load("a"), load(path="b"))',
        """
        IMPORT
        WRAPPER
        def _get(key, limit=2):
            return _fetch(key, limit)
        print(_get("a"), _get(key="b"))
        """,
    ),
    (
        "coroutines, generators and stars",
        "await wait(1), list(count(2)), pack(3, 4, z=5)",
        """
        async def wait(n):
            return n
        def count(n):
            stack = [n]
            yield from stack
        def pack(*args, **options):
            return args, options
        async def _wait(n):
            return await wait(n)
        def _count(n):
            return count(n)
        def _pack(first, *args, **options):
            return pack(first, *args, **options)
        def _any(*args, **options):
            return pack(*args, **options)
        print(_any(*[1], **{"a": 2}))
        async def run():
            print(await _wait(1), list(_count(2)), _pack(3, 4, z=5))
        try:
            run().send(None)
        except StopIteration:
            pass
        """,
    ),
    (
        "a dropped result and a cache",
        "\nsquare(2)\n",
        """
        from functools import cache
        @cache
        def square(n):
            print(n)
            return n * n
        def _warm(n):
            square(n)
        _warm(2)
        square(2)
        """,
    ),
]
UNSAFE = [
    (
        "methods",
        'return load("a", 1), load("b", 2)',
        """
        IMPORT
        class Page:
            def _rows(self, name, limit):
                return load(name, limit)
            @staticmethod
            def _more(name, limit):
                return load(name, limit)
            def show(self):
                return self._rows("a", 1), Page._more("b", 2)
        print(Page().show())
        """,
    ),
    (
        "callers abroad",
        "from app.views import show\nfrom app.store import load\n",
        """
        from app.views import _fetch as get, show
        import app.views
        import relay
        from relay import _fetch
        def later():
            from app import views
            return views.show()
        print(get("a"), app.views._fetch("b"), _fetch("c"), show(), later())
        --- relay.py
        from app.views import _fetch
        --- app/views.py
        IMPORT
        WRAPPER
        def show():
            return _fetch("d")
        """,
    ),
]
LEFT = [
    (
        "a call that no import explains",
        "whether notebook.py:2 means this",
        """
        IMPORT
        WRAPPER
        --- notebook.py
        # MAGIC %run ./main
        print(_fetch("a"))
        """,
    ),
    (
        "the order of keywords shows",
        "fit the arguments",
        """
        def record(**fields):
            return list(fields)
        def _event(name, level):
            return record(name=name, level=level)
        print(_event(level=1, name="a"))
        """,
    ),
    (
        "a local hides the callee",
        "rename the `load`",
        """
        IMPORT
        WRAPPER
        class Page:
            def load(self, load):
                return _fetch(load)
        """,
    ),
    (
        "a comprehension hides the callee",
        "rename the `load`",
        """
        IMPORT
        WRAPPER
        print([_fetch(load) for load in "ab"])
        """,
    ),
    (
        "the class hides the callee",
        "rename the `load`",
        """
        IMPORT
        WRAPPER
        class Page:
            load = 1
            rows = _fetch("a")
        """,
    ),
    (
        "the name is taken abroad",
        "choose an alias",
        """
        from app.views import _fetch
        load = 1
        print(_fetch(load))
        --- app/views.py
        IMPORT
        WRAPPER
        """,
    ),
    (
        "the callee has alternatives",
        "means the same for each caller",
        """
        from app.compat import load
        WRAPPER
        _fetch("a")
        --- app/compat.py
        try:
            from app.store import load
        except ImportError:
            load = print
        """,
    ),
    (
        "the callee is patched",
        "patch of `load`",
        """
        --- app/views.py
        IMPORT
        WRAPPER
        --- tests/test_views.py
        from app import views
        def test(monkeypatch):
            monkeypatch.setattr(views, "load", print)
            views._fetch("a")
        """,
    ),
    (
        "the result is dropped",
        "rely on getting None",
        """
        IMPORT
        def _warm(name, limit):
            load(name, limit)
        print(_warm("a", 1))
        """,
    ),
    (
        "it is an object",
        "name or identity",
        """
        IMPORT
        WRAPPER
        def sorted(rows, key):
            return key.__name__
        print(sorted([], key=_fetch))
        """,
    ),
    (
        "the callee is not there yet",
        "move `double` above",
        """
        def _double(n):
            return double(n)
        lazy = map(_double, [1])
        def double(n):
            return n * 2
        """,
    ),
    (
        "its name is printed",
        "whether main.py:4 means this",
        """
        IMPORT
        WRAPPER
        print(f"{_fetch('a') = }")
        """,
    ),
    (
        "self is passed by hand",
        "take any `self` out",
        """
        IMPORT
        class Page:
            def _rows(self, name, limit):
                return load(name, limit)
            def show(self):
                return Page._rows(self, "a", 1)
        """,
    ),
    (
        "a keyword cannot name the parameter",
        "fit the arguments",
        """
        def pack(a, /, **options):
            return a, options
        def _pack(a, **options):
            return pack(a, **options)
        _pack(a=1)
        """,
    ),
    (
        "a decorator sees how arguments are passed",
        "fit the arguments",
        """
        from functools import cache
        @cache
        def square(n):
            return n * n
        def _square(n):
            return square(n)
        _square(n=2)
        """,
    ),
    (
        "a default has changed in between",
        "pass `SIZE`",
        """
        SIZE = 1
        def cut(text, size=SIZE):
            return text[:size]
        SIZE = 2
        def _cut(text, size=SIZE):
            return cut(text, size)
        _cut("abc")
        """,
    ),
    (
        "the callee sees its caller",
        "look at who calls it",
        """
        import warnings
        def warn(text):
            warnings.warn(text, stacklevel=3)
        def _warn(text):
            return warn(text)
        _warn("a")
        """,
    ),
    (
        "an alias of its module is searched",
        "computed name",
        """
        import sys
        from app import views as pages
        getattr(pages, sys.argv[1])("a")
        --- app/views.py
        IMPORT
        WRAPPER
        """,
    ),
    (
        "the import has an effect",
        "need not import app/views.py",
        """
        from app.views import _fetch
        _fetch("a")
        --- app/views.py
        IMPORT
        print("ready")
        WRAPPER
        """,
    ),
    (
        "a doctest calls it",
        "out of the example",
        '''
        """
        >>> _fetch("a")
        """
        IMPORT
        WRAPPER
        ''',
    ),
    (
        "a shell script calls it",
        "name `_fetch`",
        """
        --- app/views.py
        IMPORT
        WRAPPER
        --- bin/tool
        #!/bin/sh
        python -c "from app.views import _fetch"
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
    assert_left(app, program, "wrapper", advice)
