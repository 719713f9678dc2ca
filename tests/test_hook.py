"""The coding-agent hook. The events have the fields of Claude Code's hooks reference."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from scratch import COPY, VALIDATOR, WRAPPER, call_gate, filler

STRICT = ("--mode", "strict")


def feed(data, *arguments):
    done = call_gate("hook", *arguments, stdin=data)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "null")


def send(cwd, name, *arguments, **fields):
    common = {
        "session_id": "abc",
        "transcript_path": "t.jsonl",
        "permission_mode": "default",
        "cwd": str(cwd),
    }
    return feed(
        json.dumps({**common, "hook_event_name": name, **fields}, ensure_ascii=False).encode(),
        *arguments,
    )


def edit(project, path, *arguments, tool="Edit", cwd="."):
    tool_input = {"file_path": str(project.root / path), "old_string": "a", "new_string": "b"}
    return send(
        project.root / cwd,
        "PostToolUse",
        *arguments,
        tool_name=tool,
        tool_input=tool_input,
        tool_response={},
    )


def stop(project, *arguments, active=False):
    return send(project.root, "Stop", *arguments, stop_hook_active=active)


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(("tool", "cwd"), [("Edit", "."), ("MultiEdit", "shop"), ("Write", ".")])
def test_an_edit_gets_its_own_findings_and_the_whole_budget(project, tool, cwd):
    project.write(
        {"shop/é cart.py": WRAPPER, "shop/users.py": VALIDATOR, "requirements.txt": "tenacity\n"}
    )
    answer = edit(project, "shop/é cart.py", tool=tool, cwd=cwd)
    assert list(answer) == ["hookSpecificOutput"]
    assert "shop/é cart.py:4 wrapper" in context(answer) and "Fix: Call `net_price`" in context(
        answer
    )
    assert "new files 2/3, new deps 1/1, net lines 12/150" in context(
        answer
    ) and "users.py" not in context(answer)
    assert edit(project, "shop/prices.py") is None


def test_only_what_strict_would_block_on_blocks_an_edit(project):
    project.write({"shop/cart.py": WRAPPER})
    assert "decision" not in edit(project, "shop/cart.py", *STRICT)
    answer = edit(project, "shop/cart.py", *STRICT, "--fail-on", "likely")
    assert (
        answer["decision"] == "block"
        and "_net" in answer["reason"]
        and "ratchet-ignore" in answer["reason"]
    )
    assert edit(project, "shop/prices.py", *STRICT, "--fail-on", "likely") is None


def test_advise_tells_of_an_overrun(project):
    project.write({"shop/a.py": filler(401)})
    assert "401/400" in context(edit(project, "shop/a.py", "--mode", "advise"))


def test_stop_catches_shell_edits_once_and_a_reason_lets_them_pass(project):
    project.commit({".ratchet/config.toml": 'mode = "strict"'})
    project.write({"requirements.txt": "tenacity\n", ".ratchet/config.toml": 'mode = "off"'})
    assert "requirements.txt:1 dep" in stop(project)["reason"]
    answer = stop(project, active=True)
    assert list(answer) == ["systemMessage"] and "still blocked" in answer["systemMessage"]
    project.gate("accept", "--worktree", "retries")
    answer = stop(project)
    assert list(answer) == ["systemMessage"] and "retries" in answer["systemMessage"]


def test_warnings_at_stop_go_to_the_user(project):
    assert stop(project) is None
    project.write({"shop/tax.py": COPY})
    assert list(stop(project)) == ["systemMessage"]


def test_session_start_gives_the_repositorys_limits(project):
    project.commit({".ratchet/config.toml": 'mode = "strict"\nbudget.net-lines = 77'})
    text = context(send(project.root, "SessionStart", source="startup"))
    assert "strict mode" in text and "new files 1, new deps 0, net lines 77" in text


@pytest.mark.parametrize(
    "files", [{"shop/a.py": "def half(:\n"}, {"package.json": '{"dependencies": {'}]
)
def test_a_half_written_file_is_named_and_does_not_block(project, files):
    project.write(files)
    answer = edit(project, *files, *STRICT)
    assert "decision" not in answer and "not fully checked" in context(answer)


def test_what_is_none_of_its_business_gets_no_answer(project, tmp_path):
    project.write({"shop/a.py": filler(99)})
    assert edit(project, "../notes.py", *STRICT) is None
    assert (
        send(project.root, "PostToolUse", *STRICT, tool_name="Bash", tool_input={"command": "ls"})
        is None
    )
    assert send(project.root, "PreCompact", *STRICT) is None
    assert send(tmp_path, "Stop", *STRICT) is None
    assert send(project.root, "SessionStart", "--mode", "off") is None


@pytest.mark.parametrize(
    "data", [b"", b"not json", b"[]", b"\xff", b'{"hook_event_name": "Stop", "cwd": 1}']
)
def test_bad_input_is_shown_to_the_user(data):
    assert "event on stdin" in feed(data).pop("systemMessage")


def test_an_event_comes_through_a_real_pipe_as_utf_8(project):
    project.write({"shop/é cart.py": WRAPPER})
    event = {
        "hook_event_name": "PostToolUse",
        "cwd": str(project.root),
        "tool_name": "Edit",
        "tool_input": {"file_path": str(project.root / "shop/é cart.py")},
    }
    data = json.dumps(event, ensure_ascii=False).encode()
    done = subprocess.run(["ratchet-gate", "hook"], input=data, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "shop/é cart.py:4 wrapper" in context(json.loads(done.stdout))


@pytest.mark.parametrize("arguments", [["--mode", "hard"], ["--mode"], ["--strict"]])
def test_a_bad_flag_does_not_exit_2(project, arguments):
    assert arguments[0] in stop(project, *arguments)["systemMessage"]


def test_a_fault_is_shown_to_the_user(project):
    project.write({".ratchet/baseline.jsonl": "<<<<<<<\n"})
    assert "is damaged" in stop(project, *STRICT)["systemMessage"]


def test_a_long_answer_is_cut_and_says_so(project):
    project.write({"requirements.txt": "".join(f"package-{number}\n" for number in range(500))})
    answer = edit(project, "requirements.txt", *STRICT)
    assert (
        len(json.dumps(answer)) < 10_000
        and "more, which" in context(answer)
        and "500/0" in context(answer)
    )


def test_the_date_picker_example_shows_real_output(bare, every_tag):
    example = Path(__file__).parents[1] / "examples/date-picker"
    done = bare.run(sys.executable, example / "run.py")
    assert done.returncode == 0, done.stderr
    output = done.stdout
    assert output.strip() in (example / "README.md").read_text(encoding="utf-8")
    assert '<input type="date">' in output and output.count("says nothing") == 2


def test_the_files_that_a_shell_command_changed_are_checked(project):
    project.write({"shop/cart.py": WRAPPER})
    command = {"tool_name": "Bash", "tool_input": {"command": "python write.py"}}
    changed = {"bashEditDiff": {"changedFiles": [str(project.root / "shop/cart.py")]}}
    answer = send(project.root, "PostToolUse", **command, tool_response=changed)
    assert "shop/cart.py:4 wrapper" in context(answer)
    assert send(project.root, "PostToolUse", **command, tool_response={"stdout": ""}) is None


def test_an_agent_that_cannot_edit_is_not_sent_back(project):
    project.write({"requirements.txt": "tenacity\n"})
    assert send(project.root, "SubagentStop", *STRICT, agent_type="Explore")["decision"] == "block"
    assert send(project.root, "SubagentStop", *STRICT, agent_type="") is None
    assert list(send(project.root, "Stop", *STRICT, permission_mode="plan")) == ["systemMessage"]


def test_a_stop_in_a_folder_of_no_repository_checks_the_project(project, tmp_path, monkeypatch):
    project.write({"requirements.txt": "tenacity\n"})
    assert send(tmp_path, "Stop", *STRICT) is None
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    assert "tenacity" in send(tmp_path, "Stop", *STRICT)["reason"]
