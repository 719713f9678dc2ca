"""Run real clients against a scripted model, with the hooks that `init` writes.

`make agents` gives this file to pytest inside a network namespace. With RECORD_EVENTS=1, the events
that the clients send replace those in events/, which tests/test_agents.py sends again.
"""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from clients import Codex, Gemini
from scratch import COPY
from scripted_model import scripted_model

from ratchet_gate.agents.known import AGENTS

FINDING = "`without_tax` has the same body as `net_price`"
each_client = pytest.mark.parametrize("client", [Codex(), Gemini()], ids=lambda each: each.name)


class Session(NamedTuple):
    requests: list  # what the model got
    events: list  # what the hook got


@pytest.fixture(autouse=True, scope="module")
def no_network():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("No client runs where it could reach a network. Use `make agents`.")


def play(client, project, turns, has_gate=True):
    project.commit({".ratchet/config.toml": 'mode = "strict"\nfail-on = "likely"\n'})
    assert project.gate("init", "--agent", client.name).returncode == 0
    project.commit()

    home = project.root.parent / "home"
    programs = home / "bin"
    programs.mkdir(parents=True)
    (programs / "node").symlink_to(shutil.which("node"))
    scratch = project.root.parent / "tmp"
    scratch.mkdir()
    log = home / "events.jsonl"
    log.touch()
    if has_gate:
        recorder = programs / "ratchet-gate"
        gate = shutil.which("ratchet-gate")
        recorder.write_text(f'#!/bin/sh\n{{ cat; echo; }} | tee -a "{log}" | "{gate}" "$@"\n')
        recorder.chmod(0o755)
    path = f"{programs}:{os.defpath}"
    (home / ".profile").write_text(f'PATH="{path}"\n')  # a login shell would reset it

    with scripted_model(turns) as (url, requests):
        arguments, variables = client.prepare(home, project.root, url)
        done = subprocess.run(
            [Path(os.environ["CLIENTS"], client.name), *arguments],
            cwd=project.root,
            env={"HOME": str(home), "PATH": path, "TMPDIR": str(scratch), **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
    print(done.stdout)
    assert done.returncode == 0
    events = log.read_text().replace(str(project.root), "/project").replace(str(home), "/home")
    return Session(requests, [json.loads(line) for line in events.splitlines()])


@each_client
def test_a_finding_reaches_the_model_and_a_stop_is_sent_back_once(client, project):
    turns = [
        client.writes("shop/tax.py", COPY),
        client.says("Done."),
        client.writes("shop/tax.py", COPY + "# It stays.\n"),  # this must not reset the guard
        client.says("Done again."),
    ]
    session = play(client, project, turns)
    if os.environ.get("RECORD_EVENTS"):
        lines = "".join(json.dumps(event) + "\n" for event in session.events)
        (Path(__file__).parent / f"events/{client.name}.jsonl").write_text(lines)

    first, after_edit, after_stop, _ = session.requests
    assert "The limits for one change" in first and FINDING not in first
    assert after_edit.count(FINDING) == 1
    assert after_stop.count(FINDING) == 2
    names = AGENTS[client.name].hook_file.event_names
    expected = [names[kind] for kind in ("start", "edit", "stop", "edit", "stop")]
    assert [event["hook_event_name"] for event in session.events] == expected


@each_client
def test_a_missing_gate_stops_nothing(client, project):
    turns = [client.writes("shop/tax.py", COPY), client.says("Done.")]
    session = play(client, project, turns, has_gate=False)
    assert project.read("shop/tax.py") == COPY
    _, after_edit = session.requests
    assert "Success" in after_edit and "command not found" not in after_edit
