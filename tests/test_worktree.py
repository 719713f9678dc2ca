"""The working tree holds more than code."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from scratch import PRICES, WRAPPER, filler, found, used

from ratchet_gate.git import worktree
from ratchet_gate.git.repository import open_repository

THE_WRAPPER = ["wrapper shop/cart.py:4 _net"]


def add_filter(project, pattern, command, kind="clean"):
    project.write({".git/info/attributes": f"{pattern} filter=vault\n"})
    project.git("config", f"filter.vault.{kind}", command)
    project.git("config", "filter.vault.required", "true")


def test_no_filter_runs_on_data(project):
    project.commit({"data/old.bin": b"\0\1", "data/same.bin": b"\0\1"})
    project.stage({"shop/cart.py": WRAPPER})
    add_filter(project, "data/*", "touch .git/ran; false", kind="process")
    project.write({"data/old.bin": b"\0\2", "data/new.bin": b"\0", "data/new.json": "{}"})
    for scope in ("staged", "worktree", "all"):
        result = project.check(scope=scope)
        assert (found(result), result.skipped) == (THE_WRAPPER, ())
    assert not (project.root / ".git/ran").exists()


def test_an_include_that_is_taken_for_data_is_named_and_blocks_nothing(project):
    project.commit({"requirements.txt": "-r pins.csv\n", "pins.csv": "a==1\n"})
    project.write({"pins.csv": "a==2\n"})
    result = project.check(scope="worktree", mode="strict")
    assert [each.path for each in result.skipped] == ["pins.csv"] and not result.blocked


def test_source_goes_through_its_filter_or_is_named(project):
    project.write({"shop/cart.py": WRAPPER, "shop/long.py": filler(9)})
    add_filter(project, "long.py", "head -2")
    assert used(project.check(scope="worktree")) == (2, 0, 7)
    add_filter(project, "long.py", "no-such-program")
    result = project.check(scope="worktree")
    assert found(result) == THE_WRAPPER
    assert [(each.path, each.reason) for each in result.skipped] == [
        ("shop/long.py", "its git filter vault failed")
    ]


def test_a_file_that_git_cannot_read_is_named(project):
    project.write({".git/info/attributes": "odd.py working-tree-encoding=UTF-16\n"})
    project.write({"shop/cart.py": WRAPPER, "shop/odd.py": "x = 1\n", "shop/z.py": "z = 1\n"})
    result = project.check(scope="worktree")
    assert (found(result), used(result)) == (THE_WRAPPER, (2, 0, 6))
    assert [each.path for each in result.skipped] == ["shop/odd.py"]


def test_a_file_that_vanishes_is_not_missed(project):
    def need_of(root, path):
        if path == "gone.py":
            (root / path).unlink()
        return worktree.Need.CONTENT

    project.write({"gone.py": "x = 1\n", "kept.py": "x = 1\n"})
    with open_repository(project.root) as repository:
        tree, unread = worktree.working_tree(repository, need_of)
        files = repository.listings.files(tree)
    assert ("kept.py" in files, "gone.py" in files, unread) == (True, False, [])


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")
def test_closed_files_and_folders(project):
    project.write({"shop/cart.py": WRAPPER, "a.py": "", "a.json": "{}", "db/a.py": ""})
    for path in ("a.py", "a.json", "db"):
        (project.root / path).chmod(0)
    result = project.check(scope="worktree")
    (project.root / "db").chmod(0o700)
    assert (found(result), [each.path for each in result.skipped]) == (THE_WRAPPER, ["a.py", "db"])


def test_scopes_agree_whatever_the_size(project, every_tag):
    padding = " " * 2_100_000
    project.commit({"page.html": "{{ shown }}", "jobs.yml": "run: planned"})
    project.write(
        {
            "deploy": f"#!/bin/sh\ntrue{padding}\n",
            "study.ipynb": f"studied(){padding}",
            "jobs.yml": f"run: planned{padding}",
            "shop/a.py": "def studied():\n    print(1)\n\n\ndef planned():\n    print(2)\n",
            "main.py": "import shop.a\n\nprint()\n",
        }
    )
    on_disk = project.check(scope="worktree")
    staged = project.judge({})
    assert (found(on_disk), used(on_disk)) == (found(staged), used(staged))
    assert found(staged, "unused") == ["unused shop/a.py:5 planned"]


@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_folder_that_became_a_link_is_gone(project, tmp_path, is_ignored):
    project.commit({"shop/cart.py": WRAPPER})
    project.write({".git/info/exclude": "shop\n" if is_ignored else ""})
    shutil.move(project.root / "shop", tmp_path / "elsewhere")
    (project.root / "shop").symlink_to(tmp_path / "elsewhere")
    project.write({"shop/prices.py": PRICES + filler(9)})
    assert found(project.check(scope="all")) == []
    assert used(project.check(scope="worktree")) == used(project.judge({})) == (0, 0, -8)


@pytest.mark.parametrize("kind", [signal.SIGTERM, signal.SIGQUIT])
def test_a_signal_while_git_works_leaves_nothing(project, tmp_path, kind):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    add_filter(project, "a.py", "touch .git/ran; sleep 1; cat")
    project.write({"a.py": "x = 1\n"})
    with subprocess.Popen(
        ["ratchet-gate", "--worktree"],
        cwd=project.root,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(kind, signal.SIG_DFL),
    ) as gate:
        while not (project.root / ".git/ran").exists() and gate.poll() is None:
            time.sleep(0.01)
        gate.send_signal(kind)
    assert (gate.returncode, list(scratch.iterdir())) == (130, [])
