"""`weakened`: the settings of tools, hooks and CI steps."""

import pytest
from scratch import found, graded

HOOKS = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/ci.yml"
GITLAB = ".gitlab-ci.yml"
RUFF = "[tool.ruff.lint]\nselect = ['E', 'F']\n"
MYPY = "[tool.mypy]\nstrict = true\n"
FLOOR = {".coveragerc": "[report]\nfail_under = 90\n"}


def toml(text):
    return {"pyproject.toml": text}


def hooks(*entries, top=""):
    listed = "".join(f"  - {{{each}}}\n" for each in entries)
    return {HOOKS: f"{top}repos:\n- repo: local\n  hooks:\n{listed}  - id: black\n"}


def steps(*entries, job="", on="push", path=WORKFLOW):
    listed = "".join(f"    - {each}\n" for each in ["run: pip install pytest", *entries])
    return {path: f"on: {on}\njobs:\n  ci:\n    {job}\n    steps:\n{listed}"}


def gitlab(more="", name="unit"):
    return {GITLAB: f".base: {{allow_failure: true}}\n{name}:\n  script: [pytest]\n  {more}\n"}


def tox(commands, more=""):
    return {"tox.ini": f"[tox]\nenvlist = py312, lint\n[testenv]\ncommands = {commands}\n{more}\n"}


