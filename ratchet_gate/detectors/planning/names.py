"""Whether a name surely keeps one meaning, whichever way the program runs."""

import re
from collections.abc import Sequence

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.python.cst import strings
from ratchet_gate.python.cst.bindings import Import, binding, binds, imports_of, star_imports
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_MOST_FILES = 100  # that mention a name; so that many copies cost each no more than a few do
_MOST_RE_EXPORTS = 10  # in a row; more must be a cycle
_PLAIN_IMPORT = re.compile(r"import (?!.*\bas\b).*", re.DOTALL)
_PATCHING = re.compile(r"patch|attr|mock|__dict__|globals")


@memoized_by_word
def files_naming(codebase: Codebase, name: str) -> frozenset[str]:
    return frozenset(codebase.files_mentioning(name))


def require_few(files: frozenset[str]) -> list[str]:
    if len(files) > _MOST_FILES:
        raise DoubtError
    return sorted(files)


def is_bound_once(name: str, module: Module, scope: Statement | None, facts: Facts) -> bool:
    """Whether a scope gives it one value at most, and keeps that."""
    bindings = _bindings(module, name, facts)
    if any(each.how is How.DECLARED for each in bindings):
        return False
    lines = dict.fromkeys(each.line for each in bindings if each.line.scope is scope)
    own = [line for line in lines if binds(line, name) or line.first_word == "del"]
    if any(line.parent is not scope for line in own):
        return False
    if own and not scope and not name.startswith("_") and has_star_import_below(own[0]):
        return False
    # `import a.b` and `import a.c` bind the same package.
    return len(own) <= 1 or all(map(_PLAIN_IMPORT.fullmatch, (line.code for line in own)))


def has_star_import_below(line: Statement) -> bool:
    if not star_imports(line.module):
        return False
    below = [each for each in line.module.mentioning("import") if each.start > line.start]
    return any(imported.name == "*" for each in below for imported in imports_of(each))


def is_settled(names: Sequence[str], module: Module, facts: Facts) -> bool:
    """Whether a global is bound once, in its module and in each that passes it on."""
    for _ in range(_MOST_RE_EXPORTS):
        if not is_bound_once(names[0], module, None, facts):
            return False
        imported = binding(module, None, names[0])
        stars = [] if imported or names[0].startswith("_") else star_imports(module)
        if isinstance(imported, Import):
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


def is_shadowed(name: str, line: Statement, facts: Facts, own: Statement | None = None) -> bool:
    """Whether a line may see a local of this name, other than one that the line `own` binds."""
    scopes = [line.scope] if line.scope else []
    outer = line.scope
    while outer:
        if outer.keyword == "def":  # the names of a class are not seen from its methods
            scopes.append(outer)
        outer = outer.scope
    for reference in _bindings(line.module, name, facts):
        if reference.line is own:
            continue
        if reference.line is line and not _is_name_of_definition(reference):
            return True  # in a lambda or a comprehension
        is_parameter = reference.line.keyword and not _is_name_of_definition(reference)
        if (reference.line if is_parameter else reference.line.scope) in scopes:
            return True
    return False


def require_unpatched(name: str, home: Module, facts: Facts) -> None:
    """No code may replace what this name means in a module."""
    patch = _patch_of(home, name, facts)
    if patch:
        raise DoubtError(f"make sure that the patch of `{name}` at {place(patch)} will still work")


def is_in_sys_modules(name: str, facts: Facts) -> bool:
    """Whether code may take a module of this last name from there, or put a stand-in there."""
    codebase = facts.codebase
    suspects = files_naming(codebase, "modules") & files_naming(codebase, name)
    files = codebase.matching(r"""sys(\.|, ["'])WORD""", "modules", suspects)
    return bool(codebase.matching(r"""["'.]WORD\\?["']""", name, files))


def sets_attribute(reference: Reference) -> bool:
    if reference.how is How.KEYWORD:
        return "multiple" in reference.line.code  # as in `patch.multiple(views, load=fake)`
    is_set = reference.how is How.ASSIGNED and isinstance(reference.node, cst.Attribute)
    return is_set and reference.names[:-1] != ("self",)


@memoized_by_word
def _patch_of(home: Module, name: str, facts: Facts) -> Statement | None:
    codebase = facts.codebase
    # Whatever replaces it names the module too.
    suspects = files_naming(codebase, name) & files_naming(codebase, paths.module_name(home.path))
    for path in require_few(suspects | {home.path}):
        for reference in facts.references.in_module(codebase.module(path), name):
            if _may_replace(reference, name, home):
                return reference.line
    return None


@memoized_by_word
def _bindings(module: Module, name: str, facts: Facts) -> list[Reference]:
    """In every scope. `del`, `global` and `nonlocal` count."""
    references = facts.references.in_module(module, name)
    return [reference for reference in references if _binds_bare_name(reference, name)]


def _split(
    names: Sequence[str], level: int, importer: Module, facts: Facts
) -> tuple[str | None, Sequence[str]]:
    """The file of the module that a dotted path starts with, and the rest of the path."""
    for length in reversed(range(len(names) + 1)):
        path = facts.codebase.locations.file_of(level, names[:length], importer.path)
        if path:
            return path, names[length:]
    return None, names


def _binds_bare_name(reference: Reference, name: str) -> bool:
    if reference.how is How.IMPORTED:
        return any(imported.name == name for imported in imports_of(reference.line))
    is_bound = reference.how in (How.DEFINED, How.ASSIGNED, How.DECLARED)
    is_type_parameter = isinstance(reference.parent, cst.TypeVar)
    return reference.names == (name,) and (is_bound or is_type_parameter)


def _is_name_of_definition(reference: Reference) -> bool:
    return isinstance(reference.parent, cst.FunctionDef | cst.ClassDef)


def _may_replace(reference: Reference, name: str, home: Module) -> bool:
    if reference.how is How.DECLARED:
        return reference.line.module is home
    if reference.how is not How.QUOTED:
        return sets_attribute(reference)
    text = strings.text_around_fields(reference.node, "")
    if " " in text or name not in re.split(r"[.:]", text):
        return False
    # A dotted path may be handed to a patch later.
    return "." in text or bool(_PATCHING.search(reference.line.code))
