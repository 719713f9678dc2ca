"""Each agent's events and answers. Those in clients/events/ were sent by the real clients."""

import json
from pathlib import Path

import pytest
from scratch import COPY, VALIDATOR, WRAPPER, Project, call_gate

from ratchet_gate.agents import settings
from ratchet_gate.agents.known import AGENTS, sender_of
from ratchet_gate.agents.tools import files_written
from ratchet_gate.formats.agent import BLOCKED

STRICT = ("--mode", "strict", "--fail-on", "likely")
PATCH = (
    "*** Begin Patch\r\n*** Add File: a b.py\r\n+*** Add File: quoted.py\r\n"
    "*** Update File: old.py\r\n*** Move to: new.py\r\n*** Delete File: gone.py\r\n*** End Patch"
)
PATCHED = ["a b.py", "old.py", "new.py", "gone.py"]
CURSOR = {"cursor_version": "3", "cwd": ""}
VS_CODE = {"timestamp": "2026-01-01T00:00:00Z"}
COPILOT_CLI = {"sessionId": "a", "timestamp": 1}


def send(project, event, *arguments):
    done = call_gate("hook", *arguments, cwd=project.root, stdin=json.dumps(event).encode())
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def patch_of(*paths):
    patch = "".join(f"*** Add File: {path}\n" for path in paths)
    edit = {"hook_event_name": "PostToolUse", "tool_name": "apply_patch"}
    return {**edit, "tool_input": {"command": patch}}


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.fixture
def wrapped(project):
    project.write({"shop/cart.py": WRAPPER})
    return project


@pytest.fixture
def pushed(project):
    project.git("remote", "add", "origin", "https://example.com/shop")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return project


def told_at_stop(project, *arguments):
    answer = send(project, {"hook_event_name": "Stop"}, *arguments)
    assert answer.keys() <= {"systemMessage"}
    return answer.get("systemMessage", "")


def waived(reason):
    return WRAPPER.replace("def _net", f"# ratchet-ignore: {reason}\ndef _net")


@pytest.mark.parametrize(
    ("tool", "arguments", "paths"),
    [
        ("Write", {"file_path": "a.py", "content": PATCH}, ["a.py"]),
        ("replace_string_in_file", {"filePath": "a.py"}, ["a.py"]),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "a.py"}]}, ["a.py"]),
        ("editFiles", {"files": ["a.py", "b.py"]}, ["a.py", "b.py"]),
        ("create", '{"path": "a.py"}', ["a.py"]),
        ("apply_patch", {"command": PATCH}, PATCHED),
        ("apply_patch", {"input": PATCH}, PATCHED),
        ("apply_patch", PATCH, PATCHED),
        ("apply_patch", json.dumps(PATCH), PATCHED),
        ("str_replace_editor", {"command": "view", "path": "a.py"}, []),
        ("Read", {"file_path": "a.py"}, []),
        ("view", '{"path": "a.py"}', []),
        ("Write", {"file_path": None}, []),
        ("Write", None, []),
    ],
)
def test_which_files_a_tool_wrote(tool, arguments, paths):
    assert files_written(tool, arguments, Path("/w")) == tuple(Path("/w", each) for each in paths)


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_the_events_of_a_real_session(project, name):
    recorded = (Path(__file__).parent / f"clients/events/{name}.jsonl").read_text()
    lines = recorded.replace('"/project', f'"{project.root}').splitlines()
    start, edit, stop, _, last_stop = map(json.loads, lines)
    assert "The limits" in context(send(project, start, "--agent", name))

    project.write({"shop/tax.py": COPY})
    answer = send(project, edit, "--agent", name, *STRICT)
    assert list(answer) == ["hookSpecificOutput"]  # a block would replace the tool's result
    assert "without_tax" in context(answer) and BLOCKED in context(answer)
    assert sender_of(edit).name == name

    answer = send(project, stop, "--agent", name, *STRICT)
    assert list(answer) == ["decision", "reason", "systemMessage"]
    messages = [
        {"type": "user", "content": [{"text": answer["reason"]}]},
        {"type": "user", "content": [{"functionResponse": {}}]},
    ]
    transcript = project.root.parent / "transcript.jsonl"
    transcript.write_text("".join(json.dumps(each) + "\n" for each in messages) + '{"half')
    last_stop["transcript_path"] = str(transcript)
    answer = send(project, last_stop, "--agent", name, *STRICT)
    assert list(answer) == ["systemMessage"] and "still blocked" in answer["systemMessage"]


