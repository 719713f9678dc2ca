import builtins
import pkgutil
import sys

import pytest
from scratch import found

from ratchet_gate.detectors.native import replaced_packages

REPORTED = {
    'subprocess.run(["rm", "-rf", path], check=True)': "shutil.rmtree",
    'subprocess.Popen(shlex.split(f"/bin/rm -f {path}"))': "missing_ok",
    'subprocess.check_call(("cp", "-R", a, b))': "shutil.copytree",
    'os.system(f"mkdir -p {path}")': "os.makedirs",
    'os.system("mv %s %s" % (a, b))': "shutil.move",
    'call("rm " + path, shell=True)': "os.remove",
    'os.popen("which {}".format(name)).read()': "shutil.which",
}
LEFT_ALONE = [
    'subprocess.run(["git", "rm", path])',
    'subprocess.run(["sudo", "rm", path])',
    'subprocess.run(["cp", "--reflink=auto", a, b])',
    'subprocess.run(["chmod", "-R", "755", path])',
    'subprocess.run(["rm", *options, path])',
    'subprocess.run(["rm", path], user="www")',
    'os.system("rm -rf build/*")',
    'os.system("rm -rf ~/cache")',
    'os.system("chmod +x run")',
    'subprocess.run(["ln", "-sf", a, b])',
    'subprocess.run(["rm", "-r", "build"], cwd=other)',
    'os.system("ls | wc -l")',
    'os.system("mkdir a && cd a")',
    'container.run(["rm", path])',
    'print("rm -rf", path)',
]
HEAD = "import os, subprocess\nfrom subprocess import call\n"


@pytest.mark.parametrize(("code", "replacement"), REPORTED.items())
def test_shelling_out(project, code, replacement):
    [finding] = project.judge({"shop/a.py": HEAD + code}).findings
    assert (finding.tag, finding.grade, finding.line) == ("native", "heuristic", 3)
    assert replacement in finding.advice


@pytest.mark.parametrize("code", LEFT_ALONE)
def test_command_left_alone(project, code):
    assert found(project.judge({"shop/a.py": f'{HEAD}os.system("pwd")\n{code}'})) == [
        "native shop/a.py:3 <module>"
    ]


def test_every_replacement_that_this_python_should_have_is_there():
    due = {
        name for name, since in replaced_packages.PYTHON.values() if since <= sys.version_info[:2]
    }
    assert len(due) > 30
    assert all(getattr(builtins, name, None) or pkgutil.resolve_name(name) for name in due)


POETRY = "[tool.poetry.dependencies]\n"
COMPUTED_FLOOR = 'from setuptools import *\nsetup(python_requires=low(), install_requires=["pytz"])'
SCRIPT = '# /// script\n# requires-python = ">=3.11"\n# dependencies = ["tomli"]\n# ///'


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        ({"requirements.txt": "pytz"}, True),
        ({"requirements.txt": "tomli"}, False),
        ({"requirements.txt": "pytz; python_version < '3.9'"}, False),
        ({"requirements.txt": "pytz; python_version >= '3.9' and python_version < '4'"}, True),
        ({"pyproject.toml": POETRY + 'pytz = { version = "*", python = "<3.9" }'}, False),
        ({"pyproject.toml": POETRY + 'python = "~2.7 || ^3.12"\npytz = "*"'}, False),
        (
            {
                "pyproject.toml": 'project.requires-python = "~=3.11.2"',
                "requirements/a.txt": "tomli",
            },
            True,
        ),
        ({"pyproject.toml": POETRY + 'pytz = [{ version = "1", python = "3.7" }]'}, False),
        ({"Pipfile": 'requires.python_version = "3.7"', "requirements.txt": "pytz"}, False),
        ({"setup.py": COMPUTED_FLOOR}, False),
        ({"environment.yml": "dependencies: [python=3.11, tomli]"}, True),
        ({"Pipfile": 'requires.python_version = "3.8"\npackages.pytz = "*"'}, False),
        ({"a.py": SCRIPT}, True),
        ({"package.json": '{"dependencies": {"left-pad": "1"}}'}, True),
        ({"package.json": '{"dependencies": {"uuid": "1"}}'}, False),
    ],
)
def test_package(bare, files, is_reported):
    assert bool(found(bare.judge(files), "native")) == is_reported


def test_an_old_package_is_reported_in_an_audit_until_it_is_accepted(project):
    project.commit({"requirements.txt": "pytz==2024.1\n"})
    assert found(project.judge({"requirements.txt": "pytz==2025.1\n"})) == []
    audit = project.check(scope="all", mode="strict")
    assert (found(audit), audit.blocked) == (["native requirements.txt:1 pytz"], True)
    project.gate("baseline")
    assert not project.check(scope="all", mode="strict").blocked
