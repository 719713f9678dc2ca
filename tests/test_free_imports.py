"""New lines in a free folder do not pass in silence if source imports them."""

import pytest
from scratch import filler

NAMED = {
    "from tests": ("from tests.engine import N1", "tests/engine.py"),
    "from docs, in a function": ("def f():\n    import docs.engine", "docs/engine.py"),
    "relative": ("from .vendor import (  # why\n    engine,\n)", "shop/vendor/engine.py"),
    "a package on the way": ("import vendor.kit.absent", "vendor/kit/__init__.py"),
    "named like a test": ("from . import engine_test", "shop/engine_test.py"),
    "by name": ("importlib.import_module('tests.engine')", "tests/engine.py"),
    "by sys.path": ("import sys\nsys.path.append('vendor')\nimport engine", "vendor/engine.py"),
}
QUIET = {
    "a mention": ('"""See\nfrom tests.engine import N1"""', "tests/engine.py"),
    "another file": ("from tests import other", "tests/engine.py"),
    "tests that mirror the package": (
        "import sys, shop  # see tests\nsys.path.append('.')",
        "tests/shop/test_main.py",
    ),
    "a namesake": ("import engine, tests", "tests/fixtures/engine.py"),
}


def note(*files):
    return (
        f"Source imports new lines that are neither checked nor counted: {' and '.join(files)}.",
    )


@pytest.mark.parametrize(("source", "path"), NAMED.values(), ids=NAMED)
def test_named(project, source, path):
    result = project.judge({"shop/main.py": source + "\n", path: filler(200)})
    assert result.notes == note(f"{path} (+200)")


@pytest.mark.parametrize(("source", "path"), QUIET.values(), ids=QUIET)
def test_quiet(project, source, path):
    assert project.judge({"shop/main.py": source + "\n", path: filler(200)}).notes == ()


def test_an_old_import_reaches_new_lines_through_other_free_files(project):
    project.commit(
        {
            "shop/main.py": "import vendor.kit\n",
            "vendor/kit/__init__.py": "from . import engine\n",
            "vendor/kit/engine.py": filler(5),
        }
    )
    grown = {"vendor/kit/engine.py": filler(8), "tests/test_kit.py": "import vendor.kit\n"}
    assert project.judge(grown).notes == note("vendor/kit/engine.py (+3)")
    assert project.judge({"vendor/kit/engine.py": filler(2)}).notes == ()
