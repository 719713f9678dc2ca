"""`doctor`, with real pre-commit and the gate as a local hook."""

import json
from collections import defaultdict
from itertools import zip_longest

import pytest
from scratch import Project

from ratchet_gate.agents import claude, settings
from ratchet_gate.install import pre_commit

CLAUDE = claude.AGENT.hook_file
CONFIG = pre_commit.add_hook("", pre_commit.new_entry(None))
SETTINGS = settings.add_hooks(CLAUDE, "")
FAULTS = {
    "bad setting": ({".ratchet/config.toml": "mod = 1"}, "configuration", "Did you mean 'mode'"),
    "off": ({".ratchet/config.toml": 'mode = "off"'}, "configuration", "mode is off"),
    "missing base": ({".ratchet/config.toml": 'base = "trunk"'}, "configuration", "git fetch"),
    "damaged baseline": ({".ratchet/baseline.jsonl": "{"}, "baseline", "Restore"),
    "no git hook": ({".git/hooks/pre-commit": None}, "git hook", "pre-commit install"),
    "another git hook": (
        {".git/hooks/pre-commit": "#!/bin/sh\n"},
        "git hook",
        "pre-commit install",
    ),
    "no entry": ({pre_commit.PATH: None}, "commit hook", "ratchet-gate init"),
    "other stage": (
        {pre_commit.PATH: CONFIG.replace("- pre-commit", "- manual")},
        "commit hook",
        "stages",
    ),
    "invalid": (
        {pre_commit.PATH: CONFIG + "      - id: nameless\n"},
        "commit hook",
        "Missing required key",
    ),
    "dud": (
        {pre_commit.PATH: CONFIG.replace("entry: ratchet-gate", "entry: echo")},
        "commit hook",
        "did not report",
    ),
    "no event": ({CLAUDE.path: SETTINGS.replace("Stop", "Other")}, "agent hooks", "none for Stop"),
    "no subagent's stop": (
        {CLAUDE.path: SETTINGS.replace("SubagentStop", "Other")},
        "agent hooks",
        "none for SubagentStop. Run `ratchet-gate init --agent claude`",
    ),
    "matcher": ({CLAUDE.path: SETTINGS.replace("|Write", "")}, "agent hooks", "matcher"),
    "disabled": (
        {CLAUDE.personal_path: json.dumps({"disableAllHooks": True})},
        "agent hooks",
        "disableAllHooks",
    ),
    "no program": (
        {CLAUDE.path: SETTINGS.replace('"ratchet', '"bin/ratchet')},
        "agent hooks",
        "not on PATH",
    ),
    "muted": (
        {CLAUDE.path: SETTINGS.replace("gate hook", "gate hook --mode off")},
        "agent hooks",
        "said nothing",
    ),
}


@pytest.fixture(scope="module")
def wired_template(template, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wired")
    project = Project(folder / "project", copy_of=template)
    project.commit({pre_commit.PATH: CONFIG, CLAUDE.path: SETTINGS})
    installed = project.run("pre-commit", "install", PRE_COMMIT_HOME=str(folder / "cache"))
    assert installed.returncode == 0
    return project


@pytest.fixture
def wired(wired_template, tmp_path):
    return Project(tmp_path / "project", copy_of=wired_template)


def test_a_working_set_up_passes_and_is_left_alone(wired):
    other_hook = (
        "      - {id: other, name: other, entry: 'false', language: system, always_run: true}\n"
    )
    head = wired.commit({pre_commit.PATH: CONFIG + other_hook})
    done = wired.gate("doctor", cwd="shop")
    assert (done.returncode, done.stdout.count("ok  "), done.stdout.count("planted")) == (
        0,
        6,
        2,
    ), done.stdout
    assert (wired.git("status", "--porcelain"), wired.git("rev-parse", "HEAD")) == ("", head)


def one_fault_of_each_part():
    """A trial commit is slow, so the faults are spread over few runs."""
    by_part = defaultdict(list)
    for name, (_, part, _) in FAULTS.items():
        by_part[part].append(name)
    return [list(filter(None, names)) for names in zip_longest(*by_part.values())]


@pytest.mark.parametrize("names", one_fault_of_each_part(), ids=", ".join)
def test_each_fault_comes_with_its_cure(wired, names):
    faults = [FAULTS[name] for name in names]
    for files, _, _ in faults:
        wired.write(files)
    done = wired.gate("doctor")
    lines = [line for line in done.stdout.splitlines() if line.startswith("FAIL")]
    assert done.returncode == 1
    for line, (_, part, cure) in zip(lines, faults, strict=True):
        assert line.startswith(f"FAIL  {part}:") and cure in line


def test_a_warning_mode_and_a_global_hooks_folder_are_no_faults(wired, tmp_path):
    (tmp_path / "gitconfig").write_text(f"[core]\nhooksPath = {wired.root / '.git/hooks'}\n")
    wired.write({pre_commit.PATH: CONFIG + "        args: [--mode, guard]\n"})
    done = wired.gate("doctor", GIT_CONFIG_GLOBAL=str(tmp_path / "gitconfig"))
    assert done.returncode == 0 and "Now `git add" in done.stdout, done.stdout


def test_the_users_own_settings_can_turn_the_agents_hooks_off(wired, tmp_path):
    (tmp_path / "settings.json").write_text('{"disableAllHooks": true}')
    done = wired.gate("doctor", CLAUDE_CONFIG_DIR=str(tmp_path))
    assert done.returncode == 1 and str(tmp_path / "settings.json") in done.stdout
    wired.write({CLAUDE.personal_path: '{"disableAllHooks": false}'})
    assert wired.gate("doctor", CLAUDE_CONFIG_DIR=str(tmp_path)).returncode == 0


def test_hooks_that_git_ignores_are_named(wired):
    wired.git("rm", "--cached", CLAUDE.path)
    wired.write({".gitignore": ".claude/\n"})
    assert f"git ignores {CLAUDE.path}" in wired.gate("doctor").stdout
    wired.write({CLAUDE.path: None})
    assert f"`git add -f {CLAUDE.path}`" in wired.gate("init", "--agent", "claude").stdout


def test_a_hook_that_git_looks_past_is_a_fault(wired):
    wired.git("config", "core.hooksPath", ".husky")
    assert ".husky/pre-commit does not run" in wired.gate("doctor").stdout


def test_outside_a_repository(project):
    done = project.gate("doctor", cwd="..")
    assert done.returncode == 1 and "inside a git working tree" in done.stdout


def test_a_rule_that_covers_no_file(project):
    rule = '{id = "house", why = "No.", text = "a", paths = ["shoop/**"]}'
    project.commit({".ratchet/config.toml": f"rules = [{rule}]\n"})
    assert "FAIL  rules: No file is covered by house" in project.gate("doctor").stdout


def test_an_older_baseline_lacks_only_the_tags_that_an_audit_has(project):
    project.commit({".ratchet/baseline.jsonl": ""})
    report = project.gate("doctor").stdout
    assert "baseline --add" in report and "copy" in report and "weakened" not in report
