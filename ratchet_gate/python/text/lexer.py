"""Blank out strings and comments, so that plain text operations see only code.

`tokenize` is several times slower and knows only the running interpreter's syntax. This never
fails: whether a file is valid is the parser's question.
"""

import re
from collections.abc import Iterator

# One character of a name. `\w` would miss the combining marks that many scripts need.
NAME_CHARACTER = r"[^\x00-/:-@\[-^`{-\x7f]"
NUMBER = r"0[xXbBoO][\da-fA-F_]+|\.?\d[\d_]*\.?[\d_]*(?:[eE][+-]?\d+)?[jJ]?"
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
_ROUND_BRACKETS = str.maketrans("[]{}", "()()")
_HEADER = re.compile(
    r"\s*(?:if|elif|else|for|while|try|except|finally|with|async|def|class|case(?!\s*[:.]))"
    rf"(?!{NAME_CHARACTER})"
)
_DIVIDER = re.compile(rf"[][(){{}};]|:(?!=)|(?<!{NAME_CHARACTER})lambda(?!{NAME_CHARACTER})")
_CONTENT = re.compile(r"[^\s;](?:[^;]*[^\s;])?")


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


def logical_lines(code: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and indentation of each logical line of masked code.

    Statements that share a line are divided, as a formatter would divide them.
    """
    for start, end, indent in _lines_as_written(code):
        line = code[start:end]
        if ":" in line and not line.rstrip().endswith(":") and _HEADER.match(line):
            body_start = _end_of_header(code, start, end)
            if body_start:
                yield start, body_start, indent
                yield from _simple_statements(code, body_start, end, indent + 1)
                continue
        if ";" not in line:
            yield start, end, indent
        else:
            yield from _simple_statements(code, start, end, indent)


def _end_of_header(code: str, start: int, end: int) -> int | None:
    depth = 0
    lambdas = 0
    for token in _DIVIDER.finditer(code, start, end):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        elif depth:
            continue
        elif token[0] == ";":
            break
        elif token[0] == "lambda":
            lambdas += 1
        elif lambdas:
            lambdas -= 1
        else:
            return token.end()
    return None


def _simple_statements(
    code: str, start: int, end: int, indent: int
) -> Iterator[tuple[int, int, int]]:
    """The last of them holds the comment at the end of the line."""
    spans = [statement.span() for statement in _CONTENT.finditer(code, start, end)]
    for span in spans:
        yield span[0], end if span is spans[-1] else span[1], indent


def _lines_as_written(code: str) -> Iterator[tuple[int, int, int]]:
    has_odd_indents = "\t" in code or "\f" in code
    offset = 0
    start = 0
    indent = 0
    open_brackets = 0
    for line in code.translate(_ROUND_BRACKETS).split("\n"):
        stripped = line.lstrip()
        if stripped:
            if open_brackets <= 0:
                start = offset
                open_brackets = 0
                indent = len(line) - len(stripped)
                if has_odd_indents:
                    indent = _width(line[:indent])
            open_brackets += stripped.count("(") - stripped.count(")")
            if open_brackets <= 0:
                yield start, offset + len(line), indent
        offset += len(line) + 1


def _width(indentation: str) -> int:
    """As Python counts it: a form feed starts the count again."""
    return len(indentation.rpartition("\f")[2].expandtabs())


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
