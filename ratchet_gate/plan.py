"""A fix, as a detector plans it. Only `fix/` carries one out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")
_Position = tuple[str, int]  # of a statement
Action = Literal[
    "delete file",
    "delete",  # the statement, with its decorators and its block
    "unwrap",  # delete a clause's header, and keep its block
    "insert before",
    "insert after",
    "replace",  # a node of the logical line
    "drop",  # a node of a list on the logical line, with its comma
]


class DoubtError(Exception):
    """A fix may not be safe. The message, if any, completes "First ..." in the advice."""


class ObstacleError(DoubtError):
    """The usual advice would break the code. The message says what to do instead."""


class Step(NamedTuple):
    action: Action
    position: _Position
    text: str = ""  # the new code
    span: tuple[int, int] = (0, 0)  # the offsets of the node in its file


class Plan(NamedTuple):
    """Beside its steps, it holds what must not change for them to be safe."""

    steps: tuple[Step, ...]
    kept: tuple[_Position, ...] = ()  # the statements that it relies on
    needs: tuple[_Position, ...] = ()  # the statements that other plans must delete
    names: tuple[str, ...] = ()  # it knows every use of these
    unpatched: tuple[str, ...] = ()  # no code may replace what these names mean
    old_imports: tuple[tuple[_Position, str], ...] = ()  # each name that leaves an import
    new_imports: tuple[tuple[_Position, _Position], ...] = ()  # who imports which definition
    moved: tuple[_Position, ...] = ()  # functions whose work is then done from another module
    rewired: tuple[str, ...] = ()  # the files whose imports it changes
    loaded: tuple[str, ...] = ()  # the files whose imports it relies on
    advice: str = ""  # in place of the detector's usual advice
    remarks: tuple[str, ...] = ()  # sentences to follow the advice


def joined(parts: Iterable[Plan]) -> Plan:
    """One plan that does all that its parts do. The first that has advice gives it."""
    plans = list(parts)
    return Plan(
        steps=_distinct(plan.steps for plan in plans),
        kept=_distinct(plan.kept for plan in plans),
        needs=_distinct(plan.needs for plan in plans),
        names=_distinct(plan.names for plan in plans),
        unpatched=_distinct(plan.unpatched for plan in plans),
        old_imports=_distinct(plan.old_imports for plan in plans),
        new_imports=_distinct(plan.new_imports for plan in plans),
        moved=_distinct(plan.moved for plan in plans),
        rewired=_distinct(plan.rewired for plan in plans),
        loaded=_distinct(plan.loaded for plan in plans),
        advice=next((plan.advice for plan in plans if plan.advice), ""),
        remarks=_distinct(plan.remarks for plan in plans),
    )


def deletions(plan: Plan) -> set[_Position]:
    return {step.position for step in plan.steps if step.action == "delete"}


def with_needs_met(plans: Mapping[T, Plan]) -> dict[T, Plan]:
    """Without those that need a deletion which none of the rest makes."""
    met = dict(plans)
    waiting = defaultdict(list)
    for key, plan in plans.items():
        for position in plan.needs:
            waiting[position].append(key)
    missing = list(set(waiting).difference(*map(deletions, plans.values())))
    for position in missing:
        for key in waiting.pop(position, ()):
            if key in met:
                missing += deletions(met.pop(key))
    return met


def _distinct(groups: Iterable[tuple[T, ...]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))
