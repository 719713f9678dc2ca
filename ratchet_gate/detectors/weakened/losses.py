"""Whether a test or a helper asserts less than it did."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from ratchet_gate.detectors.weakened.subjects import Subjects
from ratchet_gate.detectors.weakened.successors import lines_of, values_in
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement
from ratchet_gate.python.model.shape import line_key, plain_shape
from ratchet_gate.suite import assertions, marks
from ratchet_gate.suite.assertions import Assertion
from ratchet_gate.suite.strength import is_conditional, is_implied, is_weaker, strength_of
from ratchet_gate.text import count


class Losses:
    def __init__(self, before: Facts, after: Facts, subjects: Subjects) -> None:
        self._before = before
        self._after = after
        self._subjects = subjects

    def between(self, old: Statement, new: Statement) -> str:
        """Words to follow its name. Empty if it has lost nothing."""
        loss = self._in_assertions(old, new) if old.text != new.text else ""
        return loss or self._in_rows(old, new)

    def is_split(self, old: Statement) -> bool:
        """Whether other tests have gained all its assertions."""
        live = assertions.live_assertions(old, self._before)
        return bool(live) and not _without(live, self._added)

    def _in_assertions(self, old: Statement, new: Statement) -> str:
        olds = assertions.live_assertions(old, self._before)
        news = assertions.live_assertions(new, self._after)
        gained = _without(news, olds)
        lost = [each for each in _without(olds, news) if not _is_kept_up(each, gained, old, new)]
        lost = [each for each in lost if not is_implied(each, news)]
        if lost:  # a test may be split, or hand its assertions to a helper
            lost = _without(lost, (each for each in self._added if not new.holds(each.line)))
        lost = [each for each in lost if not self._subjects.is_gone([each.line])]
        if not lost:
            return ""
        if any(assertions.calls_helper(each, self._after) for each in _new_lines(old, new)):
            return ""
        if len(lost) > len(gained):
            fewer = count(len(lost) - len(gained), "assertion")
            return f"has {fewer} fewer that can fail, such as {lost[0].quoted}"
        for one in lost if len(lost) == len(gained) else ():
            related = [
                each for each in gained if each.names & one.names and each.line.kind != "raise"
            ]
            if related and all(is_weaker(each, one) for each in related):
                if related[0].quoted == one.quoted:
                    how = (
                        "only under a condition" if is_conditional(related[0]) else "less strictly"
                    )
                    return f"now asserts {one.quoted} {how}"
                return f"asserts less: {one.quoted} is now {related[0].quoted}"
        return ""

    def _in_rows(self, old: Statement, new: Statement) -> str:
        old_rows = marks.rows_of(old, self._before)
        new_rows = marks.rows_of(new, self._after) if old_rows else None
        if not old_rows or new_rows is None or len(new_rows) >= len(old_rows):
            return ""
        is_table = "parametrize" in marks.decorators_of(new, self._after)
        if not is_table or self._subjects.is_gone([old]):
            return ""
        return f"runs on {count(len(new_rows), 'case')}, and ran on {len(old_rows)}"

    @cached_property
    def _added(self) -> list[Assertion]:
        """By the whole change."""
        lineage = self._after.lineage
        found: list[Assertion] = []
        for unit in (unit for path in lineage.written for unit in lineage.touched(path)):
            if unit.kind == "def" and unit.outermost is unit:
                earlier = lineage.predecessors.get(unit)
                had = assertions.live_assertions(earlier, self._before) if earlier else []
                found += _without(assertions.live_assertions(unit, self._after), had)
        return found


def _without(these: Sequence[Assertion], those: Iterable[Assertion]) -> list[Assertion]:
    """Each of those takes away one."""
    left = Counter(map(_key, those))
    found = []
    for each in these:
        left[_key(each)] -= 1
        if left[_key(each)] < 0:
            found.append(each)
    return found


def _key(assertion: Assertion) -> tuple[str, bool]:
    return plain_shape([assertion.claim]).key, is_conditional(assertion)


def _new_lines(old: Statement, new: Statement) -> list[Statement]:
    had = set(map(line_key, lines_of(old)))
    return [line for line in lines_of(new) if line_key(line) not in had]


def _is_kept_up(lost: Assertion, gained: list[Assertion], old: Statement, new: Statement) -> bool:
    """Its values now stand in a table, or in an assertion that is as strong and has more."""
    weaker = [each.line for each in gained if strength_of(each) < strength_of(lost)]
    if len(weaker) == len(gained):
        return False
    written: set[str] = set()
    for line in _new_lines(old, new):
        if line not in weaker:
            written |= values_in(line.node)
    values = values_in(lost.claim)
    return bool(values) and values <= written
