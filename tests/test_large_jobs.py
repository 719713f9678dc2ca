"""Workers, shards and progress, and how a job ends when it is cut short."""

import json
import math
import os
import pty
import resource
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil
import pytest
from ruamel.yaml import YAML
from samples import every_example
from scratch import DEBT, WRAPPER, assert_no_crash

from ratchet_gate.python.facts import modules

BASELINE = ".ratchet/baseline.jsonl"
BULK = {
    f"bulk/part{number}.py": f"N = {number}\n" + f"# {'x' * 900}\n" * 1000 for number in range(4)
}


@pytest.fixture
def large(project, monkeypatch, tmp_path):
    """Enough bytes for two workers, and a baseline that they would rewrite."""
    monkeypatch.setenv("RATCHET_JOBS", "3")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    (tmp_path / "tmp").mkdir()
    project.commit({BASELINE: ""})
    project.stage(BULK | DEBT)
    return project


def start(project, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return psutil.Popen(
        ["ratchet-gate", *arguments], cwd=project.root, text=True, **pipes | options
    )


def finish(gate):
    """Wait for the process, and give its stdout and stderr."""
    outputs = gate.communicate(timeout=60)
    assert_no_crash(*outputs)
    return outputs


def workers_of(gate):
    while gate.poll() is None:
        with suppress(psutil.NoSuchProcess):
            alive = [child for child in gate.children() if child.status() != psutil.STATUS_ZOMBIE]
            workers = [child for child in alive if "spawn_main" in str(child.cmdline())]
            if len(workers) == 2:
                return workers
        time.sleep(0.005)
    raise AssertionError("no workers were started")


@pytest.mark.parametrize("scope", ["--staged", "--all"])
def test_workers_change_no_result(large, scope):
    before, added = every_example()
    large.stage(
        before
        | added
        | {"shop/bad.py": "def (:\n", "shop/kept.py": WRAPPER + "# ratchet-ignore: why\nx = 1"}
    )
    gate = start(large, scope, "--format", "json")
    workers_of(gate)
    report, errors = finish(gate)
    assert (report, errors) == (large.gate(scope, "--format", "json", RATCHET_JOBS="1").stdout, "")
    assert len(json.loads(report)["findings"]) > 40 and "shop/bad.py" in report


@pytest.mark.parametrize("kept", [0, 200_000, math.inf])
def test_freeing_memory_changes_no_result(large, monkeypatch, kept):
    large.stage({f"a/{name}": code for files in every_example() for name, code in files.items()})
    result = large.check(scope="all")
    monkeypatch.setattr(modules, "_MOST_OBJECTS", 0)
    monkeypatch.setattr(modules, "_BETWEEN_COUNTS", 0)
    monkeypatch.setattr(modules, "_FEWEST_NEW_OBJECTS", -math.inf)
    monkeypatch.setattr(modules, "_MOST_KEPT", kept)
    assert large.check(scope="all") == result


def test_workers_import_nothing_from_the_repository(large):
    payload = f"open({str(large.root / 'ran')!r}, 'w')\n"
    large.stage(
        dict.fromkeys(
            ("pickle.py", "threading.py", "multiprocessing/__init__.py", "libcst.py"), payload
        )
    )
    assert "_net" in large.run("ratchet-gate", "--all").stdout
    assert not (large.root / "ran").exists()


def test_the_examples_shards_add_up_to_the_whole(bare):
    workflow = YAML().load(Path(__file__).parents[1] / "examples/ci/sharded-audit.yml")
    shards = [shard.split() for shard in workflow["jobs"]["audit"]["strategy"]["matrix"]["paths"]]
    folders, (before, added) = (
        cycle(folder for shard in shards for folder in shard),
        every_example(),
    )
    bare.commit(old := {f"{next(folders)}/old/{path}": code for path, code in before.items()})
    bare.gate("baseline")
    # The accepted code moves and is copied, so findings in several shards compete for each entry.
    copies = {
        f"{next(folders)}/{n}/{path}": code
        for path, code in (before | added).items()
        for n in range(2)
    }
    bare.commit(dict.fromkeys(old) | copies)
    whole, parts = (
        bare.check(scope="all"),
        [bare.check(scope="all", paths=shard) for shard in shards],
    )
    assert (
        Counter(finding for part in parts for finding in part.findings)
        == Counter(whole.findings)
        != {}
    )
    assert (
        Counter(waived for part in parts for waived in part.waived) == Counter(whole.waived) != {}
    )


def test_progress_is_shown_on_a_terminal_only(large, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    gate, shown = start(large, "--all", "--format", "json", stderr=terminal), b""
    os.close(terminal)
    with suppress(OSError):  # how Linux says that the other side has closed
        while chunk := os.read(screen, 4096):
            shown += chunk
    assert b"Reading files" in shown and json.loads(finish(gate)[0])["findings"]
    assert large.run("ratchet-gate", "--all").stderr == ""


@pytest.mark.parametrize("jobs", ["0", "many"])
def test_bad_number_of_jobs_is_refused(large, jobs):
    done = large.gate("--all", RATCHET_JOBS=jobs)
    assert done.returncode == 2 and "RATCHET_JOBS" in done.stderr


def test_a_dead_worker_is_no_pass(large):
    gate = start(large, "baseline")
    workers_of(gate)[0].kill()
    report, errors = finish(gate)
    assert (gate.returncode, report, large.read(BASELINE)) == (2, "", "")
    assert "RATCHET_JOBS=1" in errors and "Traceback" not in errors


@pytest.mark.parametrize("how", ["ctrl-c", "cancelled", "killed"])
def test_an_interrupted_job_leaves_the_baseline_and_no_worker(large, tmp_path, how):
    gate = start(large, "baseline", start_new_session=True)
    workers = workers_of(gate)
    time.sleep(0.1)  # while it starts them, it cannot hear Ctrl-C
    {
        "ctrl-c": lambda: os.killpg(gate.pid, signal.SIGINT),
        "cancelled": gate.terminate,
        "killed": gate.kill,
    }[how]()
    output = finish(gate)  # the workers hold these pipes too
    assert not any(worker.is_running() and worker.status() == "sleeping" for worker in workers)
    assert large.read(BASELINE) == ""
    if how != "killed":
        assert (gate.returncode, output, list((tmp_path / "tmp").iterdir())) == (130, ("", ""), [])


def test_a_closed_pipe_is_quiet_and_no_pass(project):
    reader, writer = os.pipe()
    os.close(reader)
    gate = start(project, "--all", stdout=writer)
    assert (finish(gate)[1], gate.returncode) == ("", 2)


@pytest.mark.skipif(
    not Path("/dev/full").exists(), reason="only Linux has a device that is always full"
)
def test_a_report_that_cannot_be_written_is_no_pass(project):
    with Path("/dev/full").open("w") as full:
        gate = start(project, "--all", stdout=full)
        [message] = finish(gate)[1].splitlines()
    assert gate.returncode == 2 and "No space left" in message


@pytest.mark.parametrize("room", [10, 1000, 3000])
def test_a_full_disk_leaves_the_baseline(project, monkeypatch, room):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would leave a cut-off .pyc file
    wrappers = "".join(f"def _net{number}(a):\n    return net_price(a)\n" for number in range(40))
    project.commit({"shop/cart.py": WRAPPER + wrappers, BASELINE: ""})
    gate = start(
        project,
        "baseline",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    [message] = finish(gate)[1].splitlines()
    assert gate.returncode == 2 and "Internal error" not in message
    assert project.git("status", "--porcelain") == ""


def test_a_commit_gives_one_result_in_one_process_and_in_two(project):
    before, added = every_example()
    project.commit(before)
    project.stage(
        added | {"shop/bad.py": "def (:\n", "tests/test_a.py": "def test_a():\n    pass\n"}
    )
    alone, shared = (project.gate("--format", "json", RATCHET_JOBS=jobs) for jobs in "12")
    tags = {each["tag"] for each in json.loads(alone.stdout)["findings"]}
    assert {"copy", "wrapper", "test"} <= tags
    assert shared.stdout == alone.stdout


@pytest.mark.parametrize(
    ("failure", "message"),
    [("os.kill(os.getpid(), 9)", "A worker process died"), ("open('/no/such')", "/no/such")],
)
def test_a_failure_of_the_second_process_is_no_pass(monkeypatch, failure, message):
    monkeypatch.setenv("RATCHET_JOBS", "2")
    script = f"""import os
from ratchet_gate.cli.main import guarded
from ratchet_gate.pipeline.forks import side_by_side
exit(guarded(lambda: side_by_side([lambda: 0, lambda: {failure}])[0]))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stderr
