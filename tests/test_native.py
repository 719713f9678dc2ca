import builtins
import json
import pkgutil
import re
import shutil
import subprocess
import sys

import pytest
from scratch import found, graded

from ratchet_gate.detectors.native import commands, python_packages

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
    'os.system("chmod go-w run")',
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
        row.replacement
        for row in python_packages.PACKAGES.values()
        if row.since <= sys.version_info[:2]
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


def test_a_backport_is_replaced_only_by_a_python_that_has_its_release(bare):
    requirements = {
        "a/requirements.txt": "tomli>=2.4\nmock==5.1.0\nimportlib-metadata>=8\nexceptiongroup",
        "b/Pipfile": 'packages.configparser = "~=7.0"',
        "c/environment.yml": "dependencies: [importlib_resources=5.7.1=pyhd8ed1ab_10]",
    }
    bare.write({"pyproject.toml": 'project.requires-python = ">=3.11"'})
    reported = [name for name, _ in graded(bare.judge(requirements), "native")]
    assert reported == ["exceptiongroup", "importlib-resources"]
    result = bare.judge({"pyproject.toml": 'project.requires-python = ">=3.15"'})
    reported = [name for name, _ in graded(result, "native")]
    assert reported == ["tomli", "mock", "exceptiongroup", "configparser", "importlib-resources"]


def test_the_advice_on_pytz_can_be_followed(project):
    [_, finding] = project.judge({"requirements.txt": "pytz\n"}).findings
    assert (finding.grade, "`tzdata`" in finding.advice) == ("certain", True)
    assert found(project.judge({"requirements.txt": "tzdata\n"}, mode="strict")) == []
    uses_more = {"requirements.txt": "pytz\n", "a.py": "from pytz import country_timezones\n"}
    assert graded(project.judge(uses_more), "native") == [("pytz", "likely")]


@pytest.mark.parametrize(
    ("package_json", "grades"),
    [
        ({"dependencies": {"whatwg-fetch": "3"}}, ["certain"]),
        ({"devDependencies": {"whatwg-fetch": "3"}}, ["likely"]),
        ({"dependencies": {"whatwg-fetch": "3"}, "devDependencies": {"jsdom": "1"}}, ["likely"]),
        ({"devDependencies": {"whatwg-fetch": "3", "jsdom": "1"}}, []),
        ({"devDependencies": {"left-pad": "1", "jsdom": "1"}}, ["certain"]),
        ({"dependencies": {"isomorphic-fetch": "3"}, "engines": {"node": ">=16"}}, []),
        ({"dependencies": {"isomorphic-fetch": "3"}, "engines": {"node": "^18"}}, ["certain"]),
        ({"dependencies": {"es6-promise": "4"}, "browserslist": ["ie 11"]}, []),
        ({"dependencies": {"es6-promise": "4"}, "browserslist": ["not ie 11"]}, ["certain"]),
        ({"dependencies": {"flatpickr": "4"}}, ["likely"]),
    ],
)
def test_an_npm_package_is_judged_where_it_runs(bare, package_json, grades):
    result = bare.judge({"package.json": json.dumps(package_json)})
    assert [grade for _, grade in graded(result, "native")] == grades


def test_the_advised_call_copies_as_cp_does(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "link").symlink_to("missing")
    for name in ("by_cp", "by_python"):
        (tmp_path / name / "source").mkdir(parents=True)
    subprocess.run(["cp", "-R", source, tmp_path / "by_cp"], check=True)
    call = re.search(r"`(shutil\.copytree.*?)`", commands._ADVICE["cp", "r"])[1]
    eval(call, {"shutil": shutil, "source": source, "target": tmp_path / "by_python/source"})
    assert (tmp_path / "by_python/source/link").readlink() == (
        tmp_path / "by_cp/source/link"
    ).readlink()
