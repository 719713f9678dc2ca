"""Neither layout nor the script of a name decides a finding."""

import subprocess
import sys

import pytest
from scratch import COPY, PRICES, WRAPPER, found

from ratchet_gate.python.model import Module
from ratchet_gate.python.model.shape import line_key

CRAMPED = """\
from shop.prices import net_price
def _net(gross, rate): return net_price(gross, rate)  # ratchet-ignore[wrapper]: why
def _gross(gross, rate): return net_price(gross, rate)
def ready(items, limit):
    for item in items:
        if item.is_ready_for_the_next_step(limit, 'now'): return True
    return False
def again(a):
    if a == '': print(1); return
    if (a == ""): print(2)
def both(a):
    try: print(a)
    except KeyError: print(0XFF, 1.)
    except (Exception): print(0xff, 1.0)
class Row: size = 1; _spare = 2
def probe(row: Row): return getattr(
    row,  # ratchet-ignore[wrapper]: one
    "size",  # ratchet-ignore[defensive]: two
    0)
print(_net, _gross, ready, again, both, probe)
"""
STATEMENTS = {
    "if a: b; c": ["if a:", "b", "c"],
    "a = {1: 2}; b;  # c": ["a = {1: 2}", "b"],
    "for f in lambda: 1, g[1:]: pass": ["for f in lambda: 1, g[1:]:", "pass"],
    "while (a := b): \\\n  c": ["while (a := b):", "c"],
    "case: int = 1": ["case: int = 1"],
    "case = lambda: 1": ["case = lambda: 1"],
}
SPELLINGS = [
    ("f(a,b)", "f(\n  a,  # c\n  b,\n)"),
    (r"u'it\'s'", '"it\'s"'),
    ('"{a" f"{b}"', 'f"{{a{b}"'),
    ("0XFF + .5 + 1.", "(0xff + 0.5 + 1.0)"),
]
SPELT_TWICE = [("_\u00b5s", "_\u03bcs"), ("_caf\u00e9", "_cafe\u0301"), ("_\ufb01le", "_file")]


def everything(result):
    findings = [*result.findings, *[waived.finding for waived in result.waived]]
    return {(each.tag, each.symbol, each.fingerprint, each in result.findings) for each in findings}


@pytest.mark.parametrize("width", [30, 200])
def test_a_formatter_changes_no_finding(project, every_tag, width):
    project.commit({"shop/a.py": CRAMPED})
    before = project.check(scope="all")
    assert (len(before.findings), len(before.waived)) == (5, 2)
    command = [sys.executable, "-m", "ruff", "format", "--no-cache", f"--line-length={width}"]
    subprocess.run(command, cwd=project.root, check=True, capture_output=True)
    commit = project.judge({})
    assert (commit.findings, commit.notes) == ((), ())
    assert everything(project.check(scope="all")) == everything(before)


@pytest.mark.parametrize(("line", "statements"), STATEMENTS.items())
def test_statements_on_one_line_are_divided(line, statements):
    found = Module("a.py", line + "\n").statements
    apart = [Module("a.py", each + " _" * each.endswith(":")).statements[0] for each in statements]
    assert list(map(line_key, found)) == list(map(line_key, apart))


@pytest.mark.parametrize(("one", "other"), SPELLINGS)
def test_spelling(one, other):
    keys = [line_key(Module("a.py", each).statements[0]) for each in (one, other, f"not {other}")]
    assert keys[0] == keys[1] != keys[2]


def test_joined_ignore_comments_both_work(project):
    comments = "  # ratchet-ignore[yagni]: one  # ratchet-ignore[exists]: two  # noqa"
    result = project.judge({"shop/a.py": COPY.replace(":\n", f":{comments}\n")})
    assert [waived.reason for waived in result.waived] == ["two"]


@pytest.mark.parametrize(("one", "other"), SPELT_TWICE)
def test_spellings_that_python_takes_as_one_name(project, every_tag, one, other):
    files = {
        "shop/a.py": f"def {one}():\n    print(1)\n",
        "shop/b.py": f"from shop.a import {other}\n{other}()\n",
    }
    assert found(project.judge(files)) == []


@pytest.mark.parametrize("name", ["राशि", "ทำงานนี้"])
def test_unused_in_any_script(project, every_tag, name):
    code = f"def _{name}(x):\n    print(x\u0304)\n\ndef _{name}2():\n    print(1)\n\n_{name}(1)\n"
    result = project.judge({f"shop/{name}.py": code, "labels.yaml": "title: café\n"})
    assert [finding.symbol for finding in result.findings] == [f"_{name}.x", f"_{name}2"]


def test_a_namesake_in_another_script_and_encoding(project):
    old = PRICES.replace("net_price", "чистая_цена")
    project.commit({"shop/prices.py": f"# coding: cp1251\n{old}".encode("cp1251")})
    result = project.judge({"shop/a.py": old.replace("2)", "3)")})
    assert found(result, "exists") == ["exists shop/a.py:1 чистая_цена"]


def test_a_fix_keeps_the_other_statements_on_a_line(project):
    code = WRAPPER + "\ndef f(a): b = 1; print(_net(a, b)); return _net(b, a)  # both\n"
    project.stage({"shop/a.py": code})
    project.gate("--worktree", "--fix")
    fixed = "def f(a): b = 1; print(net_price(a, b)); return net_price(b, a)  # both\n"
    assert project.read("shop/a.py").endswith(fixed)
