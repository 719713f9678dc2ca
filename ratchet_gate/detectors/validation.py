"""`validation`: a home-made email validator, judged by what its pattern accepts."""

import re
from collections.abc import Iterator

from ratchet_gate.python.cst import strings
from ratchet_gate.python.facts import narrow, patterns
from ratchet_gate.python.facts.pattern_uses import PatternUse, literals_of, uses_of_pattern
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding, digest

_PLAIN_ADDRESS = "ab@ex.com"
_NO_ADDRESSES = ("a.co", "@ex.com", "ab@")
_LOGIN = "ab@ex"  # a pattern that takes this may be for user@host or name@version
_VALID = ("a+b@ex.com", "o'b@ex.com", "a.b@ex.com", "a-b@e-x.com", "ab@ex.co.uk", "ab@ex.museum")
_INVALID = ("a b@ex.com", "a@b@ex.com", "a..b@ex.com", "ab@ex..com")
_REPETITION = re.compile("[+*{]")  # addresses vary in length
_WIDE_CLASS = re.compile(r"(?<!\\)\[(?:\\.|[^]\\]){3,}\]")  # an @ in one is allowed, not required
_CHARACTER_CLASS = re.compile(r"\[\^?\]?(?:\\.|[^]\\])*\]|\\[^AZz]")


def find(unit: Statement, resolver: Resolver) -> Iterator[Finding]:
    for line in narrow.lines_with_patterns(unit):
        if line.is_docstring:
            continue
        for literal, pattern in literals_of(line):
            if "@" not in _WIDE_CLASS.sub("", pattern) or not _REPETITION.search(pattern):
                continue
            uses = (
                use
                for use in uses_of_pattern(literal, line, resolver)
                if _judges_whole_text(use, pattern)
            )
            if (use := next(uses, None)) and (fault := _fault(pattern, use, unit)):
                start = line.module.text.index(strings.opening_of(literal), line.start)
                number = line.module.line_at(start)
                yield Finding(
                    tag="validation",
                    grade="likely",
                    path=unit.path,
                    line=number,
                    symbol=unit.symbol,
                    message=f"This home-made email validator {fault}.",
                    advice='Use your framework\'s email validator, or check for "@" and send a confirmation mail.',
                    related=() if use.line is line else (use.line.place,),
                    shape=digest(pattern),
                    excerpt=tuple(
                        row
                        for row in line.excerpt()
                        if number <= row[0] <= line.module.line_at(line.line_end)
                    ),
                )


def _judges_whole_text(use: PatternUse, pattern: str) -> bool:
    """As against finding an address in longer text."""
    bare = _CHARACTER_CLASS.sub("", pattern)
    is_tied_to_start = use.method != "search" or "^" in bare or r"\A" in bare
    is_tied_to_end = use.method == "fullmatch" or any(
        anchor in bare for anchor in ("$", r"\Z", r"\z")
    )
    return is_tied_to_start and (is_tied_to_end or (use.method == "match" and use.is_condition))


def _fault(pattern: str, use: PatternUse, unit: Statement) -> str | None:
    """An address that the pattern gets wrong. None if it is no email validator, or none is known."""
    samples = [_PLAIN_ADDRESS, *_NO_ADDRESSES, _LOGIN, *_VALID, *_INVALID]
    accepted = patterns.accepted(pattern, use.flags, use.method, samples)
    if _PLAIN_ADDRESS not in accepted or accepted.intersection(_NO_ADDRESSES):
        return None
    if _LOGIN in accepted and "mail" not in (unit.text + (use.line.scope or use.line).text).lower():
        return None
    faults = [
        f"rejects the valid address `{address}`" for address in _VALID if address not in accepted
    ]
    faults += [
        f"accepts the invalid address `{address}`" for address in _INVALID if address in accepted
    ]
    return faults[0] if faults else None
