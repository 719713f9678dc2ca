"""Read another tool's file, and plan an edit that keeps its line ends and byte order mark."""

import difflib
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ratchet_gate.errors import GateError, UnreadableError, require_readable_size
from ratchet_gate.text import printable


@dataclass(frozen=True)
class Rewrite:
    path: str
    old: bytes
    new: bytes  # empty if the file is to go

    def diff(self) -> str:
        old, new = (data.decode("utf-8-sig").splitlines() for data in (self.old, self.new))
        return "\n".join(
            map(printable, difflib.unified_diff(old, new, self.path, self.path, lineterm=""))
        )


def read(root: Path, path: str) -> str:
    """Empty if there is no such file."""
    file = root / path
    if not file.resolve().is_relative_to(root.resolve()):
        raise UnreadableError("it is a link to outside the repository")
    require_readable_size(file.read_bytes() if file.exists() else b"")
    try:
        return file.read_text(encoding="utf-8-sig") if file.exists() else ""
    except UnicodeError:
        raise UnreadableError("it is not UTF-8") from None


def plan(root: Path, path: str, edit: Callable[[str], str]) -> Rewrite | None:
    """None if the edit changes nothing."""
    try:
        text = read(root, path)
        ended = text and text.removesuffix("\n") + "\n"
        edited = edit(ended)
    except UnreadableError as error:
        cure = "Repair it, or edit it by hand as docs/setup.md shows."
        raise GateError(
            f"Nothing was changed, because {path} cannot be edited: {error}. {cure}"
        ) from None
    if edited == ended:
        return None
    old = (root / path).read_bytes() if text else b""
    edited = edited if text == ended else edited.removesuffix("\n")
    new = edited.replace("\n", "\r\n" if b"\r\n" in old else "\n").encode(errors="backslashreplace")
    return Rewrite(path, old, BOM_UTF8 + new if new and old.startswith(BOM_UTF8) else new)
