"""conda's environment files.

Their packages count as Python's, so a move to or from pip adds nothing.
"""

import re
from collections.abc import Iterator
from typing import Any

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import PYTHON, Format, Manifest
from ratchet_gate.text import decode

_FILE_NAME = r"(.*[-_.])?(environment|conda|env)([-_.].*)?\.ya?ml"  # gpu-env.dev.yml
_FOLDER = r"(^|/)(requirements|deps|envs?|environments?|conda([-_]\w+)?)/[^/]*$"  # ci/deps/a.yml
_SIGN_OF_CONDA = r"(?m)^channels:|^ *- *(python|pip)\b *([<>=:\d]|$)"
_SELECTOR = r"sel\(.*\)"  # mamba's `sel(win): pywin32`

_Node = Any  # one of ruamel.yaml's, whose `id` is "mapping", "sequence" or "scalar"


def _matches_path(path: str) -> bool:
    return bool(re.fullmatch(_FILE_NAME, paths.name(path)))


def _is_in_a_folder_of_them(path: str) -> bool:
    return bool(re.search(_FOLDER, path))


def _is_an_environment(data: bytes) -> bool:
    text = decode(data)
    return bool(re.search(r"(?m)^dependencies:", text) and re.search(_SIGN_OF_CONDA, text))


def _is_lookalike(path: str, data: bytes) -> bool:
    """Other tools have templates with names such as env.yml."""
    if paths.name(path).lower().startswith("environment."):
        return False
    return "dependencies" not in decode(data)


def _parse(data: bytes) -> Manifest:
    text = decode(data)
    lines = text.split("\n")
    _, comments = split_comments(lines)
    manifest = Manifest(lines=lines, comments=comments)
    for document in _documents(text):
        for entry in _list_at(document, "dependencies"):
            _add_entry(manifest, entry)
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


def _add_entry(manifest: Manifest, entry: _Node) -> None:
    from ratchet_gate.manifests.conda_spec import add_spec

    if entry.id == "scalar":
        if entry.value:  # a template may leave an item empty
            add_spec(manifest, entry.value, _line(entry))
    elif entry.id == "mapping":
        for key, value in entry.value:
            _add_pair(manifest, key, value)
    else:
        _add_fault(manifest, entry)


def _add_pair(manifest: Manifest, key: _Node, value: _Node) -> None:
    from ratchet_gate.manifests.pep508 import add_requirement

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


FORMAT = Format(
    suffixes=(".yml", ".yaml"),
    matches_path=_matches_path,
    ecosystem=PYTHON,
    parse=_parse,
    is_lookalike=_is_lookalike,
    lowest_python_files=("environment.yml", "environment.yaml"),
)
IN_A_FOLDER = Format(
    suffixes=(".yml", ".yaml"),
    matches_path=_is_in_a_folder_of_them,
    matches_content=_is_an_environment,
    ecosystem=PYTHON,
    parse=_parse,
)
