"""setup.py: its literals, and the module-level names bound once to them. It is never run."""

import ast
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.utils import canonicalize_name

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import PYTHON, Manifest, lowest_version, split_comments
from ratchet_gate.manifests.pep508 import add_requirement
from ratchet_gate.python.text.outline import Module
from ratchet_gate.text import decode

_DEPENDENCY_KEYWORDS = ("install_requires", "setup_requires", "extras_require")
_MUTATORS = ("append", "extend", "insert", "update", "setdefault")


@dataclass(frozen=True)
class _Names:
    values: dict[str, ast.expr]  # of those assigned once, at module level
    mutated: set[str]


def parse(data: bytes) -> Manifest:
    text = decode(data)
    if "\0" in text:
        raise UnreadableError("holds NUL bytes")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
    except SyntaxError as error:
        from ratchet_gate.python.cst.fragments import require_valid  # LibCST is slow to load

        require_valid(Module("setup.py", text))
        reason = f"its syntax is newer than the Python that runs the gate: {error}"
        return Manifest(ecosystem=PYTHON, lines=[], unchecked=[reason])
    lines, names = text.split("\n"), _names(tree)
    manifest = Manifest(ecosystem=PYTHON, lines=lines, comments=split_comments(lines)[1])
    calls = (
        n
        for n in ast.walk(tree)
        if isinstance(n, ast.Call) and ast.unparse(n.func).split(".")[-1] == "setup"
    )
    for keyword, value in (argument for call in calls for argument in _arguments(call, names)):
        if keyword is None:
            _note_computed(manifest, value)
        elif keyword in _DEPENDENCY_KEYWORDS:
            _add(manifest, value, names, set())
        elif keyword == "name":
            manifest.package = canonicalize_name(_literal(value, names) or "") or None
        elif keyword == "python_requires":
            manifest.lowest_python = lowest_version(
                _literal(value, names) or "3.0"
            )  # if computed, it may be any
    return manifest


def _names(tree: ast.Module) -> _Names:
    bound: Counter[str] = Counter()
    mutated = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                bound[name] += 1
            case ast.AugAssign(target=ast.Name(id=name)):
                bound[name] -= (
                    1  # its target is counted as a binding, but the first value stays in it
                )
                mutated.add(name)
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                mutated.add(name)
            case ast.Attribute(
                value=ast.Name(id=name) | ast.Subscript(value=ast.Name(id=name)), attr=method
            ):
                mutated.update([name] if method in _MUTATORS else [])
    values = {}
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(id=name)], value) | ast.AnnAssign(
                ast.Name(id=name), _, ast.expr() as value
            ):
                if bound[name] == 1:
                    values[name] = value
    return _Names(values, mutated)


def _value(node: ast.expr, names: _Names) -> ast.expr:
    return names.values.get(node.id, node) if isinstance(node, ast.Name) else node


def _literal(node: ast.expr, names: _Names) -> str | None:
    value = _value(node, names)
    return str(value.value) if isinstance(value, ast.Constant) else None


def _items(node: ast.expr) -> list[tuple[str | None, ast.expr]] | None:
    """The entries of a dictionary that is written out. The key is None where it is not."""
    match node:
        case ast.Dict():
            keys = (str(key.value) if isinstance(key, ast.Constant) else None for key in node.keys)
            return list(zip(keys, node.values, strict=True))
        case ast.Call(func=ast.Name(id="dict"), args=[]):
            return [(keyword.arg, keyword.value) for keyword in node.keywords]
    return None


def _arguments(call: ast.Call, names: _Names) -> Iterator[tuple[str | None, ast.expr]]:
    """Its keywords and values. None stands for a `**` that may hold more than can be read."""
    for keyword in call.keywords:
        items = None if keyword.arg else _items(_value(keyword.value, names))
        yield from items or []
        if items is None or getattr(keyword.value, "id", None) in names.mutated:
            yield keyword.arg, keyword.value


def _add(manifest: Manifest, node: ast.expr, names: _Names, followed: set[str]) -> None:
    parts: list[ast.expr] = []
    match node:
        case ast.Constant(value=str(text)):
            for offset, row in enumerate(split_comments(text.split("\n"))[0]):
                add_requirement(
                    manifest, row, min(node.lineno + offset, node.end_lineno or node.lineno)
                )
        case ast.Name(id=name) if name in names.values:
            parts = [] if name in followed else [names.values[name]]
            followed.add(name)
            if name in names.mutated:
                _note_computed(manifest, node)
        case ast.List() | ast.Tuple() | ast.Set():
            parts = node.elts
        case ast.BinOp(op=ast.Add()) if not _is_text(node, names):
            parts = [node.left, node.right]
        case ast.IfExp():
            parts = [node.body, node.orelse]
        case ast.Starred():
            parts = [node.value]
        case _ if (items := _items(node)) is not None:
            parts = [value for _, value in items]
        case _:
            _note_computed(manifest, node)
    for part in parts:
        _add(manifest, part, names, followed)


def _is_text(node: ast.expr, names: _Names) -> bool:
    """Whether a sum builds one requirement from pieces, as against joining lists."""
    if isinstance(node, ast.BinOp):
        return _is_text(node.left, names) or _is_text(node.right, names)
    return isinstance(_value(node, names), ast.Constant | ast.JoinedStr)


def _note_computed(manifest: Manifest, node: ast.expr) -> None:
    manifest.unchecked.append(
        f"line {node.lineno} computes dependencies, and setup.py is never run"
    )