def test_gemini_is_sent_back_again_after_a_new_prompt(tmp_path):
    prompts = [{"type": "user", "content": [{"text": text}]} for text in (BLOCKED, "Go on.")]
    (tmp_path / "chat").write_text("\n".join(map(json.dumps, prompts)))
    stop = {"hook_event_name": "AfterAgent", "transcript_path": str(tmp_path / "chat")}
    assert AGENTS["gemini"].read_event(stop).may_send_back


@pytest.mark.parametrize(
    ("name", "event", "kind", "may_send_back"),
    [
        ("claude", {"hook_event_name": "SubagentStop"}, "subagent stop", True),
        ("claude", {"hook_event_name": "Stop", "permission_mode": "auto", **VS_CODE}, "stop", True),
        (
            "codex",
            {"hook_event_name": "Stop", "turn_id": "1", "stop_hook_active": 1},
            "stop",
            False,
        ),
        ("cursor", {**CURSOR, "hook_event_name": "stop", "loop_count": 0}, "stop", True),
        ("cursor", {**CURSOR, "hook_event_name": "Stop", "loop_count": 1}, "stop", False),
        ("cursor", {**CURSOR, "hook_event_name": "stop", "status": "error"}, "stop", False),
        ("cursor", {**CURSOR, "hook_event_name": "subagentStop"}, "subagent stop", True),
        ("copilot", {**VS_CODE, "hookEventName": "SubagentStop"}, "subagent stop", True),
        ("copilot", {**COPILOT_CLI, "stopReason": "end_turn"}, "stop", True),
        ("copilot", {**COPILOT_CLI, "stopReason": "", "stop_hook_active": True}, "stop", False),
        ("copilot", {**COPILOT_CLI, "stopReason": "", "agentName": "a"}, "subagent stop", False),
        ("copilot", {"hook_event_name": "SubagentStop", "stop_reason": ""}, "subagent stop", False),
        ("copilot", {**COPILOT_CLI, "source": "new"}, "start", True),
        ("copilot", {**COPILOT_CLI, "prompt": "hello"}, "other", True),
    ],
)
def test_who_sent_an_event_and_what_it_means(name, event, kind, may_send_back):
    agent = sender_of(event)
    read = agent.read_event(event)
    assert (agent.name, read.kind, read.may_send_back) == (name, kind, may_send_back)


def test_cursor(wrapped, tmp_path):
    common = {**CURSOR, "workspace_roots": [str(tmp_path), str(wrapped.root)]}
    edit = {"hook_event_name": "postToolUse", "tool_name": "Write"}
    edit["tool_input"] = {"file_path": "project/shop/cart.py"}
    answer = send(wrapped, common | edit, *STRICT)
    assert list(answer) == ["additional_context"] and BLOCKED in answer["additional_context"]
    stop = {**common, "hook_event_name": "stop", "status": "completed", "loop_count": 0}
    assert "_net" in send(wrapped, stop, "--agent", "cursor", *STRICT).pop("followup_message")
    assert send(wrapped, stop, "--agent", "cursor") == {}
    assert "--strict" in send(wrapped, common | edit, "--strict").pop("additional_context")


def test_copilots_cli_and_vs_code_each_find_their_keys(wrapped):
    edit = {**COPILOT_CLI, "toolName": "edit", "toolArgs": '{"path": "shop/cart.py"}'}
    answer = send(wrapped, edit, "--agent", "copilot", *STRICT)
    assert "_net" in answer["additionalContext"] and "decision" not in answer
    answer = send(wrapped, {**VS_CODE, "hook_event_name": "Stop"}, *STRICT)
    assert answer["decision"] == answer["hookSpecificOutput"]["decision"] == "block"
    answer = send(wrapped, {**COPILOT_CLI, "stopReason": "", "stop_hook_active": True}, *STRICT)
    assert answer["type"] == "progress" and "still blocked" in answer["message"]


@pytest.mark.parametrize(
    ("name", "stop"),
    [
        ("cursor", {**CURSOR, "hook_event_name": "stop"}),
        ("copilot", {**VS_CODE, "hook_event_name": "Stop"}),
    ],
)
def test_an_agent_that_calls_twice_is_answered_once(wrapped, name, stop):
    file = AGENTS[name].hook_file
    text = settings.add_hooks(file, "")
    wrapped.write({file.path: text})
    assert send(wrapped, stop, *STRICT) == {}
    assert send(wrapped, stop, "--agent", name, *STRICT)
    assert send(wrapped, {"hook_event_name": "Stop"}, *STRICT)["decision"] == "block"
    for without_answer in (text.replace(f" --agent {name}", ""), text + "}"):
        wrapped.write({file.path: without_answer})
        assert send(wrapped, stop, *STRICT)


