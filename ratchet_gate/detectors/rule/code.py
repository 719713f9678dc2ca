"""Patterns of code, which ast-grep matches."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import product
from typing import Any, NamedTuple

from ratchet_gate.detectors.rule import Rule
from ratchet_gate.errors import GateError

_IN_C = "void f() {\n%s;\n}"
_IN_CLASS = "class A {\n%s\n}"
_AS_VALUE = "void f() {\nvar a = %s;\n}"
_AS_HANDLER = "try {}\n%s"
_ON_CLASS = "%s\nclass A {}"
_OF_PYTHON = ("f(%s)", "%s\ndef f(): ...", "try: ...\n%s")
_OF_JAVASCRIPT = (_AS_HANDLER, _ON_CLASS, "<a %s />")
_OF_TYPESCRIPT = (*_OF_JAVASCRIPT, "let a: %s", "function f(%s) {}")
_OF_GO = ("package a\nfunc f() {\n%s\n}", "package a\n%s\n", "package a\nvar a %s\n")
_OF_JAVA = (
    *(_IN_CLASS % each for each in (_IN_C, _AS_VALUE, _IN_C % _AS_HANDLER, "%s")),
    _ON_CLASS,
)


class Language(NamedTuple):
    suffixes: str
    frames: tuple[str, ...] = ()  # where a piece of it may stand, if not alone in a file


LANGUAGES = {
    "python": Language("py pyi pyw", _OF_PYTHON),
    "javascript": Language("js jsx mjs cjs", _OF_JAVASCRIPT),
    "typescript": Language("ts tsx mts cts", _OF_TYPESCRIPT),
    "tsx": Language("tsx", _OF_TYPESCRIPT),
    "go": Language("go", _OF_GO),
    "rust": Language("rs", ("fn f() {\n%s;\n}",)),
    "java": Language("java", _OF_JAVA),
    "csharp": Language("cs", _OF_JAVA),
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
_SWAP_QUOTES = str.maketrans("'\"", "\"'")
_WITH_EITHER_QUOTES = ("python", "javascript", "typescript", "tsx", "php", "ruby", "lua")
_HOW_TO_MEND = (
    "Close each bracket and block, as in `class $A: $$$`, and write variables in capitals. For a "
    "part of something, give all of that, and name the part's kind as `selector`."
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


def matches(rule: Rule, root: Any, grammar: str) -> Iterator[tuple[range, str]]:
    """The lines of each, and its code without comments."""
    found: dict[tuple[int, str], Any] = {}
    for pattern in _patterns(rule.pattern, rule.selector, grammar):
        for node in _find(root, pattern):
            found.setdefault((node.range().start.index, node.text().rstrip(";")), node)
    for _, node in sorted(found.items()):
        text = node.text()
        for inner in _walk(node) if "\n" in text else ():
            if "comment" in inner.kind():
                text = text.replace(inner.text(), "", 1)
        first = node.range().start.line + 1
        yield range(first, first + node.text().rstrip().count("\n") + 1), text


def require_alive(rule: Rule) -> None:
    """ast-grep itself matches nothing, in silence, for a pattern that is malformed."""
    grammars = [rule.language, "tsx"] if rule.language == "typescript" else [rule.language]
    if re.search(r"[(,] *\.\.\. *[,)]", rule.pattern) and rule.example is None:
        raise GateError(
            "its `code` has `...`, which means just that. Write `$$$` for any arguments."
        )
    if not any(_patterns(rule.pattern, rule.selector, each) for each in grammars):
        kind = f" with a node of the kind {rule.selector!r}" if rule.selector else ""
        raise GateError(
            f"its `code` is not one whole piece of {rule.language}{kind}. {_HOW_TO_MEND}"
        )
    if rule.example is not None:
        tried = ((frame % rule.example, each) for each in grammars for frame in _frames(each))
        if not any(any(matches(rule, parsed(text, each), each)) for text, each in tried):
            raise GateError("its `code` does not match its `example`.")


@cache
def _patterns(code: str, selector: str, grammar: str) -> list[Any]:
    """One for each thing that the code is, where it may stand in real files.

    Alone, `shell=True` is an assignment, and in Go `time.Sleep($A)` is a conversion.
    """
    variants = {code, code.translate(_SWAP_QUOTES)} if grammar in _WITH_EITHER_QUOTES else {code}
    found = {}
    for variant, frame in product(sorted(variants), _frames(grammar)):
        for sample in _samples(variant, grammar):
            root = parsed(frame % sample, grammar)
            if not any(map(_is_faulty, _walk(root))):
                kinds = [each.kind() for each in _walk(root) if _is_just(each, sample)]
                for kind in [selector] if selector else kinds[-1:]:
                    pattern = {"context": frame % variant, "selector": kind}
                    nodes = [] if (variant, kind) in found else _find(root, pattern)
                    if any(selector or _is_just(each, sample) for each in nodes):
                        found[variant, kind] = pattern
                break
    return list(found.values())


def _frames(grammar: str) -> list[str]:
    return [*LANGUAGES[grammar].frames, "%s"]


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
    return (
        node.is_named()
        and node.text() in (sample, f"{sample};")
        and not _HOLDS_STATEMENTS.fullmatch(node.kind())
    )


def _is_faulty(node: Any) -> bool:
    """The parser makes up a missing token as a node with no text."""
    return bool(node.kind() == "ERROR" or not node.text())
