"""`init` and `doctor` follow the runner that git really calls: real prek, or real pre-commit."""

import shutil
import sys

import pytest
from scratch import WRAPPER

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import find_repository
from ratchet_gate.install import obstacles, pre_commit
from ratchet_gate.install.runner import Runner, find_runner

TOML, YAML, YML = "prek.toml", ".pre-commit-config.yaml", ".pre-commit-config.yml"
GIT_HOOK = ".git/hooks/pre-commit"
INIT = ("init", "--repo", "https://example.com/gate", "--rev", "1234")
EMPTY = {TOML: "repos = []\n", YAML: "repos: []\n", YML: "repos: []\n"}
BUILTIN = {
    TOML: '[[repos]]\nrepo = "builtin"\nhooks = [{ id = "trailing-whitespace" }]\n',
    YAML: "repos:\n  - repo: builtin\n    hooks:\n      - id: trailing-whitespace\n",
}
REMOTE = pre_commit.new_entry(pre_commit.Origin("https://example.com/gate", "1234"))
LOCAL = pre_commit.new_entry(None)


@pytest.fixture
def from_a_wheel(monkeypatch):
    """`init` then writes a local hook, which needs no building."""
    monkeypatch.setattr("ratchet_gate.cli.init.installed_from", lambda: pre_commit.Origin("", ""))


def runner_of(project):
    return find_runner(find_repository(project.root))


def write_script(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    file.chmod(0o755)


def faults(done):
    return " ".join(line for line in done.stdout.splitlines() if line.startswith("FAIL"))


@pytest.mark.parametrize(
    ("path", "text"), [(TOML, BUILTIN[TOML]), (YAML, BUILTIN[YAML]), (YML, BUILTIN[YAML])]
)
def test_the_gate_runs_beside_the_hooks_of_prek(project, from_a_wheel, path, text):
    project.commit({path: text})
    assert "Ran `prek install`" in project.gate("init").stdout
    assert project.gate("doctor").returncode == 0
    project.stage({"shop/cart.py": WRAPPER})
    output = project.run("git", "commit", "-m", "work").stderr
    assert "trailing whitespace" in output and "shop/cart.py:4" in output
    project.gate("uninstall")
    assert project.read(path) == text
    assert [name for name in EMPTY if (project.root / name).exists()] == [path]


@pytest.mark.parametrize(
    ("paths", "install", "expected"),
    [
        ([], "", ("pre-commit", YAML)),
        ([YAML, YML], "", ("pre-commit", YAML)),
        ([TOML, YAML], "", ("prek", TOML)),
        ([], "prek install", ("prek", YAML)),
        ([TOML, YAML], "prek install", ("prek", TOML)),
        ([TOML, YAML], "prek install -c .pre-commit-config.yaml", ("prek", YAML)),
        ([TOML, YAML], "pre-commit install", ("pre-commit", YAML)),
        ([YML], f"pre-commit install -c {YML}", ("pre-commit", YML)),
    ],
)
def test_the_git_hook_decides_and_else_the_files(project, paths, install, expected):
    project.write({path: EMPTY[path] for path in paths})
    if install:
        assert project.run(*install.split()).returncode == 0
    runner = runner_of(project)
    assert (runner.name, runner.config_path) == expected


def test_uninstall_does_not_leave_prek_to_fail_for_lack_of_hooks(project):
    project.commit({TOML: EMPTY[TOML]})
    project.gate(*INIT)
    project.gate("uninstall")
    project.git("commit", "--allow-empty", "-m", "still works")
    project.run("prek", "install")
    project.gate(*INIT)
    assert "run `prek uninstall`" in project.gate("uninstall").stdout
    assert runner_of(project).git_hook


def test_prek_installed_for_a_subfolder(project):
    project.write({f"shop/{TOML}": EMPTY[TOML]})
    project.run("prek", "install", cwd="shop")
    assert runner_of(project).config_path == f"shop/{TOML}"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("uv run pre-commit run -c 'ci/a b.yaml' || exit 1", ("pre-commit", "ci/a b.yaml")),
        ("/opt/prek/python -m pre_commit run --hook-stage commit 2>&1", ("pre-commit", YAML)),
        ('make lint && prek run "$@"  # fast', ("prek", YAML)),
        ("# pre-commit run", None),
    ],
)
def test_a_git_hook_written_by_hand(project, line, expected):
    write_script(project.root / GIT_HOOK, f"#!/bin/sh\n{line}\n")
    runner = runner_of(project)
    assert (runner.git_hook and (runner.name, runner.config_path)) == expected
    assert obstacles.entry_at_commit(runner, {}, [REMOTE]) == REMOTE


@pytest.mark.parametrize(
    "setting",
    [
        ("hook.mine.enabled", "yes"),
        ("hook.mine.enabled", "no"),
        ("hook.mine.event", ""),
        ("hook.pre-commit.enabled", "no"),
    ],
)
def test_a_hook_in_the_settings_of_git_counts_if_this_git_runs_it(project, setting):
    project.git("config", "hook.mine.command", "touch ran; : prek hook-impl --hook-type=pre-commit")
    project.git("config", "hook.mine.event", "pre-commit")
    project.git("config", "--add", *setting)
    project.git("commit", "--allow-empty", "-m", "try")
    assert bool(runner_of(project).git_hook) == (project.root / "ran").exists()


