"""A value that is computed on first use and then kept."""

import ast

from ratchet_gate.detectors.stdlib.matching import Suggestion
from ratchet_gate.detectors.stdlib.spelling import spell
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Role, Statement, definitions, nodes
from ratchet_gate.python.model.shape import same


def cached_property(line: Statement, facts: Facts) -> Suggestion | None:
    owner = line.owner
    if line.kind != "def" or not owner:
        return None
    if [nodes.dotted(each) for each in line.decorators] != [("property",)]:
        return None
    kept = _filled_once(nodes.effective(line.node.body))
    attribute = nodes.last_name(kept)
    if nodes.dotted(kept) != ("self", attribute) or not attribute.startswith("_"):
        return None
    family = [*facts.classes.lineage(owner), *facts.classes.subclasses(owner)]
    for member in family:
        if _has_setter(member, line.name) or _has_slots(member):
            return None
    for use in facts.codebase.uses(attribute):
        if line.holds(use.line) or _starts_as_none(use.line):
            continue
        # Other classes have their own attribute of that name, but may reach ours from outside.
        is_in_family = any(member.holds(use.line) for member in family)
        if is_in_family or use.names != ("self", attribute):
            return None
    advice = _advice("cached_property", attribute, line)
    return Suggestion("caches a property by hand", "functools.cached_property", advice)


def _has_setter(definition: Statement, name: str) -> bool:
    for use in definition.uses(name):
        if nodes.last_name(use.parent) in ("setter", "deleter", "getter"):
            return True
    return False


def _has_slots(definition: Statement) -> bool:
    options = [use.node for use in definition.uses("slots") if use.role is Role.KEYWORD]
    is_asked_for = any(nodes.is_constant(option.value, True) for option in options)
    return is_asked_for or bool(definition.uses("__slots__"))


def cache(line: Statement, facts: Facts) -> Suggestion | None:
    if line.kind != "def" or line.parent or line.decorators:
        return None
    if line.is_async or definitions.parameters_of(line):
        return None
    match nodes.effective(line.node.body):
        case [ast.Global([name]), *rest] if nodes.dotted(_filled_once(rest)) == (name,):
            pass
        case _:
            return None
    for use in facts.codebase.uses(name):
        if not line.holds(use.line) and not _starts_as_none(use.line):
            return None
    advice = _advice("cache", name, line)
    return Suggestion("caches its result in a global", "functools.cache", advice)


def _advice(decorator: str, holder: str, line: Statement) -> str:
    name, remark = spell("functools", decorator, line)
    return f"Use `@{name}`, return the value, and delete `{holder}`. It keeps a None too.{remark}"


def _filled_once(body: list[ast.stmt]) -> ast.expr | None:
    """The `x` of `if x is None: x = value`, then `return x`."""
    match body:
        case [ast.If(test, block, []), ast.Return(kept)] if kept and _is_unset(test, kept):
            match nodes.effective(block):
                case [ast.Assign([target], value)]:
                    if same(target, kept) and not nodes.holds(value, ast.Await):
                        return kept
    return None


def _is_unset(test: ast.expr, kept: ast.expr) -> bool:
    match test:
        case ast.Compare(left, [ast.Is()], [ast.Constant(None)]):
            return same(left, kept)
        case ast.UnaryOp(ast.Not(), ast.Call(ast.Name("hasattr"), [owner, name])):
            return (*nodes.dotted(owner), nodes.text_of(name)) == nodes.dotted(kept)
    return False


def _starts_as_none(line: Statement) -> bool:
    """As against a reset, which would need the cache to be cleared."""
    holder = line.enclosing
    if holder and holder.kind == "def" and holder.name not in ("__init__", "__post_init__"):
        return False
    return nodes.is_constant(definitions.value_of(line), None)
