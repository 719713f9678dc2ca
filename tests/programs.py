"""Small programs to fix. One is written as a single text, in which `--- PATH` starts a file."""

import json
import re
import sys
from textwrap import dedent

import pytest

# It is committed. The program under test is what the change adds, and `main.py` runs it.
BASE = {
    "pyproject.toml": '[project]\nname = "app"\nrequires-python = ">=3.10"\n',
    "app/__init__.py": "",
    "app/store.py": """
        def load(path, limit=2):
            print("load", path, limit)
            return [path] * limit


        def clock(seconds):
            minutes, rest = divmod(seconds, 60)
            return f"{minutes}m {rest:02d}s"
        """,
}
IMPORT = "from app.store import load\n"
WRAPPER = "def _fetch(name, limit=2):\n    return load(name, limit)\n"
COPY = 'def _pretty(total):\n    m, s = divmod(total, 60)\n    return f"{m}m {s:02d}s"\n'
_PIECES = {"IMPORT": IMPORT, "WRAPPER": WRAPPER, "COPY": COPY}


def files_in(program):
    """The first is main.py. A line that is only IMPORT, WRAPPER or COPY stands for that text."""
    text = dedent(program).lstrip("\n")
    text = re.sub(rf"(?m)^({'|'.join(_PIECES)})\n", lambda line: _PIECES[line[1]], text)
    first, *parts = re.split(r"(?m)^--- (.+)\n", text)
    files = {"main.py": first} | dict(zip(parts[::2], parts[1::2], strict=True))
    return {
        path: content.encode() for path, content in files.items() if path != "main.py" or content
    }


def output(project, script="main.py"):
    done = project.run(sys.executable, "-BS", script)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fix(project, *flags, **options):
    """Gives the JSON report."""
    done = project.gate(*(flags or ["--worktree"]), "--fix", "--format", "json", **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def fixed(report):
    return [finding["symbol"] for finding in report["fixed"]]


def assert_fixed(project, program, expected, *flags):
    """It must print what it did, and one of its files must hold the expected text."""
    files = files_in(program)
    project.write(files)
    before = output(project)
    report = fix(project, "--worktree", *flags)
    assert report["fixed"], (report["findings"], report["notes"])
    assert output(project) == before
    assert not [finding for finding in report["findings"] if finding["fix"]]
    texts = [project.read(path) for path in files if (project.root / path).exists()]
    assert expected in "".join(texts)


def assert_unsafe(project, program, expected):
    """Only `--unsafe-fixes` makes the fix."""
    project.write(files_in(program))
    report = fix(project)
    assert not report["fixed"] and "unsafe" in [finding["fix"] for finding in report["findings"]]
    assert_fixed(project, program, expected, "--unsafe-fixes")


def assert_left(project, program, tag, advice):
    project.write(files_in(program))
    findings = [each for each in project.check(scope="worktree").findings if each.tag == tag]
    assert [each.advice for each in findings if advice in each.advice], findings
    assert not [each for each in findings if each.fix]


def table(cases):
    """For `parametrize`: each case is a name, the text that is expected, and a program."""
    return [pytest.param(program, expected, id=name) for name, expected, program in cases]
