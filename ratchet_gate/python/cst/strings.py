"""The value of a string literal, whatever its quotes, prefix and division into pieces."""

import warnings
from collections.abc import Iterator

import libcst as cst

STRINGS = (cst.SimpleString, cst.ConcatenatedString, cst.FormattedString, cst.TemplatedString)


def pieces_of(node: cst.CSTNode) -> list[cst.CSTNode]:
    """The literals that stand side by side in one string."""
    pieces: list[cst.CSTNode] = []
    while type(node) is cst.ConcatenatedString:
        pieces.append(node.left)
        node = node.right
    return [*pieces, node]


def content_of(node: cst.CSTNode) -> list[str | cst.CSTNode]:
    """A string's text, with the fields of an f-string between its parts."""
    content: list[str | cst.CSTNode] = []
    for piece in pieces_of(node):
        for part in _parts_of(piece):
            if content and isinstance(part, str) and isinstance(content[-1], str):
                content[-1] += part
            elif part:
                content.append(part)
    return content


def text_around_fields(node: cst.CSTNode, filler: str) -> str:
    """A string's text, with `filler` in the place of each field."""
    text = ""
    for part in content_of(node):
        text += part if isinstance(part, str) else filler
    return text


def text_of(node: cst.CSTNode) -> str | None:
    """The value of a string without fields, or of a sum of such. None for any other node."""
    terms: list[cst.CSTNode] = []
    while isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
        terms.insert(0, node.right)
        node = node.left
    text = ""
    for term in [node, *terms]:
        if not isinstance(term, STRINGS):
            return None
        for part in content_of(term):
            if not isinstance(part, str):
                return None
            text += part
    return text


def opening_of(node: cst.CSTNode) -> str:
    """The source of the first literal in a string or a sum of strings."""
    while isinstance(node, cst.BinaryOperation | cst.ConcatenatedString):
        node = node.left
    if isinstance(node, cst.SimpleString):
        return node.value
    return getattr(node, "start", "")


def _parts_of(piece: cst.CSTNode) -> Iterator[str | cst.CSTNode]:
    if isinstance(piece, cst.SimpleString):
        yield _unescape(piece.raw_value, piece.prefix)
    elif isinstance(piece, cst.FormattedString | cst.TemplatedString):
        for part in piece.parts:
            if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                text = part.value.replace("{{", "{").replace("}}", "}")
                yield _unescape(text, piece.prefix)
            else:
                yield part


def _unescape(text: str, prefix: str) -> str:
    if "r" in prefix or "\\" not in text:
        return text
    escaped = text.encode("latin-1", "backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an unknown escape such as \d stays as it is
        return escaped.decode("unicode_escape", "backslashreplace")
