"""Go's go.mod."""

import re
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Dependency, Manifest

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
_INDIRECT = r"//\s*indirect\s*(;|//|$)"

_Directive = tuple[int, list[str]]  # the number of its line, and its words


def parse(text: str) -> Manifest:
    lines = text.split("\n")
    code_lines, comments = split_comments(lines, _COMMENT)
    manifest = Manifest(lines=lines, comments=comments)
    directives = list(_directives(code_lines))
    required = set()
    for number, words in directives:
        _read_directive(manifest, words, number)
        if words[0] == "require":
            required.update(words[1:2])
    for number, words in directives:
        if words[0] == "tool":
            _add_tool(manifest, words[-1], required, number)
    manifest.drop(_replaced_by_folders(directives))
    return manifest


def _directives(code_lines: list[str]) -> Iterator[_Directive]:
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
            case [] | [_, "(", ")"]:
                pass
            case _:
                yield number, words
    if block:
        raise UnreadableError(f"the block that opens on line {block_start} is never closed")


def _read_directive(manifest: Manifest, words: list[str], number: int) -> None:
    match words:
        case ["module", path]:
            manifest.package = path
        case ["require", path, version] if path and version != "(":
            if not re.search(_INDIRECT, manifest.lines[number - 1]):
                manifest.dependencies.append(Dependency(path, number))
        case ["require", *_]:
            manifest.faults.append(f"line {number} must be a module path and a version")
            manifest.guesses += words[1:2]
        case [directive, *_] if directive not in _DIRECTIVES:
            manifest.faults.append(f"line {number} has the unknown directive {directive}")


def _add_tool(manifest: Manifest, package: str, required: set[str], number: int) -> None:
    """A tool's module is needed directly, though `go get -tool` marks it as indirect."""
    is_part_of_go = "." not in package.partition("/")[0]
    if is_part_of_go:
        return
    for module in (package, *paths.ancestors(package)):
        if module == manifest.package:
            return
        if module in required:
            manifest.dependencies.append(Dependency(module, number))
            return
    manifest.dependencies.append(Dependency(package, number))


def _replaced_by_folders(directives: list[_Directive]) -> set[str]:
    modules = set()
    for _, words in directives:
        match words:
            case ["replace", module, *_, "=>", target] if target.startswith((".", "/")):
                modules.add(module)
    return modules
