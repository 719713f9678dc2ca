"""Whether two functions that look equal are so for certain, wherever each of them stands."""

import builtins
import re

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning import hidden, names, uses
from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.python.cst import definitions, fragments, syntax
from ratchet_gate.python.cst.bindings import binding
from ratchet_gate.python.cst.shape import body_shape, same
from ratchet_gate.python.facts.equivalence import is_changed
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement

# Code that can tell which function, class or module it stands in, or what its variables are called.
_KNOWS_ITS_PLACE = re.compile(
    r"(?<![.\w])((locals|vars|dir|eval|exec)\(|global\b|class\b|__(?!import__)\w+)"
    r"|\.__\w+(?<!__)\b|\b(_getframe|currentframe|warn)\b"
)
_MUTABLE = (cst.List, cst.Dict, cst.Set, cst.BaseComp)
_FREEZING = ("compile", "frozenset")
_OFTEN_PATCHED = ("open", "print", "input")  # in one module, though they are builtins


def require_same_meaning(copy: Statement, original: Statement, facts: Facts) -> None:
    """For a finding it is enough that names mean the like. For a fix they must mean the same."""
    if _KNOWS_ITS_PLACE.search(copy.module.code, copy.line_end, copy.end):
        raise DoubtError("make sure that the code does not depend on where it stands")
    if _visible_names(copy) != _visible_names(original):
        raise DoubtError("give its inner functions and printed variables the names of the twin's")
    for function in (copy, original):
        if any(map(_describes_itself, function.descendants())):
            raise DoubtError("compare the types and docstrings of their inner functions")
        for name in _inner_variables(function):
            if binding(function.module, None, name) or hasattr(builtins, name):
                raise DoubtError(f"rename the `{name}` in `{function.name}`, which hides a global")
    if copy.module is original.module:
        return
    has_relative_import = re.search(r"\bfrom ?\.", without_prose(copy))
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


def _describes_itself(line: Statement) -> bool:
    """A shape leaves these out, but a framework reads them."""
    if line.keyword != "def":
        return False
    has_types = syntax.holds(definitions.signature_of(line), cst.Annotation)
    return has_types or bool(definitions.docstring_of(line))


def _globals_in_strings(function: Statement) -> set[str]:
    """A library may look them up, as pandas does for "size > @LIMIT"."""
    words = body_shape(function).words - body_shape(function).identifiers
    bindings = {word: binding(function.module, None, word) for word in words}
    return {
        word for word, line in bindings.items() if isinstance(line, Statement) and not line.keyword
    }


@memoized
def _inner_variables(function: Statement) -> list[str]:
    """A shape takes these for variables even outside their comprehension or inner function."""
    nodes = syntax.walk(definitions.function_of(function).body)
    binders = [node for node in nodes if isinstance(node, cst.CompFor | cst.Param)]
    return [name for node in binders for name in syntax.names_bound_by(node)]


@memoized
def _visible_names(function: Statement) -> list[str]:
    """What a shape leaves out and callers can see, such as a local name in `f"{total=}"`."""
    nodes = list(syntax.walk(definitions.function_of(function).body))
    arguments = [node.value for node in nodes if isinstance(node, cst.Arg)]
    found = []
    for node in nodes:
        if isinstance(node, cst.FunctionDef):
            found += [node.name.value, *_names_in_order(node.params)]
        elif isinstance(node, cst.Lambda) and node not in arguments:
            found += _names_in_order(node.params)
        elif isinstance(node, cst.FormattedStringExpression) and node.equal:
            found.append(syntax.source_of(node))
        elif isinstance(node, cst.Subscript):  # `table[key,]` has the shape of `table[key]`
            found += ["," for each in node.slice[:1] if isinstance(each.comma, cst.Comma)]
    shape = body_shape(function)
    quoted = shape.words - shape.identifiers  # a library may look up a variable by these
    variables = [node.value for node in nodes if isinstance(node, cst.Name)]
    return found + [f"{number} {name}" for number, name in enumerate(variables) if name in quoted]


def _names_in_order(params: cst.Parameters) -> list[str]:
    return [node.value for node in syntax.walk(params) if isinstance(node, cst.Name)]


def _is_one_thing(name: str, copy: Statement, original: Statement, facts: Facts) -> bool:
    if not all(names.is_settled((name,), each.module, facts) for each in (copy, original)):
        return False
    targets = {facts.resolver.resolve_in((name,), each.module, each) for each in (copy, original)}
    definitions_of_it = [each for each in targets if isinstance(each, Statement)]
    if any(not each.keyword and is_changed(name, each, facts) for each in definitions_of_it):
        return False
    if len(targets) == 1:
        return None not in targets or hasattr(builtins, name)
    if len(definitions_of_it) != 2 or not all(map(_is_immutable, definitions_of_it)):
        return False
    for constant in definitions_of_it:  # either may be set from outside, by a computed name
        hidden.require_no_hidden_use(uses.subject_of(constant), facts)
    first, second = (fragments.assignment_of(each) for each in definitions_of_it)
    return bool(first and second and same(first.value, second.value))


def _is_immutable(line: Statement) -> bool:
    assignment = None if line.keyword else fragments.assignment_of(line)
    if not assignment:
        return False
    match assignment.value:
        case cst.Call(function, arguments) if syntax.last_name(function) in _FREEZING:
            return not any(syntax.holds(each, cst.Call) for each in arguments)
    is_of_literals = not syntax.names_in(assignment.value) - {"None", "True", "False"}
    return is_of_literals and not syntax.holds(assignment.value, *_MUTABLE)
