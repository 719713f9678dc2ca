"""The Python manifests written in TOML: pyproject.toml in every dialect, hatch.toml, Pipfile and script blocks."""

from dataclasses import replace

from packaging.utils import canonicalize_name

from ratchet_gate.manifests import script_block, toml
from ratchet_gate.manifests.model import PYTHON, Dependency, Manifest, lowest_version
from ratchet_gate.manifests.pep508 import add_requirement, limits_python
from ratchet_gate.text import decode

_HATCH = ("envs.*.dependencies", "envs.*.extra-dependencies")
_ARRAYS = (
    "build-system.requires",
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.pdm.dev-dependencies.*",
    "tool.uv.dev-dependencies",
    "tool.rye.dev-dependencies",
    *(f"tool.hatch.{pattern}" for pattern in _HATCH),
)
_POETRY_MAIN = "tool.poetry.dependencies.*"
_POETRY_GROUPS = ("tool.poetry.dev-dependencies.*", "tool.poetry.group.*.dependencies.*")
_FILES = (
    "tool.setuptools.dynamic.dependencies.file",
    "tool.setuptools.dynamic.optional-dependencies.*.file",
    "tool.hatch.metadata.hooks.requirements_txt.files",
)
_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv", "build-system")


def parse(data: bytes) -> Manifest:
    document = toml.parse(decode(data))
    manifest = _with_arrays(document, *_ARRAYS)
    # Beside project.dependencies, Poetry's main table only refines them.
    tables = (
        _POETRY_GROUPS
        if document.select("project.dependencies")
        else (_POETRY_MAIN, *_POETRY_GROUPS)
    )
    manifest.dependencies += [
        _keyed(document, key, value) for key, value in document.select(*tables)
    ]
    for _, files in document.select(*_FILES):
        manifest.includes += map(str, files if isinstance(files, list) else [files])
    manifest.package = (
        canonicalize_name(document.string("project.name", "tool.poetry.name")) or None
    )
    manifest.lowest_python = lowest_version(
        document.string("project.requires-python", "tool.poetry.dependencies.python")
    )
    return manifest


def parse_hatch(data: bytes) -> Manifest:
    return _with_arrays(toml.parse(decode(data)), *_HATCH)


def parse_pipfile(data: bytes) -> Manifest:
    document = toml.parse(decode(data))
    manifest = _with_arrays(document)
    for table, entries in document.data.items():
        if table not in _PIPFILE_SETTINGS:
            for name, value in document.require((table,), entries, dict).items():
                if not (
                    isinstance(value, dict) and "path" in value
                ):  # a local folder, under a made-up name
                    manifest.dependencies.append(_keyed(document, (table, name), value))
    manifest.lowest_python = lowest_version(
        document.string("requires.python_version", "requires.python_full_version")
    )
    return manifest


def parse_script(data: bytes) -> Manifest:
    """PEP 723. Blank lines stand in for the code above the block, so that line numbers hold."""
    text = decode(data)
    lines, block = text.split("\n"), script_block.lines_of(text)
    document = toml.parse(
        "\n" * (block.start - 1) + "".join(f"{lines[number - 1][2:]}\n" for number in block)
    )
    lowest = lowest_version(document.string("requires-python"))
    return replace(_with_arrays(document, "dependencies"), lines=lines, lowest_python=lowest)


def _with_arrays(document: toml.Document, *patterns: str) -> Manifest:
    manifest = Manifest(
        ecosystem=PYTHON, lines=document.text.split("\n"), comments=document.comments
    )
    for key, array in document.select(*patterns):
        for index, item in enumerate(document.require(key, array, list)):
            if not (
                key[0] == "dependency-groups" and isinstance(item, dict)
            ):  # which includes another group
                add_requirement(
                    manifest,
                    document.require((*key, index), item, str),
                    document.line((*key, index)),
                )
    return manifest


def _keyed(document: toml.Document, key: toml.Key, value: object) -> Dependency:
    """Poetry and Pipenv write `name = "version"` or `name = {...}`."""
    is_backport = all(map(_limits_python, value if isinstance(value, list) else [value]))
    return Dependency(canonicalize_name(str(key[-1])), document.line(key), is_backport)


def _limits_python(value: object) -> bool:
    options = value if isinstance(value, dict) else {}
    pythons = str(options.get("python", options.get("python_version", "*")))
    return (
        "<" in pythons
        or not pythons.startswith((">", "^", "*"))
        or limits_python(str(options.get("markers")))
    )
