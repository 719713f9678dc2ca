"""`native`, for dependencies. The part that reads code is in shell_commands.py."""

from collections.abc import Callable, Iterator, Sequence

from ratchet_gate.detectors import replaced_packages
from ratchet_gate.detectors.dep import Declaration, finding_at, grouped
from ratchet_gate.manifests.model import PYTHON, Version
from ratchet_gate.result import Finding


def find(
    declarations: Sequence[Declaration], lowest_python: Callable[[str], Version]
) -> Iterator[Finding]:
    def is_covered(declared: Declaration) -> bool:
        name = declared.dependency.name
        if declared.manifest.ecosystem != PYTHON:
            return declared.manifest.ecosystem == "npm" and name in replaced_packages.NPM
        if name not in replaced_packages.PYTHON or declared.dependency.is_backport:
            return False
        return replaced_packages.PYTHON[name][1] <= (
            declared.manifest.lowest_python or lowest_python(declared.path)
        )

    for group in grouped(filter(is_covered, declarations)):
        name = group[0].dependency.name
        if group[0].manifest.ecosystem == PYTHON:
            replacement, (major, minor) = replaced_packages.PYTHON[name]
            since = f"in the standard library since Python {major}.{minor}"
        else:
            replacement, year = replaced_packages.NPM[name]
            since = f"in every major browser since {year}"
        message = f"What `{name}` does is {since}."
        yield finding_at(
            group, "native", message, f"Use `{replacement}`, and remove `{name}` from the manifest."
        )
