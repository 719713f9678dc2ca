"""A real git repository to run the gate in, and code with one known finding each."""

import os
import subprocess
from textwrap import dedent

import ratchet_gate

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


def used(result):
    """New files, new dependencies and net lines."""
    return tuple(total.used for total in result.budget.values())


class Project:
    def __init__(self, root, *init_options):
        self.root = root
        root.mkdir()
        self.git("init", "-q", "-b", "main", *init_options)

    def run(self, *command, cwd=".", **env):
        return subprocess.run(
            command,
            cwd=self.root / cwd,
            env=os.environ | env,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    def git(self, *args):
        done = self.run("git", *args)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def gate(self, *args, **options):
        return self.run("ratchet-gate", *args, **options)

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
