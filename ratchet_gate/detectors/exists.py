"""`exists`: a function whose body, or whose name and job, the repository already has."""

import re
from collections.abc import Callable, Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors import namesakes
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.shape import (
    BINDING_DECORATORS,
    body_shape,
    plain_shape,
    signature_digest,
)
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.codebase import normalised
from ratchet_gate.python.facts.equivalence import does_the_same
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding, digest

# Sizes in tokens. Below them, equal bodies are mostly the one obvious way to say something.
_SMALL = 9
_FUNCTION = 14
_ONE_STATEMENT = 25
_METHOD = 30
_MIRRORED = 60  # a method that is tied to its class; siblings mirror shorter ones on purpose
_DELIBERATE = re.compile(r"\bduplicate[ds]? (of|from)\b", re.IGNORECASE)

Newness = Callable[[Statement], tuple[int, ...]]


def find(unit: Statement, resolver: Resolver, newness: Newness) -> Iterator[Finding]:
    """Every copy is reported but one: the least new, and of those the one that is easiest to reuse."""
    if not _may_be_copy(unit):
        return

    def rank(function: Statement) -> tuple[object, ...]:
        is_test, is_method = paths.is_test(function.path), bool(function.owner)
        return (
            is_test,
            newness(function),
            is_method,
            function.is_private,
            function.path,
            function.start,
        )

    def with_original_first(others: list[Statement]) -> list[Statement]:
        ranked = sorted(others, key=rank)
        return ranked if ranked and rank(ranked[0]) < rank(unit) else []

    lookalikes = resolver.codebase.lookalikes(unit)
    if inherited := _repeated_parent_method(unit, lookalikes, resolver):
        message = f"`{unit.symbol}` repeats `{inherited.symbol}`, which it inherits."
        yield _finding(
            unit, [inherited], "likely", message, "Delete the override.", body_shape(unit).digest
        )
    elif copies := _copies(unit, lookalikes, resolver):
        if others := with_original_first(copies):
            yield _same_body(unit, others, resolver)
    elif others := with_original_first(_namesakes(unit, resolver)):
        message = (
            f"`{others[0].name}` is already defined in {others[0].path}, and seems to do this job."
        )
        advice = f"Use or extend `{others[0].name}`. If the jobs differ, give this one a name that says how."
        yield _finding(unit, others, "heuristic", message, advice, digest(normalised(unit.name)))


def index_keys(unit: Statement) -> list[str]:
    """`find` has nothing to say of a unit that shares none of these with another."""
    if not _may_be_original(unit):
        return []
    return [narrow.copy_key(unit), *([] if unit.owner else [f"named {normalised(unit.name)}"])]


def _same_body(function: Statement, others: list[Statement], resolver: Resolver) -> Finding:
    original = others[0]
    project = resolver.codebase.layout.project
    is_reusable = _stands_alone(function) and _stands_alone(original)
    grade = (
        "likely"
        if is_reusable and _is_large(function) and project(function.path) == project(original.path)
        else "heuristic"
    )
    where = "this file" if original.module is function.module else original.path
    message = f"`{function.symbol}` has the same body as `{original.symbol}` in {where}."
    if original.owner:
        advice = f"Move `{original.name}` to a shared function or base class, and delete this copy."
    elif original.module is function.module:
        advice = f"Call `{original.name}`, and delete this copy."
    elif original.is_private or paths.name(original.path) == paths.name(function.path):
        advice = f"Move `{original.name}` to a module that both files import, and delete this copy."
    else:
        advice = f"Import `{original.name}` from {original.path}, and delete this copy."
    return _finding(function, others, grade, message, advice, body_shape(function).digest)


def _finding(
    unit: Statement, others: list[Statement], grade: str, message: str, advice: str, shape: str
) -> Finding:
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
    return _may_be_original(function) and function.is_unconditional


