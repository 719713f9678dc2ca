"""The digests of `copy`, `unused` and `defensive`, as users have them in their baselines.

Commit 043ba2b wrote the two files in stored_tags/ for the project there. Never write them again.
"""

import json
from pathlib import Path

STORED = Path(__file__).parent / "stored_tags"
SOURCE = STORED / "project"
NAMES = [file.relative_to(SOURCE).as_posix() for file in SOURCE.rglob("*.txt")]
FILES = {name.removesuffix(".txt"): (SOURCE / name).read_bytes() for name in NAMES}
WAIVERS = {f".ratchet/{file.name}": file.read_bytes() for file in STORED.glob("baseline*")}


def test_each_entry_waives_a_finding_with_its_digest(bare, every_tag):
    bare.commit(FILES | WAIVERS)
    result = bare.check(scope="all")
    entries = map(json.loads, WAIVERS[".ratchet/baseline.jsonl"].splitlines())
    stored = [(each["path"], each["symbol"], each["tag"], each["shape"]) for each in entries]
    waived = [each.finding for each in result.waived]
    assert sorted((each.path, each.symbol, each.tag, each.shape) for each in waived) == stored
    assert (result.findings, result.skipped) == ((), ())
