"""The old definitions whose last use a change may have removed."""

import re
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ratchet_gate.detectors.unused import liveness
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject, holder_of, subject_on
from ratchet_gate.python.facts.uses import may_quote
from ratchet_gate.python.model import Role, Statement, Use, definitions, nodes
from ratchet_gate.python.text.search import folded

_Uses = dict[str, list[Use]]

_LONGEST_GAP = 80  # between `def` and its name


def affected(facts: Facts) -> list[Statement]:
    """What an orphan used may have become an orphan too."""
    uses: list[Use] = []
    units: dict[Statement, None] = {}
    for old_uses, new_uses in _uses_on_edited_lines(facts):
        for word, kind in _counted(old_uses) - _counted(new_uses):
            uses += [use for use in old_uses[word] if type(use.node) is kind]
        units |= dict.fromkeys(_passed_less(old_uses, new_uses, facts))
    searched: set[str] = set()
    seen: set[Subject] = set()
    for use in uses:
        for subject in _subjects_behind(use, searched, facts):
            if subject in seen:
                continue
            seen.add(subject)
            if not liveness.is_used(subject, facts):
                units |= dict.fromkeys([subject.line.unit, *_first_definition(subject)])
                uses += chain(*_uses_on(_lines_of(subject.line)).values())
            elif liveness.is_only_tested(subject, facts):
                units[subject.line.unit] = None
    return list(units)


def _first_definition(subject: Subject) -> Iterator[Statement]:
    """Of its module, for which that stands."""
    top_level = (line for line in subject.line.module.units if not line.parent)
    return islice(filter(subject_on, top_level), 1)


def _uses_on_edited_lines(facts: Facts) -> Iterator[tuple[_Uses, _Uses]]:
    """For each unit, before the change and after it."""
    successors = {old: new for new, old in facts.lineage.predecessors.items()}
    for old in facts.lineage.old_touched:
        old_lines = _lines_by_text(old)
        new_lines = _lines_by_text(successors[old]) if old in successors else {}
        if uses := _uses_on(_left_over(old_lines, new_lines)):
            yield uses, _uses_on(_left_over(new_lines, old_lines))


def _passed_less(old_uses: _Uses, new_uses: _Uses, facts: Facts) -> Iterator[Statement]:
    """The functions with options, to which the edited lines no longer pass some argument."""
    for name, uses in old_uses.items():
        if _arguments(uses) - _arguments(new_uses.get(name, [])):
            for function in _called_by(next(use for use in uses if use.call), facts):
                parameters = definitions.parameters_of(function) if function.kind == "def" else []
                if any(each.default for each in parameters):
                    yield function


def _arguments(uses: list[Use]) -> set[str | int]:
    calls = [nodes.items_of(use.parent) for use in uses if use.role is Role.CALLED and use.call]
    return {item.keyword or number for items in calls for number, item in enumerate(items)}


def _called_by(use: Use, facts: Facts) -> list[Statement]:
    """A function by its name, or a method on `self`. To find any other would take a search."""
    if use.is_bare:
        return [subject.line for subject in _subjects_behind(use, set(), facts)]
    files = facts.lineage.paths_now(use.line.path) if use.names[:-1] == ("self",) else []
    return [subject.line for subject in _subjects_named(use.name, files, facts)]


def _lines_of(unit: Statement) -> list[Statement]:
    return unit.lines() if unit.name else [unit]


def _lines_by_text(unit: Statement) -> dict[str, list[Statement]]:
    found = defaultdict(list)
    for line in _lines_of(unit):
        found["\n".join(line.module.rows[line.first_row - 1 : line.header_end])].append(line)
    return found


def _left_over(
    lines: dict[str, list[Statement]], others: dict[str, list[Statement]]
) -> Iterator[Statement]:
    """A line that both versions have needs no reading."""
    for text, own in lines.items():
        if len(own) != len(others.get(text, ())):
            yield from own


