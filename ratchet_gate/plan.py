"""A fix, as a detector plans it. Only `fix/` carries one out."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")
Action = Literal[
    "delete file",
    "delete",  # the statement, with its decorators and its block
    "unwrap",  # delete a clause's header, and keep its block
    "insert before",
    "insert after",
    "replace",  # a node of the logical line
    "drop",  # a node of a list on the logical line, with its comma
]


class Step(NamedTuple):
    action: Action
    position: tuple[str, int]  # of a statement
    text: str = ""  # the new code
    node: int = 0  # its number in a walk of the logical line


class Plan(NamedTuple):
    """Beside its steps, it holds what must not change for them to be safe."""

    steps: tuple[Step, ...]
    kept: tuple[tuple[str, int], ...] = ()  # the statements that it relies on
    names: tuple[str, ...] = ()  # it knows every use of these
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
        names=_distinct(plan.names for plan in plans),
        rewired=_distinct(plan.rewired for plan in plans),
        loaded=_distinct(plan.loaded for plan in plans),
        advice=next((plan.advice for plan in plans if plan.advice), ""),
        remarks=_distinct(plan.remarks for plan in plans),
    )


def _distinct(groups: Iterable[tuple[T, ...]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))
