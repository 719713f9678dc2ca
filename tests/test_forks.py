"""A commit's detectors are shared between two processes, which must change no result."""

import json
import os
import signal
import sys
from functools import partial

import pytest
from scratch import DEBT

from ratchet_gate.errors import GateError
from ratchet_gate.pipeline import forks, process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def two_processes(monkeypatch):
    monkeypatch.setattr(process, "most_processes", lambda: 2)


def test_two_processes_report_what_one_does(project, every_tag):
    project.commit({f"shop/part{number}.py": "" for number in range(50)})
    project.commit({"shop/old.py": "def _old():\n    print(1)\n"})
    project.stage({**DEBT, "shop/old.py": None, "shop/broken.py": "def (:\n"})
    one, two = (project.gate("--format", "json", RATCHET_JOBS=jobs).stdout for jobs in "12")
    report = json.loads(two)
    assert one == two and report["resolved"] and report["skipped"]
    assert {"exists", "wrapper", "unused"} <= {each["tag"] for each in report["findings"]}


def test_the_other_half_runs_in_another_process():
    own, other = forks.side_by_side([os.getpid, os.getpid])
    assert own == os.getpid() != other


def test_each_further_task_is_done_once_and_the_results_keep_their_order(tmp_path):
    def task(number):
        (tmp_path / str(number)).touch(exist_ok=False)
        return number

    assert forks.side_by_side([partial(task, number) for number in range(9)]) == list(range(9))


def fail():
    raise GateError("no blob")


@pytest.mark.parametrize(
    ("work", "message"),
    [(fail, "no blob"), (lambda: os.kill(os.getpid(), signal.SIGKILL), "worker process died")],
)
def test_a_failure_of_the_other_half_ends_the_check(work, message):
    with pytest.raises(GateError, match=message):
        forks.side_by_side([int, work])


def test_a_failure_of_this_half_does_not_wait_for_the_other():
    with pytest.raises(GateError):
        forks.side_by_side([fail, signal.pause])
