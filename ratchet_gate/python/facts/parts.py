"""Which pieces of the touched units a change adds, and what the others were before it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ratchet_gate.python.model import Statement
from ratchet_gate.python.model.steps import are_similar

_LONG_KEY = 6
_MOST_TRIED = 100  # of the deleted parts, for each that is inserted


class Part(NamedTuple):
    """A piece of a unit, such as a statement."""

    spelling: Hashable  # equal if it is left as it is
    key: tuple[str, ...]  # equal if only its variables or literals are edited


PartsOf = Callable[[Statement], Sequence[Part]]


class Difference(NamedTuple):
    """Of one unit, by the numbers of its parts."""

    added: dict[int, Part]  # neither kept nor moved here, and not lightly edited
    replaced: dict[int, Part]  # for each that was written over an old part, that one


def differences(
    earlier: Mapping[Statement, Statement | None], gone: Iterable[Statement], parts_of: PartsOf
) -> dict[Statement, Difference]:
    """`earlier` has each touched unit, with what it was."""
    removed = Counter(part for unit in gone for part in parts_of(unit))
    found = {}
    for unit, old in earlier.items():
        found[unit], deleted = _diff(parts_of(old) if old else [], parts_of(unit))
        _make_up_for([found[unit].added], deleted)
        removed += deleted
    _make_up_for([each.added for each in found.values()], removed)
    return found


def _diff(old: Sequence[Part], new: Sequence[Part]) -> tuple[Difference, Counter[Part]]:
    difference = Difference({}, {})
    deleted: Counter[Part] = Counter()
    for action, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            deleted.update(old[old_start:old_end])
            difference.added.update(enumerate(new[start:end], start))
            difference.replaced.update(zip(range(start, end), old[old_start:old_end], strict=False))
    return difference, deleted


def _make_up_for(inserted: Sequence[dict[int, Part]], removed: Counter[Part]) -> None:
    """Each removed part cancels one that is like it, the likest first. Both are taken out."""
    for likeness in (_itself, _key):
        waiting: dict[Hashable, list[Part]] = {}
        for part in removed.elements():
            waiting.setdefault(likeness(part), []).append(part)
        for parts in inserted:
            for number, part in list(parts.items()):
                if waiting.get(likeness(part)):
                    removed[waiting[likeness(part)].pop()] -= 1
                    del parts[number]
    long_ones = [part for part in removed.elements() if len(part.key) >= _LONG_KEY]
    for parts in inserted:
        for number, part in list(parts.items()):  # it may have gained an argument or an entry
            edited = (each for each in long_ones[:_MOST_TRIED] if are_similar(each.key, part.key))
            if old := next(edited, None):
                long_ones.remove(old)
                removed[old] -= 1
                del parts[number]


def _itself(part: Part) -> Hashable:
    return part


def _key(part: Part) -> Hashable:
    return part.key
