"""Whether a name surely keeps one meaning, whichever way the program runs."""

import re
from collections.abc import Sequence

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.model import Module, Role, Scope, Statement, Use, memoized_by_word, nodes

_MOST_FILES = 100  # that mention a name; so that many copies cost each no more than a few do
_MOST_RE_EXPORTS = 10  # in a row; more must be a cycle
_PATCHING = re.compile(r"patch|attr|mock|__dict__|globals")


def require_few(files: frozenset[str]) -> list[str]:
    if len(files) > _MOST_FILES:
        raise DoubtError
    return sorted(files)


def is_bound_once(name: str, scope: Scope) -> bool:
    """Whether a scope gives it one value at most, and keeps that."""
    bindings = scope.bindings(name)
    if any(each.line.parent is not scope.line or each.role is Role.DECLARED for each in bindings):
        return False
    is_public_global = bindings and not scope.parent and not name.startswith("_")
    if is_public_global and has_star_import_below(bindings[0].line):
        return False
    # `import a.b` and `import a.c` bind the same package.
    meanings = {each.imported.target if each.imported else each for each in bindings}
    return len(meanings) <= 1


def has_star_import_below(line: Statement) -> bool:
    below = [each for each in line.module.import_lines if each.number > line.number]
    return any(each.imports[0].name == "*" for each in below)


def is_settled(names: Sequence[str], module: Module, facts: Facts) -> bool:
    """Whether a global is bound once, in its module and in each that passes it on."""
    for _ in range(_MOST_RE_EXPORTS):
        if not is_bound_once(names[0], module.scope):
            return False
        bindings = module.scope.bindings(names[0])
        stars = [] if bindings or names[0].startswith("_") else module.star_imports
        if bindings and (imported := bindings[0].imported):
            path, names = _split((*imported.target, *names[1:]), imported.level, module, facts)
        elif stars:
            path = facts.codebase.locations.file_of(stars[0].level, stars[0].target, module.path)
            if len(stars) > 1 or not path:  # there is no telling what they bring
                return False
        else:
            return True
        if not path or not names:
            return True
        module = facts.codebase.module(path)
    return False


def is_shadowed(name: str, use: Use, own: Statement) -> bool:
    """Whether a name, put where a use is, means a local other than one that `own` binds."""
    is_global = use.scope.home_of(name).kind == "module"
    return not is_global and any(each.line is not own for each in use.scope.bindings(name))


def require_unpatched(name: str, home: Module, facts: Facts) -> None:
    """No code may replace what this name means in a module."""
    patch = _patch_of(home, name, facts)
    if patch:
        raise DoubtError(f"make sure that the patch of `{name}` at {place(patch)} will still work")


def require_one_value(target: Target, facts: Facts) -> None:
    """An import of a variable keeps the value of its moment."""
    if isinstance(target, Statement) and target.assigned_name:
        require_unpatched(target.assigned_name, target.module, facts)


def is_in_sys_modules(name: str, facts: Facts) -> bool:
    """Whether code may take a module of this last name from there, or put a stand-in there."""
    codebase = facts.codebase
    suspects = codebase.files_naming("modules") & codebase.files_naming(name)
    files = codebase.matching(r"""sys(\.|, ["'])WORD""", "modules", suspects)
    return any(codebase.matching(r"""["'.]WORD\\?["']""", name, files))


@memoized_by_word
def _patch_of(home: Module, name: str, facts: Facts) -> Statement | None:
    codebase = facts.codebase
    # Whatever replaces it names the module too.
    suspects = codebase.files_naming(name) & codebase.files_naming(paths.module_name(home.path))
    for path in require_few(suspects | {home.path}):
        for use in codebase.module(path).uses(name):
            if _may_replace(use, home):
                return use.line
    return None


def _split(
    names: Sequence[str], level: int, importer: Module, facts: Facts
) -> tuple[str | None, Sequence[str]]:
    """The file of the module that a dotted path starts with, and the rest of the path."""
    for length in reversed(range(len(names) + 1)):
        path = facts.codebase.locations.file_of(level, names[:length], importer.path)
        if path:
            return path, names[length:]
    return None, names


def _may_replace(use: Use, home: Module) -> bool:
    if use.role is Role.DECLARED:
        return use.line.module is home and use.line.kind == "global"
    if use.role is Role.KEYWORD:  # as in `patch.multiple(views, load=fake)`
        return nodes.called_name(use.parent) == "multiple"
    if use.role is not Role.QUOTED:
        return use.is_set and use.is_attribute and use.names[:-1] != ("self",)
    text = nodes.text_around_fields(use.node, "")
    if " " in text or use.name not in re.split(r"[.:]", text):
        return False
    # A dotted path may be handed to a patch later.
    return "." in text or any(map(_PATCHING.search, nodes.names_in(use.line.node)))
