"""`dep`: a direct dependency that no manifest declared before."""

from collections.abc import Iterator, Sequence

from ratchet_gate.detectors.model import ManifestDetector, PackageHit
from ratchet_gate.manifests.declarations import Declaration, by_package


def find(new: Sequence[Declaration], _surroundings: object) -> Iterator[PackageHit]:
    for declarations in by_package(new):
        name = declarations[0].dependency.name
        yield PackageHit(
            declarations,
            message=f"`{name}` is a new dependency: no manifest declared it before.",
            advice="Use what the platform or a package that you already have offers.",
        )


DETECTOR = ManifestDetector(tag="dep", rule=find, runs_in_audits=False)
