"""Which class of the repository a value has, where an annotation or a constructor call says so."""

import ast
from typing import NamedTuple

from ratchet_gate.python.facts.classes import Classes
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.model import Binding, Role, Statement, definitions, nodes

_COLLECTIONS = ("list", "set", "frozenset", "sequence", "iterable", "iterator", "collection")
_MAPPINGS = ("dict", "defaultdict", "ordereddict", "mapping", "mutablemapping")
_MOST_STEPS = 6  # variables can be assigned from each other in a circle
_LOOPS = (ast.For, ast.AsyncFor, ast.comprehension)


class Instance(NamedTuple):
    definition: Statement  # its class, or an ancestor of that
    may_be_none: bool = False


class _Type(NamedTuple):
    """An annotation and the line on which its names are looked up, or a class and its own line."""

    node: ast.AST
    line: Statement
    may_be_none: bool = False


class Values:
    def __init__(self, resolver: Resolver, classes: Classes) -> None:
        self._resolver = resolver
        self._classes = classes

    def class_of(self, node: ast.AST, line: Statement, steps: int = 0) -> Instance | None:
        if method := method_receiving(node, line):
            return Instance(method.owner) if method.owner else None
        found = self._type_of(node, line, steps)
        if not found:
            return None
        if found.node is found.line.node:
            return Instance(found.line)
        match self._resolver.meanings(nodes.dotted(found.node), found.line.scope_of(found.node)):
            case [Statement(kind="class") as definition, *others]:
                if not any(isinstance(each, Statement) and each.name for each in others):
                    return Instance(definition, found.may_be_none)
        return None

    def _type_of(self, node: ast.AST, line: Statement, steps: int) -> _Type | None:
        if steps > _MOST_STEPS:
            return None
        steps += 1
        match node:
            case ast.Name(name):
                home = line.scope_of(node).home_of(name)
                bindings = _in_effect(home.bindings(name), line) if home.is_local else []
                return self._type_bound_by(bindings[0], steps) if len(bindings) == 1 else None
            case ast.IfExp(_, chosen, ast.Constant(None)):
                if optional := self._type_of(chosen, line, steps):
                    return optional._replace(may_be_none=True)
            case ast.Attribute():
                return self._type_of_attribute(node, line, steps)
            case ast.Subscript(holder, key) if not isinstance(key, ast.Slice | ast.Tuple):
                return _element_of(self._type_of(holder, line, steps), _COLLECTIONS + _MAPPINGS)
            case ast.Call(ast.Name("sorted" | "reversed" | "list"), [items, *_]):
                collection = self._type_of(items, line, steps)
                return collection if _element_of(collection, _COLLECTIONS) else None
            case ast.Call(ast.Attribute(holder, "get"), [_], []):
                value = _element_of(self._type_of(holder, line, steps), _MAPPINGS)
                return value._replace(may_be_none=True) if value else None
            case ast.Call(function) | ast.Await(ast.Call(function)):
                return self._type_of_result(function, line, steps, isinstance(node, ast.Await))
        return None

    def _type_bound_by(self, binding: Binding, steps: int) -> _Type | None:
        line = binding.line
        parameter = binding.parameter
        if parameter and parameter.star:
            return None
        if binding.annotation:
            is_none = nodes.is_constant(parameter.default if parameter else binding.value, None)
            return _annotated(binding.annotation, line, may_be_none=is_none)
        if binding.value:
            return self._type_of(binding.value, line, steps)
        match binding.around():
            case [loop, *_] if isinstance(loop, _LOOPS):
                item = _element_of(self._type_of(loop.iter, line, steps), _COLLECTIONS)
                return item or self._type_in_view(loop.iter, "values", line, steps)
            case [ast.Tuple([_, last]), loop, *_] if isinstance(loop, _LOOPS):
                if last is binding.node:
                    return self._type_in_view(loop.iter, "items", line, steps)
        return None

    def _type_in_view(self, node: ast.AST, view: str, line: Statement, steps: int) -> _Type | None:
        """Of the values in `mapping.values()`, or in pairs such as `mapping.items()` gives."""
        match node:
            case ast.Call(ast.Name("enumerate"), [items, *_]) if view == "items":
                return _element_of(self._type_of(items, line, steps), _COLLECTIONS)
            case ast.Call(ast.Attribute(mapping, name), [], []) if name == view:
                return _element_of(self._type_of(mapping, line, steps), _MAPPINGS)
        return None

    def _type_of_attribute(self, node: ast.Attribute, line: Statement, steps: int) -> _Type | None:
        declaration = self._only_declaration(node, line, steps)
        match declaration:
            case Statement(node=ast.AnnAssign(_, annotation, value)):
                is_none = _is_set_to_none(node.attr, value, declaration)
                return _annotated(annotation, declaration, may_be_none=is_none)
            case Statement(node=ast.Assign([ast.Attribute()], value), owner=None):
                setters = [use for use in declaration.module.uses(node.attr) if use.is_set]
                if not any(use.is_attribute and use.names[:-1] != ("self",) for use in setters):
                    return self._type_of(value, declaration, steps)
        return None

    def _type_of_result(
        self, function: ast.AST, line: Statement, steps: int, is_awaited: bool
    ) -> _Type | None:
        callee = self._resolver.meaning(function, line)
        if not (isinstance(callee, Statement) and callee.name):
            callee = self._only_declaration(function, line, steps)
        if not callee or not callee.name or callee.is_async != is_awaited:
            return None
        if callee.kind == "class":
            return None if "__new__" in callee.members else _Type(callee.node, callee)
        decorators = definitions.decorator_names(callee) - {"abstractmethod"}
        if not callee.node.returns or decorators - definitions.BINDING_DECORATORS:
            return None
        return _annotated(callee.node.returns, callee)

    def _only_declaration(self, node: ast.AST, line: Statement, steps: int) -> Statement | None:
        """Of an attribute or method, in the class of the value that it is taken from."""
        if not isinstance(node, ast.Attribute):
            return None
        holder = self.class_of(node.value, line, steps)
        found = self._classes.declarations(holder.definition, node.attr) if holder else []
        return found[0] if len(found) == 1 else None


