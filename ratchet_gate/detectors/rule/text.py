"""Regular expressions, which run in a process of their own: nothing else can stop one in time."""

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ratchet_gate.detectors.rule import Rule
from ratchet_gate.errors import GateError

_SECONDS = 5  # for each rule
_CHARACTERS_PER_SECOND = 10_000_000  # an audit of a large repository gets more time


def search(wanted: Sequence[tuple[Rule, Mapping[str, str]]]) -> list[dict[str, list[int]]]:
    """For each rule with its texts by path, the numbers of the lines that match in each."""
    tasks = []
    for rule, texts in wanted:
        seconds = _SECONDS + sum(map(len, texts.values())) // _CHARACTERS_PER_SECOND
        tasks.append([rule.pattern, seconds, list(texts.values())])
    output = ""
    if any(texts for _, texts in wanted):
        command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("searcher.py"))]
        output = subprocess.run(
            command, input=json.dumps(tasks), capture_output=True, text=True
        ).stdout
    answers = iter(output.splitlines())
    found: list[dict[str, list[int]]] = []
    for rule, texts in wanted:
        found.append({})
        for path in texts:
            answer = next(answers, None)
            if answer is None:
                raise GateError(
                    f"The rule {rule.id!r} did not end within {_SECONDS} seconds, on {path}. "
                    "Simplify its `text`: a repeat within a repeat, as in `(a+)+`, may never end."
                )
            found[-1][path] = json.loads(answer)
    return found
