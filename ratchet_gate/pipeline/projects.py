"""What the manifests say of the projects in a snapshot. Their readers are slow to load."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from ratchet_gate.manifests.model import Version
from ratchet_gate.sources import Sources

if TYPE_CHECKING:
    from ratchet_gate.manifests.required import Required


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

    def libraries(self, project: str) -> Collection[str]:
        return self._required[project].libraries if project in self._required else ()

    def requires(self, path: str, module: str) -> bool:
        required = self._required.get(self._sources.project(path))
        return required is not None and module.lower() in required.modules

    @cached_property
    def _required(self) -> Mapping[str, "Required"]:
        from ratchet_gate.manifests.required import required_by_project

        return required_by_project(self._sources)
