"""`exists`: a function whose body, or whose name and job, the repository already has."""

import re
from collections.abc import Callable, Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.python import narrow, syntax
from ratchet_gate.python.bindings import imports_of
from ratchet_gate.python.codebase import normalised
from ratchet_gate.python.equivalence import does_the_same
from ratchet_gate.python.outline import Statement
from ratchet_gate.python.resolver import Resolver
from ratchet_gate.python.shape import BINDING_DECORATORS, body_shape, signature_digest
from ratchet_gate.result import Finding, digest

# Sizes in tokens. Below them, equal bodies are mostly the one obvious way to say something.
_SMALL = 9
_FUNCTION = 14
_ONE_STATEMENT = 25
_METHOD = 30
_PLUG_IN_FILES = 4
_SHARED_WORDS = 0.3
_DELIBERATE = re.compile(r"\bduplicate[ds]? (of|from)\b", re.IGNORECASE)
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

Newness = Callable[[Statement], tuple[int, ...]]


def find(unit: Statement, resolver: Resolver, newness: Newness) -> Iterator[Finding]:
    """Every copy is reported but one: the least new, and of those the one that is easiest to reuse."""
    if unit.keyword != "def" or not _may_be_copy(unit):
        return

    def rank(function: Statement) -> tuple[object, ...]:
        is_test, is_method = paths.is_test(function.path), bool(function.owner)
        return is_test, newness(function), is_method, function.is_private, function.path, function.start

    def with_original_first(others: list[Statement]) -> list[Statement]:
        ranked = sorted(others, key=rank)
        return ranked if ranked and rank(ranked[0]) < rank(unit) else []

    if inherited := _repeated_parent_method(unit, resolver):
        message = f"`{unit.symbol}` repeats `{inherited.symbol}`, which it inherits."
        yield _finding(unit, [inherited], "likely", message, "Delete the override.", body_shape(unit).digest)
    elif copies := _copies(unit, resolver):
        if others := with_original_first(copies):
            yield _same_body(unit, others, resolver)
    elif others := with_original_first(_namesakes(unit, resolver)):
        message = f"`{others[0].name}` is already defined in {others[0].path}, and seems to do this job."
        advice = f"Use or extend `{others[0].name}`. If the jobs differ, give this one a name that says how."
        yield _finding(unit, others, "heuristic", message, advice, digest(normalised(unit.name)))


def _same_body(function: Statement, others: list[Statement], resolver: Resolver) -> Finding:
    original, shape = others[0], body_shape(function)
    project = resolver.codebase.layout.project
    is_large = shape.size >= (_FUNCTION if shape.statements > 1 else _ONE_STATEMENT)
    grade = "likely" if is_large and project(function.path) == project(original.path) else "heuristic"
    where = "this file" if original.module is function.module else original.path
    message = f"`{function.symbol}` has the same body as `{original.symbol}` in {where}."
    if original.owner:
        advice = f"Move `{original.name}` to a shared function or base class, and delete this copy."
    elif original.module is function.module:
        advice = f"Call `{original.name}`, and delete this copy."
    else:
        advice = f"Import `{original.name}` from {original.path}, and delete this copy."
    return _finding(function, others, grade, message, advice, shape.digest)


def _finding(unit: Statement, others: list[Statement], grade: str, message: str, advice: str, shape: str) -> Finding:
    return Finding(
        tag="exists",
        grade=grade,
        path=unit.path,
        line=unit.line,
        symbol=unit.symbol,
        message=message,
        advice=advice,
        related=tuple(other.place for other in others),
        shape=shape,
        excerpt=unit.excerpt(),
    )


def _may_be_copy(function: Statement) -> bool:
    return (
        function.is_unconditional
        and not function.is_dunder
        and narrow.largest_size(function) >= (_METHOD if function.owner else _SMALL)
    )


def _is_substantial(function: Statement) -> bool:
    """Neither tiny, a placeholder, tied to its class by `super()`, nor declared to be a copy."""
    node, shape = syntax.function_of(function), body_shape(function)
    is_large_enough = shape.size >= _METHOD and shape.statements > 1 if function.owner else shape.size >= _SMALL
    return (
        is_large_enough
        and not syntax.is_placeholder(node)
        and not (shape.size < _ONE_STATEMENT and _does_nothing(node))
        and "super" not in shape.free_names
        and "register" not in syntax.decorator_names(node)  # dispatched on its annotations
        and not _DELIBERATE.search(node.get_docstring() or "")
    )


