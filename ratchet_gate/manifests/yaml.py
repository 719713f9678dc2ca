"""The documents of a YAML file."""

from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ratchet_gate.errors import UnreadableError


def values(text: str) -> list[Any]:
    """Each mapping has its position as `lc`."""
    reader = YAML(pure=True)
    reader.allow_duplicate_keys = True
    return _read(reader.load_all(text))


def nodes(text: str) -> list[Any]:
    """As they are written: each scalar is text, and has its position."""
    return _read(YAML(typ="safe", pure=True).compose_all(text))


def _read(documents: Iterator[Any]) -> list[Any]:
    try:
        return list(documents)
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}" if mark else error
        raise UnreadableError(f"is not valid YAML: {where}") from None
