"""The gate's hooks in each agent's settings, as people save those."""

import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratchet_gate.agents import json_text
from ratchet_gate.agents.known import AGENTS
from ratchet_gate.agents.settings import add_hooks, empty_parts, remove_hooks, working_calls
from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.install import pre_commit

GEMINI = AGENTS["gemini"].hook_file
COMMENTED = {
    "above and beside": '// Ours.\n{\n  "url": "https://a/*" // why, and "how"\n}\n',
    "in a list": (
        '{\n\t"hooks": {\n\t\t"AfterAgent": [\n'
        '\t\t\t{"hooks": []} /* a, */\n\t\t\t// {"hooks": []},\n\t\t]\n\t}\n}\n'
    ),
    "alone in a list": '{"hooks": {"AfterTool": [\n  // None yet.\n]}}\n',
    "alone in the file": "{\n  // None yet.\n}\n",
}
FIRST_RELEASE = {
    name: [
        {**matcher, "hooks": [{"type": "command", "command": "ratchet-gate hook", "timeout": 60}]}
    ]
    for name, matcher in {
        "SessionStart": {},
        "PostToolUse": {"matcher": "Edit|MultiEdit|Write"},
        "Stop": {},
    }.items()
}
VALUES = st.recursive(
    st.none() | st.integers() | st.text('/*"\\,:]}é\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/"), inner, max_size=3),
    max_leaves=6,
)


def calls_in(file, text):
    return working_calls(file, lambda path: text if path == file.path else "")


@pytest.mark.parametrize("name", AGENTS)
@settings(max_examples=15)
@given(other=VALUES, indent=st.sampled_from([None, 0, 2, 4, "\t"]))
def test_adding_keeps_all_else_and_removing_restores_every_character(name, other, indent):
    file = AGENTS[name].hook_file
    own_hook = {"hooks": [{"command": "lint"}]} if file.is_grouped else {"command": "lint"}
    before = {**file.required, "hooks": {file.event_names["stop"]: [own_hook]}, "other": other}
    text = json.dumps(before, indent=indent, ensure_ascii=False) + "\n"
    added = add_hooks(file, text)
    after = json.loads(added)
    assert after["other"] == other and after["hooks"][file.event_names["stop"]][0] == own_hook
    assert calls_in(file, added).keys() == file.event_names.keys()
    assert add_hooks(file, added) == added
    assert remove_hooks(file, added) == text


@pytest.mark.parametrize("text", ["{}", '{"hooks": {}}', '{"hooks": {"Stop": []}, "a": 1}'])
def test_what_the_user_had_left_empty_stays(text):
    file = AGENTS["codex"].hook_file
    assert remove_hooks(file, add_hooks(file, text), empty_parts(file, text)) == text


@pytest.mark.parametrize("text", COMMENTED.values(), ids=COMMENTED)
def test_comments_stay_where_the_agent_allows_them(text):
    added = add_hooks(GEMINI, text)
    assert len(calls_in(GEMINI, added)) == 3
    assert remove_hooks(GEMINI, added) == text
    with pytest.raises(UnreadableError, match="has a comment"):
        add_hooks(AGENTS["codex"].hook_file, text)


@pytest.mark.parametrize(
    ("text", "position", "expected"),
    [
        ("[\n  1,\n  2\n]", 0, "[\n  2\n]"),
        ("[ // a\n  1, 2\n]", 0, "[ // a\n 2\n]"),
        ("[1, // a\n 2]", 1, "[1 // a\n]"),
        ("[1, 2 /* , */, 3]", 1, "[1, /* , */ 3]"),
    ],
)
def test_an_item_is_removed_wherever_it_has_come_to_stand(text, position, expected):
    assert json_text.remove(text, [position]) == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "cure"),
    [
        ("claude", '"timeout": 60', '"async": true', "async"),
        ("codex", "apply_patch", "Bash", "matcher"),
        ("cursor", '"version": 1,', "", "version"),
        ("cursor", '"timeout": 60', '"failClosed": true', "failClosed"),
        ("gemini", "60000", "60", "milliseconds"),
        ("gemini", "write_file|replace", "write_(", "matcher"),
        ("gemini", '"hooks": {', '"hooksConfig": {"enabled": false}, "hooks": {', "enabled"),
        (
            "gemini",
            '"hooks": {',
            '"hooksConfig": {"disabled": ["ratchet-gate"]}, "hooks": {',
            "out",
        ),
        ("copilot", '"hooks": {', '"disableAllHooks": true, "hooks": {', "disableAllHooks"),
        ("copilot", '"hooks": {', '"hooks": {,', "Repair .github/hooks/ratchet-gate.json"),
    ],
)
def test_what_keeps_the_hooks_from_working_is_named(name, old, new, cure):
    file = AGENTS[name].hook_file
    with pytest.raises(GateError, match=cure):
        calls_in(file, add_hooks(file, "").replace(old, new))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("claude", '"ratchet-gate hook"', '"ratchet-gate", "args": ["hook"]'),
        ("claude", "gate hook", "gate hook || true"),
        ("codex", "apply_patch", "Edit|Write"),
        ("gemini", "write_file|replace", "write_.*|re.*"),
        ("copilot", '"command": "r', '"bash": "r'),
    ],
)
def test_a_hook_that_the_user_has_reworded_is_still_the_gates(name, old, new):
    file = AGENTS[name].hook_file
    text = add_hooks(file, "").replace(old, new)
    assert calls_in(file, text).keys() == file.event_names.keys()
    assert add_hooks(file, text) == text


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_the_events_that_doctor_sends_mean_what_they_should(agent, tmp_path):
    file = tmp_path / "a.py"
    for kind in agent.hook_file.event_names:
        event = agent.read_event(agent.write_event(kind, file))
        assert (event.kind, event.directories) == (kind, (tmp_path,))
    assert agent.read_event(agent.write_event("edit", file)).files == (file,)


