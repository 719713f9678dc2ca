"""`undeclared`: an import that cannot work."""

import pytest
from scratch import PRICES, graded

USES_FLASK = {"shop/web.py": "import flask\n"}
USER = "from shop.prices import net_price\nprint(net_price)\n"
RENAMED = PRICES.replace("net_price", "net")


def declaring(*names, python=">=3.10"):
    project = f"name = 'shop'\nrequires-python = '{python}'\ndependencies = {['flask', *names]}"
    return {"pyproject.toml": f"[project]\n{project}\n"}


# What was there, the new code, and the symbol that is reported.
REPORTED = {
    "a package": ({}, "import tenacity.wait", "tenacity"),
    "in a function": ({}, "def f():\n    from tenacity import retry", "tenacity"),
    "only its stubs": (declaring("types-requests"), "import requests", "requests"),
    "a plug-in of one": ({}, "import flask_cors", "flask_cors"),
    "gone from Python": (declaring(python=">=3.12"), "import imp", "imp"),
    "another script's": (
        {"a.py": "# /// script\n# dependencies = ['rich']\n# ///\n"},
        "import rich",
        "rich",
    ),
    "when it is run": ({}, "if __name__ == '__main__':\n    import arrow", "arrow"),
    "an inner module's name": (
        {"shop/a/__init__.py": "", "shop/a/redis.py": ""},
        "import redis",
        "redis",
    ),
    "under a broad handler": ({}, "try:\n    import shop.a\nexcept Exception:\n    pass", "shop.a"),
    "beside a plug-in": (declaring("shop-extras"), "from shop import taxes", "shop.taxes"),
    "a name": ({}, "from shop.prices import gross_price", "shop.prices.gross_price"),
    "relative": ({}, "from .prices import gross_price", "shop.prices.gross_price"),
    "a module": ({}, "from shop.taxes import rate", "shop.taxes"),
    "a module under a __getattr__": (
        {"shop/__init__.py": "def __getattr__(name): ...\n"},
        "from shop.taxes import rate",
        "shop.taxes",
    ),
    "of a sibling in a folder of its name": (
        {"core/core/__init__.py": "", "core/pyproject.toml": "[project]\nname = 'core'\n"},
        "from core import taxes",
        "core.taxes",
    ),
    "of the package": ({}, "from shop import taxes", "shop.taxes"),
    "only a local": (
        {"shop/b.py": "def f():\n    rate = 1\n"},
        "from shop.b import rate",
        "shop.b.rate",
    ),
    "an own star": ({"shop/b.py": "from .prices import *\n"}, "from .b import rate", "shop.b.rate"),
}
LEFT_ALONE = {
    "a later Python's": ({}, "import tomllib, annotationlib"),
    "an earlier Python's": (declaring(python=">=3.9"), "import imp, cgi"),
    "other names": (
        declaring("beautifulsoup4", "scikit-learn", "python-dateutil", "PyJWT", "psycopg2-binary"),
        "import bs4, sklearn, dateutil, jwt, psycopg2",
    ),
    "initials": (declaring("agent-client-protocol"), "import acp"),
    "an extra": (declaring("celery[redis]"), "import redis"),
    "a lock file": ({"uv.lock": '[[package]]\nname = "jinja2"\n'}, "import jinja2"),
    "its own block": ({}, "# /// script\n# dependencies = ['rich']\n# ///\nimport rich"),
    "a sibling": ({"libs/a/src/core/__init__.py": ""}, "import core"),
    "for types": ({}, "import typing\nif typing.TYPE_CHECKING:\n    import numpy"),
    "a fallback": ({}, "try:\n    import a1\nexcept ImportError:\n    import a2"),
    "suppressed": ({}, "import contextlib\nwith contextlib.suppress(ImportError):\n    import a1"),
    "probed": ({}, "import importlib.util\nimportlib.util.find_spec('numpy')\nimport numpy"),
    "__getattr__": ({"shop/b.py": "def __getattr__(name): ...\n"}, "from shop.b import rate"),
    "an import hook": (
        {"shop/__init__.py": "import sys\ndef install(hook):\n    sys.meta_path.append(hook)\n"},
        "from shop.taxes import rate",
    ),
    "a star from outside": ({"shop/b.py": "from flask import *\n"}, "from shop.b import rate"),
    "globals": ({"shop/b.py": "globals().update(rate=1)\n"}, "from shop.b import rate"),
    "under an if": ({"shop/b.py": "if id:\n    a, rate = 1, 2\n"}, "from shop.b import rate"),
    "compiled": ({"shop/fast.pyx": ""}, "from shop.fast import rate"),
    "generated": ({".gitignore": "shop/version.py\n"}, "from shop import version, _build, a_pb2"),
    "ignored": ({".gitignore": "ui_*.py\n"}, "from .ui_main import Window"),
    "built here": ({"ext/pyproject.toml": "[project]\nname = 'fast-core'\n"}, "import fast_core"),
    "given by tox": ({"tox.ini": "[testenv]\ndeps = freezegun\n"}, "import freezegun"),
    "missing before": ({"shop/b.py": "from shop import local\n"}, "from shop import local"),
    "a folder with a package's name": (
        declaring("alembic") | {"alembic/__init__.py": ""},
        "from alembic import op",
    ),
    "a namespace": ({"google/ours/a.py": ""}, "from google.cloud import storage"),
    "no manifest": ({"pyproject.toml": None}, "import tenacity"),
}


