"""go.mod."""

import re

from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.model import Dependency, Manifest, split_comments
from ratchet_gate.text import decode

_VERBS = (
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
_INDIRECT = re.compile(r"//\s*indirect\s*(;|$)")


def parse(data: bytes) -> Manifest:
    lines = decode(data).split("\n")
    code, comments = split_comments(lines, "(//.*)")
    manifest = Manifest(ecosystem="go", lines=lines, comments=comments)
    block, opened = "", 0
    for number, own in enumerate(code, 1):
        words = [word.strip('"`') for word in re.findall(r"[()]|[^\s()]+", own)]
        match [block, *words] if block and words else words:
            case [_, ")"] if block:
                block = ""
            case [verb, "("]:
                block, opened = verb, number
            case ["module", path]:
                manifest.package = path
            case ["require", "(", ")"]:
                pass
            case ["require", path, version] if path and version != "(":
                if not _INDIRECT.search(lines[number - 1]):
                    manifest.dependencies.append(Dependency(path, number))
            case ["require", *_]:
                raise UnreadableError(f"line {number} must be a module path and a version")
            case [verb, *_] if verb not in _VERBS:
                raise UnreadableError(f"line {number} has the unknown directive {verb}")
    if block:
        raise UnreadableError(f"the block that opens on line {opened} is never closed")
    return manifest
