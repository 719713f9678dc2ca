"""Blank out strings and comments: to find comments, and to measure code before it is parsed.

`tokenize` is several times slower and knows only the running interpreter's syntax. This never
fails: whether a file is valid is the parser's question.
"""

import re

# One character of a name. `\w` would miss the combining marks that many scripts need.
NAME_CHARACTER = r"[^\x00-/:-@\[-^`{-\x7f]"
NAME = re.compile(f"{NAME_CHARACTER}+")
# Of prose, where a dash or a quotation mark alone is no word.
WORD = re.compile(rf"(?<!{NAME_CHARACTER})(?={NAME_CHARACTER}*?\w){NAME_CHARACTER}+")
PROSE = re.compile(rf"{NAME_CHARACTER}\s+{NAME_CHARACTER}")

_OPENER = re.compile(r"""#.*|\\\n|\"\"\"|'''|"|'""")
_PREFIX = re.compile(r"(?<!\w)(?:[rR][bBfFtT]?|[bBfFtT][rR]?|[uU])\Z")
_LONGEST_PREFIX = 2
_REST_OF_STRING = {
    "'": re.compile(r"[^'\\\n]*(?:\\.[^'\\\n]*)*'?", re.DOTALL),
    '"': re.compile(r'[^"\\\n]*(?:\\.[^"\\\n]*)*"?', re.DOTALL),
    "'''": re.compile(r"[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*(?:''')?", re.DOTALL),
    '"""': re.compile(r'[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?', re.DOTALL),
}
_IN_TEMPLATE = {quote: re.compile(r"\\[^{}]|\{\{|\{|\n|" + quote) for quote in _REST_OF_STRING}
_IN_FIELD = re.compile(r"""[][(){}:]|#.*|\"\"\"|'''|"|'""")
_IN_FORMAT_SPEC = re.compile("[{}]")
_FIELD = re.compile(rf"{{({NAME.pattern})")  # of an f-string, which the mask hides
_WRAPPING = re.compile(r"(?P<comma>,?) *\n\s*")


def whole_word(word: str) -> str:
    """A pattern for it. `\\b` would not do at the end of a name that has a combining mark there."""
    return f"(?<!{NAME_CHARACTER}){re.escape(word)}(?!{NAME_CHARACTER})"


def mask(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text at its own length, with strings as runs of `"`; and each comment with its offset.

    Comments and escaped line ends become spaces.
    """
    pieces = []
    comments = []
    done = 0
    while opener := _OPENER.search(text, done):
        start, end = opener.span()
        filler = " "
        first = text[start]
        if first == "#":
            comments.append((start, opener[0]))
        elif first != "\\":
            start, end = _string_span(text, opener)
            filler = '"'
        pieces.append(text[done:start])
        pieces.append(filler * (end - start))
        done = end
    pieces.append(text[done:])
    return "".join(pieces), comments


def unusual_names_in(text: str) -> set[str]:
    """Those that are not ASCII."""
    code, _ = mask(text)
    words = {*NAME.findall(code), *_FIELD.findall(text)}
    return {word for word in words if not word.isascii() and word.isidentifier()}


def on_one_line(source: str, *, keeps_commas: bool) -> str:
    """An expression as it would be if it were not wrapped."""
    if "\n" not in source:
        return source
    code, _ = mask(source)
    pieces = []
    done = 0
    for gap in _WRAPPING.finditer(code):
        is_at_bracket = code[gap.start() - 1] in "([{" or code[gap.end()] in ")]}"
        pieces.append(source[done : gap.start()])
        pieces.append(gap["comma"] if keeps_commas or not is_at_bracket else "")
        pieces.append("" if is_at_bracket else " ")
        done = gap.end()
    return "".join([*pieces, source[done:]])


def _string_span(text: str, quote: re.Match[str]) -> tuple[int, int]:
    start = quote.start()
    prefix = text[start - 1].isalpha() and _PREFIX.search(text, start - _LONGEST_PREFIX, start)
    if prefix:
        start = prefix.start()
        if prefix[0].strip("rRbBuU"):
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
        position = token.end()
        if token[0] == "{":
            position = _field_end(text, position)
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
        elif token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
    return len(text)


def _format_spec_end(text: str, position: int) -> int:
    while token := _IN_FORMAT_SPEC.search(text, position):
        if token[0] == "}":
            return token.end()
        position = _field_end(text, token.end())
    return len(text)
