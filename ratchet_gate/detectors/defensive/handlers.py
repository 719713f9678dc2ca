"""An `except` clause that names an error twice over, or that nothing can reach."""

import ast
import builtins
from collections.abc import Iterator

from ratchet_gate.detectors.model import Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.facts.standard import ERROR_BASES
from ratchet_gate.python.model import Statement, nodes

EXCEPTION = "builtins.Exception"
_CATCH_UNBOUND_NAMES = {"NameError", "UnboundLocalError", "Exception", "BaseException"}
_CANNOT_RAISE = (ast.Assign, ast.Return, ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Dict)


def find(line: Statement, facts: Facts) -> Iterator[Hit]:
    if line.kind == "except" and isinstance(line.node.type, ast.Tuple):
        yield from _caught_anyway(line, facts)
    handler = line.following if line.kind == "try" else None
    if handler and handler.kind == "except" and _cannot_reach(handler, line):
        yield Hit(
            grade="heuristic",
            message="Nothing in this `try` can raise an error, so its handler never runs.",
            advice="Remove the `try` and its handlers, and keep its statements.",
            shape=cst.digests.of_line(handler),
            at=line,
            span=range(line.line, handler.span.stop),
            saves=len(handler.span) + 1,
        )


def caught_by(handler: Statement, facts: Facts) -> list[Target]:
    caught = handler.node.type
    kinds = caught.elts if isinstance(caught, ast.Tuple) else [caught]
    return [facts.resolver.meaning(each, handler) for each in kinds]


def is_covered_by(handler: Statement, other: Statement, facts: Facts) -> bool:
    """Whether the other clause catches all that this one does."""
    broader = set(caught_by(other, facts))
    return all(broader & _ancestors(each, facts) for each in caught_by(handler, facts))


def _caught_anyway(line: Statement, facts: Facts) -> Iterator[Hit]:
    """As in `except (FileNotFoundError, OSError)`."""
    caught = caught_by(line, facts)
    names = [line.source_of(each) for each in line.node.type.elts]
    for name, error in zip(names, caught, strict=True):
        ancestors = _ancestors(error, facts)
        for base in (each for each, other in zip(names, caught, strict=True) if other in ancestors):
            yield Hit(
                grade="heuristic",
                message=f"`{name}` is a kind of `{base}`, which this clause catches anyway.",
                advice=f"Catch `{name}` alone if that is what can happen, else `{base}` alone.",
                shape=cst.digests.of_line(line),
                at=line,
                span=line.header_span,
                saves=0,
            )
            return


def _ancestors(error: Target, facts: Facts) -> set[Target]:
    """A class from outside is judged by its name."""
    if isinstance(error, Statement) and error.kind == "class":
        lineage = facts.classes.lineage(error)
        bases = facts.classes.outside_bases(lineage)
        found: set[Target] = {*lineage[1:], *bases}
        return found.union(*(_ancestors(each, facts) for each in bases))
    if not isinstance(error, str):
        return set()
    if error in ERROR_BASES:
        return {ERROR_BASES[error], *_ancestors(ERROR_BASES[error], facts)}
    builtin = getattr(builtins, error.removeprefix("builtins."), None)
    if isinstance(builtin, type):
        return {f"builtins.{each.__name__}" for each in builtin.__mro__[1:]}
    is_exception = error.endswith("Error") and not error.endswith("CancelledError")
    return {EXCEPTION} if is_exception else set()


def _cannot_reach(handler: Statement, guard: Statement) -> bool:
    """Whether the guarded lines only put literals and the values of names into variables."""
    caught = handler.node.type
    for line in guard.body:
        parts = list(nodes.walk(line.node))
        if not all(isinstance(each, _CANNOT_RAISE) for each in parts):
            return False
        targets = getattr(line.node, "targets", ())
        keys = [key for each in parts for key in getattr(each, "keys", ())]
        if not all(isinstance(each, ast.Name) for each in targets):
            return False
        if not all(isinstance(each, ast.Constant) for each in keys):
            return False
        reads_name = any(use.is_read for own in line.own_uses.values() for use in own)
        if reads_name and (not caught or nodes.names_in(caught) & _CATCH_UNBOUND_NAMES):
            return False
    return not caught or "KeyboardInterrupt" not in nodes.names_in(caught)
