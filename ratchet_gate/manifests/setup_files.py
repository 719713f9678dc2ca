"""The files from which a setup.py seems to compute its dependencies."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

_LIST = r"(?i)[\w./-]+\.(txt|in|pip|list|lst|deps|reqs?)"
_OTHER_FILE = r"(?i)readme|licen[cs]e|version|change|history|news|manifest|constraint|author"


def lists_behind(keywords: Collection[str], tree: ast.Module) -> list[str]:
    """The names of files in the values of these keywords, or in the code that those rest on."""
    makers = _makers(tree)
    pending = list(_values_of(keywords, tree))
    seen: set[ast.AST] = set()
    files = []
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        pending += ast.iter_child_nodes(node)
        if isinstance(node, ast.Name):
            pending += makers.pop(node.id, [])
        path = "/".join(_path_pieces(node))
        if re.fullmatch(_LIST, path) and not re.search(_OTHER_FILE, path):
            files.append(path)
    return files


def _values_of(keywords: Collection[str], tree: ast.Module) -> Iterator[ast.AST]:
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg in keywords:
            yield node.value
        elif isinstance(node, ast.Dict):
            for key, value in zip(node.keys, node.values, strict=True):
                if isinstance(key, ast.Constant) and key.value in keywords:
                    yield value


def _makers(tree: ast.Module) -> dict[str, list[ast.stmt]]:
    """For each name, the statements of the module that define it, assign it or add to it."""
    makers = defaultdict(list)
    for statement in tree.body:
        for node in ast.walk(statement):
            match node:
                case (
                    ast.FunctionDef(name=name)
                    | ast.Assign(targets=[ast.Name(id=name) | ast.Subscript(ast.Name(id=name))])
                    | ast.AnnAssign(target=ast.Name(id=name))
                    | ast.AugAssign(target=ast.Name(id=name))
                    | ast.Attribute(value=ast.Name(id=name), attr="append" | "extend")
                ):
                    makers[name].append(statement)
    return makers


def _path_pieces(node: ast.AST) -> list[str]:
    """The literals of `"a.txt"`, `join(here, "a", "b.txt")` or `here / "a" / "b.txt"`."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.BinOp(op=ast.Div()):
            return _path_pieces(node.left) + _path_pieces(node.right)
        case ast.Call():
            literals = [each.value for each in node.args if isinstance(each, ast.Constant)]
            return [str(literal) for literal in literals]
    return []
