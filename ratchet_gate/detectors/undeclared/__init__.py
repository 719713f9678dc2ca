"""`undeclared`: an import that cannot work."""

import ast
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.model import ChangeDetector, Hit
from ratchet_gate.detectors.undeclared.outside import Outside
from ratchet_gate.detectors.undeclared.own import Own
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.codebase import IMPORT
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.suite.files import is_data
from ratchet_gate.text import decode

_EXPECTED = {"ImportError", "ModuleNotFoundError", "AttributeError", "Exception", "BaseException"}


def find(change: Change, before: Facts, after: Facts) -> Iterator[Hit]:
    outside = Outside(change, before, after)
    own = Own(change, before, after, outside)
    new = list(_new_imports(change, after))
    uses = list(own.uses_of_what_is_gone())
    lines = dict.fromkeys([*new, *(use.line for use in uses)])
    files = {line.path for line in lines if not is_data(line.path)}
    judged = after.codebase.sources.among(sorted(files), with_tests=True)
    for line in lines:
        if line.path in judged and not _may_fail(line):
            hits = own.on_import(line) if line.imports else own.on_attributes(line, uses)
            by_symbol = {
                hit.symbol: hit
                for hit in (*hits, *(outside.on_import(line) if line in new else ()))
            }
            yield from by_symbol.values()


def _new_imports(change: Change, after: Facts) -> Iterator[Statement]:
    """In a file that has moved to another folder, each may mean something else."""
    for path in change.after.python_among(change.written):
        has_stayed = paths.parent(change.written[path] or path) == paths.parent(path)
        old = change.old_content(path) if has_stayed else b""
        if set(IMPORT.findall(change.after.read(path))) - set(IMPORT.findall(old)):
            old_text = f"\n{decode(old)}\n"
            lines = after.codebase.module(path).import_lines
            yield from (line for line in lines if f"\n{line.text}\n" not in old_text)


def _may_fail(line: Statement) -> bool:
    """Whether the code around it expects that."""
    for header in line.ancestors():
        if header.kind in ("except", "with") and _EXPECTED & nodes.names_in(header.node):
            return True
        clause = header.following if header.kind == "try" else None
        while clause and isinstance(clause.node, ast.ExceptHandler):
            if not clause.node.type or _EXPECTED & nodes.names_in(clause.node.type):
                return True
            clause = clause.following
    return False


DETECTOR = ChangeDetector(tag="undeclared", rule=find, explains="unused")
