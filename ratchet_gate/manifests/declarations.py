"""A dependency as one manifest declares it, and which declarations name one package."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.result import Place

_GO_MAJOR_VERSION = re.compile(r"[/.]v\d+$")


@dataclass(frozen=True, eq=False)
class Declaration:
    path: str
    manifest: Manifest
    dependency: Dependency

    @property
    def key(self) -> tuple[str, str]:
        return package_key(self.manifest.ecosystem, self.dependency.name)

    @property
    def all_keys(self) -> list[tuple[str, str]]:
        """Its key, and those under which other tools know the package."""
        others = [(self.manifest.ecosystem, name) for name in self.dependency.other_names]
        return [self.key, *others]

    @property
    def place(self) -> Place:
        return Place(self.path, self.dependency.line)


def package_key(ecosystem: str, name: str) -> tuple[str, str]:
    """Equal for every spelling of one package. Go writes a major version into the path."""
    if ecosystem == "go":
        name = _GO_MAJOR_VERSION.sub("", name).lower()
    elif ecosystem == "cargo":
        name = name.replace("_", "-")
    return ecosystem, name


def declarations_in(manifests: Mapping[str, Manifest]) -> list[Declaration]:
    declarations = []
    for path, manifest in sorted(manifests.items()):
        for dependency in manifest.dependencies:
            declarations.append(Declaration(path, manifest, dependency))
    return declarations


def by_package(declarations: Iterable[Declaration]) -> list[list[Declaration]]:
    groups = defaultdict(list)
    for declared in sorted(declarations, key=lambda declared: declared.place):
        groups[declared.key].append(declared)
    return list(groups.values())
