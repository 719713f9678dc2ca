"""What a library promises its users, whose code is out of sight."""

import re

from ratchet_gate import paths
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement

_KEPT_FOR_OLD_CALLERS = re.compile(r"deprecat|obsolete|RemovedIn\w+Warning", re.IGNORECASE)
_AS_STRING = (How.EXPORTED, How.QUOTED)
_FOR_USERS = re.compile(r"/(examples?|samples?|testing)(/|\.py$)")


def is_promised(subject: Subject, facts: Facts) -> bool:
    """By the manual, by a top-level package, or by a warning that it will go later."""
    line = subject.line
    is_deprecated = line.keyword and _KEPT_FOR_OLD_CALLERS.search(without_prose(line))
    if subject.is_private:
        return bool(is_deprecated) and "warn(" in without_prose(line)
    if is_deprecated or _FOR_USERS.search("/" + line.path) or is_in_manual(subject, facts):
        return True
    if not subject.owner:
        return _is_offered(subject.name, line, facts)
    for heir in facts.classes.family(subject.owner):
        is_heir = subject.owner in facts.classes.line_of(heir)
        if not is_heir or heir.is_private or not facts.codebase.is_source(heir.path):
            continue
        if facts.codebase.elsewhere.is_published(heir.name) or _is_offered(heir.name, heir, facts):
            return True
    return False


def is_in_manual(subject: Subject, facts: Facts) -> bool:
    """A class is documented with all its public members."""
    if subject.is_private:
        return False
    is_published = facts.codebase.elsewhere.is_published
    return is_published(subject.name) or bool(subject.owner and is_published(subject.owner.name))


def _is_offered(name: str, line: Statement, facts: Facts) -> bool:
    """Whether its top-level package has it, or the manual is generated from its module."""
    locations = facts.codebase.locations
    module_name = locations.dotted_name(line.path)
    generated = re.compile(rf"::(?:(?<=automodule::)|:)\s*{re.escape(module_name)}\s".encode())
    pages = facts.codebase.elsewhere.pages_with(paths.module_name(line.path))
    if any(map(generated.search, pages)):
        return True
    top = locations.top_package_file(line.path)
    package = facts.codebase.module(top) if top else line.module
    # A lazy export is a string, and so is that of a library of one module.
    if any(each.how in _AS_STRING for each in facts.references.in_module(package, name)):
        return True
    if not top:
        return False
    if facts.resolver.resolve_in((name,), package, None) is line:
        return True
    if _imports_as_a_whole(package, line.path, facts):
        return True
    return line in facts.references.imported_in(package, name)  # under another name


def _imports_as_a_whole(package: Module, path: str, facts: Facts) -> bool:
    """As in `from . import text`."""
    for target in facts.references.imported_in(package, paths.module_name(path)):
        if isinstance(target, str) and facts.codebase.locations.file_at(target) == path:
            return True
    return False