def test_gemini_gets_no_exit_code_from_a_missing_gate():
    done = subprocess.run(GEMINI.handler["command"], shell=True, env={"PATH": ""})
    assert done.returncode == 0


def test_two_agents_from_init_to_uninstall(project):
    own = "\ufeff" + COMMENTED["above and beside"].replace("\n", "\r\n")
    project.commit({GEMINI.path: own.encode(), ".github/hooks/lint.json": "{}"})
    project.commit({".github/hooks/ratchet-gate.json": '{"version": 1, "hooks": {}}'})
    done = project.gate("init", "--agent", "gemini", "--agent", "copilot")
    assert "In Gemini CLI, trust the folder" in done.stdout
    assert b"\n" not in (project.root / GEMINI.path).read_bytes().replace(b"\r\n", b"")
    done = project.gate("doctor")
    assert done.returncode == 0, done.stdout
    for title in ("Gemini CLI", "Copilot"):
        assert f"for {title}. They answered" in done.stdout
    project.gate("uninstall")
    assert project.git("status", "--porcelain") == "?? .ratchet/"


def test_the_first_releases_hooks_and_a_fixing_entry_count_as_the_gate(project):
    config = pre_commit.add_hook("repos: []\n", pre_commit.new_entry(None))
    config = config.replace("id: ratchet-gate", "id: ratchet-gate-fix")
    config = config.replace("entry: ratchet-gate", "entry: ratchet-gate --fix")
    config = config.replace("# added by `ratchet-gate init`", "")
    claude = AGENTS["claude"].hook_file
    files = {pre_commit.PATH: config, claude.path: json.dumps({"hooks": FIRST_RELEASE})}
    project.commit({**files, GEMINI.path: "{broken, and none of the gate's business"})
    assert "has the gate already" in project.gate("init").stdout
    done = project.gate("doctor")
    assert done.returncode == 1 and "init --agent claude`" in done.stdout, done.stdout

    assert "SubagentStop" in add_hooks(claude, files[claude.path])
    assert f"{pre_commit.PATH} has the gate" in project.gate("uninstall").stdout
    assert (project.read(pre_commit.PATH), project.read(claude.path)) == (config, "{}")
