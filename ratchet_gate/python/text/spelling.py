"""Code in a form that no formatter changes, for comparing and measuring it without parsing."""

import re

from ratchet_gate.python.text.lexer import NAME_CHARACTER, NUMBER, mask
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.statement import Statement

STRING_OR_NUMBER = rf'"+(?:\s+"+)*|(?<!{NAME_CHARACTER})(?:{NUMBER})'  # in masked code

_LITERAL = re.compile(STRING_OR_NUMBER)
_PIECE = re.compile('"+')
_PREFIX = re.compile(r"\A[a-zA-Z]*")
_QUOTE = re.compile(r"""\\?["']""")
_MISSING_ZERO = re.compile(r"\A(?=\.)|(?<=\.)(?!\d)")
_LAYOUT = re.compile(r"[\s\\(),;]+")
_NEEDLESS_SPACE = re.compile(f" (?:(?<!{NAME_CHARACTER} )|(?!{NAME_CHARACTER}))")


@memoized
def spelling_of(line: Statement) -> str:
    span = slice(line.start, line.line_end)
    return _spelling(line.module.code[span], line.module.text[span])


def spelling(source: str) -> str:
    """Without comments, round brackets and commas, and with a space only between two words."""
    code, _ = mask(source)
    return _spelling(code, source)


def pieces_at(literal: re.Match[str], text: str) -> list[str]:
    """A number with its zeros, or the source of each piece of a string, without its prefix."""
    if not literal[0].startswith('"'):
        return [_MISSING_ZERO.sub("0", literal[0]).replace("+", "")]
    pieces = _PIECE.finditer(literal.string, *literal.span())
    return [_PREFIX.sub("", text[piece.start() : piece.end()]) for piece in pieces]


def _spelling(code: str, text: str) -> str:
    def respelt(literal: re.Match[str]) -> str:
        content = _QUOTE.sub("", "".join(pieces_at(literal, text))).lower()
        if literal[0].startswith('"'):  # a piece that joins an f-string has its braces doubled
            return '"' + content.replace("{{", "{").replace("}}", "}") + '"'
        return content

    return _NEEDLESS_SPACE.sub("", _LAYOUT.sub(" ", _LITERAL.sub(respelt, code)))
