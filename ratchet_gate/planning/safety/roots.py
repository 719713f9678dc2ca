"""Whether imports surely lead where the gate takes them to, though it cannot see `sys.path`."""

import sys

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.model import Statement


def require_one_root(plan: Plan, codebase: Codebase) -> None:
    """Of the files that a plan joins. Under two names, a module is loaded twice."""
    joined = sorted({path for path, _ in (*plan.kept, *plan.moved)})
    lines = []
    for path in sorted({step.position[0] for step in plan.steps}):
        lines += codebase.module(path).import_lines
    for path in joined:
        lines += loading.imports_naming(paths.module_name(path), codebase)
    for path in joined:
        roots = {_root_for(path, line, codebase) for line in lines} - {None}
        if len(roots) > 1:
            raise DoubtError(f"make sure that {path} is imported by one name only")


def _root_for(path: str, line: Statement, codebase: Codebase) -> str | None:
    """The folder that must be on `sys.path`, if an import leads to a file or a package above it."""
    for imported in line.imports:
        tops = [] if imported.level else codebase.locations.importable(imported.path[0], line.path)
        for top in tops:
            if paths.is_within(paths.without_suffix(path), top):
                if not _is_beyond_doubt(top, line.path, codebase):
                    name = imported.path[0]
                    raise DoubtError(f"make sure that `{name}` means {top} in {line.path}")
                return paths.parent(top)
    return None


def _is_beyond_doubt(top: str, importer: str, codebase: Codebase) -> bool:
    """As against an installed package, or another file, that has its name."""
    locations = codebase.locations
    name = paths.name(top)
    if name in sys.stdlib_module_names or len(locations.called(name)) > 1:
        return False
    root = paths.parent(top)
    project = codebase.sources.project(top)
    if root in (project, paths.join(project, "src")):
        return True
    is_outermost = locations.top_package_file(f"{top}/") == f"{top}/__init__.py"
    return is_outermost and paths.is_within(importer, root)
