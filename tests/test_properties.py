"""What must hold for any change."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import every_example
from scratch import DEBT, PRICES, Project, filler

FILES = st.dictionaries(
    st.sampled_from(["shop/a.py", "shop/b.py", "shop/c.py", "tests/d.py"]),
    st.lists(st.sampled_from([*DEBT.values(), PRICES, filler(40), "def (:\n"]), max_size=3).map(
        "".join
    ),
)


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
