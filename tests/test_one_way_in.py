"""A command takes one snapshot of the working tree, however much it does with it."""

import pytest
from scratch import DEBT

SNAPSHOT = "ls-files -z --modified --others"
COMMANDS = {
    "init": (["init", "--repo", "https://example.com/gate", "--rev", "1234"], "Of the last 2"),
    # No hook is set up, so there is no trial, which would take snapshots of its own repository.
    "doctor": (["doctor"], "ok    baseline"),
    "baseline": (["baseline"], "Wrote"),
    "accept": (["accept", "--worktree", "a reason"], "Staged"),
    "check": (["--all"], "wrapper"),
}


@pytest.mark.parametrize(("arguments", "sign_of_work"), COMMANDS.values(), ids=COMMANDS)
def test_one_snapshot(project, monkeypatch, tmp_path, arguments, sign_of_work):
    project.commit(DEBT)
    trace = tmp_path / "trace"
    monkeypatch.setenv("GIT_TRACE", str(trace))
    done = project.gate(*arguments)
    assert sign_of_work in done.stdout, done.stderr
    assert trace.read_text(encoding="utf-8").count(SNAPSHOT) == 1


def test_doctor_names_bad_settings_and_a_damaged_baseline_apart(project):
    project.write({".ratchet/config.toml": "mod = 1", ".ratchet/baseline.jsonl": "{"})
    output = project.gate("doctor").stdout
    assert "FAIL  configuration: Bad configuration" in output
    assert "FAIL  baseline: Line 1 of the baseline" in output


def test_doctor_goes_on_when_no_snapshot_can_be_taken(project):
    project.write({".git/index": b"damaged"})
    output = project.gate("doctor").stdout
    assert "FAIL  configuration: git diff-files failed" in output
    assert "FAIL  baseline: git diff-files failed" in output
    assert "ok    agent hooks" in output


@pytest.mark.parametrize("command", ["init", "baseline"])
def test_a_baseline_is_written_though_the_mode_is_off(project, command):
    project.commit({**DEBT, ".ratchet/config.toml": 'mode = "off"'})
    arguments, _ = COMMANDS[command]
    done = project.gate(*arguments)
    assert done.returncode == 0, done.stderr
    assert '"tag": "wrapper"' in project.read(".ratchet/baseline.jsonl")
