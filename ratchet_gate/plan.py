"""A fix, as a detector plans it. Only `fix/` carries one out."""

from typing import Literal, NamedTuple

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

    def joined(self, other: "Plan") -> "Plan":
        return Plan(
            steps=tuple(dict.fromkeys(self.steps + other.steps)),
            kept=self.kept + other.kept,
            names=self.names + other.names,
            rewired=self.rewired + other.rewired,
            loaded=self.loaded + other.loaded,
            advice=self.advice or other.advice,
            remarks=tuple(dict.fromkeys(self.remarks + other.remarks)),
        )
