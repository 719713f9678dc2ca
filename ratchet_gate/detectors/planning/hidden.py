"""Signs that a definition is used where no reference to it can be seen."""

import re

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning import names
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.detectors.unused import computed, implicit, modules
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.text import decode

_MAY_LOOK_UP = re.compile(r"attr|dir|members|caller|vars|__dict__")
_COMPUTED_LOOK_UP = re.compile(
    r"""\b[gs]etattr(ibute__)?\([^,]+, ?(?!["']\w+["'][,)])|\bhasattr\([^,]+, ?(?!["']\w+["']\))"""
    r"|\b(dir|getmembers|methodcaller|attrgetter|vars)\(|\b__dict__\b"
)


def require_no_hidden_use(subject: Subject, facts: Facts) -> None:
    name = subject.name
    codebase = facts.codebase
    if subject.line.scope and not subject.owner:
        return
    for path in names.require_few(names.files_naming(codebase, name)):
        for line in codebase.module(path).mentioning(name):
            if line.is_docstring and ">>>" in line.line_text and not subject.holds(line):
                raise DoubtError(f"take `{name}` out of the example at {place(line)}")
    if any(codebase.elsewhere.settings_with(name)) or any(codebase.elsewhere.pages_with(name)):
        raise DoubtError(f"update the settings, templates or docs that name `{name}`")
    if facts.references.is_in_unreadable_code(name):
        raise DoubtError(f"mend the file that names `{name}` and cannot be parsed")
    if _may_be_called_from_outside(subject, facts):
        raise DoubtError(f"make sure that no framework or base class calls `{name}`")
    if _may_be_looked_up(subject, facts):
        raise DoubtError(f"make sure that no code looks `{name}` up by a computed name")


def require_unnamed(module: Module, facts: Facts) -> None:
    """No string, setting or page may hold a module's name or path."""
    name = paths.module_name(module.path)
    last_two = facts.codebase.locations.dotted_name(module.path).split(".")[-2:]
    pattern = rf"(?<!\w)({'[./]'.join(map(re.escape, last_two))}|{re.escape(name)}\.py)(?!\w)"
    if is_in_any_text(pattern, module, facts):
        raise DoubtError(f"update the code, settings or docs that name {module.path}")


def is_in_any_text(pattern: str, module: Module, facts: Facts) -> bool:
    """Searches the settings, the pages and other modules' strings that hold a module's name."""
    name = paths.module_name(module.path)
    elsewhere = facts.codebase.elsewhere
    texts = [decode(data) for data in (*elsewhere.settings_with(name), *elsewhere.pages_with(name))]
    for reference in facts.references.named(name, lambda line: '"' in line.code):
        if reference.how is How.QUOTED and reference.line.module is not module:
            texts.append(reference.line.line_text)
    return any(re.search(pattern, text) for text in texts)


def looks_up_members(owner: Statement, facts: Facts) -> bool:
    """Whether a file that names the class, or one of its family, computes attributes' names."""
    return any(_is_named_beside_look_up(each, facts) for each in facts.classes.family(owner))


def _may_be_called_from_outside(subject: Subject, facts: Facts) -> bool:
    if implicit.is_hook(subject, facts) or implicit.is_registered(subject, facts):
        return True
    return bool(subject.owner) and implicit.is_reached_through_object(subject, facts)


def _may_be_looked_up(subject: Subject, facts: Facts) -> bool:
    if computed.may_be_spelt(subject.name, facts):
        return True
    _, dunder, unmangled = subject.name.lstrip("_").partition("__")
    if dunder and names.files_naming(facts.codebase, dunder + unmangled):
        return True
    if subject.owner:
        mangled = f"_{subject.owner.name.lstrip('_')}{subject.name}"
        if subject.name.startswith("__") and names.files_naming(facts.codebase, mangled):
            return True
        return looks_up_members(subject.owner, facts)
    if modules.may_be_looked_into(subject, facts) or modules.is_handed_out(subject, facts):
        return True
    return _is_searched_by_importer(subject.line.module, facts)


@memoized
def _is_named_beside_look_up(definition: Statement, facts: Facts) -> bool:
    files = facts.codebase.sources_mentioning(definition.name)
    return any(_looks_up(facts.codebase.module(path)) for path in files)


@memoized
def _looks_up(module: Module) -> bool:
    return any(map(_is_computed_look_up, module.statements))


def _is_computed_look_up(line: Statement) -> bool:
    if not _MAY_LOOK_UP.search(line.code) or line.is_docstring:
        return False
    return bool(_COMPUTED_LOOK_UP.search(without_prose(line).partition("\n")[0]))


@memoized
def _is_searched_by_importer(module: Module, facts: Facts) -> bool:
    """As in `getattr(views, name)`: in tests too, and under an alias."""
    name = paths.module_name(module.path)
    for path in names.files_naming(facts.codebase, name):
        if not modules.may_name_as_value(path, name, facts.codebase):
            continue
        other = facts.codebase.module(path)
        if not other.has_match(_MAY_LOOK_UP):
            continue
        words = {name}
        for line in other.mentioning(name):
            words.update(each.name for each in imports_of(line) if each.target[-1:] == (name,))
        if any(_searches(other, word, module, facts) for word in words - {"*"}):
            return True
    return False


def _searches(user: Module, word: str, module: Module, facts: Facts) -> bool:
    lines = filter(_is_computed_look_up, user.mentioning(word))
    for reference in facts.references.on_lines(lines, word):
        parent = reference.parent
        is_whole = not isinstance(parent, cst.Attribute) or parent.attr.value == "__dict__"
        target = facts.resolver.resolve(reference.names, reference.line)
        path = facts.codebase.locations.file_at(target) if isinstance(target, str) else None
        if is_whole and path == module.path:
            return True
    return False
