"""`dep`: a direct dependency that no manifest declared before."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ratchet_gate.manifests.model import Manifest
from ratchet_gate.result import Finding, Place, digest

_ALWAYS_THERE = {"python", "pip"}


def find(changed: Mapping[str, Manifest], known: set[str]) -> Iterator[Finding]:
    """One finding for each new name. `known` holds what was declared before, and the repository's own packages."""
    places = defaultdict(list)
    for path, manifest in changed.items():
        for dependency in manifest.dependencies:
            if dependency.name not in known and dependency.name not in _ALWAYS_THERE:
                places[dependency.name].append(Place(path, dependency.line))
    for name, declared in places.items():
        first, *others = sorted(set(declared))
        yield Finding(
            tag="dep",
            grade="certain",
            path=first.path,
            line=first.line,
            symbol=name,
            message=f"`{name}` is a new dependency: no manifest declared it before.",
            advice="Use the standard library or a package you have, or add `# ratchet-ignore: why` to the line.",
            related=tuple(others),
            shape=digest(name),
            excerpt=((first.line, changed[first.path].lines[first.line - 1]),),
        )
