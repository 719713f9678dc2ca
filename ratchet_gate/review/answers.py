"""Find the answer in a model's output, and check what it cites."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

_OBJECT_START = re.compile(r'\{\s*"')
_ITEM = re.compile(r'"(disposition|axis|path)"\s*:\s*"')


class BadAnswerError(Exception):
    """The message is shown to the reviewer, so that it can do better."""


def items_of(
    output: str, key: str, texts: Sequence[str], line_counts: Mapping[str, int]
) -> list[dict[str, Any]]:
    """The list under `key`. Each item has these text fields, and cites a line of a changed file."""
    items = _only_object_with(key, output)[key]
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise BadAnswerError(f'"{key}" is not a list of objects.')
    for item in items:
        for name in ("path", *texts):
            if not (isinstance(item.get(name), str) and item[name].strip()):
                raise BadAnswerError(f'An item of "{key}" has no text under "{name}".')
        item["path"] = path = item["path"].removeprefix("./")
        line = item.get("line")
        if path not in line_counts:
            raise BadAnswerError(f"It cites {path[:200]}, which is not one of the changed files.")
        if type(line) is not int or not 1 <= line <= line_counts[path]:
            raise BadAnswerError(
                f"It cites line {line!r:.20} of {path}, which has lines 1 to {line_counts[path]}."
            )
    return items


def _only_object_with(key: str, output: str) -> dict[str, Any]:
    """To choose among several would let an answer that is only quoted stand for the real one."""
    decoder, found, end, rest = json.JSONDecoder(strict=False), list[Any](), 0, output
    for start in (match.start() for match in _OBJECT_START.finditer(output)):
        if start >= end:
            with suppress(ValueError, RecursionError):
                value, end = decoder.raw_decode(output, start)
                if key in value:
                    found += [] if value in found else [value]
                    rest = rest.replace(output[start:end], "")
    if len(found) != 1:
        raise BadAnswerError(
            f'It holds {"more than one" if found else "no"} valid JSON object with the key "{key}".'
        )
    if _ITEM.search(rest):
        raise BadAnswerError("Some of its items are not within valid JSON.")
    return dict(found[0])
