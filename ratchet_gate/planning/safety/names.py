"""Whether a program could reach a private name in a way that no reference shows.

The gate does not follow objects through a program. So these tests go by text, and err towards a
risk.
"""

import ast
import re
from collections.abc import Iterable

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError, Plan, deletions
from ratchet_gate.planning.safety import imports
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.exposure import whole_modules
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import (
    Binding,
    Module,
    Statement,
    Use,
    definitions,
    memoized,
    memoized_by_word,
    nodes,
)

# A pattern that starts with a literal is searched for ten times as fast as one with alternatives.
_LOOKS_UP_NAMES = (
    r"dir\((?<!\wdir\()",
    r"vars\((?<!\wvars\()",
    "getmembers",
    "__dict__",
    "getattr",
)
_LOADS_MODULES = (
    "import_module",
    "__import__",
    r"sys\.modules",
    "spec_from",
    "runpy",
    "load_module",
    "pkgutil",
)
_FINDS_ITS_CALLER = (
    r"""f_(globals|locals)(?!(\.get\(|\[)["'])""",
    r"\.__globals__",
    r"getmodule\(",
    "modules.*__module__",
    "import __main__",
)
# As in "_on" + event and f"_on{event}". After an escape, a whole name looks like part of a word.
_STARTS_IN_STRINGS = (
    re.compile(rb"""_(?<=["'.:]_)\w+(?=["'{%])"""),
    re.compile(rb"\\(?:[nrt]|x\w\w)(_\w+)"),
)
_UNDERSCORE_IN_FRONT = r"""_(?<=["'.]_)(?<!\+ ._)(?:[{%]|["']\s*\+)"""


def require_unquoted(name: str, plan: Plan, facts: Facts) -> None:
    """Even a sentence may be split into names, or be run."""
    deleted = list(map(facts.codebase.statement_at, deletions(plan)))
    for use in facts.codebase.uses(name):
        if use.is_string and not any(each.holds(use.line) for each in deleted):
            raise DoubtError(f"make sure that the string at {place(use.line)} does not need it")


def require_out_of_reach(subject: Subject, facts: Facts) -> None:
    """Of a definition. Any code that gets an object may use its members, so those have no proof."""
    line = subject.line
    if not subject.is_private or subject.owner:
        raise DoubtError
    if ">>>" in line.text:
        raise DoubtError("make sure that no test runs the example in its docstring")
    if subject.kind == "constant" and not _holds_only_literals(line, facts):
        raise DoubtError  # it may load something, keep it alive, or be there to fail
    if subject.kind == "class" and not all(_holds_only_literals(each, facts) for each in line.body):
        raise DoubtError  # a descriptor is told of each class that holds it
    module = line.module
    if isinstance(line.node, ast.AnnAssign) and module.names_any("__annotations__"):
        raise DoubtError(f"make sure that `{subject.name}` is not missed among the annotations")
    is_plain_local = not subject.name.startswith("_")
    if is_plain_local and imports.loads_a_library(module, facts):
        raise DoubtError(f"make sure that no library finds `{subject.name}` among the variables")
    if paths.name(module.path) == "__init__.py":
        raise DoubtError(f"make sure that no host looks for `{subject.name}` in the package")
    may_be_built = starts_with_any(subject.name, _starts_in_strings(facts.codebase))
    if may_be_built or _adds_underscore(module, facts.codebase) or _may_be_listed(module, facts):
        raise DoubtError(f"make sure that no code looks `{subject.name}` up by a computed name")


def starts_in(contents: Iterable[bytes]) -> set[bytes]:
    """The strings in some files from which a private name may be put together."""
    starts = set()
    for data in contents:
        for pattern in _STARTS_IN_STRINGS:
            starts.update(pattern.findall(data))
    return starts


def starts_with_any(name: str, starts: set[bytes]) -> bool:
    return any(name[:length].encode() in starts for length in range(2, len(name) + 1))


def _holds_only_literals(constant: Statement, facts: Facts) -> bool:
    """Builtins and `re` may work on them."""
    value = definitions.value_of(constant)
    for node in nodes.walk(value) if value else ():
        meaning = facts.resolver.meaning(node, constant) if isinstance(node, ast.Name) else "re"
        package = str(meaning).partition(".")[0]
        if not isinstance(meaning, Binding) and package not in ("builtins", "re"):
            return False
    return True


@memoized
def _adds_underscore(module: Module, codebase: Codebase) -> bool:
    """Whether a file that may get hold of the module puts one in front of a computed name."""
    naming_it = codebase.files_naming(paths.module_name(module.path))
    files = naming_it | sources_with(codebase, _LOADS_MODULES)
    return any(codebase.matching(_UNDERSCORE_IN_FRONT, "", files))


def _may_be_listed(module: Module, facts: Facts) -> bool:
    codebase = facts.codebase
    if _may_be_seen_as_caller(module, codebase):
        return True
    if whole_modules.is_in_scanned_folder(module, facts):
        return True
    is_imported = whole_modules.is_imported(module, facts)
    if is_imported and not whole_modules.is_named_in_settings(module, facts):
        return False
    return all(sources_with(codebase, signs) for signs in (_LOADS_MODULES, _LOOKS_UP_NAMES))


@memoized
def _may_be_seen_as_caller(module: Module, codebase: Codebase) -> bool:
    """By code that it imports: through a frame, or a name or object that it hands over."""
    finders = sources_with(codebase, _FINDS_ITS_CALLER)
    listers = sources_with(codebase, _LOADS_MODULES) & sources_with(codebase, _LOOKS_UP_NAMES)
    if not any(map(_passes_name_on, module.uses("__name__"))):
        listers &= sources_with(codebase, ["f_globals"])
    suspects = finders | listers
    loaded = loading.loaded_by([module.path], "", codebase).files if suspects else {}
    return not suspects.isdisjoint(loaded)


def _passes_name_on(use: Use) -> bool:
    is_compared = isinstance(use.parent, ast.Compare)
    return use.is_bare and not is_compared and "logger" not in nodes.called_name(use.parent).lower()


def sources_with(codebase: Codebase, patterns: Iterable[str]) -> set[str]:
    return {path for pattern in patterns for path in _sources_matching(codebase, pattern)}


@memoized_by_word
def _sources_matching(codebase: Codebase, pattern: str) -> set[str]:
    search = re.compile(pattern.encode()).search
    return {path for path, data in codebase.searchable.items() if search(data)}


@memoized
def _starts_in_strings(codebase: Codebase) -> set[bytes]:
    return starts_in(data for _, data in codebase.snapshot.stream(codebase.files))
