"""Whether two functions that look equal are so for certain, wherever each of them stands."""

import ast
import builtins
import re

from ratchet_gate import paths
from ratchet_gate.plan import DoubtError
from ratchet_gate.planning import hidden, names, uses
from ratchet_gate.python.facts.equivalence import is_changed
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Role, Statement, definitions, memoized, nodes
from ratchet_gate.python.model.shape import body_shape, same, variables_of

# Code that can tell which function, class or module it stands in, or what its variables are called.
_SEE_THEIR_PLACE = re.compile(r"locals|vars|dir|eval|exec|__(?!import__)\w+")
_SEE_THEIR_CALLER = ("_getframe", "currentframe", "warn")
_MUTABLE = (ast.List, ast.Dict, ast.Set, *nodes.COMPREHENSIONS)
_FREEZING = ("compile", "frozenset")
_OFTEN_PATCHED = ("open", "print", "input")  # in one module, though they are builtins


def require_same_meaning(copy: Statement, original: Statement, facts: Facts) -> None:
    """For a finding it is enough that names mean the like. For a fix they must mean the same."""
    if any(map(_knows_its_place, copy.descendants())):
        raise DoubtError("make sure that the code does not depend on where it stands")
    if _visible_names(copy) != _visible_names(original):
        raise DoubtError("give its inner functions and printed variables the names of the twin's")
    for function in (copy, original):
        if any(map(_describes_itself, function.descendants())):
            raise DoubtError("compare the types and docstrings of their inner functions")
        for name in variables_of(function):  # a shape takes them for variables everywhere in it
            own = [use for use in function.uses(name) if use.is_bare and use.line is not function]
            if name != function.name and not all(use.scope.home_of(name).is_local for use in own):
                raise DoubtError(f"rename the `{name}` in `{function.name}`, which hides a global")
    if copy.module is original.module:
        return
    has_relative_import = any(each.level for line in copy.lines() for each in line.imports)
    if has_relative_import and paths.parent(copy.path) != paths.parent(original.path):
        raise DoubtError("make sure that the relative import in it leads to the same module")
    if names.is_in_sys_modules(paths.module_name(original.path), facts):
        raise DoubtError(f"make sure that no test puts a stand-in in the place of {original.path}")
    for name in sorted(body_shape(copy).free_names | _globals_in_strings(copy)):
        if not _is_one_thing(name, copy, original, facts):
            raise DoubtError(f"make sure that `{name}` of {original.path} will do here too")
        if name in _OFTEN_PATCHED or not hasattr(builtins, name):
            names.require_unpatched(name, copy.module, facts)
            names.require_unpatched(name, original.module, facts)


def _knows_its_place(line: Statement) -> bool:
    if line.kind in ("global", "class") or any(name in line.own_uses for name in _SEE_THEIR_CALLER):
        return True
    for name, own in line.own_uses.items():
        is_unbound = any(use.is_bare and not use.scope.bindings(name) for use in own)
        if is_unbound and _SEE_THEIR_PLACE.fullmatch(name):
            return True
        if name.startswith("__") and not name.endswith("__"):  # each class mangles it in its way
            return True
    return False


def _describes_itself(line: Statement) -> bool:
    """A shape leaves these out, but a framework reads them."""
    if line.kind != "def":
        return False
    types = [each.node.annotation for each in definitions.parameters_of(line)]
    return any([*types, line.node.returns, definitions.docstring_of(line)])


def _quoted_words(function: Statement) -> set[str]:
    """A library may look them up, as pandas does for "size > @LIMIT"."""
    uses = [use for line in function.descendants() for own in line.own_uses.values() for use in own]
    return {use.name for use in uses if use.is_string and len(use.name) > 1}


def _globals_in_strings(function: Statement) -> set[str]:
    bindings = map(function.module.scope.bindings, _quoted_words(function))
    return {each.name for own in bindings for each in own if each.role is Role.ASSIGNED}


@memoized
def _visible_names(function: Statement) -> list[str]:
    """The local names that other code can see, which a shape leaves out."""
    quoted = _quoted_words(function)
    found = []
    for line in function.descendants():
        parts = list(nodes.walk(line.node))
        passed = {
            item.value
            for node in parts
            if isinstance(node, ast.Call)
            for item in nodes.items_of(node)
        }
        for node in parts:
            if isinstance(node, (*nodes.FUNCTIONS, ast.Lambda)) and node not in passed:
                found += [line.name, *(each.name for each in nodes.parameters_in(node.args))]
            elif isinstance(node, ast.Name):
                found.append(node.id if node.id in quoted else "")
    return found


def _is_one_thing(name: str, copy: Statement, original: Statement, facts: Facts) -> bool:
    if not all(names.is_settled((name,), each.module, facts) for each in (copy, original)):
        return False
    targets = {facts.resolver.meaning_in((name,), each.inner_scope) for each in (copy, original)}
    definitions_of_it = [each for each in targets if isinstance(each, Statement)]
    if any(not each.name and is_changed(name, each) for each in definitions_of_it):
        return False
    for target in definitions_of_it:
        names.require_one_value(target, facts)
    if len(targets) == 1:
        return None not in targets or name == "__import__"
    if len(definitions_of_it) != 2 or not all(map(_is_immutable, definitions_of_it)):
        return False
    for constant in definitions_of_it:  # either may be set from outside, by a computed name
        hidden.require_no_hidden_use(uses.subject_of(constant), facts)
    return same(*map(definitions.value_of, definitions_of_it))


def _is_immutable(line: Statement) -> bool:
    value = definitions.value_of(line)
    if value and nodes.called_name(value) in _FREEZING:
        arguments = [item.value for item in nodes.items_of(value)]
        is_of_variable = any(isinstance(each, ast.Name) for each in arguments)
        return not is_of_variable and not any(nodes.holds(each, ast.Call) for each in arguments)
    return value is not None and not nodes.holds(value, ast.Name, *_MUTABLE)
