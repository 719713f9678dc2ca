"""Try a regular expression on sample strings, within a time limit."""

import json
import subprocess
import sys
from collections.abc import Sequence

from ratchet_gate.errors import UnreadableError

_TIME_LIMIT_SECONDS = 2
# `re` has no time limit of its own, and eight characters can backtrack for minutes.
_CHILD = """
import json, re, sys
pattern, flags, method, samples = json.load(sys.stdin)
test = getattr(re.compile(pattern, flags), method)
json.dump([sample for sample in samples if test(sample)], sys.stdout)
"""


def accepted_by(pattern: str, flags: int, method: str, samples: Sequence[str]) -> set[str]:
    """The samples that `re.compile(pattern, flags).method` matches."""
    try:
        child = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _CHILD],
            input=json.dumps([pattern, flags, method, samples]).encode(),
            capture_output=True,
            timeout=_TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        reason = f"its pattern backtracks for over {_TIME_LIMIT_SECONDS} seconds"
        raise UnreadableError(reason) from None
    if child.returncode:
        raise UnreadableError("`re` cannot compile its pattern")
    return set(json.loads(child.stdout))
