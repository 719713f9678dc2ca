"""conda's environment files.

Their packages count as Python's, so a move to or from pip adds nothing.
"""

import re
from collections.abc import Iterator
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests import yaml
from ratchet_gate.manifests.conda_spec import add_spec
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.manifests.pep508 import add_requirement

_SELECTOR = r"sel\(.*\)"  # mamba's `sel(win): pywin32`

_Node = Any  # one of ruamel.yaml's, whose `id` is "mapping", "sequence" or "scalar"


def parse(text: str) -> Manifest:
    lines = text.split("\n")
    _, comments = split_comments(lines)
    manifest = Manifest(lines=lines, comments=comments)
    for document in yaml.nodes(text):
        for entry in _list_at(document, "dependencies"):
            _add_entry(manifest, entry)
    return manifest


def _add_entry(manifest: Manifest, entry: _Node) -> None:
    if entry.id == "scalar":
        if entry.value:  # a template may leave an item empty
            add_spec(manifest, entry.value, _line(entry))
    elif entry.id == "mapping":
        for key, value in entry.value:
            _add_pair(manifest, key, value)
    else:
        _add_fault(manifest, entry)


def _add_pair(manifest: Manifest, key: _Node, value: _Node) -> None:
    name = key.value if key.id == "scalar" else ""
    items = value.value if value.id == "sequence" else [value]
    if re.fullmatch(_SELECTOR, name):
        for item in items:
            _add_entry(manifest, item)
    elif name == "pip":
        for item in items:
            if item.id == "scalar":
                add_requirement(manifest, item.value, _line(item))
            else:
                _add_fault(manifest, item)
    else:
        _add_fault(manifest, key)
        manifest.guesses.append(name)


def _add_fault(manifest: Manifest, node: _Node) -> None:
    manifest.faults.append(f"line {_line(node)} must be a package or a `pip` list")


def _list_at(node: _Node, key: str) -> Iterator[_Node]:
    """The items of the list that a mapping has under a key. Any other node has none."""
    if node.id != "mapping":
        return
    for name, items in node.value:
        if name.value != key or not items.value:
            continue
        if items.id != "sequence":
            raise UnreadableError(f"line {_line(name)}: `{key}` must be a list")
        yield from items.value


def _line(node: _Node) -> int:
    return int(node.start_mark.line) + 1
