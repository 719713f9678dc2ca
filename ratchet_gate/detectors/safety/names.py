"""Whether a program could reach a private name in a way that no reference shows.

The gate does not follow objects through a program. So these tests go by text, and err towards a
risk.
"""

import re

from ratchet_gate.detectors.planning.names import files_naming
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.detectors.unused import handing, modules
from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.plan import Plan
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.outline import Module

# Each alternative starts with a literal, which makes a search several times as fast.
_LISTS_MEMBERS = r"dir\((?<!\wdir\()|vars\((?<!\wvars\()|getmembers|__dict__|__dir__"
_LOADS_MODULES = r"import_module|__import__|sys\.modules|spec_from|runpy|load_module|pkgutil"
_FINDS_ITS_CALLER = (
    r"f_globals|f_locals|__globals__|getmodule\(|modules.*__module__|import __main__"
)
# As in "_on" + event and f"_on{event}". After an escape, a whole name looks like part of a word.
_START_IN_STRING = re.compile(rb"""(_(?<=["'.:]_)\w+)["'{%]|\\(?:[nrt]|x\w\w)(_\w+)""")
_UNDERSCORE_IN_FRONT = re.compile(rb"""(?<!\+ )["']_(?:[{%]|["']\s*\+)|\._[{%]""")
_LOOKS_UP = re.compile(rb"getattr|attrgetter|methodcaller|vars\(|__dict__|resolve_name")


def require_unquoted(name: str, plan: Plan, facts: Facts) -> None:
    """Even a sentence may be split into names, or be run."""
    deleted = [step.position for step in plan.steps if step.action == "delete"]
    doomed = list(map(facts.codebase.statement_at, deleted))
    for path in sorted(files_naming(facts.codebase, name)):
        module = facts.codebase.module(path)
        if name in _words_in_type_comments(module):
            raise DoubtError(f"take `{name}` out of the type comments of {path}")
        for reference in facts.references.in_module(module, name):
            line = reference.line
            is_quoted = reference.how in (How.QUOTED, How.EXPORTED)
            if is_quoted and not any(each.holds(line) for each in doomed):
                raise DoubtError(f"make sure that the string at {place(line)} does not need it")


def require_out_of_reach(subject: Subject, facts: Facts) -> None:
    if ">>>" in subject.line.text:
        raise DoubtError("make sure that no test runs the example in its docstring")
    if subject.line.scope and not subject.owner:
        return
    if _may_be_spelt(subject.name, facts.codebase) or _may_be_listed(subject, facts):
        raise DoubtError(f"make sure that no code looks `{subject.name}` up by a computed name")
    if subject.owner:
        for relative in facts.classes.family(subject.owner):
            if handing.is_handed_out(relative, facts):
                raise DoubtError(f"make sure that no library calls `{subject.name}`")


def _may_be_spelt(name: str, codebase: Codebase) -> bool:
    starts = _starts_in_strings(codebase)
    return any(name[:length].encode() in starts for length in range(1, len(name) + 1))


def _may_be_listed(subject: Subject, facts: Facts) -> bool:
    codebase = facts.codebase
    module = subject.line.module
    if subject.owner:
        return _is_in_source(codebase, _LISTS_MEMBERS)
    if _is_in_source(codebase, _FINDS_ITS_CALLER) or modules.is_loaded_by_name(module, facts):
        return True
    if modules.is_imported(module, facts):
        return False
    return _is_in_source(codebase, _LOADS_MODULES) and _is_in_source(codebase, _LISTS_MEMBERS)


@memoized_by_word
def _is_in_source(codebase: Codebase, pattern: str) -> bool:
    return any(map(re.compile(pattern.encode()).search, codebase.searchable.values()))


@memoized
def _starts_in_strings(codebase: Codebase) -> set[bytes]:
    starts: set[bytes] = set()
    for _, data in codebase.snapshot.stream(codebase.files):
        starts.update(map(b"".join, _START_IN_STRING.findall(data)))
    for data in codebase.searchable.values():
        if _LOOKS_UP.search(data) and _UNDERSCORE_IN_FRONT.search(data):
            starts.add(b"_")
    return starts


@memoized
def _words_in_type_comments(module: Module) -> set[str]:
    comments = module.comments_between(0, len(module.text))
    return set(NAME.findall(" ".join(text for _, text in comments if "type:" in text)))
