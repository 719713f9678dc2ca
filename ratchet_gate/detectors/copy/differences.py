"""Compare the paired steps of a run on their LibCST nodes, and say what differs."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

import libcst as cst

from ratchet_gate.detectors.copy.runs import Run
from ratchet_gate.python.cst import fragments, strings, syntax, tokens
from ratchet_gate.python.cst.mentions import is_variable
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.spelling import spelling
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.python.text.steps import Step

_WORD = re.compile(rf"[^\W_](?:(?!_){NAME_CHARACTER})*")


class Value(NamedTuple):
    """The source of something that a shared function could take as an argument."""

    own: str
    theirs: str


@dataclass
class Comparison:
    size: int = 0  # of what is equal, in tokens
    values: dict[Value, None] = field(default_factory=dict)  # that differ, as a set in order
    changed: set[Step] = field(default_factory=set)  # steps that one side lacks, or has otherwise
    names: list[tuple[str, str]] = field(default_factory=list)  # each, with its counterpart

    @property
    def parameters(self) -> int:
        """`"gift"` for `"card"`, and `"No gift found"` for `"No card found"`, need only one."""
        return len(set(map(_words_that_differ, self.values)))


def compare(run: Run, facts: Facts) -> Comparison:
    comparison = Comparison()
    seen = set()
    for step, counterpart in run.pairs:
        own = _compare_steps(step, counterpart)
        # Lines of one form, each with other values, are a list: they share only their form.
        is_another_item = step.key in seen and own.values
        seen.add(step.key)
        if not is_another_item:
            comparison.size += own.size
        comparison.values |= own.values
        comparison.changed |= own.changed
        comparison.names += own.names
    comparison.changed.update(run.unpaired, run.nested_otherwise)
    _compare_names(run.copy.unit, run.original.unit, comparison, facts)
    return comparison


def _compare_steps(step: Step, counterpart: Step) -> Comparison:
    text = step.line.line_text.strip()
    if text != counterpart.line.line_text.strip():
        return _compare_nodes(step, counterpart)
    # Most pasted lines are word for word. Then only the original is read, once for all its copies.
    known = counterpart.line.memo
    if counterpart not in known:
        known[counterpart] = _compare_nodes(counterpart, counterpart)
    comparison: Comparison = known[counterpart]
    return comparison


def _compare_nodes(step: Step, counterpart: Step) -> Comparison:
    own = fragments.node_of(step.line)
    theirs = fragments.node_of(counterpart.line)
    if type(own) is not type(theirs):
        # One value may be returned here, and assigned there.
        own = getattr(own, "value", None) or own
        theirs = getattr(theirs, "value", None) or theirs
    comparison = Comparison()
    if not _compare_trees(own, theirs, comparison):
        comparison.changed.add(step)
    if _only_passes_on(own):
        comparison.size = 0
    return comparison


def _only_passes_on(node: cst.CSTNode) -> bool:
    """`self.a = a` and `super().__init__(a)` only repeat a signature: they are no logic."""
    match node:
        case cst.Assign([cst.AssignTarget(cst.Attribute())], value):
            return isinstance(value, cst.Name)
        case cst.AnnAssign(cst.Attribute(), value=value):
            return isinstance(value, cst.Name)
        case cst.Expr(cst.Call(cst.Attribute(cst.Call(cst.Name("super"))), arguments)):
            return all(isinstance(argument.value, cst.Name) for argument in arguments)
    return False


def _compare_trees(own: cst.CSTNode, theirs: cst.CSTNode, comparison: Comparison) -> bool:
    """Adds to the comparison. Gives whether the two are equal but for names and values."""
    is_alike = True
    stack: list[tuple[tokens.Part, tokens.Part]] = [(own, theirs)]
    while stack:
        one, other = stack.pop()
        if isinstance(one, tokens.Word) and isinstance(other, tokens.Word):
            if one == other:
                comparison.size += 1
            else:
                comparison.values[Value(one.value, other.value)] = None
        elif isinstance(one, (str, tokens.Word)) or isinstance(other, (str, tokens.Word)):
            continue
        elif type(one) is cst.Name and type(other) is cst.Name:
            comparison.names.append((one.value, other.value))
            comparison.size += 1
        elif not _hand_on_one_name(one, other):
            own_parts = tokens.parts_of(one)
            their_parts = tokens.parts_of(other)
            if _outline(own_parts) == _outline(their_parts):
                comparison.size += tokens.own_size(one)
                stack += reversed(list(zip(own_parts, their_parts, strict=True)))
            elif _are_variable_and_attribute(one, other):
                comparison.size += 1
            elif _is_value(one) and _is_value(other):
                comparison.values[Value(syntax.bare_line(one), syntax.bare_line(other))] = None
            else:
                is_alike = False
                if type(one) is type(other):
                    stack += _matching_parts(own_parts, their_parts)
    return is_alike


def _hand_on_one_name(one: cst.CSTNode, other: cst.CSTNode) -> bool:
    """Whether both are an argument such as `a=a`. A row of those only repeats a signature."""
    if type(one) is not cst.Arg or type(other) is not cst.Arg or not one.keyword:
        return False
    names = map(syntax.dotted, [one.value, other.keyword, other.value])
    return set(names) == {(one.keyword.value,)}


def _outline(parts: Sequence[tokens.Part]) -> list[str | bool]:
    """A node's own spelling, without what its children and words say."""
    return [part if isinstance(part, str) else isinstance(part, tokens.Word) for part in parts]


