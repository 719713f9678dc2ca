"""Play an agent's two answers to "add an arrival date to the form" through the real hook."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
ENV = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}


def git(project, *args):
    identity = ["-c", "user.name=demo", "-c", "user.email=demo@example.com"]
    subprocess.run(["git", *identity, *args], cwd=project, env=ENV, check=True)


def send(project, name, **fields):
    event = json.dumps({"hook_event_name": name, "cwd": str(project), **fields})
    command = ["ratchet-gate", "hook", "--mode", "strict"]
    answer = json.loads(subprocess.check_output(command, input=event, env=ENV, text=True) or "{}")
    context = answer.get("hookSpecificOutput", {}).get("additionalContext")
    print(
        context or answer.get("reason") or answer.get("systemMessage") or "(the hook says nothing)"
    )


def play(version):
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(HERE / "before", Path(scratch, "booking"))
        for step in (
            ["init", "-q", "-b", "main"],
            ["add", "-A"],
            ["commit", "-qm", "A booking form"],
        ):
            git(project, *step)
        shutil.copytree(HERE / version, project, dirs_exist_ok=True)
        print(f"## {version}: after the edit of booking/form.py")
        send(
            project,
            "PostToolUse",
            tool_name="Edit",
            tool_input={"file_path": str(project / "booking/form.py")},
        )
        print(f"\n## {version}: when the agent wants to stop")
        send(project, "Stop", stop_hook_active=False)
        print()


play("over-built")
play("lean")
