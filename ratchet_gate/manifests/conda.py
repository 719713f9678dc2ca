"""conda's environment files. Their packages count as Python's, so a move to or from pip adds nothing."""

import re
from collections.abc import Iterator

from packaging.utils import canonicalize_name
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import (
    PYTHON,
    Dependency,
    Manifest,
    lowest_version,
    split_comments,
)
from ratchet_gate.manifests.pep508 import add_requirement
from ratchet_gate.text import decode

_SPEC = re.compile(r"(?:\S*::)?(\w[\w.-]*)(.*)")  # channel::name=1.2


def parse(data: bytes) -> Manifest:
    text = decode(data)
    lines = text.split("\n")
    try:
        documents = list(YAML(typ="safe", pure=True).compose_all(text))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise UnreadableError(
            f"is not valid YAML: {f'line {mark.line + 1}' if mark else error}"
        ) from None
    manifest = Manifest(ecosystem=PYTHON, lines=lines, comments=split_comments(lines)[1])
    for entry in (entry for document in documents for entry in _list_at(document, "dependencies")):
        for requirement in _list_at(entry, "pip"):
            add_requirement(manifest, _string(requirement), _line(requirement))
        if isinstance(entry, MappingNode) and [key.value for key, _ in entry.value] == ["pip"]:
            continue
        if not (spec := _SPEC.match(_string(entry))):
            raise UnreadableError(f"line {_line(entry)} is not a conda package")
        manifest.dependencies.append(
            Dependency(canonicalize_name(spec[1].lstrip("_")), _line(entry))
        )
        if spec[1].lower() == "python":
            manifest.lowest_python = lowest_version(spec[2])
    return manifest


def _list_at(node: Node, key: str) -> Iterator[Node]:
    for name, value in node.value if isinstance(node, MappingNode) else []:
        if name.value == key and value.value:
            if not isinstance(value, SequenceNode):
                raise UnreadableError(f"line {_line(name)}: `{key}` must be a list")
            yield from value.value


def _string(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise UnreadableError(f"line {_line(node)} must be a package or a `pip` list")
    return str(node.value)


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1