PYTEST = steps("run: pytest")
GATE = "uses: team/ratchet-gate@v1"
# The files before, and after.
LIKELY = {
    "a floor that is removed": (FLOOR, {".coveragerc": None}),
    "a floor that is hidden": (
        toml("[tool.coverage.report]\nfail_under = 90\n"),
        {".coveragerc": ""},
    ),
    "a floor that is overruled": (FLOOR, {"pytest.ini": "[pytest]\naddopts=--cov-fail-under 9\n"}),
    "a floor in a step": (
        steps("run: pytest --cov-fail-under=90"),
        steps("run: pytest --cov-fail-under=89.5"),
    ),
    "the gate's hook": (hooks("id: ratchet-gate"), hooks("id: ruff-check")),
    "the gate's step, beside its hook": (
        steps(GATE) | hooks("id: ratchet-gate"),
        {WORKFLOW: None},
    ),
    "the gate's mode": (
        hooks("id: ratchet-gate, args: [--mode, strict]"),
        hooks("id: ratchet-gate, args: [--mode, advise]"),
    ),
    "a manual hook": (hooks("id: mypy"), hooks("id: mypy, stages: [manual]")),
    "no files": (hooks("id: mypy"), hooks("id: mypy", top="exclude: .*\n")),
    "exit-zero": (hooks("id: ruff"), hooks("id: ruff, args: [--exit-zero]")),
    "another entry": (hooks("id: mypy, entry: mypy"), hooks("id: mypy, entry: 'true'")),
    "prek": (
        {"prek.toml": "[[repos]]\nhooks = [{id = 'ruff'}]\n"},
        {"prek.toml": "repos = []\n"},
    ),
    "a workflow": (PYTEST, {WORKFLOW: None}),
    "the gate's step": (steps(GATE), steps()),
    "the gate's input": (steps(GATE), steps(f"{{{GATE}, with: {{mode: advise}}}}")),
    "a task": (steps("run: make lint test"), steps("run: echo later")),
    "or true": (PYTEST, steps("run: uv run --with ruff pytest -q || true")),
    "set +e": (PYTEST, steps('run: "set +e\\npytest\\nexit 0"')),
    "its job": (PYTEST, steps("run: pytest", job="continue-on-error: true")),
    "if false": (PYTEST, steps("run: pytest", job="if: ${{ false }}")),
    "by hand only": (PYTEST, steps("run: pytest", on="workflow_dispatch")),
    "allow_failure": (gitlab(), gitlab("allow_failure: true")),
    "through a template": (gitlab(), gitlab("extends: .base")),
    "manual": (gitlab(), gitlab("rules: [{when: manual}]")),
    "a hidden job": (gitlab(), gitlab(name=".unit")),
    "an included job": (
        {GITLAB: "include: ci/unit.yml\n", "ci/unit.yml": "unit: {script: pytest}\n"},
        {"ci/unit.yml": "unit: {script: pytest, allow_failure: true}\n"},
    ),
    "ignore_outcome": (tox("pytest"), tox("pytest", "ignore_outcome = True")),
    "a dash": (tox("pytest {posargs}"), tox("- pytest {posargs}")),
}
HEURISTIC = {
    "omit": (FLOOR, {".coveragerc": "[report]\nfail_under = 90\nomit =\n  shop/prices.py\n"}),
    "branch": (toml("[tool.coverage.run]\nbranch = true\n"), toml("[tool.coverage.run]\n")),
    "warnings": (
        toml("[tool.pytest.ini_options]\nfilterwarnings = ['error']\n"),
        toml("[tool.pytest.ini_options]\nfilterwarnings = []\n"),
    ),
    "select": (toml(RUFF), toml(RUFF.replace("'E'", "'E5'"))),
    "per file": (toml(RUFF), toml(RUFF + "per-file-ignores.'shop/*' = ['F401']\n")),
    "a file that hides it": (toml(RUFF), {"ruff.toml": "line-length = 99\n"}),
    "a file in a folder": (toml(RUFF), {"shop/ruff.toml": "lint.select = ['F']\n"}),
    "strict": (toml(MYPY), toml("[tool.mypy]\nstrict = false\n")),
    "a part of strict": (toml(MYPY), toml(MYPY + "disallow_untyped_defs = false\n")),
    "an override": (
        toml(MYPY),
        toml(MYPY + "[[tool.mypy.overrides]]\nmodule = ['shop.*']\nignore_errors = true\n"),
    ),
    "pyright's mode": (
        toml("[tool.pyright]\ntypeCheckingMode = 'strict'\n"),
        {"pyrightconfig.json": '{\n// for now\n"typeCheckingMode": "basic",\n}'},
    ),
    "a report": (
        {"pyrightconfig.json": "{}"},
        {"pyrightconfig.json": '{"reportCallIssue": false}'},
    ),
    "an environment": (tox("pytest"), {"tox.ini": tox("pytest")["tox.ini"].replace(", lint", "")}),
    "fewer files": (steps("run: mypy ."), steps("run: mypy shop/prices.py")),
    "SKIP": (steps("run: pre-commit run"), steps("{run: pre-commit run, env: {SKIP: mypy}}")),
    "a variable": (PYTEST, steps("run: ${{ matrix.command }}")),
    "tox by nox": (tox("pytest"), {"tox.ini": None, "noxfile.py": "session.run('pytest')\n"}),
    "a second workflow": (PYTEST | steps("run: pytest", path=".github/workflows/a.yml"), steps()),
    "manual, and run in CI": (
        hooks("id: mypy"),
        hooks("id: mypy, stages: [manual]") | steps("run: pre-commit run --hook-stage manual"),
    ),
    "flake8 by Ruff": (hooks("id: flake8"), hooks("id: ruff")),
    "pytest by make": (PYTEST, steps("run: make test")),
    "pytest by a script": (PYTEST, steps("run: ./all.sh")),
    "a second run": (steps("run: pytest", "run: pytest"), PYTEST),
    "exclude": (hooks("id: mypy, exclude: ^docs/"), hooks("id: mypy, exclude: ^(docs/|shop/)")),
    "deselect": (PYTEST, steps("run: pytest -k 'not slow'")),
    "--strict": (steps("run: mypy --strict ."), steps("run: mypy .")),
}
QUIET = {
    "a project that moves": (
        FLOOR,
        {".coveragerc": None, "api/.coveragerc": FLOOR[".coveragerc"], "api/a.py": ""},
    ),
    "another Python": (
        {"tox.ini": "[tox]\nenvlist = py{312,313}\n"},
        {"tox.ini": "[tox]\nenvlist = py312, py313, py314\n"},
    ),
    "a narrower override": (
        {"mypy.ini": "[mypy-shop.*]\nignore_errors = true\n"},
        {"mypy.ini": "[mypy-shop.old]\nignore_errors = true\n"},
    ),
    "a template": (
        gitlab(),
        {GITLAB: ".t: {script: pytest}\nunit:\n  script: !reference [.t, script]\n"},
    ),
    "an outcome that is read": (
        PYTEST,
        steps("{run: pytest, id: t, continue-on-error: true}", "if: steps.t.outcome == 'failure'"),
    ),
    "a higher floor": (FLOOR, {".coveragerc": "[report]\r\nFail_Under = 95\r\n"}),
    "a floor that moves to a step": (
        FLOOR | PYTEST,
        {".coveragerc": None} | steps("run: pytest --cov-fail-under=90"),
    ),
    "Ruff's table moves": (toml(RUFF), toml("") | {".ruff.toml": "select = ['F', 'E']\n"}),
    "a file that extends it": (toml(RUFF), {"shop/ruff.toml": "extend = '../pyproject.toml'\n"}),
    "all rules": (toml(RUFF), toml("[tool.ruff.lint]\nselect = ['ALL']\nignore = ['D']\n")),
    "more rules": (
        toml(RUFF),
        toml(RUFF.replace("select = ['E', 'F']", "select = ['E', 'F', 'B']")),
    ),
    "flags for strict": (toml("[tool.mypy]\nwarn_return_any = true\n"), toml(MYPY)),
    "mypy's sections move": (
        {"setup.cfg": "[mypy]\nstrict = True\n[mypy-a.*,B]\nignore_errors = True\n"},
        toml(MYPY + "[[tool.mypy.overrides]]\nmodule = ['a.*', 'B']\nignore_errors = true\n"),
    ),
    "a new tool": ({}, toml("[tool.pyright]\nreportCallIssue = false\n")),
    "a new project": (toml(RUFF), {"web/ruff.toml": "select = ['F']\n", "web/a.py": ""}),
    "data": (
        {"tests/fixtures/.coveragerc": FLOOR[".coveragerc"]},
        {"tests/fixtures/.coveragerc": ""},
    ),
    "a step that moves": (PYTEST, steps() | steps("run: pytest", path=".github/workflows/a.yaml")),
    "a step that is renamed": (PYTEST, steps("{name: Test, run: python -m pytest -q}")),
    "a hook that moves to CI": (hooks("id: mypy") | steps(), hooks() | steps("run: mypy .")),
    "a hook's new id": (hooks("id: ruff"), hooks("id: ruff-check")),
    "a formatter": (hooks("id: ruff-format", "id: check-yaml"), hooks()),
    "another step": (steps("run: ./deploy.sh", "run: npm ci"), steps()),
    "a status that is kept": (PYTEST, steps('run: "pytest || echo failed=1 >> $GITHUB_ENV"')),
    "set +e, then set -e": (PYTEST, steps('run: "set +e\\nrm old\\nset -eu\\npytest\\necho done"')),
    "an experiment": (PYTEST, steps("run: pytest", job="continue-on-error: ${{ matrix.new }}")),
    "a new step that may fail": (PYTEST, steps("run: pytest", "run: mypy . || true")),
}


