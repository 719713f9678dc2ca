"""setup.py: its literals, and the module-level names bound once to them. It is never run."""

import ast

from packaging.utils import canonicalize_name

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests import literals
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Manifest, lowest_version
from ratchet_gate.manifests.pep508 import add_requirement
from ratchet_gate.python.model import nodes, parsing

_DEPENDENCY_KEYWORDS = ("install_requires", "setup_requires", "tests_require", "extras_require")
_ANY_PYTHON = "3.0"  # what a computed `python_requires` may allow


def parse(text: str) -> Manifest:
    if "\0" in text:
        raise UnreadableError("holds NUL bytes")
    tree = parsing.parse(text)
    lines = text.split("\n")
    _, comments = split_comments(lines)
    manifest = Manifest(lines=lines, comments=comments)
    names = literals.names_in(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and nodes.called_name(node) == "setup":
            _read_call(manifest, node, names)
    if manifest.unchecked:
        from ratchet_gate.manifests.setup_files import lists_behind

        manifest.guessed_includes = lists_behind(_DEPENDENCY_KEYWORDS, tree)
    return manifest


def _read_call(manifest: Manifest, call: ast.Call, names: literals.Names) -> None:
    for keyword, value in literals.keywords_of(call, names):
        if keyword is None:
            _note_computed(manifest, value)
        elif keyword in _DEPENDENCY_KEYWORDS:
            _add_requirements(manifest, value, names, followed=set())
        elif keyword == "name":
            name = literals.text_of(value, names)
            manifest.package = canonicalize_name(name) or None
        elif keyword == "python_requires":
            pythons = literals.text_of(value, names) or _ANY_PYTHON
            manifest.lowest_python = lowest_version(pythons)


def _add_requirements(
    manifest: Manifest, node: ast.expr, names: literals.Names, followed: set[str]
) -> None:
    """Add every requirement that a value holds. `followed` has the names that are already read."""
    match node:
        case ast.Constant(value=str(text)):
            _add_string(manifest, node, text)
        case ast.Name(id=name) if name in names.values:
            if name in names.mutated:
                _note_computed(manifest, node)
            if name not in followed:
                followed.add(name)
                _add_requirements(manifest, names.values[name], names, followed)
        case _:
            parts = _parts_of(node, names)
            if parts is None:
                _note_computed(manifest, node)
                return
            for part in parts:
                _add_requirements(manifest, part, names, followed)


def _parts_of(node: ast.expr, names: literals.Names) -> list[ast.expr] | None:
    """The values that a collection or a choice is made of, or None if it is computed."""
    match node:
        case ast.List() | ast.Tuple() | ast.Set():
            return node.elts
        case ast.BinOp(op=ast.Add()) if not literals.is_text(node, names):
            return [node.left, node.right]
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.Starred():
            return [node.value]
    items = literals.items_of(node)
    if items is None:
        return None
    return [value for _, value in items]


def _add_string(manifest: Manifest, node: ast.expr, text: str) -> None:
    """A string holds one requirement on each of its lines."""
    requirements, _ = split_comments(text.split("\n"))
    last_line = node.end_lineno or node.lineno  # an escaped line end starts no line in the file
    for line, requirement in enumerate(requirements, node.lineno):
        add_requirement(manifest, requirement, min(line, last_line))


def _note_computed(manifest: Manifest, node: ast.expr) -> None:
    reason = f"line {node.lineno} computes dependencies, and setup.py is never run"
    manifest.unchecked.append(reason)
