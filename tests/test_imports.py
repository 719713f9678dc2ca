"""LibCST is slow to import, so a check does that only when there is work for it."""

import json

import pytest
from scratch import WRAPPER

from ratchet_gate.cli.main import _COMMANDS

PYPROJECT = '[project]\nname = "shop"\ndependencies = ["flask", "tenacity"]\n'
# The files of a commit, and the tags that it gets.
WITHOUT_PYTHON = {
    "docs and JavaScript": ({"docs/use.md": "# Use\n", "web/app.js": "run()\n" * 151}, ["budget"]),
    "requirements.txt": ({"requirements.txt": "pytz\n"}, ["dep", "native"]),
    "pyproject.toml": ({"pyproject.toml": PYPROJECT}, ["dep"]),
}


def run_gate(project, *arguments):
    """The report, and the top-level packages that were imported for it."""
    done = project.gate(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0, done.stderr
    lines = [line for line in done.stderr.splitlines() if line.startswith("import time:")]
    modules = [line.rpartition("|")[2].strip() for line in lines]
    packages = {module.partition(".")[0] for module in modules}
    assert "ratchet_gate" in packages
    return done.stdout, packages


@pytest.mark.parametrize(("files", "tags"), WITHOUT_PYTHON.values(), ids=WITHOUT_PYTHON)
def test_a_commit_without_python_does_not_import_libcst(project, files, tags):
    project.stage(files)
    report, packages = run_gate(project)
    assert [tag for tag in tags if f" {tag} (certain" in report] == tags
    assert "libcst" not in packages


@pytest.mark.parametrize(("files", "tags"), WITHOUT_PYTHON.values(), ids=WITHOUT_PYTHON)
def test_nor_does_its_sarif_report(project, files, tags):
    project.stage(files)
    report, packages = run_gate(project, "--format", "sarif")
    [run] = json.loads(report)["runs"]
    assert [result["ruleId"] for result in run["results"]] == tags
    assert "libcst" not in packages


def test_nor_does_python_without_a_finding(project):
    project.stage({"shop/cart.py": "from shop.prices import net_price\nprint(net_price(9, 0.2))\n"})
    _, packages = run_gate(project)
    assert "ast" in packages and "libcst" not in packages


def test_a_commit_with_a_finding_in_python_imports_libcst(project):
    project.stage({"shop/cart.py": WRAPPER})
    report, packages = run_gate(project)
    assert " wrapper (likely" in report
    assert "libcst" in packages


@pytest.mark.parametrize("command", _COMMANDS)
def test_each_command_loads_in_a_new_process(bare, command):
    """Most tests call commands in one process, where earlier imports could hide a cycle."""
    done = bare.run("ratchet-gate", command, "--help")
    assert (done.returncode, done.stderr) == (0, "")
