"""Where the modules of a snapshot are. A module's location is its path without `.py` or `/__init__.py`."""

from collections import defaultdict
from functools import cached_property

from ratchet_gate import paths
from ratchet_gate.sources import Sources


class Locations:
    def __init__(self, layout: Sources) -> None:
        self._layout = layout

    def __contains__(self, location: str) -> bool:
        return location in self._all

    def importable(self, name: str, importer: str) -> list[str]:
        """Where `import name` may lead: above the importer, under a `src` or project folder, or to a package."""

        def is_on_path(location: str) -> bool:
            root = paths.parent(location)
            is_package = self._is_package(location)
            is_layout_root = paths.name(root) == "src" or root == self._layout.project(location)
            return is_package or is_layout_root or paths.is_within(importer, root)

        def distance(location: str) -> tuple[int, bool]:
            shared = set(paths.ancestors(location)) & set(paths.ancestors(importer))
            return -len(shared), paths.is_test(location + "/")

        return sorted(filter(is_on_path, self._top_level.get(name, ())), key=distance)

    def file_at(self, location: str) -> str | None:
        files = self._layout.snapshot.files
        return next(
            (
                path
                for path in (paths.join(location, "__init__.py"), f"{location}.py")
                if path in files
            ),
            None,
        )

    def _is_package(self, folder: str) -> bool:
        return f"{folder}/__init__.py" in self._layout.snapshot.files

    @cached_property
    def _all(self) -> set[str]:
        """Every module, and every folder that holds one: a package needs no `__init__.py`."""
        modules = {path.rpartition(".")[0] for path in self._layout.snapshot.python_files}
        folders = {paths.parent(module) for module in modules}
        return modules | {
            above for folder in folders for above in paths.ancestors(folder + "/")
        } - {""}

    @cached_property
    def _top_level(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for location in sorted(self._all):
            root = paths.parent(location)
            if (
                not self._is_package(root) or paths.name(root) == "src"
            ):  # where an __init__.py is a common slip
                found[paths.name(location)].append(location)
        return found
