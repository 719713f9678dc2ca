"""The patch that takes a fix back, and the files that `git apply` could not restore from one."""

import os
import shlex
import tempfile
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.repository import Repository

_FOLDER = "ratchet-gate/undo"  # in the git directory
_MOST_KEPT = 20
# With any other value of these, `git apply` may write other bytes or modes than a patch holds.
_PLAIN_SETTINGS = {
    "core.autocrlf": "false",
    "core.eol": "lf",
    "core.fileMode": "true",
    "apply.whitespace": "nowarn",
}
_DEFAULT_SETTINGS = {"core.eol": "lf" if os.linesep == "\n" else "crlf"}
_REWRITING_ATTRIBUTES = {"filter", "ident", "working-tree-encoding"}
_LINE_END_ATTRIBUTES = {"text", "eol", "crlf"}


def require_restorable(repository: Repository, path: str, data: bytes) -> None:
    """`git apply` writes a new file, and converts it as its attributes say. No setting stops it."""
    file = repository.root.resolve() / path
    if file.resolve() != file or file.stat().st_nlink > 1:
        raise UnreadableError(f"{path} is linked to another file, and would be parted from it")
    attributes = repository.attributes_in_force([path])[path]
    if rewriting := _REWRITING_ATTRIBUTES.intersection(attributes):
        raise UnreadableError(f"{path} has the attribute {min(rewriting)}, so no undo would work")
    has_bare_lf = data.count(b"\n") > data.count(b"\r\n")
    gets_crlf = b"\r\n" in data or attributes.get("eol") == "crlf"
    if has_bare_lf and gets_crlf and _LINE_END_ATTRIBUTES.intersection(attributes):
        raise UnreadableError(f"git converts the line ends of {path}, so no undo would work")


def save(repository: Repository, patch: bytes) -> Path:
    folder = repository.git_path(_FOLDER).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    moment = datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S.%f-")
    handle, name = tempfile.mkstemp(dir=folder, prefix=moment, suffix=".patch")
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(patch)
            stream.flush()
            os.fsync(handle)
    except BaseException:
        Path(name).unlink()
        raise
    return Path(name)


def forget_oldest(newest: Path) -> None:
    others = sorted(set(newest.parent.glob("*.patch")) - {newest}, reverse=True)
    for patch in others[_MOST_KEPT - 1 :]:
        with suppress(OSError):  # the fix is made, and must be reported
            patch.unlink()


def command(repository: Repository, patch: Path) -> str:
    words = ["git"]
    for key, plain in _PLAIN_SETTINGS.items():
        value = repository.line("config", "--get", key, may_find_nothing=True)
        if (value or _DEFAULT_SETTINGS.get(key, plain)) != plain:
            words += ["-c", f"{key}={plain}"]
    return shlex.join([*words, "apply", str(patch)])
