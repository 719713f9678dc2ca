"""What a library offers its users, whose code is out of sight."""

import re

from ratchet_gate import paths
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import Module, Role, Statement, memoized_by_word

DEPRECATED = re.compile(r"(?i)deprecat|obsolete|RemovedIn\w+Warning")
_FOR_USERS = re.compile(r"/(examples?|samples?|testing)(/|\.py$)")


def is_public(definition: Statement, facts: Facts) -> bool:
    """Whether a package's `__init__.py`, the manual or an entry point offers it to others."""
    codebase = facts.codebase
    name = definition.name
    for path in codebase.sources_mentioning(name):
        is_package = paths.name(path) == "__init__.py"
        if is_package and definition in imported_in(codebase.module(path), name, facts):
            return True
    for folder in paths.ancestors(definition.path):  # they may get it by a star import
        above = codebase.locations.file_at(folder)
        package = codebase.module(above) if above and above != definition.path else None
        if package and facts.resolver.meaning_in((name,), package.scope) is definition:
            return True
    return codebase.other_files.is_published(name)


def imported_in(module: Module, name: str, facts: Facts) -> list[Target]:
    """What a module imports by this name, or under it."""
    uses = [use for use in module.uses(name) if use.role is Role.IMPORTED]
    whole = [use for use in uses if name in (use.node.name.split(".")[-1], use.node.asname)]
    return [target for use in whole for target in facts.resolver.meanings_of(use)]


def is_promised(subject: Subject, facts: Facts) -> bool:
    """By the manual, by a top-level package, or by a warning that it will go later."""
    line = subject.line
    words = [word for each in line.lines() for word in each.own_uses] if line.name else []
    is_deprecated = any(map(DEPRECATED.search, words))
    if subject.is_private:
        return is_deprecated and any(word.endswith("warn") for word in words)
    if is_deprecated or _FOR_USERS.search("/" + line.path) or is_in_manual(subject, facts):
        return True
    if not subject.owner:
        return _is_offered(subject.name, line, facts)
    for heir in facts.classes.family(subject.owner):
        is_heir = subject.owner in facts.classes.lineage(heir)
        if not is_heir or heir.is_private or not facts.codebase.is_source(heir.path):
            continue
        is_published = facts.codebase.other_files.is_published(heir.name)
        if is_published or _is_offered(heir.name, heir, facts):
            return True
    return False


def is_in_manual(subject: Subject, facts: Facts) -> bool:
    """A class is documented with all its public members."""
    if subject.is_private:
        return False
    others = facts.codebase.other_files
    if subject.owner:
        return others.is_published(subject.name) or others.is_published(subject.owner.name)
    if not others.is_published(subject.name):
        return False
    is_in_package = facts.codebase.locations.top_package_file(subject.line.path)
    return bool(is_in_package) or others.shows_as_code(subject.name)


def _is_offered(name: str, line: Statement, facts: Facts) -> bool:
    """Whether its top-level package has it, or the manual is generated from its module."""
    locations = facts.codebase.locations
    module_name = paths.module_name(line.path)
    if _has_generated_page(facts.codebase, line.path):
        return True
    top = locations.top_package_file(line.path)
    package = facts.codebase.module(top) if top else line.module
    # A lazy export is a string, and so is that of a library of one module.
    if any(use.is_string for use in package.uses(name)):
        return True
    if not top:
        return False
    if facts.resolver.meaning_in((name,), package.scope) is line:
        return True
    if line in imported_in(package, name, facts):
        return True
    # As in `from . import text`.
    return line.path in map(facts.resolver.file_of, imported_in(package, module_name, facts))


@memoized_by_word
def _has_generated_page(codebase: Codebase, path: str) -> bool:
    full_name = re.escape(codebase.locations.dotted_name(path))
    generated = re.compile(rf"::(?:(?<=automodule::)|:)\s*{full_name}\s".encode())
    return any(map(generated.search, codebase.other_files.pages_with(paths.module_name(path))))
