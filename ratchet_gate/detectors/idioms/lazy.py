"""A value that is computed on first use and then kept."""

import libcst as cst

from ratchet_gate.detectors.idioms.matching import Suggestion, same
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.bindings import assignment_of
from ratchet_gate.python.cst.syntax import statements_of
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement


def cached_property(line: Statement, resolver: Resolver) -> Suggestion | None:
    owner = line.owner
    if (
        line.keyword != "def"
        or not owner
        or [decorator.code for decorator in line.decorators] != ["@property"]
    ):
        return None
    match _filled_once(statements_of(syntax.function_of(line).body)):
        case cst.Attribute(cst.Name("self"), cst.Name(attribute)) if attribute.startswith("_"):
            pass
        case _:
            return None
    family = [
        owner,
        *resolver.subclasses(owner),
        *(b for b in resolver.ancestors(owner) if isinstance(b, Statement)),
    ]
    has_setter = any(
        f"@{line.name}." in member.text or f".{line.name}.setter" in member.text
        for member in family
    )
    if has_setter or any(
        "__slots__" in member.text or "slots=True" in member.text for member in family
    ):
        return None
    for other in resolver.codebase.lines_mentioning(attribute):
        is_in_family = any(member.holds(other) for member in family)
        # Other classes have their own attribute of that name, but may reach ours through an instance.
        is_from_outside = other.module.text.count(
            attribute, other.start, other.line_end
        ) > other.code.count(f"self.{attribute}")
        if (
            not line.holds(other)
            and (is_in_family or is_from_outside)
            and not _starts_as_none(other)
        ):
            return None
    advice = f"Use `@functools.cached_property`, return the value, and delete `{attribute}`. It keeps a None too."
    return Suggestion("caches a property by hand", "functools.cached_property", advice)


def cache(line: Statement, resolver: Resolver) -> Suggestion | None:
    if line.keyword != "def" or line.parent or line.decorators:
        return None
    function = syntax.function_of(line)
    match statements_of(function.body):
        case [cst.Global([cst.NameItem(variable)]), *rest] if same(_filled_once(rest), variable):
            pass
        case _:
            return None
    others = (
        other
        for other in resolver.codebase.lines_mentioning(variable.value)
        if not line.holds(other)
    )
    if function.asynchronous or syntax.parameters_of(line) or not all(map(_starts_as_none, others)):
        return None
    advice = f"Use `@functools.cache`, return the value, and delete `{variable.value}`. It keeps a None too."
    return Suggestion("caches its result in a global", "functools.cache", advice)


def _filled_once(body: list[cst.CSTNode]) -> cst.BaseExpression | None:
    """The `x` of `if x is None: x = value`, then `return x`."""
    match body:
        case [cst.If(test, block, None), cst.Return(cst.BaseExpression() as kept)] if _is_unset(
            test, kept
        ):
            match statements_of(block):
                case [cst.Assign([cst.AssignTarget(target)], value)] if same(target, kept):
                    return (
                        None
                        if any(isinstance(node, cst.Await) for node in syntax.walk(value))
                        else kept
                    )
    return None


def _is_unset(test: cst.CSTNode, kept: cst.BaseExpression) -> bool:
    match test:
        case cst.Comparison(left, [cst.ComparisonTarget(cst.Is(), cst.Name("None"))]):
            return same(left, kept)
        case cst.UnaryOperation(
            cst.Not(), cst.Call(cst.Name("hasattr"), [cst.Arg(owner), cst.Arg(name)])
        ):
            return (*syntax.dotted(owner), strings.text_of(name)) == syntax.dotted(kept)
    return False


def _starts_as_none(line: Statement) -> bool:
    """As against a reset, which would need the cache to be cleared."""
    _, value = assignment_of(line) or (None, None)
    scope = line.scope
    is_setup = not scope or scope.keyword == "class" or scope.name in ("__init__", "__post_init__")
    return is_setup and syntax.dotted(value) == ("None",)
