"""Which class of the repository a value has, where an annotation or a constructor call says so."""

import re
from typing import NamedTuple

import libcst as cst

from ratchet_gate.python.cst import definitions, fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.classes import Classes
from ratchet_gate.python.facts.references import References
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.statement import Statement

_COLLECTIONS = ("list", "set", "frozenset", "sequence", "iterable", "iterator", "collection")
_MAPPINGS = ("dict", "defaultdict", "ordereddict", "mapping", "mutablemapping")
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
                bindings = _in_effect(self.bindings(name, line.outermost), line)
                if len(bindings) == 1:
                    return self._type_bound_by(bindings[0], steps + 1)
            case cst.Attribute():
                return self._type_of_attribute(node, line, steps + 1)
            case cst.Subscript(holder, [cst.SubscriptElement(cst.Index())]):
                collection = self._type_of(holder, line, steps + 1)
                return _element_of(collection, _COLLECTIONS + _MAPPINGS)
            case cst.Call(cst.Name("sorted" | "reversed" | "list"), [cst.Arg(items), *_]):
                collection = self._type_of(items, line, steps + 1)
                return collection if _element_of(collection, _COLLECTIONS) else None
            case cst.Call(cst.Attribute(holder, cst.Name("get")), [_]):
                value = _element_of(self._type_of(holder, line, steps + 1), _MAPPINGS)
                return value._replace(may_be_none=True) if value else None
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
                item = _element_of(self._type_of(items, line, steps), _COLLECTIONS)
                return item or self._type_in_view(items, "values", line, steps)
            case [element, cst.Tuple([_, last]), cst.For(iter=items) | cst.CompFor(iter=items), *_]:
                return self._type_in_view(items, "items", line, steps) if element is last else None
        return None

    def _type_in_view(
        self, node: cst.CSTNode, view: str, line: Statement, steps: int
    ) -> _Type | None:
        """Of the values in `mapping.values()`, or in pairs such as `mapping.items()` gives."""
        match node:
            case cst.Call(cst.Name("enumerate"), [cst.Arg(items), *_]) if view == "items":
                return _element_of(self._type_of(items, line, steps), _COLLECTIONS)
            case cst.Call(cst.Attribute(mapping, cst.Name(name)), []) if name == view:
                return _element_of(self._type_of(mapping, line, steps), _MAPPINGS)
        return None

    def _type_of_attribute(self, node: cst.Attribute, line: Statement, steps: int) -> _Type | None:
        declaration = self._only_declaration(node, line, steps)
        if not declaration or declaration.keyword:
            return None
        match fragments.parse_line(declaration):
            case cst.SimpleStatementLine([cst.AnnAssign(_, cst.Annotation(annotation), value)]):
                is_none = _is_set_to_none(node.attr.value, value, declaration)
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
        return _result_of(callee)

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


def _is_set_to_none(name: str, default: cst.CSTNode | None, declaration: Statement) -> bool:
    """Whatever its annotation says."""
    if default and "None" in syntax.names_in(default):
        return True
    reset = re.compile(rf"\.{re.escape(name)}\s*=[\s(]*None\b")
    return any(reset.search(line.code) for line in declaration.module.mentioning(name))


def _in_effect(bindings: list[Reference], line: Statement) -> list[Reference]:
    """Inside a loop, its variable has no value from elsewhere."""
    for binding in reversed(bindings):
        loop = binding.line
        is_in_loop = loop.first_word == "for" and loop is not line and loop.holds(line)
        if is_in_loop and loop.unit is line.unit:
            return [each for each in bindings if loop.holds(each.line)]
    return bindings


def _result_of(function: Statement) -> _Type | None:
    if definitions.decorator_names(function) - definitions.BINDING_DECORATORS - {"abstractmethod"}:
        return None
    returns = definitions.signature_of(function).returns
    return _annotated(returns.annotation, function) if returns else None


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


def _element_of(container: _Type | None, kinds: tuple[str, ...]) -> _Type | None:
    """The items of a collection and the values of a mapping are both named last."""
    match container:
        case _Type(cst.Subscript(outer, [*_, cst.SubscriptElement(cst.Index(inner))]), line):
            if syntax.last_name(outer).lower() in kinds:
                return _annotated(inner, line)
    return None
