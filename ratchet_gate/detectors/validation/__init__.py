"""`validation`: a home-made email validator, judged by what its pattern accepts."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.detectors.validation.samples import accepted_by
from ratchet_gate.detectors.validation.uses import PatternUse, uses_of_pattern
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text import search
from ratchet_gate.python.text.prose import comment_in
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.result import digest

_PLAIN_ADDRESS = "ab@ex.com"
_NO_ADDRESSES = ("a.co", "@ex.com", "ab@")
_LOGIN = "ab@ex"  # a pattern that takes this may be for user@host or name@version
_VALID = ("a+b@ex.com", "o'b@ex.com", "a.b@ex.com", "a-b@e-x.com", "ab@ex.co.uk", "ab@ex.museum")
_INVALID = ("a b@ex.com", "a@b@ex.com", "a..b@ex.com", "ab@ex..com")
_SAMPLES = (_PLAIN_ADDRESS, *_NO_ADDRESSES, _LOGIN, *_VALID, *_INVALID)
_REPETITION = re.compile("[+*{]")  # addresses vary in length
_WIDE_CLASS = re.compile(r"(?<!\\)\[(?:\\.|[^]\\]){3,}\]")  # an @ in one is allowed, not required
_CLASS_OR_ESCAPE = re.compile(r"\[\^?\]?(?:\\.|[^]\\])*\]|\\[^AZz]")  # where ^ and $ are no anchors


def may_hold_a_pattern(unit: Statement) -> bool:
    return "@" in unit.own_text


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in search.lines_where(unit, _may_quote_an_at_sign):
        for literal, pattern in _literals_on(line):
            if "@" not in _WIDE_CLASS.sub("", pattern) or not _REPETITION.search(pattern):
                continue
            for use in uses_of_pattern(literal, line, facts):
                if _judges_whole_text(use, pattern):
                    yield from _judge(literal, pattern, line, use, unit)
                    break


def _may_quote_an_at_sign(line: Statement) -> bool:
    return '"' in line.code and "@" in line.line_text and not line.is_docstring


def _literals_on(line: Statement) -> Iterator[tuple[cst.CSTNode, str]]:
    """Each constant string, with its value. Strings joined by `+` are one."""
    joined: set[cst.CSTNode] = set()
    for node in syntax.walk(fragments.parse_line(line), leaves=strings.STRINGS):
        text = None if node in joined else strings.text_of(node)
        if text is not None:
            joined.update(syntax.walk(node))
            yield node, text


def _judges_whole_text(use: PatternUse, pattern: str) -> bool:
    """As against finding an address in longer text."""
    bare = _CLASS_OR_ESCAPE.sub("", pattern)
    if use.method == "search" and "^" not in bare and r"\A" not in bare:
        return False
    if use.method == "fullmatch" or "$" in bare or r"\Z" in bare or r"\z" in bare:
        return True
    return use.method == "match" and use.is_condition


def _judge(
    literal: cst.CSTNode, pattern: str, line: Statement, use: PatternUse, unit: Statement
) -> Iterator[Hit]:
    accepted = accepted_by(pattern, use.flags, use.method, _SAMPLES)
    if _PLAIN_ADDRESS not in accepted or accepted.intersection(_NO_ADDRESSES):
        return
    if _LOGIN in accepted and not _speaks_of_mail(unit.outermost, use.line.scope or use.line):
        return
    mistake = _first_mistake(accepted)
    if not mistake:
        return
    start = line.module.text.index(strings.opening_of(literal), line.start)
    yield Hit(
        grade="likely",
        message=f"This home-made email validator {mistake}.",
        advice="Use your framework's email validator, "
        'or check for "@" and send a confirmation mail.',
        shape=digest(pattern),
        related=[] if use.line is line else [use.line.place],
        at=line,
        span=line.module.lines_between(start, line.line_end),
    )


def _speaks_of_mail(*statements: Statement) -> bool:
    """In a name, a string or a comment."""
    for statement in statements:
        if comment_in(statement, statement.end, "(?i)mail"):
            return True
        for node in syntax.walk(fragments.parse_block(statement)):
            words = syntax.last_name(node) or strings.text_around_fields(node, " ")
            if "mail" in words.lower():
                return True
    return False


def _first_mistake(accepted: set[str]) -> str | None:
    for address in _VALID:
        if address not in accepted:
            return f"rejects the valid address `{address}`"
    for address in _INVALID:
        if address in accepted:
            return f"accepts the invalid address `{address}`"
    return None


DETECTOR = CodeDetector(tag="validation", prefilter=may_hold_a_pattern, rule=find)
