"""Add or remove one item of a YAML list.

ruamel.yaml finds the place, writes the item and checks the result. It does not write the whole file again: that would
re-indent any file of mixed styles, and drop the comments inside `[...]`.
"""

import io
import json
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent

from ratchet_gate.errors import UnreadableError

_Steps = Sequence[str | int]  # keys and indexes, from the top


@dataclass(frozen=True)
class _Node:
    start: int
    end: int
    is_flow: bool = False
    scalar: str = ""
    children: Sequence["_Node"] = ()  # of a mapping, keys and values in turn


def load(text: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).load(text)
    except (YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UnreadableError(
            "it is not valid YAML" + (f" (line {mark.line + 1})" if mark else "")
        ) from None


def append(text: str, name: str, item: object) -> str:
    """To the list that has this name at the top level."""
    expected, (key, items) = load(text), _find(text, [name])
    expected[name] = [*(expected[name] or ()), item]
    margin = _column(text, key.start)
    if not items.children:
        cleared = text[: key.end + 1] + text[items.end :] if items.is_flow else text
        at = _line_end(cleared, key.end)
        return _checked(
            cleared[:at] + _block(item, margin, margin + 2, margin + 4) + cleared[at:], expected
        )
    last = items.children[-1]
    if items.is_flow:
        return _checked(f"{text[: last.end]}, {json.dumps(item)}{text[last.end :]}", expected)
    dash, at = _column(text, text.rindex("-", 0, last.start)), _line_end(text, last.end)
    at += len(
        re.findall(rf"\A(?: {{{dash + 1},}}#.*\n)*", text[at:])[0]
    )  # comments that are inside the last item
    return _checked(
        text[:at] + _block(item, margin, dash, _column(text, last.start)) + text[at:], expected
    )


def remove(text: str, path: _Steps, index: int) -> str:
    expected, (key, items) = load(text), _find(text, path)
    del reduce(getitem, path, expected)[index]
    item, others = items.children[index], len(items.children) - 1
    if not items.is_flow:
        dash = text.rindex("-", 0, item.start)
        edited = text[: dash - _column(text, dash)] + text[_line_end(text, item.end) :]
        return _checked(
            edited if others else f"{edited[: key.end + 1]} []{edited[key.end + 1 :]}", expected
        )
    if index:
        return _checked(text[: items.children[index - 1].end] + text[item.end :], expected)
    return _checked(
        text[: item.start] + text[items.children[1].start if others else items.end - 1 :], expected
    )


def _find(text: str, path: _Steps) -> tuple[_Node, _Node]:
    """The last key of a path, and its value."""
    events = YAML(typ="safe", pure=True).parse(text)
    key = node = _node(
        next(event for event in events if isinstance(event, CollectionStartEvent)), events
    )
    try:
        for step in path:
            if isinstance(step, str):
                position = 2 * [name.scalar for name in node.children[::2]].index(step)
                key, node = node.children[position : position + 2]
            else:
                node = node.children[step]
    except (ValueError, IndexError):
        raise UnreadableError("the place is behind an alias") from None
    return key, node


def _node(event: Any, events: Iterator[Any]) -> _Node:
    start = event.start_mark.index
    if not isinstance(event, CollectionStartEvent):
        return _Node(start, event.end_mark.index, scalar=getattr(event, "value", ""))
    children = []
    while not isinstance(inner := next(events), CollectionEndEvent):
        children.append(_node(inner, events))
    end = (
        inner.end_mark.index if event.flow_style else children[-1].end
    )  # a block's own end is past the comments below
    return _Node(start, end, bool(event.flow_style), children=children)


def _block(item: object, margin: int, dash: int, content: int) -> str:
    """As a list's item, given the columns of the list's key, its dashes and their content."""
    yaml, output = YAML(), io.StringIO()
    yaml.width = sys.maxsize
    yaml.indent(sequence=content - margin, offset=dash - margin)
    yaml.dump({"key": [item]}, output)
    return textwrap.indent(output.getvalue().partition("\n")[2], " " * margin)


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1


def _line_end(text: str, end: int) -> int:
    return text.index("\n", end - 1) + 1


def _checked(text: str, expected: object) -> str:
    try:
        if load(text) == expected:
            return text
    except UnreadableError:
        pass
    raise UnreadableError("its layout is too unusual to edit safely")