def test_one_patch_is_checked_in_each_repository_that_it_edits(wrapped):
    wrapped.git("worktree", "add", "-q", "trees/task")
    wrapped.write({"shop/tax.py": COPY, "shop/users.py": VALIDATOR})
    wrapped.write({"trees/task/shop/more.py": WRAPPER.replace("_net", "_more")})
    event = patch_of("shop/cart.py", "trees/task/shop/more.py", "shop/tax.py", "no/such.py")
    here, there = context(send(wrapped, event)).split(f"{wrapped.root}/trees/task:\n")
    assert "`_net`" in here and "without_tax" in here and "users.py" not in here
    assert "- shop/more.py:4 wrapper" in there and "new files 1/3" in there


def test_a_fault_in_one_repository_spares_the_other(wrapped, tmp_path):
    other = Project(tmp_path / "other")
    other.write({".ratchet/config.toml": "mode = 1", "a.py": ""})
    answer = send(wrapped, patch_of("shop/cart.py", other.root / "a.py"))
    assert "_net" in context(answer) and "Bad configuration" in answer["systemMessage"]


def test_a_subagent_is_told_that_the_work_may_not_be_its_own(wrapped):
    answer = send(wrapped, {"hook_event_name": "SubagentStop"}, *STRICT)
    assert "_net" in answer["reason"] and "another agent's work" in answer["reason"]


def test_a_long_answer_keeps_what_blocks_the_fix_and_the_waiver(wrapped):
    names = "".join(f"package-{number}\n" for number in range(300))
    manifest = "é" * 90 + "/requirements.txt"
    wrapped.write({manifest: names, "shop/more.py": waived("for the plug-ins")})
    answer = send(wrapped, {"hook_event_name": "Stop"}, "--mode", "strict")
    for text in (answer["reason"], answer["systemMessage"]):
        assert len(text.encode()) < 5000
        assert "more, which" in text and "`ratchet-gate --worktree --fix --disable unused`" in text
        assert text.index("budget") < text.index("package-0") and "cart.py:4" not in text
    assert "for the plug-ins" in answer["systemMessage"]


def test_the_user_hears_of_unpushed_waivers_and_blockers(pushed):
    pushed.commit({"shop/cart.py": waived("trust me")})
    pushed.commit({"requirements.txt": "tenacity\n"})
    pushed.write({"shop/more.py": waived("not committed").replace("_net", "_more")})
    uncommitted, committed = told_at_stop(pushed, "--mode", "strict").split("not pushed yet")
    assert "not committed" in uncommitted and "not committed" not in committed
    assert "trust me" in committed and "dep (blocks): `tenacity`" in committed
    assert "budget" not in committed

    pushed.git("update-ref", "refs/remotes/origin/topic", pushed.commit())
    assert told_at_stop(pushed, "--mode", "strict") == ""


def test_the_user_hears_of_a_commit_that_is_too_large_or_unchecked(pushed):
    pushed.commit({"a.js": "a()\n" * 40})
    pushed.commit({"b.js": "b()\n" * 40})
    large = pushed.commit({"a.js": "a()\n" * 140, "package.json": "{"})
    told = told_at_stop(pushed, "--mode", "strict")
    assert told.count("budget (blocks)") == 1 and f"Commit {large[:7]}: a.js" in told
    assert "package.json was not fully checked" in told


def test_the_user_hears_that_a_commit_turned_the_gate_off(pushed):
    pushed.commit({".ratchet/config.toml": 'mode = "off"'})
    assert 'sets mode = "off"' in told_at_stop(pushed)
    pushed.git("remote", "remove", "origin")
    assert told_at_stop(pushed) == ""


def test_only_the_last_twenty_commits_count(pushed):
    pushed.commit({"shop/cart.py": waived("long ago")})
    for _ in range(19):
        pushed.git("commit", "--allow-empty", "-m", "more")
    assert "long ago" in told_at_stop(pushed)
    pushed.git("commit", "--allow-empty", "-m", "more")
    assert told_at_stop(pushed) == ""


def test_a_waiver_that_came_with_a_merge_is_someone_elses(pushed):
    pushed.git("branch", "topic")
    theirs = pushed.commit({"shop/cart.py": waived("theirs")})
    pushed.git("update-ref", "refs/remotes/origin/main", theirs)
    pushed.git("switch", "topic")
    pushed.commit({"shop/more.py": waived("ours").replace("_net", "_more")})
    pushed.git("merge", "main")
    told = told_at_stop(pushed)
    assert ": ours" in told and "theirs" not in told


def test_with_a_base_each_waiver_is_named_once(pushed):
    start = pushed.commit({".ratchet/config.toml": 'base = "origin/main"'})
    pushed.git("update-ref", "refs/remotes/origin/main", start)
    pushed.commit({"shop/cart.py": waived("trust me")})
    assert told_at_stop(pushed).count("trust me") == 1
