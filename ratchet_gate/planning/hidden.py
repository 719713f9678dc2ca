"""Signs that a definition is used where no reference to it can be seen."""

import itertools
import re

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError
from ratchet_gate.planning import names
from ratchet_gate.planning.steps import place
from ratchet_gate.python.facts import exposure
from ratchet_gate.python.facts.exposure import computed, whole_modules
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import Module, Role, Statement, definitions, memoized
from ratchet_gate.text import decode


def require_no_hidden_use(subject: Subject, facts: Facts) -> None:
    name = subject.name
    codebase = facts.codebase
    if subject.is_local:
        return
    for path in names.require_few(codebase.files_naming(name)):
        for line in codebase.module(path).near(name):
            if definitions.is_example(line) and not subject.line.holds(line):
                raise DoubtError(f"take `{name}` out of the example at {place(line)}")
    if any(codebase.other_files.settings_with(name)) or any(codebase.other_files.pages_with(name)):
        raise DoubtError(f"update the settings, templates or docs that name `{name}`")
    if codebase.is_in_unreadable_file(name):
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
    others = facts.codebase.other_files
    texts = [decode(data) for data in (*others.settings_with(name), *others.pages_with(name))]
    for use in facts.codebase.uses(name):
        if use.role is Role.QUOTED and use.line.module is not module:
            texts.append(" ".join(use.line.text.split()))
    return any(re.search(pattern, text) for text in texts)


def looks_up_members(owner: Statement, facts: Facts) -> bool:
    """Whether a file that names the class, or one of its family, computes attributes' names."""
    return any(_is_named_beside_look_up(each, facts) for each in facts.classes.family(owner))


def _may_be_called_from_outside(subject: Subject, facts: Facts) -> bool:
    if exposure.is_hook(subject, facts) or exposure.is_registered(subject, facts):
        return True
    return exposure.is_reached_through_object(subject, facts)


def _may_be_looked_up(subject: Subject, facts: Facts) -> bool:
    if computed.may_be_spelt(subject.name, facts):
        return True
    if subject.owner:
        return looks_up_members(subject.owner, facts)
    if whole_modules.may_be_looked_into(subject, facts):
        return True
    if whole_modules.is_handed_out(subject, facts):
        return True
    return _is_searched_by_importer(subject.line.module, facts)


@memoized
def _is_named_beside_look_up(definition: Statement, facts: Facts) -> bool:
    files = facts.codebase.sources_mentioning(definition.name)
    return any(computed.computed_look_ups(facts.codebase.module(path)) for path in files)


@memoized
def _is_searched_by_importer(module: Module, facts: Facts) -> bool:
    """As in `getattr(views, name)`: in tests too, and under an alias."""
    name = paths.module_name(module.path)
    for path in facts.codebase.files_mentioning(name):
        if not computed.may_look_up(facts.codebase, path):
            continue
        if not whole_modules.may_name_as_value(path, name, facts.codebase):
            continue
        for look_up in computed.computed_look_ups(facts.codebase.module(path)):
            for use in itertools.chain(*look_up.line.own_uses.values()):
                target = facts.resolver.meaning(use.node, use.line)
                if facts.resolver.file_of(target) == module.path and whole_modules.is_whole(use):
                    return True
    return False
