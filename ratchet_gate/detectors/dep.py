"""`dep`: a direct dependency that no manifest declared before."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ratchet_gate.manifests.model import Dependency, Manifest
from ratchet_gate.result import Finding, Place, digest

ALWAYS_THERE = {("python", "python"), ("python", "pip")}
_GO_MAJOR_VERSION = re.compile(r"[/.]v\d+$")


@dataclass(frozen=True, eq=False)
class Declaration:
    path: str
    manifest: Manifest
    dependency: Dependency

    @property
    def key(self) -> tuple[str, str]:
        return package_key(self.manifest.ecosystem, self.dependency.name)


def package_key(ecosystem: str, name: str) -> tuple[str, str]:
    """Equal for every spelling of one package. Go writes a major version into the path."""
    if ecosystem == "go":
        name = _GO_MAJOR_VERSION.sub("", name).lower()
    return ecosystem, name.replace("_", "-") if ecosystem == "cargo" else name


def declarations_in(manifests: Mapping[str, Manifest]) -> list[Declaration]:
    return [
        Declaration(path, own, each)
        for path, own in sorted(manifests.items())
        for each in own.dependencies
    ]


def grouped(declarations: Iterable[Declaration]) -> list[list[Declaration]]:
    """A package gets one finding, however often it is declared."""
    groups = defaultdict(list)
    for declared in sorted(
        declarations, key=lambda declared: (declared.path, declared.dependency.line)
    ):
        groups[declared.key].append(declared)
    return list(groups.values())


def find(new: Iterable[Declaration]) -> Iterator[Finding]:
    for group in grouped(new):
        message = (
            f"`{group[0].dependency.name}` is a new dependency: no manifest declared it before."
        )
        yield finding_at(
            group,
            "dep",
            message,
            "Use what the platform or a package that you already have offers.",
        )


def finding_at(group: list[Declaration], tag: str, message: str, advice: str) -> Finding:
    first, line = group[0], group[0].dependency.line
    return Finding(
        tag=tag,
        grade="certain",
        path=first.path,
        line=line,
        symbol=first.dependency.name,
        message=message,
        advice=advice,
        related=tuple(
            sorted({Place(d.path, d.dependency.line) for d in group} - {Place(first.path, line)})
        ),
        shape=digest(*first.key),
        about="package",
        excerpt=((line, first.manifest.lines[line - 1]),),
    )