def _are_variable_and_attribute(one: cst.CSTNode, other: cst.CSTNode) -> bool:
    """`rows` and `self.rows`, as when a method is pasted into a function."""
    name = syntax.last_name(one)
    return {syntax.dotted(one), syntax.dotted(other)} == {(name,), ("self", name)}


def _is_value(node: cst.CSTNode) -> bool:
    """Whether it could be passed as an argument as it stands."""
    if isinstance(node, (*strings.STRINGS, cst.BaseNumber)) or syntax.dotted(node):
        return True
    if isinstance(node, cst.List | cst.Tuple | cst.Set):
        return all(_is_value(element.value) for element in node.elements)
    return False


def _matching_parts(
    own: Sequence[tokens.Part], theirs: Sequence[tokens.Part]
) -> list[tuple[tokens.Part, tokens.Part]]:
    """Of two calls or dictionaries, one of which has more arguments or entries."""
    matcher = SequenceMatcher(None, list(map(_label, own)), list(map(_label, theirs)))
    pairs: list[tuple[tokens.Part, tokens.Part]] = []
    for start, their_start, length in matcher.get_matching_blocks():
        pairs += zip(own[start : start + length], theirs[their_start:], strict=False)
    return pairs


def _label(part: tokens.Part) -> object:
    match part:
        case cst.Arg(keyword=cst.Name(name)):
            return name
        case cst.DictElement(key):
            return strings.text_of(key)
    return type(part) if isinstance(part, cst.CSTNode) else part


def _compare_names(unit: Statement, other: Statement, comparison: Comparison, facts: Facts) -> None:
    """A variable may have another name throughout. Any other name must mean the same."""
    renamed: dict[str, str] = {}
    for name, counterpart in dict.fromkeys(comparison.names):
        is_one_name = name == counterpart and unit.module is other.module
        if is_one_name or (is_variable(name, unit) and is_variable(counterpart, other)):
            first_counterpart = renamed.setdefault(name, counterpart)
            if counterpart != first_counterpart:
                unexpected = first_counterpart if name == counterpart else counterpart
                comparison.values[Value(name, unexpected)] = None
        elif name != counterpart or not names_agree([name], unit, other, facts):
            comparison.values[Value(name, counterpart)] = None


def _words_that_differ(value: Value) -> Hashable:
    own = frozenset(_WORD.findall(spelling(value.own).lower()))
    theirs = frozenset(_WORD.findall(spelling(value.theirs).lower()))
    if own == theirs:
        return value.own.replace("'", '"'), value.theirs.replace("'", '"')
    return own - theirs, theirs - own