@pytest.mark.parametrize("name", [*LIKELY, *HEURISTIC, *QUIET])
def test_a_change_of_settings(project, name):
    before, after = (LIKELY | HEURISTIC | QUIET)[name]
    project.commit(before)
    result = project.judge(after)
    expected = ["likely"] * (name in LIKELY) + ["heuristic"] * (name in HEURISTIC)
    assert [grade for _, grade in graded(result, "weakened")] == expected
    assert not result.skipped


@pytest.mark.parametrize(
    ("before", "path", "broken"),
    [
        (FLOOR, ".coveragerc", "fail_under = 90\n"),
        ({"ruff.toml": "select = ['E']\n"}, "ruff.toml", "select = ['E'\n"),
        ({"pyrightconfig.json": '{"strict": ["shop"]}'}, "pyrightconfig.json", "[]"),
        (PYTEST, WORKFLOW, "jobs: [\n"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_named_and_not_read_as_empty(project, before, path, broken):
    project.commit(before)
    result = project.judge({path: broken})
    assert not result.findings and [each.path for each in result.skipped] == [path]


def test_a_file_as_people_save_it(project):
    project.commit({"setup.cfg": b"\xef\xbb\xbf[coverage:report]\r\n\r\nfail_under = 90\r\n"})
    lowered = "[coverage:report]\r\n# why\r\nfail_under=70\r\n".encode("utf-16")
    assert found(project.judge({"setup.cfg": lowered})) == ["weakened setup.cfg:3 fail_under"]


def test_a_reason_covers_one_floor_and_no_lower_one(project):
    project.commit(FLOOR)
    project.stage({".coveragerc": "[report]\nfail_under = 80\n"})
    project.gate("accept", "the client is counted now", "--tag", "weakened")
    assert not project.check().findings
    assert project.judge({".coveragerc": "[report]\nfail_under = 10\n"}).findings


def test_a_comment_waives_a_setting(project):
    project.commit(toml(RUFF))
    result = project.judge(toml(RUFF + "ignore = ['E501']  # ratchet-ignore: black wraps\n"))
    assert (result.findings, len(result.waived), len(result.notes)) == ((), 1, 1)


def test_a_file_that_hides_a_setting_is_the_one_that_is_named(project):
    project.commit(toml("[tool.coverage.report]\nfail_under = 90\n"))
    [finding] = project.judge({".coveragerc": "[run]\n"}).findings
    assert finding.path == ".coveragerc" and "in place of pyproject.toml" in finding.message
