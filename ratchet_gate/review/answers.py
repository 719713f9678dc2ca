"""Find the answer in a model's output, and check what it cites."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

Item = dict[str, Any]  # a finding or a score, as a model gives it

_OBJECT_START = re.compile(r'\{\s*"')
_ITEM_FIELD = re.compile(r'"(disposition|axis|path)"\s*:\s*"')  # as in `"path": "`
_MAX_QUOTED_PATH = 200


class BadAnswerError(Exception):
    """The message is shown to the reviewer, so that it can do better."""


def items_of(
    output: str, key: str, text_fields: Sequence[str], line_counts: Mapping[str, int]
) -> list[Item]:
    """The list under `key`. Each item has these text fields, and cites a line of a changed file."""
    items = _only_object_with(key, output)[key]
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise BadAnswerError(f'"{key}" is not a list of objects.')
    for item in items:
        for name in ("path", *text_fields):
            text = item.get(name)
            if not isinstance(text, str) or not text.strip():
                raise BadAnswerError(f'An item of "{key}" has no text under "{name}".')
        item["path"] = item["path"].removeprefix("./")
        _require_changed_line(item["path"], item.get("line"), line_counts)
    return items


def _require_changed_line(path: str, line: object, line_counts: Mapping[str, int]) -> None:
    if path not in line_counts:
        raise BadAnswerError(
            f"It cites {path[:_MAX_QUOTED_PATH]}, which is not one of the changed files."
        )
    last = line_counts[path]
    if type(line) is not int or not 1 <= line <= last:  # `isinstance` would let `true` pass
        raise BadAnswerError(f"It cites line {line!r:.20} of {path}, which has lines 1 to {last}.")


def _only_object_with(key: str, output: str) -> dict[str, Any]:
    """To choose among several would let an answer that is only quoted stand for the real one."""
    decoder = json.JSONDecoder(strict=False)
    answers: list[dict[str, Any]] = []
    other_text = output
    end = 0
    for match in _OBJECT_START.finditer(output):
        start = match.start()
        if start < end:  # inside the last object
            continue
        with suppress(ValueError, RecursionError):
            value, end = decoder.raw_decode(output, start)
            if key not in value:
                continue
            if value not in answers:
                answers.append(value)
            other_text = other_text.replace(output[start:end], "")

    if len(answers) != 1:
        how_many = "more than one" if answers else "no"
        raise BadAnswerError(f'It holds {how_many} valid JSON object with the key "{key}".')
    if _ITEM_FIELD.search(other_text):
        raise BadAnswerError("Some of its items are not within valid JSON.")
    return answers[0]
