"""The value of a string literal, whatever its quotes, prefix and division into pieces."""

import warnings

import libcst as cst

STRINGS = (cst.SimpleString, cst.ConcatenatedString, cst.FormattedString, cst.TemplatedString)


def pieces_of(node: cst.CSTNode) -> list[cst.CSTNode]:
    """The literals that stand side by side in one string."""
    pieces: list[cst.CSTNode] = []
    while isinstance(node, cst.ConcatenatedString):
        pieces.append(node.left)
        node = node.right
    return [*pieces, node]


def content_of(node: cst.CSTNode) -> list[str | cst.CSTNode]:
    """A string's text, with the fields of an f-string between its parts."""
    parts: list[str | cst.CSTNode] = []
    for piece in pieces_of(node):
        if isinstance(piece, cst.SimpleString):
            parts.append(_unescape(piece.raw_value, piece.prefix))
        elif isinstance(piece, cst.FormattedString | cst.TemplatedString):
            for part in piece.parts:
                if isinstance(part, cst.FormattedStringText | cst.TemplatedStringText):
                    parts.append(
                        _unescape(part.value.replace("{{", "{").replace("}}", "}"), piece.prefix)
                    )
                else:
                    parts.append(part)
    merged: list[str | cst.CSTNode] = []
    for item in parts:
        if merged and isinstance(item, str) and isinstance(merged[-1], str):
            merged[-1] += item
        elif item:
            merged.append(item)
    return merged


def text_of(node: cst.CSTNode) -> str | None:
    """The value of a string without fields, or of a sum of such. None for any other node."""
    terms = []
    while isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
        terms.append(node.right)
        node = node.left
    contents = [
        content_of(term) if isinstance(term, STRINGS) else [term]
        for term in [node, *reversed(terms)]
    ]
    parts = [part for content in contents for part in content]
    return "".join(map(str, parts)) if all(isinstance(part, str) for part in parts) else None


def opening_of(node: cst.CSTNode) -> str:
    """The source of the first literal in a string or a sum of strings."""
    while isinstance(node, cst.BinaryOperation | cst.ConcatenatedString):
        node = node.left
    return node.value if isinstance(node, cst.SimpleString) else getattr(node, "start", "")


def _unescape(text: str, prefix: str) -> str:
    if "r" in prefix or "\\" not in text:
        return text
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an unknown escape such as \d stays as it is
        return text.encode("latin-1", "backslashreplace").decode(
            "unicode_escape", "backslashreplace"
        )
