"""Whether a tuple would do in the place of a slice. Slices of text stay text; batches do not."""

import re

import libcst as cst

from ratchet_gate.detectors.stdlib.matching import annotation_of
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_SEQUENCE_TYPES = ("list", "List", "tuple", "Tuple", "Sequence")
_SEQUENCE_MAKERS = ("list", "sorted", "tuple")
_PLURAL_NAME = re.compile(r"(?<!byte)(?<!content)(?<![sui])s$|li?st$")


def holds_items(items: cst.CSTNode, line: Statement, facts: Facts) -> bool:
    """Whether it is declared or built as a list, or else is named like one."""
    name = syntax.last_name(items)
    is_named_like_one = bool(_PLURAL_NAME.search(name.lower()))
    for reference in facts.references.beside(line, name):
        annotation = annotation_of(reference)
        value = _value_given_to(reference)
        if _is_sequence_type(annotation) or _makes_a_sequence(value):
            return True
        is_other_type = annotation and not isinstance(annotation, strings.STRINGS)
        if is_other_type or _starts_with_text(value):
            is_named_like_one = False
    return is_named_like_one


def needs_its_type(line: Statement) -> bool:
    """Whether a slice is joined as text, or has a method called that a tuple may lack."""
    slice_names = set()
    used_as_objects = set()
    for node in syntax.walk(fragments.parse_block(line)):
        match node:
            case cst.Assign([cst.AssignTarget(target)], value) if _is_slice(value):
                slice_names.add(syntax.last_name(target))
            case cst.Attribute(value) if _is_slice(value):
                return True
            case cst.Attribute(cst.Name(name) | cst.Attribute(attr=cst.Name(name))):
                used_as_objects.add(name)
            case cst.Call(cst.Attribute(attr=cst.Name("join")), [cst.Arg(joined)]):
                if isinstance(joined, cst.BaseSimpleComp) and _is_slice(joined.elt):
                    return True
    return bool(slice_names & used_as_objects)


def _value_given_to(reference: Reference) -> cst.CSTNode | None:
    """By an assignment, or as a default or a keyword argument."""
    if reference.how is How.READ:
        return None
    for outer in reference.around():
        match outer:
            case cst.Assign(value=value) | cst.Arg(value=value) | cst.Param(default=value):
                return value
            case cst.AssignTarget():
                continue
        break
    return None


def _is_sequence_type(annotation: cst.CSTNode | None) -> bool:
    while isinstance(annotation, cst.BinaryOperation):  # list[str] | None
        annotation = annotation.left
    if isinstance(annotation, cst.Subscript):
        annotation = annotation.value
    return syntax.last_name(annotation) in _SEQUENCE_TYPES


def _makes_a_sequence(value: cst.CSTNode | None) -> bool:
    match value:
        case cst.List() | cst.ListComp():
            return True
        case cst.Call(cst.Name(maker)):
            return maker in _SEQUENCE_MAKERS
        case cst.BinaryOperation(left) | cst.Subscript(left):
            return _makes_a_sequence(left)
    return False


def _starts_with_text(value: cst.CSTNode | None) -> bool:
    """As in `"a"`, `"%d" % a` and `"".join(a)`."""
    match value:
        case cst.BinaryOperation(left) | cst.Call(left) | cst.Attribute(left) | cst.Subscript(left):
            return _starts_with_text(left)
    return isinstance(value, strings.STRINGS)


def _is_slice(node: cst.CSTNode) -> bool:
    match node:
        case cst.Subscript(slice=[cst.SubscriptElement(cst.Slice())]):
            return True
    return False
