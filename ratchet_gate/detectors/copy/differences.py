"""Compare the paired steps of a run on their nodes, and say what differs."""

import ast
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ratchet_gate.detectors.copy.runs import Run
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, memoized, nodes, tokens
from ratchet_gate.python.model.nodes import Item
from ratchet_gate.python.model.shape import line_key, variables_of
from ratchet_gate.python.text.lexer import NAME_CHARACTER

_WORD = re.compile(rf"[^\W_](?:(?!_){NAME_CHARACTER})*")
# What sharing saves beside the tokens of a shape: an annotation, and the frame of a `try`.
_UNSPELT = {"AnnAssign": 1, "Try": 3, "TryStar": 3}


class Value(NamedTuple):
    """The source of something that a shared function could take as an argument."""

    own: str
    theirs: str


@dataclass
class Comparison:
    size: int = 0  # of what is equal, in tokens
    # Those that differ, each with the words that set its two sides apart.
    values: dict[Value, Hashable] = field(default_factory=dict)
    changed: set[Statement] = field(default_factory=set)  # that one side lacks, or has otherwise
    names: list[tuple[str, str]] = field(default_factory=list)  # each, with its counterpart

    @property
    def is_exact(self) -> bool:
        return not (self.values or self.changed)

    @property
    def parameters(self) -> int:
        """`"gift"` for `"card"`, and `"No gift found"` for `"No card found"`, need only one."""
        return len(set(self.values.values()))

    @property
    def differences(self) -> int:
        return self.parameters + len(self.changed)

    def add_value(self, own: str, theirs: str, words: Sequence[Iterable[str]] = ()) -> None:
        """`words` are those of the two values, if they are not just names."""
        ours, others = (
            frozenset(_WORD.findall(" ".join(each).lower())) for each in words or ([own], [theirs])
        )
        spelt_otherwise = own.replace("'", '"'), theirs.replace("'", '"')
        self.values[Value(own, theirs)] = (
            (ours - others, others - ours) if ours != others else spelt_otherwise
        )


def compare(run: Run, facts: Facts) -> Comparison:
    comparison = Comparison()
    seen = set()
    for step, counterpart in run.pairs:
        own = _compare_lines(step.line, counterpart.line)
        # Lines of one form, each with other values, are a list: they share only their form.
        is_another_item = step.key in seen and own.values
        seen.add(step.key)
        if not is_another_item:
            comparison.size += own.size
        comparison.values |= own.values
        comparison.changed |= own.changed
        comparison.names += own.names
    comparison.changed.update(step.line for step in (*run.unpaired, *run.nested_otherwise))
    _compare_names(run.copy.unit, run.original.unit, comparison, facts)
    return comparison


def _compare_lines(line: Statement, counterpart: Statement) -> Comparison:
    if line_key(line) == line_key(counterpart):
        return _compare_with_itself(counterpart)
    return _compare_nodes(line, counterpart)


@memoized
def _compare_with_itself(original: Statement) -> Comparison:
    """Most pasted lines are word for word. Then only the original is read, once for all copies."""
    return _compare_nodes(original, original)


def _compare_nodes(line: Statement, counterpart: Statement) -> Comparison:
    own = line.node
    theirs = counterpart.node
    if type(own) is not type(theirs):
        # One value may be returned here, and assigned there.
        own = getattr(own, "value", None) or own
        theirs = getattr(theirs, "value", None) or theirs
    comparison = Comparison()
    if type(own) is type(theirs):
        comparison.size = _UNSPELT.get(type(own).__name__, 0)
    stack: list[tuple[Any, Any]] = [(own, theirs)]
    while stack:
        one, other = stack.pop()
        if isinstance(one, str) or isinstance(other, str):
            if one == other:
                comparison.size += 1
            elif isinstance(one, tokens.Word) and isinstance(other, tokens.Word):
                comparison.add_value(one, other)
        elif type(one) is ast.Name and type(other) is ast.Name:
            comparison.names.append((one.id, other.id))
            comparison.size += 1
        elif not _hand_on_one_name(one, other):
            own_parts, their_parts = _parts_of(one), _parts_of(other)
            if _outline(own_parts) == _outline(their_parts):
                stack += reversed(list(zip(own_parts, their_parts, strict=True)))
            elif _are_variable_and_attribute(one, other):
                comparison.size += 1
            elif _is_value(one) and _is_value(other):
                sources = line.source_of(one), counterpart.source_of(other)
                comparison.add_value(*sources, [_words_in(one), _words_in(other)])
            else:
                comparison.changed.add(line)
                if type(one) is type(other):
                    stack += _matching_parts(own_parts, their_parts)
    if _only_passes_on(own):
        comparison.size = 0
    return comparison


