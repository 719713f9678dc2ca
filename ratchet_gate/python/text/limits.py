"""Refuse code that would fill the memory, or overflow the stack of a parser and so kill it."""

import re
from collections import Counter

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.text.lexer import mask

MAX_CHAIN = 1000
_MAX_BRACKETS = 200  # as in Python
_MAX_TOKENS = 500_000  # each can take a kilobyte
TOO_DEEP = f"nested too deeply to parse (over {MAX_CHAIN} links or {_MAX_BRACKETS} brackets)"
_TOKEN = re.compile(r'\w+|"+|\S')
_STRINGS = re.compile(r'"(?:\s*")*')
_BRANCH = re.compile(r"^([ \t]*)(el)?if\b", re.MULTILINE)
_LONG_STRING = re.compile(f'(?<!")"{{{MAX_CHAIN},}}')
_TEMPLATE_PREFIX = re.compile("r?[ft]", re.IGNORECASE)
_FIELD = re.compile("(?<!{){[^{}]+")
# What makes an expression one level deeper, and the brackets and separators that end it.
_LINK = re.compile(r"""\*\*|"+|[][(){},;\n+*/%@&|^~<>.-]|\b(?:and|or|not|if|for|lambda|await)\b""")


def require_few_tokens(text: str) -> None:
    if len(text) > _MAX_TOKENS and len(_TOKEN.findall(_masked(text))) > _MAX_TOKENS:
        raise UnreadableError(f"longer than the limit of {_MAX_TOKENS:,} tokens")


def require_shallow(text: str, *, for_libcst: bool = False) -> None:
    """Only for LibCST are strings that stand side by side a chain."""
    if len(text) <= MAX_CHAIN:
        return
    code = _masked(text)
    links = code if for_libcst else _STRINGS.sub('"', code)
    if _has_long_field(text, code) or _has_many_branches(code) or _has_long_chain(links):
        raise UnreadableError(TOO_DEEP)


def _masked(text: str) -> str:
    try:
        return mask(text)[0]
    except RecursionError:  # of strings in the fields of strings
        raise UnreadableError(TOO_DEEP) from None


def _has_long_field(text: str, code: str) -> bool:
    """The mask hides the fields of an f-string, so they are read in the text."""
    for string in _LONG_STRING.finditer(code):
        if not _TEMPLATE_PREFIX.match(text, string.start()):
            continue
        for field in _FIELD.findall(text, string.start(), string.end()):
            if len(_LINK.findall(field)) > MAX_CHAIN:
                return True
    return False


def _has_many_branches(code: str) -> bool:
    elifs_at_indent: Counter[str] = Counter()
    for indent, is_elif in _BRANCH.findall(code):
        if is_elif:
            elifs_at_indent[indent] += 1
        else:
            elifs_at_indent[indent] = 0
        if elifs_at_indent[indent] > MAX_CHAIN:
            return True
    return False


def _has_long_chain(code: str) -> bool:
    links = 0
    links_at_open_brackets: list[int] = []
    for link in _LINK.findall(code):
        if link in "([{":
            links += 1
            links_at_open_brackets.append(links)
        elif link not in ")]},;\n":
            links += 1
        elif not links_at_open_brackets:
            links = 0
        elif link in ")]}":
            links = links_at_open_brackets.pop()
        elif link == ",":
            links = links_at_open_brackets[-1]
        if links > MAX_CHAIN or len(links_at_open_brackets) > _MAX_BRACKETS:
            return True
    return False
