"""What must hold for any change."""

import math
import re
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
import test_exists
import test_native
import test_stdlib
import test_validation
import test_wrapper
import test_yagni
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scratch import COPY, DEBT, PRICES, Project, filler

from ratchet_gate.pipeline import detection
from ratchet_gate.python.facts import narrow

FILES = st.dictionaries(
    st.sampled_from(["shop/a.py", "shop/b.py", "shop/c.py", "tests/d.py"]),
    st.lists(st.sampled_from([*DEBT.values(), PRICES, filler(40), "def (:\n"]), max_size=3).map(
        "".join
    ),
)
NOTHING_RULED_OUT = {
    "may_mention": lambda files, word: [path for path, _ in files],
    "sketch": lambda unit: "",
    "may_hold_copy": lambda files, function: [path for path in files if path != function.path],
    "likely_copies": lambda functions, function: list(functions),
    "may_have_two_statements": lambda function: True,
    "copy_key": lambda function: "",
    "largest_size": lambda function: math.inf,
    "lines_with_commands": lambda unit: unit.own_lines(),
    "likely_idioms": lambda unit, hints: [
        (line, idiom) for idiom in hints for line in unit.own_lines()
    ],
    "may_forward": lambda function: True,
    "may_be_interface": lambda definition: True,
    "lines_with_patterns": lambda unit: unit.own_lines(),
    "may_bind": lambda line, name: True,
}


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(before=FILES, after=FILES)
def test_worktree_staged_and_range_agree_and_a_fresh_baseline_leaves_nothing(before, after):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder, "project"))
        base = project.commit({"shop/prices.py": PRICES, **before})
        project.write({**dict.fromkeys(before), **after})
        results = [project.check(scope="worktree"), project.judge({})]
        project.commit()
        assert [replace(result, scope="range") for result in results] == [
            project.check(base=base)
        ] * 2
        assert project.gate("baseline").returncode == 0
        assert project.check(scope="all").findings == ()


def every_example():
    """The detectors' own hits and near misses, as files before and files added."""
    pairs = [*test_exists.COPIES.values(), *test_exists.DIFFERENT.values()]
    singles = [
        *test_wrapper.REPORTED.values(),
        *(code for code in test_wrapper.LEFT_ALONE.values() if '"_net"' not in code),
        *(code for code, _ in test_yagni.GRADED.values()),
        *("import re\n" + code for code, _ in test_validation.REPORTED.values()),
        *(new for _, new in pairs),
        *(test_stdlib.function(idiom) for idiom, *_ in test_stdlib.IDIOMS.values()),
        *(test_native.HEAD + code for code in test_native.REPORTED),
        *(
            test_stdlib.LAZY_PROPERTY,
            test_stdlib.LAZY_GLOBAL.replace("rows", "cells"),
            test_stdlib.WHICH,
            COPY,
        ),
    ]
    before = {f"shop/old{number}.py": old for number, (old, _) in enumerate(pairs)}
    return before, {f"shop/new{number}.py": code for number, code in enumerate(singles)}


@pytest.mark.parametrize("scope", ["staged", "all"])
def test_narrowing_changes_no_finding(project, monkeypatch, scope):
    before, added = every_example()
    project.commit({**before, "pyproject.toml": 'project.requires-python = ">=3.12"'})
    project.stage(added)
    narrowed = project.check(scope=scope)
    assert len(narrowed.findings) > 40

    monkeypatch.setattr(detection, "_MANY_FUNCTIONS", 0)
    assert project.check(scope=scope) == narrowed

    shortcuts = {
        name
        for name, value in vars(narrow).items()
        if getattr(value, "__module__", "") == narrow.__name__
    }
    assert {name for name in shortcuts if not name.startswith("_")} == set(NOTHING_RULED_OUT)
    for name, stand_in in NOTHING_RULED_OUT.items():
        monkeypatch.setattr(narrow, name, stand_in)
    assert project.check(scope=scope) == narrowed


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    names=st.lists(
        st.from_regex(r"v[a-z]{1,8}", fullmatch=True), min_size=3, max_size=3, unique=True
    ),
    indent=st.sampled_from(["  ", "\t", " " * 8]),
    gap=st.sampled_from(["", " ", "\n  ", "  # why\n"]),
    folder=st.sampled_from(["shop", "shop/deep", "web"]),
    padding=st.integers(0, 5),
)
def test_reformatting_renaming_locals_and_moving_keep_fingerprints(
    names, indent, gap, folder, padding
):
    def rewritten(code):
        for old, new in zip(
            [r"\b(gross|amount|key)\b", r"\b(rate|percent|text)\b", r"\bshare\b"],
            names,
            strict=True,
        ):
            code = re.sub(old, new, code)
        return filler(padding) + code.replace("    ", indent).replace("(", f"({gap}")

    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch, "project"))
        project.commit({"shop/prices.py": PRICES})
        before = {finding.fingerprint for finding in project.judge(DEBT, mode="advise").findings}
        moved = {
            f"{folder}/moved_{Path(path).name}": rewritten(code) for path, code in DEBT.items()
        }
        after = {
            finding.fingerprint
            for finding in project.judge(dict.fromkeys(DEBT) | moved, mode="advise").findings
        }
    assert after == before and len(before) == len(DEBT)


@pytest.mark.parametrize("scope", ["--staged", "--all"])
def test_output_is_the_same_on_every_run(project, scope):
    before, added = every_example()
    project.commit(before)
    project.stage(added | {"requirements.txt": "pytz\nsix\n", "a.py": "def (", "b.py": "def ("})
    [report] = {
        project.gate(scope, "--format", "json", PYTHONHASHSEED=seed).stdout for seed in "123"
    }
    assert report.count("fingerprint") > 40
