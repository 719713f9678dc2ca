"""Loops that `itertools`, a builtin or `shutil` already runs."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.idioms.matching import (
    Suggestion,
    count_uses,
    iterable_of,
    lines_using,
    plain_loop,
    quoted,
    same,
)
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.syntax import statements_of
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement

_SUSPENDING = (cst.Await, cst.Yield, cst.NamedExpr)
_LIST_TYPE = r"\s*:\s*(\w+\.)?([lL]ist|[tT]uple|Sequence)\b"
_LIST_VALUE = r"\s*=\s*(\[|(list|sorted|tuple)\()"
_PLURAL = re.compile(r"(?<!byte)(?<!content)(?<![sui])s$|li?st$")
_FILE_TESTS = {"isfile", "is_file", "exists", "access"}


def any_or_all(line: Statement, _: Resolver) -> Suggestion | None:
    """A loop that returns True or False at the first match, and the other after it."""
    if not (loop := plain_loop(line)) or not line.following:
        return None
    match statements_of(loop.body), syntax.parse_line(line.following):
        case [cst.If(test, block, None)], cst.SimpleStatementLine(
            [cst.Return(cst.Name(otherwise))]
        ):
            match statements_of(block):
                case [cst.Return(cst.Name(at_match))] if {at_match, otherwise} == {"True", "False"}:
                    pass
                case _:
                    return None
        case _:
            return None
    if any(isinstance(node, _SUSPENDING) for node in syntax.walk(loop)) or quoted(test) == "...":
        return None  # a long test reads better as a loop
    function = "any" if at_match == "True" else "not any"
    if (
        at_match == "False"
        and isinstance(test, cst.UnaryOperation)
        and isinstance(test.operator, cst.Not)
    ):
        function, test = "all", test.expression
    advice = f"Write `return {function}({quoted(test)} for {quoted(loop.target)} in {iterable_of(loop)})`."
    return Suggestion("loops only to answer yes or no", function.removeprefix("not "), advice)


def pairwise(line: Statement, _: Resolver) -> Suggestion | None:
    """A sequence zipped with its own tail, or an index that serves only to read neighbours."""
    for node in syntax.walk(syntax.parse_line(line)):
        match node:
            case cst.Call(
                cst.Name("zip"), [cst.Arg(head), cst.Arg(cst.Subscript(items) as tail), *options]
            ):
                is_head = same(head, items) or _is_written(head, "{0}[:-1]", items)
                if (
                    is_head
                    and _is_written(tail, "{0}[1:]", items)
                    and all(option.keyword for option in options)
                ):
                    return _neighbours(items)
    for index, arguments, tree in _range_loops(line):
        match arguments:
            case [
                *start,
                cst.BinaryOperation(
                    cst.Call(cst.Name("len"), [cst.Arg(items)]), cst.Subtract(), cst.Integer("1")
                ),
            ]:
                is_whole, neighbour = all(same(first, cst.Integer("0")) for first in start), "+"
            case [cst.Integer("1"), cst.Call(cst.Name("len"), [cst.Arg(items)])]:
                is_whole, neighbour = True, "-"
            case _:
                continue
        reads = [_count_reads(tree, items, form) for form in (index, f"{index} {neighbour} 1")]
        if is_whole and all(reads) and _serves_only(index, sum(reads), items, sum(reads), tree):
            return _neighbours(items)
    return None


def _neighbours(items: cst.CSTNode) -> Suggestion:
    advice = f"Loop over `itertools.pairwise({quoted(items)})`."
    return Suggestion("pairs each item with the next by hand", "itertools.pairwise", advice)


def batched(line: Statement, _: Resolver) -> Suggestion | None:
    """An index that serves only to cut a list into equal slices."""
    for index, arguments, tree in _range_loops(line):
        match arguments:
            case [cst.Integer("0"), cst.Call(cst.Name("len"), [cst.Arg(items)]), size] if (
                _is_simple(size)
            ):
                slices = _count_reads(tree, items, f"{index}:{index} + {quoted(size)}")
                only_slices = slices and _serves_only(index, 2 * slices, items, slices, tree)
                if only_slices and _holds_items(items, line) and not _needs_its_type(line):
                    advice = f"Loop over `itertools.batched({quoted(items)}, {quoted(size)})`, which yields tuples."
                    return Suggestion("cuts batches by hand", "itertools.batched", advice)
    return None


def _range_loops(line: Statement) -> Iterator[tuple[str, list[cst.BaseExpression], cst.CSTNode]]:
    """The index, the arguments of `range` and the whole tree of a loop or of the comprehensions on a line."""
    loop = plain_loop(line)
    if loop and _outlives(syntax.last_name(loop.target), line):
        return
    for tree in [loop] if loop else syntax.walk(syntax.parse_line(line)):
        header = loop or getattr(tree, "for_in", None)
        match header and (header.target, header.iter):
            case cst.Name(index), cst.Call(cst.Name("range"), arguments):
                yield index, [argument.value for argument in arguments], tree


def _outlives(variable: str, loop: Statement) -> bool:
    later = (
        [line for line in lines_using(variable, loop) if line.start > loop.end] if variable else []
    )
    return bool(later) and not re.search(r"\bfor\b", later[0].code)


def _is_simple(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Integer) or bool(syntax.dotted(node))


def _is_written(node: cst.CSTNode, template: str, items: cst.CSTNode) -> bool:
    names = syntax.dotted(items)
    return bool(names) and same(node, cst.parse_expression(template.format(".".join(names))))


def _count_reads(tree: cst.CSTNode, items: cst.CSTNode, subscript: str) -> int:
    """How often `items[subscript]` is read. None count if the loop assigns to an element."""
    nodes = list(syntax.walk(tree))
    targets = (
        node.target
        for node in nodes
        if isinstance(node, cst.AssignTarget | cst.AugAssign | cst.Del)
    )
    if any(same(part, items) for target in targets for part in syntax.walk(target)):
        return 0
    form = "{0}[" + subscript.replace("{", "{{").replace("}", "}}") + "]"
    return sum(isinstance(node, cst.Subscript) and _is_written(node, form, items) for node in nodes)


def _serves_only(
    index: str, index_uses: int, items: cst.CSTNode, item_uses: int, tree: cst.CSTNode
) -> bool:
    """Whether the loop names the index and the sequence only in those uses, and once each in its header."""
    kind = type(items)
    mentions = sum(type(node) is kind and same(node, items) for node in syntax.walk(tree))
    return count_uses(index, tree) == index_uses + 1 and mentions == item_uses + 1


def _holds_items(items: cst.CSTNode, line: Statement) -> bool:
    """Slices of text stay text, which batches do not. So it must be declared, built or named as a list."""
    name = syntax.last_name(items)
    code = "\n".join(other.code for other in lines_using(name, line))
    if re.search(rf"\b{name}({_LIST_TYPE}|{_LIST_VALUE})", code):
        return True
    return bool(_PLURAL.search(name.lower())) and not re.search(
        rf'\b{name}\s*(:\s*\w[\w.]*\s*[,)=|\[]|=\s*")', code
    )


def _needs_its_type(line: Statement) -> bool:
    """Whether a slice is joined as text, or has a method called that a tuple may lack."""
    code = line.module.code[line.start : line.end]
    names = re.findall(r"(\w+)\s*=\s*[\w.]+\[[^]]*:[^]]*\]\s*$", code, re.MULTILINE)
    signs = [r":[^]:\n]*\]\s*\.", r'"\.join\([^(]*\bfor\b', *(rf"\b{name}\." for name in names)]
    return any(re.search(sign, code) for sign in signs)


def which(line: Statement, _: Resolver) -> Suggestion | None:
    """A function that loops over PATH, and returns when a file is there."""
    if line.keyword != "def":
        return None
    nodes = list(syntax.walk(syntax.parse(line)))
    if "which" in {syntax.last_name(node) for node in nodes} - {line.name}:
        return None
    assignments = (
        node for node in nodes if isinstance(node, cst.Assign) and _reads_path(node.value)
    )
    holders = {syntax.last_name(node.targets[0].target) for node in assignments} - {""}
    for loop in (node for node in nodes if isinstance(node, cst.For)):
        if not (
            _reads_path(loop.iter)
            or holders & {syntax.last_name(node) for node in syntax.walk(loop.iter)}
        ):
            continue
        inside = list(syntax.walk(loop.body))
        if any(isinstance(n, cst.Return) for n in inside) and _FILE_TESTS & {
            syntax.last_name(n) for n in inside
        }:
            advice = "Call `shutil.which`, which also checks that the file can be run."
            return Suggestion("searches PATH for a program", "shutil.which", advice)
    return None


def _reads_path(expression: cst.CSTNode) -> bool:
    nodes = syntax.walk(expression)
    return any(
        syntax.last_name(node) == "get_exec_path" or strings.text_of(node) == "PATH"
        for node in nodes
    )
