"""Read syntax that is newer than the running Python, into the tree that a newer one would give.

LibCST finds each such construct, and a placeholder of its size takes its place, so that all else
keeps its position. What it holds is parsed by itself, and is grafted into the tree afterwards.
"""

import ast
import re
import sys
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import libcst as cst
from libcst.metadata import ByteSpanPositionProvider, MetadataWrapper

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.cst import fragments, tokens
from ratchet_gate.python.model import nodes, parsing
from ratchet_gate.python.text.limits import MAX_CHAIN
from ratchet_gate.python.text.search import pieces_of

_FIELDS = (cst.FormattedStringExpression, cst.TemplatedStringExpression)
_TypeParameter = type("TypeParameter", (ast.AST,), {"_fields": ("name", "bound", "default_value")})
_FRAMES_PER_LINK = 5
_JOINS_ROWS = b"\0"  # stands for a backslash and a line end, which together would be too long


def parse_newer_syntax(text: str) -> ast.Module:
    needed = b"".join(map(_unless_known, pieces_of(text.encode()))).decode()
    module = fragments.parse_module(needed)
    usual_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(usual_limit + _FRAMES_PER_LINK * MAX_CHAIN)  # LibCST's visitors recurse
    try:
        if module.code != needed:
            raise UnreadableError("LibCST does not give it back as it is")
        lowering = _Lowering(text, module)
        module.visit(lowering)
    finally:
        sys.setrecursionlimit(usual_limit)
    return lowering.tree()


def _unless_known(piece: bytes) -> bytes:
    """LibCST is slow, so it gets a stub of the same size for each function that needs no help."""
    indent = piece[: len(piece) - len(piece.lstrip())]
    stub = indent + b"def _():0#"
    if not piece.endswith(b"\n") or len(piece) <= len(stub) or not parsing.as_function(piece):
        return piece
    return stub.ljust(len(piece) - 1) + b"\n"


