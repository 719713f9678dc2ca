"""Which fixes are safe. Each unsafe case is a program that its fix could break."""

import json

import pytest
from programs import assert_fixed, files_in, fix, fixed, output, table
from scratch import call_gate

pytestmark = pytest.mark.usefixtures("every_tag")

JOBS = """
        --- app/jobs.py
        def _nightly():
            return "swept" + "!"
        def daily():
            return "counted" + "!"
        """
RISKS = [
    (
        "a module and a name that settings put together",
        "computed name",
        """
        import importlib, pathlib
        module, start, end = pathlib.Path("jobs.txt").read_text().split()
        print(getattr(importlib.import_module(module), start + end)())
        --- jobs.txt
        app.jobs _night ly
        --- app/jobs.py
        def _nightly():
            return "swept" + "!"
        print("ready")
        """,
    ),
    (
        "a private function of a package",
        "no host looks for `_extension_points`",
        """
        import app
        --- app/__init__.py
        def _extension_points():
            return [{"module": "app"}]
        """,
    ),
    (
        "a nested function beside a library",
        "no library finds `t_error`",
        """
        try:
            import lexers
        except ImportError:
            lexers = None
        def make():
            def t_error(token):
                token.skip(1)
            return lexers and lexers.build()
        print(make())
        """,
    ),
    (
        "a new import that a test runner would collect",
        "takes `test_link` for part of tests/test_views.py",
        """
        print(1)
        --- app/net.py
        def test_link(host):
            return host.upper() + "!"
        --- app/views.py
        from app.net import test_link
        def _ping(host):
            return test_link(host)
        --- tests/test_views.py
        from app.views import _ping
        print(_ping("h"))
        """,
    ),
    (
        "a new import in a module that is listed",
        "takes `load` for part of app/rules.py",
        """
        from app import rules
        print([name for name in vars(rules) if name[0] != "_"])
        --- app/rules.py
        from app.views import _fetch
        def is_there():
            return bool(_fetch("a"))
        --- app/views.py
        IMPORT
        WRAPPER
        """,
    ),
    (
        "a test that puts a private name together",
        "computed name",
        """
        from app.jobs import daily
        print(daily())
        --- tests/test_jobs.py
        for step in ["nightly"]:
            patch(f"app.jobs._{step}")"""
        + JOBS,
    ),
    (
        "a test that patches a computed name",
        "no test patches a name in main.py",
        """
        IMPORT
        COPY
        print(_pretty(61), load("a"))
        --- tests/test_main.py
        for name in NAMES:
            patch.object(subject, name)
        """,
    ),
    (
        "a parameter that outlives its caller",
        "Remove `folder`",
        """
        import os, tempfile
        def _rows(path, folder):
            yield os.path.exists(path)
        def make():
            folder = tempfile.TemporaryDirectory()
            return _rows(folder.name, folder)
        print(list(make()))
        """,
    ),
    (
        "a constant that holds an object",
        "Delete `_WARM`.",
        """
        class Conf:
            db = 1
        _WARM = Conf.db
        print(Conf)
        """,
    ),
    (
        "a guard in a script with a shebang",
        "an older Python",
        """
        #!/usr/bin/env python3
        try:
            import json
        except ImportError:
            json = None
        """,
    ),
    (
        "a public name",
        "delete `widest`.",
        """
        def widest(rows):
            return max(rows, key=len)
        if __name__ == "__main__":
            print(1)
        """,
    ),
    (
        "a private name that a public one needs",
        "Delete `_limit`, together with that code.",
        """
        def _limit():
            return 1 + 2
        def widest(rows):
            return rows[:_limit()]
        if __name__ == "__main__":
            print(1)
        """,
    ),
    (
        "a public alias",
        "delete `_fetch`.",
        """
        import app.api
        --- app/api.py
        from app.views import _fetch as fetch
        --- app/views.py
        IMPORT
        WRAPPER
        """,
    ),
    (
        "a sentence of names",
        "the string at main.py:2",
        """
        from app.jobs import daily
        print(daily(), "daily _nightly".split())"""
        + JOBS,
    ),
    (
        "a name after an escape",
        "computed name",
        r"""
        import pickle, app.jobs
        print(app.jobs.daily(), pickle.loads(b"capp.jobs\n_nightly\n.")())"""
        + JOBS,
    ),
    (
        "a name that is put together elsewhere",
        "computed name",
        """
        import pkgutil
        from app.jobs import daily
        area, job = "jobs", "nightly"
        print(daily(), pkgutil.resolve_name(f"app.{area}._{job}")())"""
        + JOBS,
    ),
    (
        "a helper that lists its caller's names",
        "computed name",
        """
        from app.checks import run_all
        def _size_is_right():
            print("checked", 1)
        run_all()
        --- app/checks.py
        import sys
        def run_all():
            print(list(sys._getframe(1).f_globals)[-1])
        """,
    ),
    (
        "a module that is loaded and listed",
        "computed name",
        """
        import importlib, sys
        print(dir(importlib.import_module("app.JOBS".lower()))[-2:])
        --- app/jobs.py
        def _nightly():
            return "swept" + "!"
        print("ready")
        """,
    ),
    (
        "members that are listed",
        "Delete `_area`.",
        """
        from app.shapes import make
        print([name for name in dir(make()) if not name.endswith("_")])
        --- app/shapes.py
        class Box:
            def _area(self):
                return 1 + 2
        def make():
            return Box()
        """,
    ),
    (
        "an object that a library gets",
        "Delete `_asdict`.",
        """
        import pprint
        class Row:
            def _asdict(self):
                return {"size": 1}
        pprint.isreadable(Row())
        """,
    ),
    (
        "its own doctest",
        "example in its docstring",
        '''
        import doctest
        def _spare():
            """
            >>> 1 + 1
            2
            """
        print(doctest.testmod())
        ''',
    ),
    (
        "a test of truth",
        "to test `rows` has no effect",
        """
        class Lazy:
            def __bool__(self):
                print("fetched")
                return True
        def keep(rows):
            if not rows:
                return rows
            return rows
        keep(Lazy())
        """,
    ),
    (
        "a module in a package that runs by itself",
        "app/store.py can be imported wherever",
        """
        import subprocess, sys
        subprocess.check_call([sys.executable, "app/" + "TOOL.PY".lower()])
        --- app/tool.py
        COPY
        print(_pretty(61))
        """,
    ),
    (
        "a script that imports the project only on demand",
        "app/store.py can be imported wherever",
        """
        COPY
        print(_pretty(61))
        if not _pretty(1):
            from app.store import load
        """,
    ),
    (
        "a caller that would no longer load a package",
        "need not load `plugin`",
        """
        import sys
        sys.path.append("site-packages")
        from app.views import _fetch
        _fetch("a")
        --- app/views.py
        import plugin
        IMPORT
        WRAPPER
        --- site-packages/plugin.py
        print("registered")
        """,
    ),
]
# The unused function goes, and its import stays.
IMPORTS_THAT_STAY = [
    (
        "what another file has only for its types",
        "from datetime import date\nfrom app.events",
        """
        from datetime import date
        from app.events import Event
        def _spare():
            return [date.today()]
        print(Event.__annotations__)
        --- app/events.py
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from datetime import date
        try:
            import models
        except ImportError:
            pass
        class Event:
            at: "date"
        """,
    ),
    (
        "a module that a function would be the first to load",
        "from app.store import clock",
        """
        from app.store import clock
        def _spare():
            return [clock(1)]
        def show():
            import app.store
            print(app.store.clock(2))
        show()
        """,
    ),
    (
        "a module that code in a string uses",
        "import json",
        """
        import json, cProfile
        def _spare():
            return [json.dumps(1)]
        cProfile.Profile().run("for size in [1]: print(json.dumps(size))")
        """,
    ),
    (
        "a module that only some platforms have",
        "import msvcrt",
        """
        import contextlib
        with contextlib.suppress(ImportError):
            import app.console
        --- app/console.py
        import msvcrt
        def _read_key():
            return [msvcrt.getwch()]
        print("on Windows")
        """,
    ),
    (
        "what a star import passes on",
        "from os import sep",
        """
        from app.base import *
        sep += "!"
        print(sep)
        --- app/base.py
        from os import sep
        def _has(text):
            return sep in text
        """,
    ),
    (
        "a setting that a tool may read",
        "import post_fork",
        """
        import runpy
        print(runpy.run_path("server.conf.PY".lower())["post" + "_fork"].__name__)
        --- server.conf.py
        from app.hooks import post_fork
        workers = 2
        def _hooks():
            return [post_fork]
        --- app/hooks.py
        def post_fork(): ...
        --- tests/test_hooks.py
        from app.hooks import post_fork
        """,
    ),
    (
        "a module that would be loaded later",
        "from app import places",
        """
        import os
        from app import places
        def _spare():
            return [places.HERE]
        os.chdir("app")
        from app.places import HERE
        print(os.path.basename(HERE))
        --- app/places.py
        import os
        HERE = os.path.abspath(".")
        """,
    ),
    (
        "what a test gets through a variable",
        "import time",
        """
        import tests.check
        --- tests/check.py
        subject = __import__("app.SYNC".lower()).sync
        print(subject.time.__name__)
        --- app/sync.py
        import time
        def _wait():
            return [time.sleep(1)]
        print("ready")
        """,
    ),
    (
        "a standard submodule under an alias",
        "import ThreadPool",
        """
        import multiprocessing as mp
        from multiprocessing.pool import ThreadPool
        def _spare():
            return [ThreadPool()]
        print(mp.pool.Pool)
        """,
    ),
    (
        "a submodule of the project's own",
        "import clock",
        """
        import app as own
        from app.store import clock
        def _spare():
            return [clock(1)]
        print(own.store.load("a"))
        """,
    ),
    (
        "a class that a pickle takes from the script",
        "import Model",
        """
        import pathlib, pickle, app.models
        from app.models import Model
        def _train():
            return [Model()]
        print(pickle.loads(pathlib.Path("model.pkl").read_bytes()) is app.models.Model)
        --- app/models.py
        class Model: ...
        --- model.pkl
        c__main__
        Model
        .
        """,
    ),
    (
        "an outside package",
        "import plugin",
        """
        import sys
        sys.path.append("site-packages")
        import plugin
        def _spare():
            return plugin.VERSION + 1
        --- site-packages/plugin.py
        print("registered")
        """,
    ),
    (
        "what may be an outside submodule",
        "from kit import VERSION, codecs",
        """
        import sys
        sys.path.append("site-packages")
        from kit import VERSION, codecs
        def _spare():
            return codecs.NAME + "!"
        print(VERSION)
        --- site-packages/kit/__init__.py
        VERSION = 1
        --- site-packages/kit/codecs.py
        print("registered")
        """,
    ),
    (
        "a module that loads an outside package",
        "from app import relay",
        """
        import sys
        sys.path.append("site-packages")
        from app import relay
        def _spare():
            return relay.plugin.VERSION + 1
        --- app/relay.py
        import plugin
        --- site-packages/plugin.py
        print("registered")
        """,
    ),
    (
        "a module that adds a subclass",
        "from app.kinds import Round",
        """
        from app.base import Shape
        from app.kinds import Round
        def _spare():
            return [Round()]
        print(Shape.__subclasses__())
        --- app/base.py
        class Shape: ...
        --- app/kinds.py
        from app.base import Shape
        class Round(Shape): ...
        """,
    ),
    (
        "a standard module that loads another",
        "import logging.config",
        """
        import logging.config
        import app.views
        def _spare():
            return [logging.config.dictConfig]
        print(1)
        --- app/views.py
        import logging
        print(logging.handlers.SYSLOG_UDP_PORT)
        """,
    ),
]
CHAINS = [
    (
        "a ring",
        "print(1)",
        """
        def _one(n):
            return _two(n) + 1
        def _two(n):
            return _one(n) + 2
        print(1)
        """,
    ),
    (
        "two names of one import",
        "from app.jobs import daily\nprint",
        """
        from app.jobs import _hourly, _nightly, daily
        def _all():
            return _hourly() + _nightly()
        print(daily())"""
        + JOBS
        + """def _hourly():
            return "polled" + "?"
        """,
    ),
]