def test_without_prek_pre_commit_is_given_the_yml_file(project, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("git", "pre-commit"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    project.commit({YML: EMPTY[YML]})
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert f"Ran `pre-commit install --config {YML}`" in project.gate(*INIT).stdout
    assert "ratchet-gate" in project.read(YML) and not (project.root / YAML).exists()


@pytest.mark.parametrize("files", [{TOML: EMPTY[TOML]}, {YML: EMPTY[YML]}, {YAML: BUILTIN[YAML]}])
def test_a_git_hook_left_from_pre_commit_is_named(project, files):
    project.commit(files)
    project.run("pre-commit", "install")
    done = project.gate(*INIT)
    assert done.returncode == 2 and "Run `prek install`" in done.stderr
    assert project.git("status", "--porcelain") == ""
    project.run("prek", "install")
    assert project.gate(*INIT).returncode == 0


def test_doctor_sees_an_entry_in_a_file_that_prek_passes_over(project):
    project.commit({TOML: EMPTY[TOML], YAML: pre_commit.add_hook("", LOCAL)})
    project.run("prek", "install")
    assert "prek.toml, which prek reads, does not have" in faults(project.gate("doctor"))


def test_doctor_tries_the_settings_and_the_git_hook_as_they_are(project):
    config = pre_commit.add_hook("", LOCAL)
    project.commit({YAML: config.replace("always_run: true", "files: .") + "exclude: .\n"})
    project.run("prek", "install")
    assert "did not report" in faults(project.gate("doctor"))
    project.commit({YAML: config})
    project.run("pre-commit", "install", "--overwrite")
    project.write({GIT_HOOK: project.read(GIT_HOOK).replace("-mpre_commit", "-mgone")})
    assert "No module named gone" in faults(project.gate("doctor"))


@pytest.mark.parametrize(
    ("install", "variables", "cause"),
    [
        ("prek install", {"PREK_SKIP": "ruff, ratchet-gate"}, "PREK_SKIP names"),
        ("prek install", {"SKIP": ".:ratchet-gate"}, "SKIP names"),
        ("prek install", {"SKIP": "ratchet-gate", "PREK_SKIP": ""}, ""),
        ("pre-commit install", {"PREK_SKIP": "ratchet-gate"}, ""),
        ("prek install --skip ratchet-gate", {}, "leaves the gate out"),
        ("prek install ruff", {}, "leaves the gate out"),
        ("prek install ruff ratchet-gate", {}, ""),
    ],
)
def test_init_says_what_skips_the_gate(project, install, variables, cause):
    project.commit({YAML: EMPTY[YAML]})
    project.run(*install.split())
    output = project.gate(*INIT, **variables).stdout
    assert cause in output and ("no commit is checked" in output) == bool(cause)


def test_default_stages_reach_only_a_hook_that_names_none(tmp_path):
    runner = Runner(tmp_path, "pre-commit", YAML)
    settings = {"default_stages": ["pre-push"]}
    stageless = pre_commit.Entry({"repo": "local"}, {"id": "ratchet-gate"})
    for entry in (REMOTE, LOCAL):
        assert obstacles.entry_at_commit(runner, settings, [stageless, entry]) == entry
    with pytest.raises(GateError, match="`stages`"):
        obstacles.entry_at_commit(runner, settings, [stageless])


def test_teammates_are_told_the_hook_type_that_the_settings_leave_out(project):
    project.commit({YAML: "default_install_hook_types: [pre-push]\nrepos: []\n"})
    assert "`pre-commit install --hook-type pre-commit`" in project.gate(*INIT).stdout
    assert runner_of(project).git_hook


@pytest.mark.parametrize(
    ("default", "needed"),
    [
        *((old, "python3") for old in ("python3.9", "3.8.18", "/v3.12/python3.9", "python2", 3.9)),
        *((fine, None) for fine in ("python3.10", "python3", "system", "/v1.2/python", ">=3.12")),
    ],
)
def test_which_default_python_is_too_old(tmp_path, default, needed):
    settings = {"default_language_version": {"python": default}}
    assert obstacles.language_version_needed(Runner(tmp_path, "prek", TOML), settings) == needed


def test_an_old_default_python_is_overridden_in_the_entry(project):
    config = "default_language_version:\n  python: python3.9\nrepos: []\n"
    project.commit({YAML: config})
    project.gate(*INIT)
    line = "        language_version: python3\n"
    assert project.read(YAML).endswith(f"- id: ratchet-gate\n{line}")
    project.write({YAML: project.read(YAML).replace(line, "")})
    cure = "Set `language_version` to python3"
    assert cure in faults(project.gate("doctor")) and cure in project.gate(*INIT).stderr


def test_pre_commit_on_an_old_python_is_given_another(tmp_path, monkeypatch):
    write_script(tmp_path / "bin/python3.9", "#!/bin/sh\necho Python 3.9.23\n")
    write_script(tmp_path / "bin/pre-commit", f"#!{tmp_path}/bin/python3.9\n")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    runner = Runner(tmp_path, "pre-commit", YAML)
    with pytest.raises(GateError, match="too old to build"):
        obstacles.language_version_needed(runner, {})
    recent = f"python3.{sys.version_info.minor}"
    (tmp_path / "bin" / recent).symlink_to(sys.executable)
    assert obstacles.language_version_needed(runner, {}) == recent
    assert obstacles.language_version_needed(runner, {}, own="python3.12") is None


def test_an_old_pre_commit_is_refused_before_it_fails_every_commit(project, tmp_path):
    """The git hook names the old copy, and the one on PATH is recent."""
    write_script(tmp_path / "old/pre-commit", "#!/bin/sh\necho pre-commit 3.0.4\n")
    script = f"INSTALL_PYTHON={tmp_path}/old/python\nARGS=(hook-impl --hook-type=pre-commit)\n"
    write_script(project.root / GIT_HOOK, script)
    done = project.gate(*INIT)
    assert done.returncode == 2 and "needs pre-commit 3.2" in done.stderr
    assert project.git("status", "--porcelain") == ""
    project.write({YAML: pre_commit.add_hook("", REMOTE)})
    assert "needs pre-commit 3.2" in faults(project.gate("doctor"))
