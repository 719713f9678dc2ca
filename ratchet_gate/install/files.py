"""Read another tool's file, and plan an edit that keeps its line ends and byte order mark."""

import difflib
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ratchet_gate.errors import GateError, UnreadableError, require_readable_size
from ratchet_gate.text import decode, printable

TextEdit = Callable[[str], str]


@dataclass(frozen=True)
class Rewrite:
    path: str
    old: bytes
    new: bytes  # empty if the file is to go

    def diff(self) -> str:
        old_lines = self.old.decode("utf-8-sig").splitlines()
        new_lines = self.new.decode("utf-8-sig").splitlines()
        lines = difflib.unified_diff(old_lines, new_lines, self.path, self.path, lineterm="")
        return "\n".join(printable(line) for line in lines)


def read(root: Path, path: str) -> str:
    """The text is empty if there is no such file."""
    file = root / path
    if not file.resolve().is_relative_to(root.resolve()):
        raise UnreadableError("it is outside the repository, or a link to there")
    if not file.exists():
        return ""
    require_readable_size(file.read_bytes())
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise UnreadableError("it is not UTF-8") from None


def names_gate(root: Path, path: str) -> bool:
    """A file that does not is none of the gate's business, however broken it is."""
    file = root / path
    return file.is_file() and "ratchet-gate" in decode(file.read_bytes())


def plan(root: Path, path: str, edit: TextEdit) -> Rewrite | None:
    """There is no rewrite if the edit changes nothing."""
    try:
        text = read(root, path)
        whole_lines = _with_last_newline(text)  # so that an edit need not care
        edited = edit(whole_lines)
    except UnreadableError as error:
        problem = f"Nothing was changed, because {path} cannot be edited: {error}."
        cure = "Repair it, or edit it by hand: `init --dry-run` in a new repository shows how."
        raise GateError(f"{problem} {cure}") from None
    if edited == whole_lines:
        return None
    if text != whole_lines:
        edited = edited.removesuffix("\n")
    old = (root / path).read_bytes() if text else b""
    return Rewrite(path, old, _encode_like(old, edited))


def _with_last_newline(text: str) -> str:
    if text and not text.endswith("\n"):
        return text + "\n"
    return text


def _encode_like(old: bytes, text: str) -> bytes:
    """The lines above and below the edit keep their own line ends, even where those are mixed."""
    old_lines = old.removeprefix(BOM_UTF8).splitlines(keepends=True)
    if b"\r\n" in old:
        text = text.replace("\n", "\r\n")
    lines = text.encode(errors="backslashreplace").splitlines(keepends=True)
    shared = min(len(old_lines), len(lines))
    from_bottom = range(-1, -shared - 1, -1)
    from_top = range(shared)
    for indexes in (from_bottom, from_top):
        for index in indexes:
            if old_lines[index].replace(b"\r", b"") != lines[index].replace(b"\r", b""):
                break
            lines[index] = old_lines[index]
    data = b"".join(lines)
    if data and old.startswith(BOM_UTF8):
        return BOM_UTF8 + data
    return data