@pytest.mark.parametrize(("program", "advice"), table(RISKS))
def test_a_risk_makes_a_fix_unsafe_and_is_named(app, program, advice):
    app.write(files_in(program))
    before = output(app)
    report = fix(app)
    kinds = [each["fix"] for each in report["findings"] if advice in each["advice"]]
    assert (kinds, fixed(report)) == (["unsafe"], []), report["findings"]
    assert output(app) == before


@pytest.mark.parametrize(("program", "expected"), table(IMPORTS_THAT_STAY + CHAINS))
def test_fixed(app, program, expected):
    assert_fixed(app, program, expected)


def test_an_own_import_goes_unless_its_file_may_be_an_entry_point(app):
    program = "IMPORT\ndef _spare():\n    return [load('a')]\nprint(1)\n"
    app.write(files_in(f"import app.jobs\n--- app/jobs.py\n{program}--- wsgi.py\n{program}"))
    fix(app)
    assert app.read("app/jobs.py") == "print(1)\n"
    assert app.read("wsgi.py") == "from app.store import load\nprint(1)\n"


def test_an_outside_import_goes_only_when_asked(app):
    app.write({"main.py": "import yaml\ndef _spare():\n    return [yaml]\nprint(1)\n"})
    done = app.gate("--diff")
    assert "-import yaml" not in done.stdout and "`yaml` at main.py:1 stays" in done.stderr
    assert "-import yaml" in app.gate("--diff", "--unsafe-fixes").stdout