def method_receiving(node: ast.AST, line: Statement) -> Statement | None:
    """The method whose `self` or `cls` this is."""
    if not isinstance(node, ast.Name) or node.id not in ("self", "cls"):
        return None
    match line.scope_of(node).bindings(node.id):
        case [Binding(role=Role.PARAMETER) as binding] if binding.scope.kind == "function":
            if definitions.receiver_of(binding.line) == node.id:
                return binding.line
    return None


def _is_set_to_none(name: str, default: ast.AST | None, declaration: Statement) -> bool:
    """Whatever its annotation says."""
    if default and any(nodes.is_constant(node, None) for node in nodes.walk(default)):
        return True
    setters = [use for use in declaration.module.uses(name) if use.is_attribute and use.is_set]
    return any(nodes.is_constant(getattr(use.line.node, "value", None), None) for use in setters)


def _in_effect(bindings: list[Binding], line: Statement) -> list[Binding]:
    """Inside a loop, its variable has only the values that the loop gives it."""
    for binding in reversed(bindings):
        loop = binding.line
        is_in_loop = loop.kind == "for" and loop is not line and loop.holds(line)
        if is_in_loop and loop.unit is line.unit:
            return [each for each in bindings if loop.holds(each.line)]
    return bindings


def _annotated(node: ast.AST, line: Statement, *, may_be_none: bool = False) -> _Type:
    """Without quotes, `Optional` and `| None`."""
    match node:
        case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)):
            return _annotated(inner, line, may_be_none=True)
        case ast.Subscript(outer, inner) if nodes.last_name(outer) == "Optional":
            return _annotated(inner, line, may_be_none=True)
        case ast.Constant(str(text)) if text.isidentifier():
            is_variable = text in [each.name for each in getattr(line.node, "type_params", ())]
            return _Type(node if is_variable else ast.Name(text), line, may_be_none)
    return _Type(node, line, may_be_none)


def _element_of(container: _Type | None, kinds: tuple[str, ...]) -> _Type | None:
    """The items of a collection and the values of a mapping are both named last."""
    match container:
        case _Type(ast.Subscript(outer, ast.Tuple([*_, inner]) | inner), line):
            if nodes.last_name(outer).lower() in kinds:
                return _annotated(inner, line)
    return None
