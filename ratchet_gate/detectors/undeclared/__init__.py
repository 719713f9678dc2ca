"""`undeclared`: an import that cannot work."""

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

_EXPECTED = {"ImportError", "ModuleNotFoundError", "AttributeError"}
_ANY_ERROR = {*_EXPECTED, "Exception", "BaseException"}


def find(change: Change, before: Facts, after: Facts) -> Iterator[Hit]:
    """A handler for any error makes a package optional, but excuses no fault of the project."""
    outside = Outside(change, before, after)
    own = Own(change, before, after, outside)
    new = dict.fromkeys(_new_imports(change, after))
    lines = new | dict.fromkeys(own.lines_that_may_be_stale())
    files = {line.path for line in lines if not is_data(line.path)}
    judged = after.codebase.sources.among(sorted(files), with_tests=True)
    for line in lines:
        if line.path in judged and not _handles(line, _EXPECTED):
            hits = list(own.on_line(line))
            if line in new and not hits and not _handles(line, _ANY_ERROR):
                hits += outside.on_import(line)
            yield from {hit.symbol: hit for hit in hits}.values()


def _new_imports(change: Change, after: Facts) -> Iterator[Statement]:
    """In a file that has moved to another folder, each may mean something else."""
    for path in change.after.python_among(change.written):
        has_stayed = paths.parent(change.written[path] or path) == paths.parent(path)
        old = change.old_content(path) if has_stayed else b""
        if set(IMPORT.findall(change.after.read(path))) - set(IMPORT.findall(old)):
            old_text = f"\n{decode(old)}\n"
            lines = after.codebase.module(path).import_lines
            yield from (line for line in lines if f"\n{line.text}\n" not in old_text)


def _handles(line: Statement, errors: set[str]) -> bool:
    """Whether the code around it expects one of these, or it is the fallback for one."""
    for header in line.ancestors():
        clauses = [header.node] if header.kind in ("except", "with") else []
        if header.kind == "try":
            clauses = header.node.handlers
        if any(errors & (nodes.names_in(each) or {"BaseException"}) for each in clauses):
            return True
    return False


DETECTOR = ChangeDetector(tag="undeclared", rule=find, explains="unused")