def test_a_guard_goes_only_if_the_lowest_python_is_declared(app):
    app.write({"app/io.py": "try:\n    import json\nexcept ImportError:\n    json = None\n"})
    assert [each.fix for each in app.check().findings] == ["safe"]
    app.write({"pyproject.toml": '[project]\nname = "app"\n'})
    assert [each.fix for each in app.check().findings] == ["unsafe"]


def test_only_people_hear_of_unsafe_fixes(app):
    app.write({"app/draft.py": "def _idea(rows):\n    return rows[::3]\n"})
    hint = "1 unsafe fix, which `ratchet-gate --worktree --diff --unsafe-fixes` shows"
    assert hint in app.gate("--fix").stdout and hint in app.gate("--diff").stderr
    assert hint in app.gate("--unsafe-fixes").stdout and (app.root / "app/draft.py").exists()
    stop = json.dumps({"hook_event_name": "Stop", "cwd": str(app.root)}).encode()
    answer = call_gate("hook", "--mode=strict", "--fail-on=likely", cwd=app.root, stdin=stop).stdout
    assert "_idea" in answer and "--fix" not in answer and "unsafe" not in answer


def test_a_long_chain_goes_whole_and_each_link_keeps_its_line(app):
    links = [f"def _f{number}(n):\n    return _f{number + 1}(n) + 1\n" for number in range(50)]
    last = "def _f50(n):\n    return _fetch(n), n\n"
    app.write(files_in(f"IMPORT\n{''.join(links)}{last}WRAPPER\nprint(_fetch('a'))\n"))
    findings = app.check(disable=["budget"]).findings
    report = fix(app)
    assert app.read("main.py") == "from app.store import load\nprint(load('a'))\n"
    lines = {each["symbol"]: (each["line"], each["end_line"]) for each in report["fixed"]}
    assert lines == {each.symbol: (each.line, each.end_line) for each in findings}


def test_code_stays_while_its_user_is_not_reported(app):
    app.write(files_in(CHAINS[1][2]))
    assert [each.fix for each in app.check(paths=["app/jobs.py"]).findings] == [None, None]


def test_a_class_that_holds_a_descriptor_has_no_safe_fix(app):
    program = """
        class Field:
            def __set_name__(self, owner, name):
                print(name)
        field = Field()
        class _Row:
            size = field
        """
    app.write(files_in(program))
    report = fix(app)
    assert ([each["fix"] for each in report["findings"]], fixed(report)) == (["unsafe"], [])


def test_twins_whose_inner_parameters_are_swapped_have_no_fix(app):
    twin = """
        def {}(rows):
            def gap({}):
                return {}
            return [gap(a=row, b=1) for row in sorted(rows)]
        """
    program = twin.format("first", "a, b", "a - b") + twin.format("_second", "b, a", "b - a")
    app.write(files_in(program + "print(first([5]), _second([5]))\n"))
    report = fix(app, "--unsafe-fixes")
    assert ([each["tag"] for each in report["findings"]], fixed(report)) == (["exists"], [])
