"""A value that is computed on first use and then kept."""

import re

import libcst as cst

from ratchet_gate.detectors.planning.scope import spell
from ratchet_gate.detectors.stdlib.matching import Idiom, Suggestion
from ratchet_gate.python.cst import definitions, fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.cst.shape import same
from ratchet_gate.python.cst.syntax import statements_of
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.search import squeezed
from ratchet_gate.python.text.statement import Statement

# Squeezed forms of `if self._a is None: self._a` and `if not hasattr(self, "_a"): self._a`.
_FILLS_AN_ATTRIBUTE = re.compile(r"""(isNone|hasattrself"+):"*self\._""")
_FILLS_A_GLOBAL = re.compile(r"global[^:]*isNone:")  # global a; if a is None:


def _may_cache_a_property(line: Statement) -> bool:
    return bool(line.decorators and _FILLS_AN_ATTRIBUTE.search(squeezed(line)))


def _cached_property(line: Statement, facts: Facts) -> Suggestion | None:
    owner = line.owner
    if line.keyword != "def" or not owner:
        return None
    if [syntax.dotted(each) for each in definitions.decorators_of(line)] != [("property",)]:
        return None
    kept = _filled_once(statements_of(definitions.function_of(line).body))
    attribute = syntax.last_name(kept)
    if syntax.dotted(kept) != ("self", attribute) or not attribute.startswith("_"):
        return None
    family = [owner, *facts.references.subclasses(owner), *facts.resolver.own_ancestors(owner)]
    for member in family:
        if _has_setter(member, line.name, facts) or _has_slots(member, facts):
            return None
    for reference in facts.references.named(attribute):
        if line.holds(reference.line) or _starts_as_none(reference.line):
            continue
        # Other classes have their own attribute of that name, but may reach ours from outside.
        is_in_family = any(member.holds(reference.line) for member in family)
        if is_in_family or reference.names != ("self", attribute):
            return None
    advice = _advice("cached_property", attribute, line, facts)
    return Suggestion("caches a property by hand", "functools.cached_property", advice)


def _has_setter(definition: Statement, name: str, facts: Facts) -> bool:
    for reference in facts.references.within(definition, name):
        if syntax.last_name(reference.parent) in ("setter", "deleter", "getter"):
            return True
    return False


def _has_slots(definition: Statement, facts: Facts) -> bool:
    for reference in facts.references.within(definition, "slots"):
        match reference.parent:
            case cst.Arg(value=cst.Name("True")) if reference.how is How.KEYWORD:
                return True
    return any(facts.references.within(definition, "__slots__"))


def _may_cache_a_global(line: Statement) -> bool:
    return line.keyword == "def" and bool(_FILLS_A_GLOBAL.search(squeezed(line)))


def _cache(line: Statement, facts: Facts) -> Suggestion | None:
    if line.keyword != "def" or line.parent or line.decorators:
        return None
    function = definitions.function_of(line)
    if function.asynchronous or definitions.parameters_of(line):
        return None
    match statements_of(function.body):
        case [cst.Global([cst.NameItem(variable)]), *rest] if same(_filled_once(rest), variable):
            name = variable.value
        case _:
            return None
    for reference in facts.references.named(name):
        if not line.holds(reference.line) and not _starts_as_none(reference.line):
            return None
    advice = _advice("cache", name, line, facts)
    return Suggestion("caches its result in a global", "functools.cache", advice)


def _advice(decorator: str, holder: str, line: Statement, facts: Facts) -> str:
    name, remark = spell("functools", decorator, line, facts)
    return f"Use `@{name}`, return the value, and delete `{holder}`. It keeps a None too.{remark}"


def _filled_once(body: list[cst.CSTNode]) -> cst.BaseExpression | None:
    """The `x` of `if x is None: x = value`, then `return x`."""
    match body:
        case [cst.If(test, block, None), cst.Return(kept)] if kept and _is_unset(test, kept):
            match statements_of(block):
                case [cst.Assign([cst.AssignTarget(target)], value)]:
                    if same(target, kept) and not syntax.holds(value, cst.Await):
                        return kept
    return None


def _is_unset(test: cst.CSTNode, kept: cst.BaseExpression) -> bool:
    match test:
        case cst.Comparison(left, [cst.ComparisonTarget(cst.Is(), cst.Name("None"))]):
            return same(left, kept)
        case cst.UnaryOperation(cst.Not(), cst.Call(cst.Name("hasattr"), [owner, name])):
            probed = (*syntax.dotted(owner.value), strings.text_of(name.value))
            return probed == syntax.dotted(kept)
    return False


def _starts_as_none(line: Statement) -> bool:
    """As against a reset, which would need the cache to be cleared."""
    scope = line.scope
    if scope and scope.keyword == "def" and scope.name not in ("__init__", "__post_init__"):
        return False
    assignment = fragments.assignment_of(line)
    return assignment is not None and syntax.dotted(assignment.value) == ("None",)


CACHED_PROPERTY = Idiom(
    _cached_property, since=(3, 8), words=["property"], may_match=_may_cache_a_property
)
CACHE = Idiom(_cache, since=(3, 9), words=["global"], may_match=_may_cache_a_global)