def _does_nothing(function: cst.FunctionDef) -> bool:
    """A hook that calls nothing and returns an empty value."""
    match syntax.statements_of(function.body)[-1]:
        case cst.Return(value=cst.List(elements=[]) | cst.Dict(elements=[]) | cst.Tuple(elements=[])):
            pass
        case cst.Return(value=None | cst.Name("None" | "False") | cst.Integer("0") | cst.SimpleString('""' | "''")):
            pass
        case _:
            return False
    return not any(isinstance(node, cst.Call | cst.BaseCompoundStatement) for node in syntax.walk(function.body))


def _stands_alone(function: Statement) -> bool:
    """A function, or a helper method that could be one. Other equal methods mostly mirror on purpose."""
    if not function.owner:
        return True
    is_helper = function.is_private or syntax.decorator_names(syntax.function_of(function)) & BINDING_DECORATORS
    return bool(is_helper) and not body_shape(function).uses_receiver


def _copies(function: Statement, resolver: Resolver) -> list[Statement]:
    codebase = resolver.codebase
    if not narrow.may_be_free_standing(function):
        return []
    others = [
        other
        for other in codebase.lookalikes(function)
        if _may_be_copy(other) and narrow.may_be_free_standing(other) and codebase.can_parse(other, whole=True)
    ]
    if not others or not (_is_substantial(function) and _stands_alone(function)):
        return []
    return [
        other
        for other in others
        if does_the_same(function, other, resolver)
        and _is_substantial(other)
        and _stands_alone(other)
        and (other.module, other.symbol) != (function.module, function.symbol)  # a redefinition
    ]


def _repeated_parent_method(method: Statement, resolver: Resolver) -> Statement | None:
    if not method.owner or "(" not in method.owner.code:
        return None
    # Only the first base is sure to be next in line: another one may sit behind a different version.
    parent = next(iter(resolver.bases(method.owner)), None)
    inherited = parent.members.get(method.name) if isinstance(parent, Statement) else None
    if (
        not inherited
        or inherited.keyword != "def"
        or inherited is method
        or narrow.sketch(inherited) != narrow.sketch(method)
    ):
        return None
    is_repeat = (
        inherited.path in resolver.codebase.sources
        and does_the_same(method, inherited, resolver)
        and signature_digest(method) == signature_digest(inherited)
        and _is_substantial(method)
    )
    return inherited if is_repeat else None


def _namesakes(function: Statement, resolver: Resolver) -> list[Statement]:
    """Functions in other files with its name and, to judge by their parameters or words, its job."""
    if function.owner or len(_NAME_WORD.findall(function.name)) < 2 or len(normalised(function.name)) < 5:
        return []
    others = [other for other in resolver.codebase.namesakes(function) if other.module is not function.module]
    if len({other.path for other in others}) + 1 >= _PLUG_IN_FILES:
        return []
    return [
        other
        for other in others
        if paths.name(other.path) != paths.name(function.path)  # one file name for each backend
        and resolver.codebase.can_parse(other, whole=True)
        and _share_a_job(function, other)
        and not _builds_on(function, other, resolver)
        and not _builds_on(other, function, resolver)
    ]


def _share_a_job(one: Statement, other: Statement) -> bool:
    pair = one, other
    if any(f.decorators or body_shape(f).size < _FUNCTION or not _is_substantial(f) for f in pair):
        return False
    own, theirs = ([param.name.value for param in syntax.parameters_of(function)] for function in pair)
    own_words, their_words = (body_shape(function).words for function in pair)
    is_respelt = one.name.lstrip("_") != other.name.lstrip("_")
    return (
        (is_respelt and len(own) == len(theirs))
        or (bool(own) and own == theirs)
        or len(own_words & their_words) > _SHARED_WORDS * len(own_words | their_words)
    )


def _builds_on(function: Statement, other: Statement, resolver: Resolver) -> bool:
    """Whether its module imports or calls the other, under any alias: then it is a facade or a layer."""
    for line in function.module.mentioning(other.name):
        imported = (resolver.resolve_import(found, function.module) for found in imports_of(line))
        named = (resolver.resolve(syntax.dotted(node), line) for node in syntax.walk(syntax.parse_line(line)))
        if other in imported or other in named:
            return True
    return False