def _uses_on(lines: Iterable[Statement]) -> _Uses:
    found: _Uses = defaultdict(list)
    for line in lines:
        for name, uses in line.own_uses.items():
            found[name] += uses
    return found


def _counted(uses: _Uses) -> Counter[tuple[str, object]]:
    """An attribute, a bare name and a string are counted apart."""
    return Counter(
        (use.name, type(use.node))
        for own in uses.values()
        for use in own
        if type(use) is Use or use.role is Role.IMPORTED
    )


def _subjects_behind(use: Use, searched: set[str], facts: Facts) -> Iterator[Subject]:
    """The use may be from before the change, but they are from after it."""
    word = use.name
    module = use.line.module
    if not use.is_bare:
        is_use = use.is_attribute or (use.is_string and may_quote(use))
        if is_use and word not in searched:
            searched.add(word)
            if not _is_used_on_anything(word, facts):
                yield from _subjects_named(word, _files_defining(word, facts.codebase), facts)
        return
    bindings = use.scope.bindings(word)
    if use.scope.home_of(word).kind == "class":
        bindings = bindings + module.scope.bindings(word)
    imports = [each.imported for each in bindings if each.imported]
    for star in () if bindings else module.star_imports:
        imports.append(star._replace(target=(*star.target, word)))
    for target in chain(*(facts.resolver.imported(each, module) for each in imports)):
        if isinstance(target, Statement) and facts.codebase.is_source(target.path):
            yield from filter(None, [subject_on(target)])
    if any(not each.imported for each in bindings) and not use.scope.home_of(word).is_local:
        yield from _subjects_named(word, facts.lineage.paths_now(module.path), facts)


def _is_used_on_anything(word: str, facts: Facts) -> bool:
    """As `get` is. Then no definition of it is unused, and none of the many need be read."""
    for use in facts.codebase.uses(word, facts.lineage.written):
        if facts.uses.may_mean_any(use):
            holder = holder_of(use.line)
            if not holder or (holder.name != word and liveness.is_used(holder, facts)):
                return True
    return False


def _subjects_named(word: str, files: Iterable[str], facts: Facts) -> Iterator[Subject]:
    for path in files:
        subjects = filter(None, map(subject_on, facts.codebase.module(path).near(word)))
        yield from (subject for subject in subjects if subject.name == word)


def _files_defining(word: str, codebase: Codebase) -> Iterator[str]:
    for path in codebase.files_that_may_hold([word]):
        if _may_define(codebase.searchable[path], word) and codebase.is_source(path):
            yield path


def _may_define(data: bytes, word: str) -> bool:
    """Whether a file is worth parsing for a definition, or for an assignment outside a function."""
    # A pattern that starts with the word is searched for many times faster.
    for match in re.finditer(re.escape(folded(word)) + rb"[\s\\]*(?:[(\[]|(:|=(?!=)))", data):
        start = match.start()
        before = data[data.rfind(b"\n", 0, start) + 1 : start].lstrip(BOM_UTF8)
        lead = data[max(start - _LONGEST_GAP, 0) : start].rstrip(b" \t\f\r\n\\")
        if lead.endswith((b"def", b"class")):
            return True
        if match[1] and (before.endswith(b"self.") or before.rstrip().endswith((b":", b";"))):
            return True
        if match[1] and not before.strip() and not _is_surely_in_function(data, start):
            return True
    return False


def _is_surely_in_function(data: bytes, offset: int) -> bool:
    """Of the first word of a row: it is deeper than the last `def`, with no class between."""
    word = data.rfind(b"def ", 0, offset)
    if word < 0 or data.find(b"class", word, offset) >= 0 or data.count(b'"""', word, offset) % 2:
        return False
    lead = data[data.rfind(b"\n", 0, word) + 1 : word]
    indent = offset - data.rfind(b"\n", 0, offset) - 1
    return indent > len(lead) - len(lead.lstrip()) and lead.strip() in (b"", b"async")
