"""Which uses of an interface excuse it."""

import pytest
from scratch import INTERFACE, graded

PROTOCOL = """\
from typing import Protocol
class Store(Protocol):
    def put(self, key): ...
class DiskStore(Store):
    def put(self, key): ...
def save(store: Store): ...
"""
LARGER = "class Log:\n    def put(self, key): ...\n    def close(self): ...\n"
REPORTED = [("Store", "heuristic")]
CASES = {
    "a protocol in use": (PROTOCOL, REPORTED),
    "a class with more methods fits it": (PROTOCOL + LARGER, []),
    "it types a callback": (PROTOCOL.replace("put", "__call__"), []),
    "it has no methods": (PROTOCOL.replace("def put(self, key): ...", "pass"), []),
    "passed to a call": (INTERFACE + "describe(Store)\n", REPORTED),
    "named beside a check of another class": (INTERFACE + "x: Store = cast(int, y)\n", REPORTED),
    "aliased in a mapping": (INTERFACE + 'BASES["store"] = Store\n', []),
}


@pytest.mark.parametrize(("code", "expected"), CASES.values(), ids=CASES)
def test_use(bare, code, expected):
    result = bare.judge({"a.py": code})
    assert graded(result, "yagni") == expected
    assert result.skipped == ()
