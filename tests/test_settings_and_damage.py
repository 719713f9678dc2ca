"""Defaults of the configuration, and stored files that must be refused."""

import json

import pytest
from scratch import VALIDATOR, found

from ratchet_gate import GateError

CONFIG = ".ratchet/config.toml"
ENTRY = {"version": 1, "path": "a.py", "symbol": "f", "tag": "wrapper", "shape": "0"}
DAMAGED = "Line 2 of the baseline .ratchet/baseline.jsonl is damaged."
BAD_LINES = {
    "a conflict marker": ("=======", DAMAGED),
    "nested too deeply": ("[" * 100_000, DAMAGED),
    "an older version": (json.dumps(ENTRY | {"version": 0}), DAMAGED),
    "a key too many": (json.dumps(ENTRY | {"line": "4"}), DAMAGED),
    "a number for a shape": (json.dumps(ENTRY | {"shape": 0}), DAMAGED),
    "a newer version": (json.dumps(ENTRY | {"version": 2}), "has format version 2."),
}


@pytest.mark.parametrize(("line", "message"), BAD_LINES.values(), ids=BAD_LINES)
def test_a_bad_line_of_the_baseline_is_refused(bare, line, message):
    with pytest.raises(GateError) as refusal:
        bare.judge({".ratchet/baseline.jsonl": f"{json.dumps(ENTRY)}\n{line}\n"})
    assert message in str(refusal.value)


def test_a_base_that_is_no_name_is_refused(bare):
    with pytest.raises(GateError, match="base is 5"):
        bare.judge({CONFIG: "base = 5\n"})


def test_by_default_comments_waive_and_tests_are_not_scanned(bare):
    ignored = VALIDATOR.replace("ADDRESS =", "# ratchet-ignore: why\nADDRESS =")
    result = bare.judge({"a.py": ignored, "tests/test_a.py": VALIDATOR})
    assert found(result) == []
    assert [(each.finding.path, each.by) for each in result.waived] == [("a.py", "comment")]


def test_an_audit_uses_the_settings_of_the_working_tree_without_a_note(bare):
    bare.commit({CONFIG: 'mode = "strict"\n'})
    bare.write({CONFIG: 'mode = "advise"\n'})
    result = bare.check(scope="all")
    assert (result.mode, result.notes) == ("advise", ())
