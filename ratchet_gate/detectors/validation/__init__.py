"""`validation`: a home-made email validator, judged by what its pattern accepts."""

import ast
import re
from collections.abc import Iterator

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.detectors.validation.samples import accepted_by
from ratchet_gate.detectors.validation.uses import PatternUse, uses_of_pattern
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, definitions, nodes
from ratchet_gate.python.model.justifications import comment_in

_PLAIN_ADDRESS = "ab@ex.com"
_NO_ADDRESSES = ("a.co", "@ex.com", "ab@")
_LOGIN = "ab@ex"  # a pattern that takes this may be for user@host or name@version
_VALID = ("a+b@ex.com", "o'b@ex.com", "a.b@ex.com", "a-b@e-x.com", "ab@ex.co.uk", "ab@ex.museum")
_INVALID = ("a b@ex.com", "a@b@ex.com", "a..b@ex.com", "ab@ex..com")
_SAMPLES = (_PLAIN_ADDRESS, *_NO_ADDRESSES, _LOGIN, *_VALID, *_INVALID)
_REPETITION = re.compile("[+*{]")  # addresses vary in length
_WIDE_CLASS = re.compile(r"(?<!\\)\[(?:\\.|[^]\\]){3,}\]")  # an @ in one is allowed, not required
_CLASS_OR_ESCAPE = re.compile(r"\[\^?\]?(?:\\.|[^]\\])*\]|\\[^AZz]")  # where ^ and $ are no anchors


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in unit.own_lines() if "@" in unit.text else ():
        for literal, pattern in _literals_on(line):
            if "@" not in _WIDE_CLASS.sub("", pattern) or not _REPETITION.search(pattern):
                continue
            for use in uses_of_pattern(literal, line, facts):
                if _judges_whole_text(use, pattern):
                    yield from _judge(literal, pattern, line, use, unit)
                    break


def _literals_on(line: Statement) -> Iterator[tuple[ast.expr, str]]:
    """Each constant string, with its value. Strings joined by `+` are one."""
    joined: set[ast.AST] = set()
    for node in nodes.walk(line.node, leaves=nodes.TEMPLATES) if "@" in line.text else ():
        text = None if node in joined else nodes.text_of(node)
        if text is not None and isinstance(node, ast.expr):
            joined.update(nodes.walk(node))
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
    literal: ast.expr, pattern: str, line: Statement, use: PatternUse, unit: Statement
) -> Iterator[Hit]:
    accepted = accepted_by(pattern, use.flags, use.method, _SAMPLES)
    if _PLAIN_ADDRESS not in accepted or accepted.intersection(_NO_ADDRESSES):
        return
    if _LOGIN in accepted and not _speaks_of_mail(unit.outermost, use.line.enclosing or use.line):
        return
    mistake = _first_mistake(accepted)
    if not mistake:
        return
    yield Hit(
        grade="likely",
        message=f"This home-made email validator {mistake}.",
        advice="Use your framework's email validator, "
        'or check for "@" and send a confirmation mail.',
        shape=cst.digests.of_text(literal, line),
        related=[] if use.line is line else [use.line.place],
        at=line,
        span=range(literal.lineno, line.header_end + 1),
    )


def _speaks_of_mail(*statements: Statement) -> bool:
    """In a name, a string or a comment."""
    for statement in statements:
        if comment_in(statement, statement.end, "(?i)mail"):
            return True
        if any("mail" in word.lower() for line in statement.lines() for word in line.own_uses):
            return True
        if "mail" in definitions.docstring_of(statement).lower():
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


DETECTOR = CodeDetector(tag="validation", rule=find)
