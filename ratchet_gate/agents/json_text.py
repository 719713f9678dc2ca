"""Add to and remove from JSON, perhaps with comments, so that all other characters stay."""

import json
import re
import textwrap
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.json_scan import KeyPath, find, members_of, without_comments
from ratchet_gate.text import indent_at

_INDENT_OF_KEY = re.compile(r'^[ \t]+(?=")', re.MULTILINE)


def load(text: str, allows_comments: bool) -> Any:
    plain = without_comments(text)
    if plain != text and not allows_comments:
        raise UnreadableError("it has a comment, and its agent reads only plain JSON")
    try:
        return json.loads(plain, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    unique = dict(pairs)
    if len(unique) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return unique


def append(text: str, path: KeyPath, value: object, key: str = "") -> str:
    """Add a last item to the list at `path`, or with `key` to the object there."""
    plain = without_comments(text)
    container = find(plain, path)
    members = list(members_of(plain, container).values())
    label = f"{json.dumps(key)}: " if key else ""
    if members and "\n" not in text[members[-1].end : container.end]:
        last = members[-1].end
        return f"{text[:last]}, {label}{json.dumps(value)}{text[last:]}"

    indent_of_key = _INDENT_OF_KEY.search(plain)
    step = indent_of_key[0] if indent_of_key else "  "
    outer = indent_at(text, container.value_start)
    inner = indent_at(text, members[-1].start) if members else outer + step
    lines = "\n" + textwrap.indent(label + json.dumps(value, indent=step), inner)
    closing = container.end - 1
    above = text[:closing].rstrip()  # which may end in a comment
    below = text[len(above) :]
    if members:
        last = members[-1].end
        above = f"{above[:last]},{above[last:]}"
    elif "\n" not in text[len(above) : closing]:
        lines += "\n" + outer
    return above + lines + below


def remove(text: str, path: KeyPath) -> str:
    """Undo `append`."""
    plain = without_comments(text)
    container = find(plain, path[:-1])
    members = members_of(plain, container)
    member = members.pop(path[-1])
    above = text[: member.start].rstrip()
    below = text[member.end :]
    if plain[member.end :].lstrip().startswith(","):
        comma = plain.index(",", member.end)
        below = text[member.end : comma] + text[comma + 1 :]
    elif members:
        comma = plain.rindex(",", 0, member.start)
        above = above[:comma] + above[comma + 1 :]
    elif len(above) == container.value_start + 1 and below.lstrip()[0] in "]}":
        below = below.lstrip()

    follows_comment = len(text[: member.start].rstrip()) > len(plain[: member.start].rstrip())
    rest_of_line = below.partition("\n")[0]
    if follows_comment and rest_of_line.strip():  # which must not become part of the comment
        return above + "\n" + below
    return above + below


def is_empty(text: str, path: KeyPath) -> bool:
    """Whether a list or object holds nothing, not even a comment."""
    container = find(without_comments(text), path)
    return not text[container.value_start + 1 : container.end - 1].strip()


def has_comments(text: str) -> bool:
    return without_comments(text) != text
