"""The lines that use a class, as against importing or inheriting it."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement


def uses_of(definition: Statement, resolver: Resolver) -> Iterator[Statement]:
    """Quoted annotations and dotted paths count. Its own body does not."""
    for line, word in resolver.mentions(definition):
        if not definition.holds(line) and any(
            _refers(node, word, line, definition, resolver) for node in _expressions(line)
        ):
            yield line


def _expressions(line: Statement) -> Iterator[cst.CSTNode]:
    tree = syntax.parse_line(line)
    roots: list[cst.CSTNode] = [tree]
    if line.keyword == "class" and isinstance(tree, cst.ClassDef):
        subscripts = (base.value for base in tree.bases if isinstance(base.value, cst.Subscript))
        roots = [
            *tree.keywords,
            *(element for subscript in subscripts for element in subscript.slice),
        ]
        roots += [tree.type_parameters] if tree.type_parameters else []
    for root in roots:
        yield from syntax.walk(
            root, leaves=(cst.Import, cst.ImportFrom, cst.LazyImport, cst.LazyImportFrom)
        )


def _refers(
    node: cst.CSTNode, word: str, line: Statement, definition: Statement, resolver: Resolver
) -> bool:
    if syntax.last_name(node) == word:
        return resolver.may_mean(syntax.dotted(node), line, definition)
    if not isinstance(node, cst.SimpleString):
        return False
    text = strings.text_of(node) or ""
    is_prose = re.search(r"\w\s+\w", text)
    for path in [] if is_prose else re.findall(r"[\w.:]+", text):
        names = tuple(re.split("[.:]", path))
        if names[-1] == word:
            target = resolver.resolve(names, line) or resolver.resolve_absolute(names, line.module)
            if target is definition or not isinstance(
                target, Statement
            ):  # unless it is plainly another class
                return True
    return False
