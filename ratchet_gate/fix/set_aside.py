"""The unstaged edits that pre-commit or prek keeps in a patch while its hooks run."""

import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ratchet_gate.errors import GateError, UnreadableError
from ratchet_gate.git.repository import Repository

_LONGEST_RUN = 24 * 60 * 60  # seconds; old patches are never deleted
_RUNNER_ID = re.compile(r"(?:patch)?\d+-(\d{1,9})(?:\.patch)?")
_OLD_BLOB = re.compile(rb"^index (\w+)\.\.", re.MULTILINE)
_UNKNOWN = (
    "a caller may be in the unstaged edits that are set aside while hooks run. "
    "Run `ratchet-gate --staged --fix` yourself"
)


class SetAside(NamedTuple):
    patch: bytes
    paths: list[str]  # those that it surely edits


def edits_set_aside(repository: Repository) -> list[SetAside]:
    """Raises UnreadableError if they cannot be found, or cannot be searched."""
    if "PRE_COMMIT" not in os.environ:
        return []
    try:
        return list(_patches_in_use(repository))
    except (OSError, GateError):
        raise UnreadableError(_UNKNOWN) from None


def _patches_in_use(repository: Repository) -> Iterator[SetAside]:
    """The folders hold those of past runs and of other repositories too."""
    pre_commit, prek = _homes()
    if not (prek if "PREK_HOOK_STAGE" in os.environ else pre_commit).is_dir():
        raise UnreadableError(_UNKNOWN)
    for file in [*pre_commit.glob("patch*"), *prek.glob("patches/*")]:
        runner = _RUNNER_ID.fullmatch(file.name)
        if runner and time.time() - file.stat().st_mtime < _LONGEST_RUN:
            patch = file.read_bytes()
            if _is_in_use(int(runner[1]), patch, repository):
                yield _searchable(patch, repository)
            elif _fits_index(patch, repository):  # its runner may be outside our container
                yield SetAside(patch, [])


def _homes() -> tuple[Path, Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prek_cache = Path(os.environ["LOCALAPPDATA"]) if sys.platform == "win32" else cache
    pre_commit = os.environ.get("PRE_COMMIT_HOME") or cache / "pre-commit"
    prek = os.environ.get("PREK_HOME") or prek_cache / "prek"
    return Path(pre_commit), Path(prek).expanduser()


def _is_in_use(process_id: int, patch: bytes, repository: Repository) -> bool:
    if sys.platform == "win32":  # where signal 0 is Ctrl-C
        return _fits_index(patch, repository)
    try:
        os.kill(process_id, 0)
    except OSError:
        return False
    return True


def _fits_index(patch: bytes, repository: Repository) -> bool:
    blobs = repository.staged_blobs.values()
    starts = map(bytes.decode, _OLD_BLOB.findall(patch))
    return all(any(blob.startswith(start) for blob in blobs) for start in starts)


def _searchable(patch: bytes, repository: Repository) -> SetAside:
    rows = repository.fields("apply", "--numstat", "-z", "--whitespace=nowarn", stdin=patch)
    paths = [row.split("\t", 2)[-1] for row in rows]
    is_filtered = any("filter" in each for each in repository.attributes_in_force(paths).values())
    if is_filtered or b"\nGIT binary patch\n" in patch:
        raise UnreadableError(_UNKNOWN)
    return SetAside(patch, paths)
