"""Edit a YAML list with ruamel.yaml, in the file's own style and without losing a comment."""

import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import CommentMark, YAMLError
from ruamel.yaml.tokens import CommentToken

from ratchet_gate.errors import UnreadableError

# The indent of a mapping, of a list's items, and of their dashes.
_STYLES = [(2, 4, 2), (2, 2, 0), (4, 4, 0), (2, 4, 0), (4, 4, 2), (4, 6, 4), (4, 8, 4), (2, 6, 2), (2, 3, 1), (4, 2, 0)]
_COMMENT_LINE = re.compile(r"^\s*(#.*)", re.MULTILINE)


def load(text: str) -> Any:
    yaml = YAML()
    yaml.preserve_quotes = True
    try:
        return yaml.load(text)
    except (YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UnreadableError("it is not valid YAML" + (f" (line {mark.line + 1})" if mark else "")) from None


def dump(document: Any, original: str) -> str:
    """The library writes a whole file in one style, so its output is used only for the lines that really differ."""
    lines = Counter(original.splitlines())
    preamble = re.match(r"(\s*#.*\n)*\s*---.*\n", original)  # the library drops it
    dumps = [(preamble[0] if preamble else "") + _dump(document, *style) for style in _STYLES]
    dumps.sort(key=lambda dumped: -(Counter(dumped.splitlines()) & lines).total())
    merged = ("".join(_with_own_layout(dumped, original)) for dumped in dumps)
    text = next((attempt for attempt in merged if _means(attempt, document)), dumps[0])
    if any(comment.strip() not in text for comment in _COMMENT_LINE.findall(original)):
        raise UnreadableError("that would lose a comment. Please make this edit yourself")
    return text


def append(items: Any, item: Any) -> None:
    """The comments below the list stay below it."""
    below = _take_comments_below(items[-1]) if items else ""
    if not items:
        items.fa.set_block_style()
    items.append(item)
    _put_comments_below(item, below)


def remove(items: Any, item: Any) -> None:
    """The comments below the item are about what follows, and stay."""
    position, below = items.index(item), _take_comments_below(item)
    del items[position]
    if position:
        _put_comments_below(items[position - 1], below)
    elif items and below:
        items.ca.items[0] = [None, [CommentToken(below, CommentMark(0))], None, None]


def _dump(document: Any, mapping: int, sequence: int, offset: int) -> str:
    yaml, output = YAML(), io.StringIO()
    yaml.width = sys.maxsize
    yaml.indent(mapping=mapping, sequence=sequence, offset=offset)
    yaml.dump(document, output)
    return output.getvalue()


def _with_own_layout(dumped: str, original: str) -> Iterator[str]:
    def bare(lines: str) -> str:
        return re.sub(r"[\s,]", "", lines)

    olds, news = (re.findall(".*\n", text.removesuffix("\n") + "\n") for text in (original, dumped))
    matcher = SequenceMatcher(None, [*map(bare, olds)], [*map(bare, news)], autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        old, new = "".join(olds[old_start:old_end]), "".join(news[new_start:new_end])
        yield old if bare(old) == bare(new) else new


def _means(text: str, document: Any) -> bool:
    try:
        return bool(load(text) == document)
    except UnreadableError:
        return False


def _last_blocks(node: Any) -> list[Any]:
    """A node, its last block, that one's last, and so on. The library keeps the comments below a node with these."""
    child = node[_last_key(node)]
    is_block = isinstance(child, CommentedMap | CommentedSeq) and child and not child.fa.flow_style()
    return [node, *_last_blocks(child)] if is_block else [node]


def _last_key(node: Any) -> Any:
    return list(node)[-1] if isinstance(node, dict) else len(node) - 1


def _last_slot(node: Any) -> tuple[list[Any], int]:
    innermost = _last_blocks(node)[-1]
    return innermost.ca.items.setdefault(_last_key(innermost), [None] * 4), 2 if isinstance(innermost, dict) else 0


def _take_comments_below(node: Any) -> str:
    (slots, index), below = _last_slot(node), ""
    if token := slots[index]:
        beside, _, below = token.value.partition("\n")
        token.value = beside + "\n"
        slots[index] = token if beside else None
    for block in reversed(_last_blocks(node)):  # where they are after a `[...]`
        below += "".join(" " * token.column + token.value for token in block.ca.end)
        block.ca.end = []
    return below


def _put_comments_below(node: Any, below: str) -> None:
    if below := _take_comments_below(node) + below:
        slots, index = _last_slot(node)
        slots[index] = slots[index] or CommentToken("\n", CommentMark(0))
        slots[index].value += below
