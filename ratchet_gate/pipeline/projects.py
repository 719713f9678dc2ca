"""What the manifests say of the projects in a snapshot. Their readers are slow to load."""

from collections.abc import Collection, Mapping
from functools import cached_property

from ratchet_gate.manifests.model import Version
from ratchet_gate.sources import Sources


class Projects:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._lowest: dict[str, Version] = {}

    def lowest_python(self, path: str) -> Version:
        from ratchet_gate.manifests import discovery

        if path not in self._lowest:
            self._lowest[path] = discovery.lowest_python(self._sources, path)
        return self._lowest[path]

    def declared_python(self, path: str) -> Version | None:
        from ratchet_gate.manifests import discovery

        return discovery.declared_python(self._sources, path)

    @cached_property
    def libraries(self) -> Mapping[str, Collection[str]]:
        from ratchet_gate.manifests import siblings

        return siblings.libraries_by_project(self._sources)
