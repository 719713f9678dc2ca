"""Add or remove one item of a YAML list.

ruamel.yaml finds the place and writes the item. It does not write the whole file again: that would
re-indent any file of mixed styles, and drop the comments inside `[...]`.

YAML calls a list in brackets a *flow* list, and one with a dash for each item a *block* list.
"""

import io
import json
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent

from ratchet_gate.errors import UnreadableError
from ratchet_gate.install.splicing import cut, cut_from_brackets, insert, line_end, line_start

_Steps = Sequence[str | int]  # keys and indexes, from the top
_INDENT = 2  # for a list that has no item to copy the layout from


@dataclass(frozen=True)
class _Node:
    """Where a value is in the text."""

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
        where = f" (line {mark.line + 1})" if mark else ""
        raise UnreadableError(f"it is not valid YAML{where}") from None


def append(text: str, name: str, item: object, comment: str) -> str:
    """Add to the list that has this name at the top level. A flow list gets no comment."""
    key, items = _find(text, [name])
    is_in_braces = _top_node(text).is_flow
    if is_in_braces and not items.children:
        return insert(text, items.end - 1, json.dumps(item))
    if not items.children:
        return _append_to_empty(text, key, items, item, comment)
    if items.is_flow:
        return insert(text, items.children[-1].end, f", {json.dumps(item)}")
    return _append_to_block(text, key, items, item, comment)


def _append_to_empty(text: str, key: _Node, items: _Node, item: object, comment: str) -> str:
    margin = _column(text, key.start)
    if items.is_flow:
        after_colon = key.end + 1
        text = cut(text, after_colon, items.end)  # the `[]`
    dash = margin + _INDENT
    lines = _block_item(item, comment, margin, dash, content=dash + _INDENT)
    return insert(text, line_end(text, key.end), lines)


def _append_to_block(text: str, key: _Node, items: _Node, item: object, comment: str) -> str:
    last = items.children[-1]
    margin = _column(text, key.start)
    dash = _column(text, text.rindex("-", 0, last.start))
    lines = _block_item(item, comment, margin, dash, content=_column(text, last.start))
    # Comments that are indented past the last item's dash belong to that item.
    inner_comment = re.compile(rf" {{{dash + 1},}}#.*\n")
    end = line_end(text, last.end)
    while inner_comment.match(text, end):
        end = text.index("\n", end) + 1
    return insert(text, end, lines)


def remove(text: str, path: _Steps, index: int) -> str:
    """Take one item from the list at `path`."""
    key, items = _find(text, path)
    if items.is_flow:
        places = [range(item.start, item.end) for item in items.children]
        return cut_from_brackets(text, places, index, closing=items.end - 1)
    item = items.children[index]
    dash = text.rindex("-", 0, item.start)
    edited = cut(text, line_start(text, dash), line_end(text, item.end))
    if len(items.children) > 1:
        return edited
    after_colon = key.end + 1
    return insert(edited, after_colon, " []")  # with nothing there, it would be null


def _find(text: str, path: _Steps) -> tuple[_Node, _Node]:
    """Find the last key of a path, and its value."""
    node = _top_node(text)
    key = node
    try:
        for step in path:
            if isinstance(step, int):
                node = node.children[step]
                continue
            keys = node.children[0::2]
            values = node.children[1::2]
            position = [each.scalar for each in keys].index(step)
            key = keys[position]
            node = values[position]
    except (ValueError, IndexError):
        raise UnreadableError("the place is behind an alias") from None
    return key, node


def _top_node(text: str) -> _Node:
    events = YAML(typ="safe", pure=True).parse(text)
    event = next(events)
    while not isinstance(event, CollectionStartEvent):
        event = next(events)
    return _node(event, events)


def _node(first: Any, events: Iterator[Any]) -> _Node:
    """Read the value that starts with the parser's event `first`."""
    start = first.start_mark.index
    if not isinstance(first, CollectionStartEvent):
        return _Node(start, first.end_mark.index, scalar=getattr(first, "value", ""))
    children = []
    event = next(events)
    while not isinstance(event, CollectionEndEvent):
        children.append(_node(event, events))
        event = next(events)
    if first.flow_style:
        return _Node(start, event.end_mark.index, is_flow=True, children=children)
    # A block's own end is past the comments below it.
    return _Node(start, children[-1].end, children=children)


def _block_item(item: object, comment: str, margin: int, dash: int, content: int) -> str:
    """Write an item, given the columns of the list's key, its dashes and their content."""
    yaml = YAML()
    yaml.width = sys.maxsize
    yaml.indent(sequence=content - margin, offset=dash - margin)
    output = io.StringIO()
    yaml.dump({"key": [item]}, output)
    below_key = output.getvalue().partition("\n")[2]
    commented = below_key.replace("\n", f"  {comment}\n", 1)
    return textwrap.indent(commented, " " * margin)


def _column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)
