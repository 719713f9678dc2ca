"""Blank out strings and comments, so that plain text operations see only code.

`tokenize` is several times slower and knows only the running interpreter's syntax. This never
fails: whether a file is valid is the parser's question.
"""

import re

_OPENER = re.compile(r"""#.*|\\\n|\"\"\"|'''|"|'""")
_PREFIX = re.compile(r"(?<!\w)(?:[rR][bBfFtT]?|[bBfFtT][rR]?|[uU])\Z")
_REST_OF_STRING = {
    "'": re.compile(r"[^'\\\n]*(?:\\.[^'\\\n]*)*'?", re.DOTALL),
    '"': re.compile(r'[^"\\\n]*(?:\\.[^"\\\n]*)*"?', re.DOTALL),
    "'''": re.compile(r"[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*(?:''')?", re.DOTALL),
    '"""': re.compile(r'[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?', re.DOTALL),
}
_IN_TEMPLATE = {quote: re.compile(r"\\[^{}]|\{\{|\{|\n|" + quote) for quote in _REST_OF_STRING}
_IN_FIELD = re.compile(r"""[][(){}:]|#.*|\"\"\"|'''|"|'""")
_IN_FORMAT_SPEC = re.compile("[{}]")


def mask(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text at its own length, with strings as runs of `"`; and each comment with its offset.

    Comments and escaped line ends become spaces.
    """
    pieces, comments, done = [], [], 0
    while opener := _OPENER.search(text, done):
        start, end = opener.span()
        filler = " "
        if opener[0] in _REST_OF_STRING:
            start, end = _string_span(text, opener)
            filler = '"'
        elif opener[0].startswith("#"):
            comments.append((start, opener[0]))
        pieces += [text[done:start], filler * (end - start)]
        done = end
    return "".join([*pieces, text[done:]]), comments


def _string_span(text: str, quote: re.Match[str]) -> tuple[int, int]:
    prefix = _PREFIX.search(text, max(quote.start() - 2, 0), quote.start())
    start = prefix.start() if prefix else quote.start()
    if prefix and prefix[0].strip("rRbBuU"):
        return start, _template_end(text, quote.end(), quote[0])
    rest = _REST_OF_STRING[quote[0]].match(text, quote.end())
    assert rest  # the pattern matches an empty string
    return start, rest.end()


def _template_end(text: str, position: int, quote: str) -> int:
    """The end of an f-string or t-string, whose fields may hold its own quotes (PEP 701)."""
    while token := _IN_TEMPLATE[quote].search(text, position):
        if token[0] == quote:
            return token.end()
        if token[0] == "\n" and len(quote) == 1:
            return token.start()
        position = _field_end(text, token.end()) if token[0] == "{" else token.end()
    return len(text)


def _field_end(text: str, position: int) -> int:
    depth = 0
    while token := _IN_FIELD.search(text, position):
        position = token.end()
        if token[0] in _REST_OF_STRING:
            _, position = _string_span(text, token)
        elif depth == 0 and token[0] == "}":
            return position
        elif depth == 0 and token[0] == ":":
            return _format_spec_end(text, position)
        else:
            depth += (token[0] in "([{") - (token[0] in ")]}")
    return len(text)


def _format_spec_end(text: str, position: int) -> int:
    while token := _IN_FORMAT_SPEC.search(text, position):
        if token[0] == "}":
            return token.end()
        position = _field_end(text, token.end())
    return len(text)