@pytest.fixture
def shop(project, every_tag):
    project.commit(USES_FLASK)
    return project


def symbols(result):
    return [symbol for symbol, _ in graded(result, "undeclared")]


@pytest.mark.parametrize("name", REPORTED)
def test_reported(shop, name):
    before, code, symbol = REPORTED[name]
    shop.commit(before)
    assert symbols(shop.judge({"shop/new.py": code + "\n"})) == [symbol]


@pytest.mark.parametrize("name", LEFT_ALONE)
def test_left_alone(shop, name):
    before, code = LEFT_ALONE[name]
    shop.commit(before)
    assert not symbols(shop.judge({"shop/new.py": code + "\n"}))


def test_a_dependency_that_nothing_imports_may_provide_it(shop):
    shop.commit({"docs/requirements.txt": "sphinx\n"})
    assert graded(shop.judge({"shop/a.py": "import cv2\n"}), "undeclared") == [("cv2", "likely")]
    result = shop.judge(declaring("opencv-python"))
    assert graded(result, "undeclared") == [("cv2", "heuristic")]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("shop/a.py", USER),
        ("tests/test_a.py", USER),
        ("a.py", "from shop import prices\nprices.net_price\n"),
    ],
)
def test_a_rename_that_misses_a_user(shop, path, code):
    shop.commit({path: code})
    result = shop.judge({"shop/prices.py": RENAMED})
    [finding] = [each for each in result.findings if each.tag == "undeclared"]
    unused = [(path in each.advice, each.fix) for each in result.findings if each.symbol == "net"]
    assert (finding.path, finding.symbol) == (path, "shop.prices.net_price")
    assert "`net`" in finding.advice
    assert unused == [(True, None)] * (not path.startswith("tests/"))  # else that is old debt


def test_a_private_function_that_is_half_renamed_is_not_deleted(shop):
    private = PRICES.replace("net_price", "_net")
    shop.commit({"shop/prices.py": private, "shop/a.py": USER.replace("net_price", "_net")})
    shop.stage({"shop/prices.py": private.replace("_net", "_new")})
    shop.gate("--fix", "--disable", "undeclared")
    assert "def _new" in shop.read("shop/prices.py")


def test_a_file_that_is_moved(shop):
    shop.commit({"shop/a.py": USER, "shop/b.py": "from .web import flask\n"})
    moved = {"shop/prices.py": None, "shop/tax.py": PRICES, "shop/sub/__init__.py": ""}
    moved |= {"shop/b.py": None, "shop/sub/b.py": shop.read("shop/b.py")}
    assert symbols(shop.judge(moved)) == ["shop.prices", "shop.sub.web"]


def test_a_new_test_is_judged_and_an_audit_is_not(shop):
    assert symbols(shop.judge({"tests/test_a.py": "import responses\n"})) == ["responses"]
    assert not symbols(shop.check(scope="all"))


def test_poetrys_python_provides_nothing(shop):
    shop.commit({"pyproject.toml": "[tool.poetry.dependencies]\npython = '^3.10'\nflask = '*'\n"})
    assert graded(shop.judge({"shop/a.py": "import arrow\n"}), "undeclared") == [
        ("arrow", "likely")
    ]


@pytest.mark.parametrize(
    ("path", "grade"), [("shop/a.py", "likely"), ("examples/scan/run.py", "heuristic")]
)
def test_the_dependency_of_an_example_provides_only_for_examples(shop, path, grade):
    shop.commit({"examples/scan/requirements.txt": "opencv-python\n"})
    assert graded(shop.judge({path: "import cv2\n"}), "undeclared") == [("cv2", grade)]
