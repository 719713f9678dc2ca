"""A real git repository to run the gate in, and code with one known finding each."""

import contextvars
import gc
import io
import os
import shutil
import signal
import subprocess
import sys
from textwrap import dedent

import pytest

import ratchet_gate
from ratchet_gate.cli.main import main

SIGNS_OF_A_CRASH = ("Internal error, so nothing was checked", "Traceback (most recent call last)")
ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGALRM, signal.SIGXCPU)
PRICES = """\
def net_price(gross, rate):
    tax = gross * rate / (100 + rate)
    return round(gross - tax, 2)
"""
COPY = """\
def without_tax(amount: float, percent: float) -> float:
    share = amount * percent / (100 + percent)
    return round(amount - share, 2)
"""
WRAPPER = """\
from shop.prices import net_price


def _net(gross, rate):
    return net_price(gross, rate)
"""
INTERFACE = """\
from abc import ABC, abstractmethod


class Store(ABC):
    @abstractmethod
    def put(self, key): ...


class DiskStore(Store):
    def put(self, key):
        print(key)
"""
VALIDATOR = """\
import re

ADDRESS = re.compile(r"^\\w+@\\w+\\.\\w+$")


def is_valid(text):
    return ADDRESS.match(text) is not None
"""
DEBT = {
    "shop/cart.py": WRAPPER,
    "shop/tax.py": COPY,
    "shop/store.py": INTERFACE,
    "shop/users.py": VALIDATOR,
}


def filler(count, prefix="N"):
    return "".join(f"{prefix}{number} = {number}\n" for number in range(count))


def found(result, tag=None):
    """Each finding as "tag path:line symbol"."""
    return [
        f"{f.tag} {f.path}:{f.line} {f.symbol}" for f in result.findings if tag in (None, f.tag)
    ]


def graded(result, tag):
    return [(finding.symbol, finding.grade) for finding in result.findings if finding.tag == tag]


def limits(result):
    return tuple(total.limit for total in result.budget.values())


def used(result):
    """New files, new dependencies and net lines."""
    return tuple(total.used for total in result.budget.values())


def assert_no_crash(*outputs):
    """An exit code does not show an exception in the gate: it gives 2, and `hook` gives 0."""
    for output in outputs:
        for sign in SIGNS_OF_A_CRASH:
            assert sign not in (output or ""), output


def call_gate(*args, cwd=".", stdin=b""):
    """Run the command line in this process, which saves starting Python and importing LibCST."""
    command = ["ratchet-gate", *map(str, args)]
    stdout = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    stderr = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="backslashreplace")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(cwd)
        patch.setattr(sys, "argv", command)
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "stderr", stderr)
        exit_code = _call_main()
    stdout.seek(0)
    stderr.seek(0)
    done = subprocess.CompletedProcess(command, exit_code, stdout.read(), stderr.read())
    assert_no_crash(done.stdout, done.stderr)
    return done


def _call_main():
    """`main` takes the process for its own, so what it changes is put back."""
    handlers = {kind: signal.getsignal(kind) for kind in ENDING_SIGNALS}
    try:
        return contextvars.copy_context().run(main)
    except SystemExit as error:  # from argparse
        return error.code
    finally:
        gc.unfreeze()
        gc.enable()
        for kind, handler in handlers.items():
            signal.signal(kind, handler)


class Project:
    def __init__(self, root, *init_options, copy_of=None):
        self.root = root
        if copy_of:
            shutil.copytree(copy_of.root, root, ignore=shutil.ignore_patterns("*.sample"))
        else:
            root.mkdir()
            self.git("init", "-q", "-b", "main", *init_options)

    def run(self, *command, cwd=".", may_crash=False, **env):
        """Start a real process. `may_crash` is for a test that provokes a crash on purpose."""
        done = subprocess.run(
            command,
            cwd=self.root / cwd,
            env=os.environ | env,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        if not may_crash:
            assert_no_crash(done.stdout, done.stderr)
        return done

    def git(self, *args):
        done = self.run("git", *args)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def gate(self, *args, cwd=".", **env):
        """Run the command line, in this process unless a variable needs a new one.

        A test of signals, pipes, imports or workers needs `run("ratchet-gate", ...)` instead.
        """
        if any(name.startswith(("PYTHON", "RATCHET_JOBS")) for name in env):
            return self.run("ratchet-gate", *args, cwd=cwd, **env)
        with pytest.MonkeyPatch.context() as patch:
            for name, value in env.items():
                patch.setenv(name, value)
            return call_gate(*args, cwd=self.root / cwd)

    def check(self, **options):
        return ratchet_gate.check(self.root, **options)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(
                    content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
                )

    def stage(self, files):
        self.write(files)
        self.git("add", "-A")

    def commit(self, files=None):
        self.stage(files or {})
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "work")
        return self.git("rev-parse", "HEAD")

    def judge(self, files, **options):
        self.stage(files)
        return self.check(scope="staged", **options)
