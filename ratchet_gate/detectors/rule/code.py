"""Patterns of code, which ast-grep matches."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

from ratchet_gate.detectors.rule import Rule
from ratchet_gate.errors import GateError

_IN_C = "void f() {\n%s;\n}"
_IN_CLASS = "class A {\n%s\n}"


class Language(NamedTuple):
    suffixes: str
    frames: tuple[str, ...] = ()  # where a piece of it may stand, if not alone in a file


LANGUAGES = {
    "python": Language("py pyi pyw"),
    "javascript": Language("js jsx mjs cjs"),
    "typescript": Language("ts tsx mts cts"),
    "tsx": Language("tsx"),
    "go": Language("go", ("package a\nfunc f() {\n%s\n}", "package a\n%s\n")),
    "rust": Language("rs", ("fn f() {\n%s;\n}",)),
    "java": Language("java", (_IN_CLASS % _IN_C, _IN_CLASS)),
    "csharp": Language("cs", (_IN_CLASS % _IN_C, _IN_CLASS)),
    "c": Language("c h", (_IN_C, "%s\n")),
    "cpp": Language("cc cpp cxx h hh hpp hxx", (_IN_C, "%s\n")),
    "ruby": Language("rb rake"),
    "php": Language("php", ("<?php\n%s;",)),
    "kotlin": Language("kt kts"),
    "swift": Language("swift"),
    "scala": Language("scala"),
    "lua": Language("lua"),
    "bash": Language("sh bash"),
    "css": Language("css", ("a {\n%s;\n}",)),
    "html": Language("html htm"),
    "json": Language("json", ("{%s}",)),
    "yaml": Language("yml yaml"),
}
_ANY_NUMBER = re.compile(r"\$\$\$[A-Z_\d]*")
_ONE = re.compile(r"\$\$?(?=[A-Z_][A-Z_\d]*\b)")
_HOLDS_STATEMENTS = re.compile(r"module|program|chunk|.*(_file|_unit|_list|statements)|block")
_WITH_SELECTOR = (
    'Give the code around it, and the kind of node to match: code = "func f() { time.Sleep($A) }" '
    'with selector = "call_expression".'
)


def is_installed() -> bool:
    return find_spec("ast_grep_py") is not None


def grammar_for(path: str, language: str) -> str:
    """Empty if the file is of another language."""
    suffix = path.rpartition(".")[2].lower()
    if suffix not in LANGUAGES[language].suffixes.split():
        return ""
    return "tsx" if suffix == "tsx" else language


def parsed(text: str, grammar: str) -> Any:
    from ast_grep_py import SgRoot  # slow to load

    return SgRoot(text, grammar).root()


def matches(rule: Rule, root: Any) -> Iterator[tuple[range, str]]:
    """The lines of each, and its code without comments."""
    for node in _find(root, _pattern(rule.pattern, rule.selector, rule.language)):
        text = node.text()
        for inner in _walk(node) if "\n" in text else ():
            if "comment" in inner.kind():
                text = text.replace(inner.text(), "", 1)
        first = node.range().start.line + 1
        yield range(first, first + node.text().rstrip().count("\n") + 1), text


def require_alive(rule: Rule) -> None:
    """ast-grep itself matches nothing, in silence, for a pattern that is malformed."""
    pattern = _pattern(rule.pattern, rule.selector, rule.language)
    if rule.example is not None:
        texts = (frame % rule.example for frame in _frames(rule.language))
        if not any(_find(parsed(text, rule.language), pattern) for text in texts):
            raise GateError("its `code` does not match its `example`.")


@cache
def _pattern(code: str, selector: str, language: str) -> Any:
    """One that matches its own code where that stands in real files.

    Alone, `time.Sleep($A)` is a conversion in Go, and `gets($A)` a declaration in C.
    """
    for frame in _frames(language):
        for sample in _samples(code, language):
            root = parsed(frame % sample, language)
            if not any(map(_is_faulty, _walk(root))):
                kinds = [each.kind() for each in _walk(root) if _is_just(each, sample)]
                ways = [{"context": frame % code, "selector": kind} for kind in reversed(kinds)]
                if selector:
                    ways = [{"context": frame % code, "selector": selector}]
                for pattern in ways if selector else [code, *ways]:
                    if _find(root, pattern):
                        return pattern
    if selector:
        raise GateError(f"its `code` is not valid {language} with a node of the kind {selector!r}.")
    raise GateError(f"its `code` is not one whole piece of {language}. {_WITH_SELECTOR}")


def _frames(language: str) -> list[str]:
    return [*LANGUAGES[language].frames, "%s"]


def _samples(code: str, language: str) -> list[str]:
    """Code that a pattern must match: each of its variables is filled in."""
    fillers = ("Z", "", "Z: Z")
    samples = [_ANY_NUMBER.sub(filler, code).strip() for filler in fillers]
    return samples if language in ("php", "bash") else [_ONE.sub("Z", each) for each in samples]


def _find(root: Any, pattern: Any) -> list[Any]:
    try:
        return list(root.find_all(pattern=pattern))
    except RuntimeError:  # for two statements, or an unknown kind
        return []


def _walk(root: Any) -> Iterator[Any]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += node.children()


def _is_just(node: Any, sample: str) -> bool:
    return node.text() in (sample, f"{sample};") and not _HOLDS_STATEMENTS.fullmatch(node.kind())


def _is_faulty(node: Any) -> bool:
    """The parser makes up a missing token as a node with no text."""
    return bool(node.kind() == "ERROR" or not node.text())
