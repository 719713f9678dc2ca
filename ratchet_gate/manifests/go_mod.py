"""Go's go.mod."""

import re

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Dependency, Format, Manifest
from ratchet_gate.text import decode

_DIRECTIVES = (
    "module",
    "go",
    "toolchain",
    "godebug",
    "require",
    "replace",
    "exclude",
    "retract",
    "tool",
    "ignore",
)
_COMMENT = r"(//.*)"
_WORD = r"[()]|[^\s()]+"  # a bracket is a word of its own
_INDIRECT = r"//\s*indirect\s*(;|$)"


def _parse(data: bytes) -> Manifest:
    lines = decode(data).split("\n")
    code_lines, comments = split_comments(lines, _COMMENT)
    manifest = Manifest(lines=lines, comments=comments)
    block = ""  # inside `require ( ... )`, its directive, which applies to each line
    block_start = 0
    for number, code in enumerate(code_lines, 1):
        words = [word.strip('"`') for word in re.findall(_WORD, code)]
        if block and words:
            words.insert(0, block)
        match words:
            case [_, ")"] if block:
                block = ""
            case [directive, "("]:
                block = directive
                block_start = number
            case _:
                _read_directive(manifest, words, number)
    if block:
        raise UnreadableError(f"the block that opens on line {block_start} is never closed")
    return manifest


def _read_directive(manifest: Manifest, words: list[str], number: int) -> None:
    match words:
        case ["module", path]:
            manifest.package = path
        case ["require", "(", ")"]:
            pass
        case ["require", path, version] if path and version != "(":
            if not re.search(_INDIRECT, manifest.lines[number - 1]):
                manifest.dependencies.append(Dependency(path, number))
        case ["require", *_]:
            raise UnreadableError(f"line {number} must be a module path and a version")
        case [directive, *_] if directive not in _DIRECTIVES:
            raise UnreadableError(f"line {number} has the unknown directive {directive}")


FORMAT = Format(names=("go.mod",), ecosystem="go", parse=_parse)
