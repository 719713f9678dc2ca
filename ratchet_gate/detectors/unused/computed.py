"""Names that a program puts together, as in `getattr(self, f"on_{event}")`."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.unused.subjects import Subject
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.cst.mentions import How
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.statement import Statement

_LOOK_UPS = ("getattr", "hasattr", "dir", "getmembers", "attrgetter", "methodcaller")
_LOOKS_UP = re.compile(rf"\b({'|'.join(_LOOK_UPS)}|globals|vars|__dict__|__getattribute__)\b")
# A search is several times as fast if each alternative starts with its word.
OWN_NAMES = re.compile(
    r"""  globals (?<![\w.]globals) \s* \( \s* \)
        | locals (?<![\w.]locals) \s* \( \s* \)
        | vars (?<![\w.]vars) \s* \( \s* \)
        | eval (?<![\w.]eval) \s* \(
        | exec (?<![\w.]exec) \s* \(
        | modules \[ \s* __name__""",
    re.VERBOSE,
)
_AT_EDGE_OF_STRING = r"""WORD(?:["']|(?<=["']WORD)(?!\w))"""
_FIELD = re.compile(rf"\{{{NAME_CHARACTER}*\}}|%s")
_NAME_PART = re.compile(rf"{NAME_CHARACTER}*_\*?|\*?_{NAME_CHARACTER}*")
_WORD_BREAK = re.compile(r"(?<=[^_]_)(?=[^_])|(?<=[a-z])(?=[A-Z])")


def reads_own_names(text: str) -> bool:
    return bool(OWN_NAMES.search(text))


def may_name_member(member: Subject, relative: Statement) -> bool:
    """Whether a class looks up its own members by a name that may be this one."""
    for parts in _own_look_ups(relative):
        if not parts or any(_is_part_of(member.name, part) for part in parts):
            return True
    return False


def may_be_spelt(name: str, facts: Facts) -> bool:
    """Whether a file that looks up names has a string that starts or ends this one."""
    for word in _parts_of(name):
        if any(_is_part_of(name, each) for each in _patterns_with(facts.codebase, word, facts)):
            return True
    return False


@memoized_by_word
def _patterns_with(codebase: Codebase, word: str, facts: Facts) -> set[str]:
    files = codebase.matching(_AT_EDGE_OF_STRING, word, codebase.sources_mentioning(word))
    files = [path for path in files if _looks_up_names(codebase, path)]
    references = facts.references.in_files(files, word, lambda line: '"' in line.code)
    return {_pattern(each.node) for each in references if each.how is How.QUOTED}


@memoized_by_word
def _looks_up_names(codebase: Codebase, path: str) -> bool:
    return codebase.module(path).has_match(_LOOKS_UP)


@memoized
def _own_look_ups(definition: Statement) -> list[list[str]]:
    """For each method that looks up a computed name on `self`, the strings that may spell it."""
    found = []
    for method in definition.members.values():
        if method.keyword == "def" and any(map(_looks_up_on_self, method.descendants())):
            nodes = syntax.walk(fragments.parse(method), leaves=strings.STRINGS)
            patterns = [_pattern(node) for node in nodes if isinstance(node, strings.STRINGS)]
            found.append(list(filter(_NAME_PART.fullmatch, patterns)))
    return found


def _looks_up_on_self(line: Statement) -> bool:
    if not _LOOKS_UP.search(line.code):
        return False
    for node in syntax.walk(fragments.parse_line(line)):
        match node:
            case cst.Call(function, [cst.Arg(holder), *rest]):
                is_computed = not rest or strings.text_of(rest[0].value) is None
                if syntax.last_name(function) in _LOOK_UPS and is_computed and _is_own(holder):
                    return True
    return False


def _is_own(holder: cst.CSTNode) -> bool:
    """As `self`, `type(self)` and `self.__class__` are, but not `self.other`."""
    if len(syntax.dotted(holder)) > 1:
        return syntax.last_name(holder) == "__class__"
    return bool(syntax.names_in(holder) & {"self", "cls"})


def _pattern(string: cst.CSTNode) -> str:
    """Its text, with `*` for each field."""
    return _FIELD.sub("*", strings.text_around_fields(string, "*"))


def _is_part_of(name: str, pattern: str) -> bool:
    """A string without a field may be added to, or be a prefix that is searched for."""
    start, field, end = pattern.partition("*")
    if field:
        return bool(start or end) and name.startswith(start) and name.endswith(end)
    if name.startswith(start) and start:
        return start.endswith("_") or name[len(start) :][:1].isupper()
    return start.startswith("_") and name.endswith(start)


def _parts_of(name: str) -> Iterator[str]:
    """The words that a string would hold, such as `on_` and `_click` for `on_click`."""
    for match in _WORD_BREAK.finditer(name):
        start = name[: match.start()]
        end = name[len(start.rstrip("_")) :]
        yield from (start, end, f"s{end}")  # the last is for "%s_click"
