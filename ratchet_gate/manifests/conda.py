"""conda's environment files.

Their packages count as Python's, so a move to or from pip adds nothing.
"""

import re
from collections.abc import Iterator
from typing import Any

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import PYTHON, Dependency, Format, Manifest, lowest_version
from ratchet_gate.text import decode

_FILE_NAME = r"(.*[-_.])?(environment|conda|env)([-_.].*)?\.ya?ml"  # gpu-env.dev.yml
_PACKAGE = r"(?:\S*::)?(?P<name>\w[\w.-]*)(?P<version>.*)"  # channel::name=1.2

_Node = Any  # one of ruamel.yaml's, whose `id` is "mapping", "sequence" or "scalar"


def _matches_path(path: str) -> bool:
    return bool(re.fullmatch(_FILE_NAME, paths.name(path)))


def _is_lookalike(path: str, data: bytes) -> bool:
    """Other tools have templates with names such as env.yml."""
    if paths.name(path).lower().startswith("environment."):
        return False
    return "dependencies" not in decode(data)


def _parse(data: bytes) -> Manifest:
    from ratchet_gate.manifests.pep508 import add_requirement

    text = decode(data)
    lines = text.split("\n")
    _, comments = split_comments(lines)
    manifest = Manifest(lines=lines, comments=comments)
    for document in _documents(text):
        for entry in _list_at(document, "dependencies"):
            for requirement in _list_at(entry, "pip"):
                add_requirement(manifest, _string(requirement), _line(requirement))
            if not _is_pip_list(entry):
                _add_package(manifest, entry)
    return manifest


def _documents(text: str) -> list[_Node]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return list(YAML(typ="safe", pure=True).compose_all(text))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark:
            raise UnreadableError(f"is not valid YAML: line {mark.line + 1}") from None
        raise UnreadableError(f"is not valid YAML: {error}") from None


def _add_package(manifest: Manifest, entry: _Node) -> None:
    from packaging.utils import canonicalize_name

    package = re.match(_PACKAGE, _string(entry))
    if not package:
        raise UnreadableError(f"line {_line(entry)} is not a conda package")
    name = canonicalize_name(package["name"].lstrip("_"))
    manifest.dependencies.append(Dependency(name, _line(entry)))
    if package["name"].lower() == "python":
        manifest.lowest_python = lowest_version(package["version"])


def _is_pip_list(entry: _Node) -> bool:
    if entry.id != "mapping":
        return False
    keys = [key.value for key, _ in entry.value]
    return keys == ["pip"]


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


def _string(node: _Node) -> str:
    if node.id != "scalar":
        raise UnreadableError(f"line {_line(node)} must be a package or a `pip` list")
    return str(node.value)


def _line(node: _Node) -> int:
    return int(node.start_mark.line) + 1


FORMAT = Format(
    suffixes=(".yml", ".yaml"),
    matches_path=_matches_path,
    ecosystem=PYTHON,
    parse=_parse,
    is_lookalike=_is_lookalike,
    lowest_python_files=("environment.yml", "environment.yaml"),
)
