"""What users have committed in format version 1 must go on working.

Commit 98f52d9 wrote the baseline, the mark and the fingerprints in stored_v1/ for the project
there. Never write them again: a failure here means that the format needs a new version.
"""

import json
from pathlib import Path

import pytest
from scratch import found, limits, used

STORED = Path(__file__).parent / "stored_v1"
SOURCE = STORED / "project"
NAMES = [file.relative_to(SOURCE).as_posix() for file in SOURCE.rglob("*.txt")]
FILES = {name.removesuffix(".txt"): (SOURCE / name).read_bytes() for name in NAMES}
BASELINE = (STORED / "baseline.jsonl").read_bytes()
MARK = (STORED / "mark.json").read_bytes()
CONFIG = (STORED / "config.toml").read_bytes()
FINGERPRINTS = (STORED / "fingerprints.txt").read_text(encoding="utf-8").splitlines()
BASELINE_PATH = ".ratchet/baseline.jsonl"
ENTRIES = [json.loads(line) for line in BASELINE.splitlines()]
IGNORED_VALIDATOR = r"""
import re
re.fullmatch(r"\w+@\w+\.\w+", text)  # ratchet-ignore: only a test
"""


def row(finding):
    place = f"{finding.path}:{finding.line}"
    return f"{finding.fingerprint} {finding.tag} {finding.grade} {place} {finding.symbol}"


def test_fingerprints_are_the_stored_ones(bare):
    result = bare.judge(FILES)
    of_stored_tags = [each for each in result.findings if each.tag != "undeclared"]
    assert [row(finding) for finding in of_stored_tags] == FINGERPRINTS
    assert result.skipped == ()


def test_the_baseline_waives_everything(bare):
    bare.commit({**FILES, BASELINE_PATH: BASELINE})
    result = bare.check(scope="all")
    waived = [(w.finding.path, w.finding.symbol, w.finding.tag, w.by) for w in result.waived]
    stored = [(entry["path"], entry["symbol"], entry["tag"], "baseline") for entry in ENTRIES]
    assert sorted(waived) == stored
    assert found(result) == []


def test_no_entry_is_stale(bare, every_tag):
    bare.commit({**FILES, BASELINE_PATH: BASELINE})
    done = bare.gate("baseline", "--check")
    assert done.stdout == f"No stale entry among the {len(ENTRIES)} of the baseline.\n"
    assert done.returncode == 0


def test_the_baseline_is_written_with_the_same_bytes(bare):
    bare.commit({**FILES, BASELINE_PATH: BASELINE})
    bare.write({BASELINE_PATH: BASELINE.splitlines(keepends=True)[-1]})
    assert bare.gate("baseline").returncode == 0
    assert (bare.root / BASELINE_PATH).read_bytes() == BASELINE


def test_the_mark_raises_the_limits_and_waives_its_packages(bare):
    result = bare.judge({**FILES, ".ratchet/marks/import.json": MARK}, mode="strict")
    assert used(result) == (8, 0, 349)
    assert limits(result) == (1 + 8, 0, 60 + 349)
    assert [(waived.finding.tag, waived.finding.symbol) for waived in result.waived] == [
        ("dep", "left-pad"),
        ("native", "left-pad"),
        ("dep", "backports-zoneinfo"),
        ("dep", "flask"),
        ("dep", "pytz"),
        ("native", "backports-zoneinfo"),
        ("native", "pytz"),
    ]
    reasons = {(waived.by, waived.reason) for waived in result.waived}
    assert reasons == {("mark", "the first import of the dépôt")}
    assert not result.blocked


def test_the_mark_is_written_with_the_same_bytes_but_for_its_date(bare):
    bare.commit()
    bare.stage(FILES)
    assert bare.gate("accept", "the first import of the dépôt").returncode == 0
    [file] = (bare.root / ".ratchet/marks").iterdir()
    written = file.read_bytes()
    today = json.loads(written)["date"].encode()
    then = json.loads(MARK)["date"].encode()
    assert written.replace(today, then) == MARK
    assert len(today) == len(then)


@pytest.mark.parametrize(
    "settings",
    [
        {".ratchet/config.toml": CONFIG},
        {"pyproject.toml": FILES["pyproject.toml"] + b"[tool.ratchet-gate]\n" + CONFIG},
    ],
    ids=["its own file", "pyproject.toml"],
)
def test_every_key_of_the_configuration_takes_effect(bare, settings):
    bare.commit({"pyproject.toml": FILES["pyproject.toml"], **settings})
    bare.git("branch", "release")
    paths = ["depot/freight.py", "depot/orders.py", "depot/stores.py", "depot/idioms.py"]
    bare.commit({path: FILES[path] for path in paths})
    result = bare.judge({"tests/test_rule.py": IGNORED_VALIDATOR})
    assert (result.mode, result.fail_on, result.blocked) == ("strict", "likely", True)
    assert limits(result) == (21, 22, 2300)
    # `base` brings in the committed code, less what `exclude` and `disable` take out.
    assert {finding.tag for finding in result.findings} == {"validation", "wrapper"}
    # `scan-tests` finds this, and `ignore-comments` keeps its comment from waiving it.
    assert "validation tests/test_rule.py:2 <module>" in found(result)
    assert result.waived == ()