def _may_be_original(function: Statement) -> bool:
    return (
        function.keyword == "def"
        and not function.is_dunder
        and (not function.owner or narrow.may_have_two_statements(function))
        and narrow.largest_size(function) >= (_METHOD if function.owner else _SMALL)
    )


def _is_large(function: Statement) -> bool:
    shape = body_shape(function)
    return shape.size >= (_FUNCTION if shape.statements > 1 else _ONE_STATEMENT)


def _are_for_other_types(one: Statement, other: Statement) -> bool:
    """Small functions with their own names and parameter types are typed entry points, not copies."""
    pairs = zip(syntax.parameters_of(one), syntax.parameters_of(other), strict=False)
    types = ((own.annotation, theirs.annotation) for own, theirs in pairs)
    is_named_apart = normalised(one.name) != normalised(other.name) and not _is_large(one)
    return is_named_apart and any(
        own and theirs and plain_shape([own.annotation]) != plain_shape([theirs.annotation])
        for own, theirs in types
    )


def _is_substantial(function: Statement) -> bool:
    """Neither tiny, a placeholder, tied to its class by `super()`, nor declared to be a copy."""
    node, shape = syntax.function_of(function), body_shape(function)
    is_large_enough = (
        shape.size >= _METHOD and shape.statements > 1 if function.owner else shape.size >= _SMALL
    )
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
        case cst.Return(
            value=cst.List(elements=[]) | cst.Dict(elements=[]) | cst.Tuple(elements=[])
        ):
            pass
        case cst.Return(
            value=None
            | cst.Name("None" | "False")
            | cst.Integer("0")
            | cst.SimpleString('""' | "''")
        ):
            pass
        case _:
            return False
    return not any(
        isinstance(node, cst.Call | cst.BaseCompoundStatement)
        for node in syntax.walk(function.body)
    )


def _stands_alone(function: Statement) -> bool:
    """A function, or a helper method that could be one."""
    if not function.owner:
        return True
    is_helper = (
        function.is_private
        or syntax.decorator_names(syntax.function_of(function)) & BINDING_DECORATORS
    )
    return bool(is_helper) and not body_shape(function).uses_receiver


def _is_worth_sharing(function: Statement, resolver: Resolver) -> bool:
    """Not a method that fills its base's interface: each backend is meant to have its own."""
    if not _is_substantial(function) or not (
        _stands_alone(function) or body_shape(function).size >= _MIRRORED
    ):
        return False
    bases = resolver.ancestors(function.owner) if function.owner else []
    return not any(isinstance(base, Statement) and function.name in base.members for base in bases)


def _copies(
    function: Statement, lookalikes: list[Statement], resolver: Resolver
) -> list[Statement]:
    others = [
        other
        for other in lookalikes
        if _may_be_copy(other) and resolver.codebase.can_parse(other, whole=True)
    ]
    copies = [
        other
        for other in others
        if does_the_same(function, other, resolver)
        and _is_worth_sharing(other, resolver)
        and not _are_for_other_types(function, other)
        and (other.module, other.symbol) != (function.module, function.symbol)  # a redefinition
    ]
    return copies if copies and _is_worth_sharing(function, resolver) else []


def _repeated_parent_method(
    method: Statement, lookalikes: list[Statement], resolver: Resolver
) -> Statement | None:
    if not method.owner or not any(other.name == method.name for other in lookalikes):
        return None
    # Only the first base is sure to be next in line: another one may sit behind a different version.
    parent = next(iter(resolver.bases(method.owner)), None)
    inherited = parent.members.get(method.name) if isinstance(parent, Statement) else None
    is_repeat = (
        inherited
        and inherited in lookalikes
        and does_the_same(method, inherited, resolver)
        and signature_digest(method) == signature_digest(inherited)
        and _is_substantial(method)
    )
    return inherited if is_repeat else None


def _namesakes(function: Statement, resolver: Resolver) -> list[Statement]:
    others = namesakes.with_the_same_job(function, resolver)
    return list(filter(_is_substantial, others)) if others and _is_substantial(function) else []
