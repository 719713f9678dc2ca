"""Which class of the repository a value has, where an annotation or a constructor call says so."""

from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import definitions, fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.classes import Classes
from ratchet_gate.python.facts.references import References
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.statement import Statement

_COLLECTIONS = ("list", "set", "frozenset", "sequence", "iterable", "iterator", "collection")
_MOST_STEPS = 6  # variables can be assigned from each other in a circle


class Known(NamedTuple):
    definition: Statement
    may_be_none: bool = False


class _Type(NamedTuple):
    """An annotation, and the line on which its names are to be looked up."""

    node: cst.CSTNode
    line: Statement
    may_be_none: bool = False


class Values:
    def __init__(self, resolver: Resolver, references: References, classes: Classes) -> None:
        self._resolver = resolver
        self._references = references
        self._classes = classes

    def class_of(self, node: cst.CSTNode, line: Statement, steps: int = 0) -> Known | None:
        """The value may also be of a subclass."""
        owner = receiver_class(node, line)
        if owner:
            return Known(owner)
        found = self._type_of(node, line, steps)
        if not found:
            return None
        target = self._resolver.resolve(syntax.dotted(found.node), found.line)
        if isinstance(target, Statement) and target.keyword == "class":
            return Known(target, found.may_be_none)
        return None

    def bindings(self, name: str, function: Statement) -> list[Reference]:
        """Each place in a function that gives a variable a value, its parameter included."""
        found = []
        for reference in self._references.within(function, name):
            binds = reference.how in (How.ASSIGNED, How.DEFINED, How.IMPORTED, How.DECLARED)
            if binds and reference.names == (name,):
                found.append(reference)
        return found

    def _type_of(self, node: cst.CSTNode, line: Statement, steps: int) -> _Type | None:
        if steps > _MOST_STEPS:
            return None
        match node:
            case cst.Await(inner):
                return self._type_of(inner, line, steps)
            case cst.Name(name) if line.unit.keyword == "def":
                bindings = self.bindings(name, line.outermost)
                if len(bindings) == 1:
                    return self._type_bound_by(bindings[0], steps + 1)
            case cst.Attribute():
                return self._type_of_attribute(node, line, steps + 1)
            case cst.Call(function):
                return self._type_of_result(function, line, steps + 1)
        return None

    def _type_bound_by(self, binding: Reference, steps: int) -> _Type | None:
        line = binding.line
        match list(binding.around()):
            case [cst.Param(annotation=cst.Annotation(node), star="", default=default), *_]:
                return _annotated(node, line, may_be_none=syntax.dotted(default) == ("None",))
            case [cst.AnnAssign(annotation=cst.Annotation(node)), *_]:
                return _annotated(node, line)
            case [cst.AssignTarget(), cst.Assign(value=value), *_]:
                return self._type_of(value, line, steps)
            case [cst.For(iter=items) | cst.CompFor(iter=items), *_]:
                return _item_of(self._type_of(items, line, steps))
        return None

    def _type_of_attribute(self, node: cst.Attribute, line: Statement, steps: int) -> _Type | None:
        declaration = self._only_declaration(node, line, steps)
        if not declaration or declaration.keyword:
            return None
        match fragments.parse_line(declaration):
            case cst.SimpleStatementLine([cst.AnnAssign(_, cst.Annotation(annotation), value)]):
                is_none = syntax.dotted(value) == ("None",)
                return _annotated(annotation, declaration, may_be_none=is_none)
            case cst.SimpleStatementLine([cst.Assign([_], value)]) if not declaration.owner:
                return self._type_of(value, declaration, steps)
        return None

    def _type_of_result(self, function: cst.CSTNode, line: Statement, steps: int) -> _Type | None:
        callee = self._resolver.resolve(syntax.dotted(function), line)
        if not (isinstance(callee, Statement) and callee.keyword):
            callee = self._only_declaration(function, line, steps)
        if not isinstance(callee, Statement) or not callee.keyword:
            return None
        if callee.keyword == "class":
            return _Type(cst.Name(callee.name), callee)
        if definitions.decorator_names(callee) - definitions.BINDING_DECORATORS:
            return None
        returns = definitions.signature_of(callee).returns
        return _annotated(returns.annotation, callee) if returns else None

    def _only_declaration(self, node: cst.CSTNode, line: Statement, steps: int) -> Statement | None:
        """Of an attribute or method, in the class of the value that it is taken from."""
        if not isinstance(node, cst.Attribute):
            return None
        holder = self.class_of(node.value, line, steps)
        if not holder:
            return None
        found = self._classes.declarations(holder.definition, node.attr.value)
        return found[0] if len(found) == 1 else None


def receiver_class(node: cst.CSTNode, line: Statement) -> Statement | None:
    """The class whose `self` or `cls` this is."""
    if syntax.dotted(node) not in (("self",), ("cls",)):
        return None
    scope = line.scope
    while scope and scope.keyword == "def" and not scope.owner:
        scope = scope.scope
    if not scope or scope.keyword != "def":
        return None
    return scope.owner if definitions.receiver_of(scope) == syntax.last_name(node) else None


def _annotated(node: cst.CSTNode, line: Statement, *, may_be_none: bool = False) -> _Type:
    """Without quotes, `Optional` and `| None`."""
    match node:
        case cst.BinaryOperation(inner, cst.BitOr(), cst.Name("None")):
            return _annotated(inner, line, may_be_none=True)
        case cst.Subscript(outer, [cst.SubscriptElement(cst.Index(inner))]):
            if syntax.last_name(outer) == "Optional":
                return _annotated(inner, line, may_be_none=True)
    text = strings.text_of(node) or ""
    return _Type(cst.Name(text) if text.isidentifier() else node, line, may_be_none)


def _item_of(collection: _Type | None) -> _Type | None:
    match collection:
        case _Type(cst.Subscript(outer, [cst.SubscriptElement(cst.Index(inner))]), line):
            if syntax.last_name(outer).lower() in _COLLECTIONS:
                return _annotated(inner, line)
    return None
