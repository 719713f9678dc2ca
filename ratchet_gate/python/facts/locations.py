"""Where the modules of a snapshot are. A location is a path without `.py` or `/__init__.py`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.sources import Sources


class Locations:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def __contains__(self, location: str) -> bool:
        return location in self._all

    def importable(self, name: str, importer: str) -> list[str]:
        """Where `import name` may lead, nearest to the importer first."""

        def distance(location: str) -> tuple[int, bool]:
            shared = set(paths.ancestors(location)) & set(paths.ancestors(importer))
            return -len(shared), paths.is_test(location + "/")

        found = []
        for location in self.called(name):
            if self._may_be_on_path(location, importer):
                found.append(location)
        return sorted(found, key=distance)

    def called(self, name: str) -> list[str]:
        """The modules and packages of this name that stand in no package."""
        return self._top_level.get(name, [])

    def file_at(self, location: str) -> str | None:
        for path in (paths.join(location, "__init__.py"), f"{location}.py"):
            if path in self._sources.snapshot.files:
                return path
        return None

    def file_of(self, level: int, names: Sequence[str], importer: str) -> str | None:
        """The module that an import names, with so many dots in front."""
        if level:
            starts = paths.ancestors(importer)[level - 1 :]
        elif names:
            starts = self.importable(names[0], importer)
            names = names[1:]
        else:
            return None
        return self.file_at("/".join([starts[0], *names]).lstrip("/")) if starts else None

    def top_package_file(self, path: str) -> str | None:
        """The `__init__.py` of the outermost package that holds a file."""
        packages = []
        for folder in paths.ancestors(path):
            if self.is_package(folder) and paths.name(folder) != "src":
                packages.append(folder)
        return f"{packages[-1]}/__init__.py" if packages else None

    def dotted_name(self, path: str) -> str:
        """The name by which a file is imported, from its top-level package on."""
        top = self.top_package_file(path)
        root = paths.parent(paths.parent(top)) if top else paths.parent(path)
        location = paths.without_suffix(path).removesuffix("/__init__")
        return location.removeprefix(root).lstrip("/").replace("/", ".")

    def _may_be_on_path(self, location: str, importer: str) -> bool:
        """Whether it is a package, or stands above the importer or in a `src` or project folder."""
        folder = paths.parent(location)
        return (
            self.is_package(location)
            or paths.is_within(importer, folder)
            or paths.name(folder) == "src"
            or folder == self._sources.project(location)
        )

    def is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py" in self._sources.snapshot.files

    @cached_property
    def _all(self) -> set[str]:
        """Every module, and every folder that holds one: a package needs no `__init__.py`."""
        locations = set()
        for path in filter(paths.has_suffix, self._sources.snapshot.python_files):
            location = path.rpartition(".")[0]
            while location and location not in locations:
                locations.add(location)
                location = paths.parent(location)
        return locations

    @cached_property
    def _top_level(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for location in sorted(self._all):
            folder = paths.parent(location)
            # An `__init__.py` in `src` is a common slip.
            if not self.is_package(folder) or paths.name(folder) == "src":
                found[paths.name(location)].append(location)
        return found
