"""pip's requirements files, written by hand or compiled, and conda's lists of the same name."""

import re
from dataclasses import dataclass, field

from ratchet_gate.comments import Comment
from ratchet_gate.manifests import conda_spec, exports, pep508
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Manifest

_BINDEP_SELECTOR = r"(?m)^[\w.+-]+ +\[[^\]\n]*platform:"
# name=1.2=build, name 1.2, channel::name, or the address of a package's file
_CONDA_SPEC = r"""(?x) [\w.-]+ (?: =[\d*] | ==\d[\w.]*=\w | [ ]\d[\w.*]* (?:[ ][\w*]+)? $ )
    | [\w./:-]+::\w | \S+ -\d[^-/]* -[^-/]+ \.(?:conda|tar\.bz2) (?:\#\S*)? $"""
_CONDA_DIRECTIVE = "@EXPLICIT"


@dataclass
class _Entry:
    """A logical line, and the comments on it and indented under it."""

    first: int
    last: int
    pieces: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    @property
    def remarks(self) -> str:
        return " ".join(self.comments)


def parse(text: str) -> Manifest:
    lines = text.split("\n")
    code_lines, comments = split_comments(lines)
    entries = _entries(lines, code_lines)
    manifest = Manifest(lines=lines, comments=_cover_whole_entries(comments, entries))
    if re.search(_BINDEP_SELECTOR, text):
        return manifest

    packages = [entry for entry in entries if not entry.text.startswith(("-", _CONDA_DIRECTIVE))]
    header = "\n".join(lines[: packages[0].first - 1]) if packages else text
    has_header = exports.names_an_exporter(header)
    is_annotated = exports.is_annotated(text, has_header)
    written_from = 0 if has_header and not is_annotated else _line_of_freeze(lines)
    exported = Manifest(lines=lines)
    for entry in entries:
        if not exports.is_pin(entry.text):
            _add_entry(manifest, entry)
        elif is_annotated and exports.is_needed_by_another(entry.remarks):
            if exports.comes_from_a_list(entry.remarks):
                _add_entry(exported, entry)
        elif entry.first > written_from:
            _add_entry(exported, entry)
        else:
            _add_entry(manifest, entry)
    manifest.exported = exported.dependencies
    manifest.unchecked += exported.unchecked
    manifest.faults += exported.faults

    pins = [entry.text for entry in packages]
    if all(map(exports.is_pin, pins)) and not is_annotated:
        manifest.exported_from = exports.likely_sources(text, pins)
        manifest.is_all_pins = True
    return manifest


def _line_of_freeze(lines: list[str]) -> int:
    if exports.ADDED_BY_FREEZE in lines:
        return lines.index(exports.ADDED_BY_FREEZE)
    return len(lines)


def _add_entry(manifest: Manifest, entry: _Entry) -> None:
    if re.match(_CONDA_SPEC, entry.text):
        conda_spec.add_spec(manifest, entry.text, entry.first)
    elif entry.text != _CONDA_DIRECTIVE:
        pep508.add_requirement(manifest, entry.text, entry.first)


def _entries(lines: list[str], code_lines: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    is_continued = False
    for number, line in enumerate(lines, 1):
        code = code_lines[number - 1]
        comment = line[len(code) :]
        has_code = bool(code.strip())
        if has_code and not is_continued:
            entries.append(_Entry(first=number, last=number))
        if has_code or is_continued:
            entries[-1].last = number
            entries[-1].pieces.append(code.rstrip().removesuffix("\\"))
        if entries and (code or line.startswith(" ")):
            entries[-1].comments.append(comment)
        is_continued = code.rstrip().endswith("\\")
    return entries


def _cover_whole_entries(comments: list[Comment], entries: list[_Entry]) -> list[Comment]:
    """A comment on a continued line speaks of the entry that began above it."""
    first_line_of = {}
    for entry in entries:
        for number in range(entry.first, entry.last + 1):
            first_line_of[number] = entry.first
    widened = []
    for comment in comments:
        first = first_line_of.get(comment.line, comment.line)
        widened.append(Comment(comment.text, comment.line, range(first, comment.covers.stop)))
    return widened
