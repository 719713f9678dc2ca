"""Text to a tree, in the same way on every Python."""

import ast
import sys
import unicodedata
import warnings
from collections.abc import Callable
from weakref import WeakValueDictionary

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.text import limits
from ratchet_gate.python.text.lexer import NAME, unusual_names_in

# Most files are in both snapshots of a change. No tree is ever altered, so they can share it.
_TREES: WeakValueDictionary[str, ast.Module] = WeakValueDictionary()


def parse(text: str) -> ast.Module:
    try:
        return _parse(text, ast.parse)
    except (SyntaxError, ValueError) as error:
        reason = f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) else error
    limits.require_shallow(text, for_libcst=True)
    from ratchet_gate.python.cst.lowering import parse_newer_syntax

    try:
        return _parse(text, parse_newer_syntax)
    except (SyntaxError, ValueError, UnreadableError):
        raise UnreadableError(f"not valid Python: {reason}") from None


def as_function(piece: bytes) -> tuple[str, ast.Module] | None:
    """If a piece of a file is a function that needs no lowering: its text alone, and its tree."""
    text = piece.decode(errors="replace").replace("\r\n", "\n")
    if not text.lstrip(" \t").startswith(("def ", "async def ")):
        return None
    if text[0].isspace():
        text = f"if _:\n{text}"
    try:
        return text, _parse(text, ast.parse)
    except (SyntaxError, ValueError, UnreadableError):
        return None


def _parse(text: str, parser: Callable[[str], ast.Module]) -> ast.Module:
    tree = _TREES.get(text)
    if not tree:
        limits.require_few_tokens(text)
        if sys.version_info < (3, 11):  # later ones raise an error where this one crashes
            limits.require_shallow(text)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # such as for the unknown escape in "\d"
                tree = _TREES[text] = parser(text)
        except (RecursionError, MemoryError):
            raise UnreadableError(limits.TOO_DEEP) from None
        _restore_spellings(tree, text)
    return tree


def _restore_spellings(tree: ast.Module, text: str) -> None:
    """`ast` gives names in their normal form. Reports show them, and baselines hold them, as is."""
    if unicodedata.is_normalized("NFKC", text):
        return
    spelt = {unicodedata.normalize("NFKC", name): name for name in unusual_names_in(text)}

    def respelt(value: object) -> object:
        if isinstance(value, list):
            return list(map(respelt, value))
        if isinstance(value, str):
            return NAME.sub(lambda word: spelt.get(word[0], word[0]), value)
        return value

    for node in ast.walk(tree) if spelt else ():
        if not isinstance(node, ast.Constant):
            for field, value in ast.iter_fields(node):
                setattr(node, field, respelt(value))
