"""`init --mode`."""

import signal
import subprocess

import pytest
from scratch import WRAPPER, filler

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import find_repository
from ratchet_gate.install.own_settings import OWN_FILE, default_branch, path_in, with_values

VALUES = {"mode": "strict", "base": "origin/main"}
WRITTEN = 'mode = "strict"\nbase = "origin/main"\n'


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (OWN_FILE, "", WRITTEN),
        (OWN_FILE, "mode='off'  # for now\n", 'mode="strict"  # for now\nbase = "origin/main"\n'),
        (
            OWN_FILE,
            'exclude = [\n  "a",\n]\n\n# Limits.\n[budget]\nnet-lines = 5\n',
            f'exclude = [\n  "a",\n]\n{WRITTEN}\n# Limits.\n[budget]\nnet-lines = 5\n',
        ),
        (
            "pyproject.toml",
            '[tool."ratchet-gate"]  # ours\n\n[tool.other]\nmode = "fast"\n',
            f'[tool."ratchet-gate"]  # ours\n{WRITTEN}\n[tool.other]\nmode = "fast"\n',
        ),
        (
            "pyproject.toml",
            "[tool.ratchet-gate.budget]\nnet-lines = 5\n",
            f"[tool.ratchet-gate.budget]\nnet-lines = 5\n\n[tool.ratchet-gate]\n{WRITTEN}",
        ),
    ],
)
def test_only_the_lines_of_the_new_settings_change(path, before, after):
    assert with_values(before, path, VALUES) == after
    assert with_values(after, path, VALUES) == after


def test_a_layout_that_cannot_be_edited_safely_is_refused():
    with pytest.raises(UnreadableError, match="too unusual"):
        with_values('[tool]\nratchet-gate = { mode = "off" }\n', "pyproject.toml", VALUES)


def test_a_value_with_a_comment_inside_is_refused():
    with pytest.raises(UnreadableError, match="too unusual"):
        with_values('warn = [\n  "copy",  # why\n]\n', OWN_FILE, {"warn": ["budget"]})


def test_the_settings_go_where_they_are_read(project):
    project.write({"pyproject.toml": '[project]\ndependencies = ["ratchet-gate"]\n'})
    assert path_in(project.root) == OWN_FILE
    project.write({"pyproject.toml": "[tool.ratchet-gate]\n"})
    assert path_in(project.root) == "pyproject.toml"
    project.write({OWN_FILE: ""})
    assert path_in(project.root) == OWN_FILE


def test_the_default_branch(project):
    repository = find_repository(project.root)
    for remote in ("fork", "origin"):
        project.git("remote", "add", remote, "https://example.com/shop")
    project.git("update-ref", "refs/remotes/origin/trunk", "HEAD")
    assert default_branch(repository) == ""
    project.git("update-ref", "refs/remotes/fork/master", "HEAD")
    assert default_branch(repository) == "fork/master"
    project.git("remote", "set-head", "origin", "trunk")
    assert default_branch(repository) == "origin/trunk"


def test_the_limits_come_from_the_history_and_their_effect_is_told(project):
    for number, lines in enumerate([5, 5, 5, 5, 5, 70, 123, 900]):
        project.commit({f"shop/a{number}.js": filler(lines, f"A{number}_")})
    project.commit({"shop/cart.py": WRAPPER})
    project.git("remote", "add", "origin", "https://example.com/shop")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")

    output = project.gate("init", "--mode", "strict", "--dry-run").stdout
    assert "blocked 2 of the last 10 commits: 1 for dep, 1 for new deps, 1 for net lines." in output
    assert project.git("status", "--porcelain") == ""

    done = project.gate("init", "--mode", "strict", "--fail-on", "likely", "--warn", "budget")
    assert "blocked 2 of the last 10 commits: 1 for dep, 1 for wrapper." in done.stdout
    assert project.read(OWN_FILE) == (
        'mode = "strict"\nfail-on = "likely"\nwarn = ["budget"]\nbase = "origin/main"\n'
        "budget = { new-files = 1, net-lines = 130 }\n"
    )


def test_a_teams_own_limits_and_base_stay(project):
    own = b'\xef\xbb\xbf[tool.ratchet-gate]\r\nbase = "main"\r\nbudget.net-lines = 5\r\n'
    project.write({"pyproject.toml": own})
    assert (
        "git add .pre-commit-config.yaml pyproject.toml"
        in project.gate("init", "--mode", "guard").stdout
    )
    assert (project.root / "pyproject.toml").read_bytes() == own + b'mode = "guard"\r\n'


@pytest.mark.parametrize("flags", [["--warn", "budget"], ["--mode", "strict", "--warn", "size"]])
def test_a_bad_flag_changes_nothing(project, flags):
    done = project.gate("init", *flags)
    assert done.returncode == 2 and "--warn" in done.stderr
    assert project.git("status", "--porcelain") == ""


def add_commits(project, number):
    for each in range(number):
        project.commit({f"shop/a{each}.py": filler(200, f"A{each}_")})


def test_more_commits_are_measured_than_checked(project):
    add_commits(project, 13)
    project.commit({"README.md": "Hello.\n"})
    output = project.gate("init", "--mode", "strict", "-n", "1").stdout
    assert "Looking at your last 15 commits" in output and "0 of the last 1 commit." in output
    assert "net-lines = 200" in project.read(OWN_FILE)


def test_workers_judge_the_past_as_one_process_does(project):
    add_commits(project, 13)
    alone, shared = (project.gate("init", "--dry-run", RATCHET_JOBS=jobs) for jobs in "13")
    assert "Of the last 14 commits" in alone.stdout and shared.stdout == alone.stdout


def test_ctrl_c_during_the_look_at_history_leaves_a_working_set_up(project):
    add_commits(project, 20)
    command = ["ratchet-gate", "init", "--mode", "strict", "--fail-on", "likely"]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as init:
        next(line for line in init.stdout if line.startswith("Looking at"))
        init.send_signal(signal.SIGINT)
        assert "Commit the set-up" in init.stdout.read()
    assert init.returncode == 130
    assert (project.root / ".git/hooks/pre-commit").exists()
    assert "ratchet-gate" in project.read(".pre-commit-config.yaml")
    assert (project.root / ".ratchet/baseline.jsonl").exists()
    assert project.read(OWN_FILE).startswith('mode = "strict"\nfail-on = "likely"\n')

    assert project.gate(*command[1:]).returncode == 0
    assert "net-lines = 200" in project.read(OWN_FILE)