def _parts_of(node: Any) -> list[tokens.Part]:
    return [node.id] if type(node) is ast.Name else tokens.parts_of(node)


def _words_in(value: ast.AST) -> list[str]:
    words: list[str] = []
    for node in nodes.walk(value):
        is_other = isinstance(node, ast.Constant) and not nodes.is_string(node)
        words += map(str, tokens.parts_of(node)) if is_other else ()
        words.append(nodes.last_name(node) or nodes.text_around_fields(node, " "))
    return words


def _only_passes_on(node: ast.AST) -> bool:
    """`self.a = a` and `super().__init__(a)` only repeat a signature: they are no logic."""
    match node:
        case ast.Assign([ast.Attribute()], value) | ast.AnnAssign(ast.Attribute(), value=value):
            return isinstance(value, ast.Name) or nodes.is_constant(value, None, True, False)
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")))) as call):
            return all(isinstance(item.value, ast.Name) for item in nodes.items_of(call))
    return False


def _hand_on_one_name(one: object, other: object) -> bool:
    """Whether both are an argument such as `a=a`. A row of those only repeats a signature."""
    if not isinstance(one, Item) or not isinstance(other, Item) or not one.keyword:
        return False
    return (
        (one.keyword,) == (other.keyword,) == nodes.dotted(one.value) == nodes.dotted(other.value)
    )


def _outline(parts: Sequence[tokens.Part]) -> list[str | bool]:
    """A node's own spelling, without what its children and words say."""
    return [isinstance(part, tokens.Word) or (isinstance(part, str) and part) for part in parts]


def _are_variable_and_attribute(one: ast.AST, other: ast.AST) -> bool:
    """`rows` and `self.rows`, as when a method is pasted into a function."""
    name = nodes.last_name(one)
    return {nodes.dotted(one), nodes.dotted(other)} == {(name,), ("self", name)}


def _is_value(node: ast.AST) -> bool:
    """Whether it could be passed as an argument as it stands."""
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        return all(_is_value(item.value) for item in nodes.items_of(node))
    return isinstance(node, (ast.Constant, *nodes.TEMPLATES)) or bool(nodes.dotted(node))


def _matching_parts(
    own: Sequence[tokens.Part], theirs: Sequence[tokens.Part]
) -> list[tuple[tokens.Part, tokens.Part]]:
    """Of two calls or dictionaries, one of which has more arguments or entries."""
    matcher = SequenceMatcher(None, list(map(_label, own)), list(map(_label, theirs)))
    pairs: list[tuple[tokens.Part, tokens.Part]] = []
    for start, their_start, length in matcher.get_matching_blocks():
        pairs += zip(own[start : start + length], theirs[their_start:], strict=False)
    return [pair for pair in pairs if type(pair[0]) is not str]


def _label(part: tokens.Part) -> object:
    if isinstance(part, Item):
        return part.keyword or nodes.text_of(part.key)
    return part if isinstance(part, str) else type(part)


def _compare_names(unit: Statement, other: Statement, comparison: Comparison, facts: Facts) -> None:
    """A variable may have another name throughout. Any other name must mean the same."""
    renamed: dict[str, str] = {}
    for name, counterpart in dict.fromkeys(comparison.names):
        is_one_name = name == counterpart and unit.module is other.module
        if is_one_name or (name in variables_of(unit) and counterpart in variables_of(other)):
            first_counterpart = renamed.setdefault(name, counterpart)
            if counterpart != first_counterpart:
                unexpected = first_counterpart if name == counterpart else counterpart
                comparison.add_value(name, unexpected)
        elif name != counterpart or not names_agree([name], unit, other, facts):
            comparison.add_value(name, counterpart)
