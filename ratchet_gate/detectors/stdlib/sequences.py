"""Whether a tuple would do in the place of a slice. Slices of text stay text; batches do not."""

import ast
import re

from ratchet_gate.detectors.stdlib.matching import annotations_of
from ratchet_gate.python.model import Binding, Role, Statement, Use, nodes

_SEQUENCE_TYPES = ("list", "List", "tuple", "Tuple", "Sequence")
_SEQUENCE_MAKERS = ("list", "sorted", "tuple")
_PLURAL_NAME = re.compile(r"(?<!byte)(?<!content)(?<![sui])s$|li?st$")


def holds_items(items: ast.expr, line: Statement) -> bool:
    """Whether it is declared or built as a list, or else is named like one."""
    name = nodes.last_name(items)
    types = annotations_of(name, line)
    values = list(map(_value_given_to, (line.enclosing or line.module).uses(name)))
    if any(map(_is_sequence_type, types)) or any(map(_makes_a_sequence, values)):
        return True
    if not all(map(nodes.is_string, types)) or any(map(_starts_with_text, values)):
        return False
    return bool(_PLURAL_NAME.search(name.lower()))


def needs_its_type(line: Statement) -> bool:
    """Whether a slice is joined as text, or has a method called that a tuple may lack."""
    slice_names = set()
    used_as_objects = set()
    for node in line.walk():
        match node:
            case ast.Assign([target], value) if _is_slice(value):
                slice_names.add(nodes.last_name(target))
            case ast.Attribute(value) if _is_slice(value):
                return True
            case ast.Attribute(value):
                used_as_objects.add(nodes.last_name(value))
            case ast.Call(ast.Attribute(attr="join"), [joined]):
                if _is_slice(getattr(joined, "elt", None)):
                    return True
    return bool(slice_names & used_as_objects)


def _value_given_to(use: Use) -> ast.AST | None:
    """By an assignment, or as a default or a keyword argument."""
    if isinstance(use, Binding) and use.parameter:
        return use.parameter.default
    holder = use.node if use.role is Role.KEYWORD else use.parent
    is_given = not use.is_read and isinstance(holder, ast.Assign | ast.keyword)
    return holder.value if is_given else None


def _is_sequence_type(annotation: ast.expr) -> bool:
    kind = annotation.value if isinstance(annotation, ast.Subscript) else annotation
    return nodes.last_name(kind) in _SEQUENCE_TYPES


def _makes_a_sequence(value: ast.AST | None) -> bool:
    match value:
        case ast.Call(ast.Name(maker)):
            return maker in _SEQUENCE_MAKERS
        case ast.BinOp(left) | ast.Subscript(left):
            return _makes_a_sequence(left)
    return isinstance(value, ast.List | ast.ListComp)


def _starts_with_text(value: ast.AST | None) -> bool:
    """As in `"a"`, `"%d" % a` and `"".join(a)`."""
    match value:
        case ast.BinOp(left) | ast.Call(left) | ast.Attribute(left) | ast.Subscript(left):
            return _starts_with_text(left)
    return nodes.is_string(value)


def _is_slice(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