class _Lowering(cst.CSTVisitor):
    def __init__(self, text: str, module: cst.Module) -> None:
        self._original = text.encode()
        self._source = bytearray(self._original)
        self._row_starts = [0, *accumulate(len(row) + 1 for row in self._original.split(b"\n"))]
        wrapper = MetadataWrapper(module, unsafe_skip_copy=True)
        self._spans = wrapper.resolve(ByteSpanPositionProvider)
        self._pieces: set[cst.CSTNode] = set()  # of longer strings
        self._grafts: dict[tuple[int, int], ast.AST] = {}  # by the position of each placeholder
        self._more_fields: dict[tuple[int, int], dict[str, object]] = {}  # of statements

    def visit_ConcatenatedString(self, node: cst.ConcatenatedString) -> None:
        self._pieces.update([node.left, node.right])

    def on_leave(self, node: cst.CSTNode) -> None:
        """So what is inside a construct has been lowered before it."""
        match node:
            case cst.FormattedString() | cst.TemplatedString() | cst.ConcatenatedString():
                if node not in self._pieces:
                    self._lower_string(node)
            case cst.TypeAlias(name, value, parameters):
                target = self._placed(ast.Name(name.value, ast.Store()), name)
                alias = nodes.TypeAlias(target, self._types(parameters), self._parsed(value))
                self._replace(node, alias)
            case cst.FunctionDef() | cst.ClassDef() if node.type_parameters:
                self._add_field(node, "type_params", self._types(node.type_parameters))
                self._blank(node.type_parameters, _JOINS_ROWS)
            case cst.LazyImport() | cst.LazyImportFrom():
                self._add_field(node, "is_lazy", 1)
                self._rewrite(node, rb"lazy([ \t]+)(\w+)", rb"\2\1    ")
            case cst.TryStar():
                self._add_field(node, "__class__", nodes.TryStar)
            case cst.ExceptStarHandler():
                self._rewrite(node, rb"(?s)((?:#[^\n]*|[^*])*)\*", rb"\1 ")
            case cst.Index(star="*") | cst.ListComp(cst.StarredElement()):
                self._rewrite(node, rb"([^*]*)\*", rb"\1 ")
            case cst.SetComp(cst.StarredElement()) | cst.GeneratorExp(cst.StarredElement()):
                self._rewrite(node, rb"([^*]*)\*", rb"\1 ")
            case cst.Annotation(cst.StarredElement() as starred):
                self._rewrite(starred, rb"\*", b" ")
            case cst.StarredDictComp():
                self._rewrite(node, rb"([^*]*)\*\*", rb"\1  ")
        match node:
            case cst.ExceptHandler() | cst.ExceptStarHandler() if isinstance(node.type, cst.Tuple):
                if not node.type.lpar:
                    self._replace(node.type, self._parsed(node.type))

    def tree(self) -> ast.Module:
        tree = ast.parse(self._source.replace(_JOINS_ROWS, b"\\\n").decode())
        waiting: list[Any] = [tree]
        for node in waiting:
            if isinstance(node, ast.stmt):
                more_fields = self._more_fields.get((node.lineno, node.col_offset), {})
                for field, value in more_fields.items():
                    setattr(node, field, value)
            for field, value in vars(node).items():
                is_list = isinstance(value, list)
                values = list(map(self._grafted, value if is_list else [value]))
                setattr(node, field, values if is_list else values[0])
                waiting += [each for each in values if isinstance(each, ast.AST)]
        return tree

    def _grafted(self, node: Any) -> Any:
        placeholder = node.value if isinstance(node, ast.Expr) else node
        if not isinstance(placeholder, ast.List):
            return node
        graft = self._grafts.get((placeholder.lineno, placeholder.col_offset), node)
        return graft if isinstance(graft, ast.stmt) or node is placeholder else node

    def _lower_string(self, node: cst.CSTNode) -> None:
        content = tokens.content_of(node)
        first = node.left if isinstance(node, cst.ConcatenatedString) else node
        last = node
        while isinstance(last, cst.ConcatenatedString):
            last = last.right
        is_plain = isinstance(first, cst.SimpleString) and isinstance(last, cst.SimpleString)
        if not is_plain or not all(isinstance(part, str) for part in content):
            kind = nodes.TemplateStr if isinstance(first, cst.TemplatedString) else ast.JoinedStr
            self._replace(node, kind(self._values(content)))

    def _values(self, content: Sequence[Any]) -> list[Any]:
        values: list[Any] = []
        for part in content:
            if not isinstance(part, _FIELDS):
                values.append(ast.Constant(getattr(part, "value", part)))
                continue
            spec = ast.JoinedStr(self._values(part.format_spec)) if part.format_spec else None
            conversion = ord(part.conversion) if part.conversion else -1
            if part.equal:
                shown = part.with_changes(conversion=None, format_spec=None)
                values.append(ast.Constant(cst.Module([]).code_for_node(shown)[1:-1]))
                conversion = conversion if spec or part.conversion else ord("r")
            values.append(ast.FormattedValue(self._parsed(part.expression), conversion, spec))
        return values

    def _types(self, parameters: cst.TypeParameters | None) -> list[ast.AST]:
        found = []
        for each in parameters.params if parameters else ():
            limits = [getattr(each.param, "bound", None), each.default]
            parsed = [self._parsed(limit) if limit else None for limit in limits]
            found.append(self._placed(_TypeParameter(each.param.name.value, *parsed), each))
        return found

    def _parsed(self, node: cst.CSTNode) -> Any:
        start, end = self._span(node)
        row, column = self._position(start)
        source = "(\n" + " " * column + self._source[start:end].decode() + "\n)"
        expression = ast.increment_lineno(ast.parse(source, mode="eval").body, row - 2)
        return self._placed(expression, node) if isinstance(node, cst.Tuple) else expression

    def _replace(self, node: cst.CSTNode, graft: ast.AST) -> None:
        start, end = self._span(node)
        self._blank(node, b"\n")
        self._source[start] = ord("[")
        self._source[end - 1] = ord("]")
        self._grafts[self._position(start)] = self._placed(graft, node)

    def _blank(self, node: cst.CSTNode, line_end: bytes) -> None:
        start, end = self._span(node)
        rows = self._source[start:end].split(b"\n")
        self._source[start:end] = line_end.join(b" " * len(row) for row in rows)

    def _rewrite(self, node: cst.CSTNode, opening: bytes, replacement: bytes) -> None:
        start, _ = self._span(node)
        found = re.compile(opening).match(bytes(self._source), start)
        if found:
            self._source[start : found.end()] = found.expand(replacement)

    def _add_field(self, node: cst.CSTNode, field: str, value: object) -> None:
        self._more_fields[self._position(self._span(node)[0])] = {field: value}

    def _placed(self, graft: Any, node: cst.CSTNode) -> Any:
        start, end = self._span(node)
        graft.lineno, graft.col_offset = self._position(start)
        graft.end_lineno, graft.end_col_offset = self._position(end)
        return graft

    def _span(self, node: cst.CSTNode) -> tuple[int, int]:
        span = self._spans[node]
        source = self._original[span.start : span.start + span.length]
        return span.start, span.start + len(source.rstrip(b"; \t"))

    def _position(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._row_starts, offset)
        return row, offset - self._row_starts[row - 1]
