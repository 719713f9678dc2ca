"""`native`, for a dependency whose job the standard library or the browser does."""

from collections.abc import Callable, Iterator, Sequence

from ratchet_gate.detectors.model import ManifestDetector, PackageHit
from ratchet_gate.detectors.native import replaced_packages
from ratchet_gate.manifests.declarations import Declaration, by_package
from ratchet_gate.manifests.model import PYTHON, Version


def find(
    new: Sequence[Declaration], lowest_python: Callable[[str], Version]
) -> Iterator[PackageHit]:
    replaced = [declared for declared in new if _is_replaced(declared, lowest_python)]
    for declarations in by_package(replaced):
        name = declarations[0].dependency.name
        if declarations[0].manifest.ecosystem == PYTHON:
            replacement, (major, minor) = replaced_packages.PYTHON[name]
            where = f"in the standard library since Python {major}.{minor}"
        else:
            replacement, year = replaced_packages.NPM[name]
            where = f"in every major browser since {year}"
        yield PackageHit(
            declarations,
            message=f"What `{name}` does is {where}.",
            advice=f"Use `{replacement}`, and remove `{name}` from the manifest.",
        )


def _is_replaced(declared: Declaration, lowest_python: Callable[[str], Version]) -> bool:
    name = declared.dependency.name
    if declared.manifest.ecosystem == "npm":
        return name in replaced_packages.NPM
    if declared.manifest.ecosystem != PYTHON or name not in replaced_packages.PYTHON:
        return False
    if declared.dependency.is_backport:
        return False
    _, since = replaced_packages.PYTHON[name]
    lowest = declared.manifest.lowest_python or lowest_python(declared.path)
    return since <= lowest


DETECTOR = ManifestDetector(tag="native", rule=find, runs_in_audits=True)
