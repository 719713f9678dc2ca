"""Write and delete files in the user's repository."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository
from ratchet_gate.policy import baseline, baseline_tags


def require_trackable(repository: Repository, path: str) -> None:
    file = repository.root / path
    is_behind_link = file.resolve() != repository.root.resolve() / path
    if is_behind_link or repository.ignores(path):
        raise GateError(f"No check would see {path}: git ignores it, or it is behind a link.")


def store(repository: Repository, path: str, content: bytes) -> None:
    """Whatever happens, the file has either its old content or the new."""
    file = (repository.root / path).resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def store_baseline(
    repository: Repository, entries: Iterable[baseline.Entry], tags: Iterable[str]
) -> None:
    """Whichever write fails, no tag is left covered whose entries are missing."""
    entry_data = baseline.dump(entries)
    tag_data = baseline_tags.dump(tags)
    if (repository.root / baseline.PATH).exists():
        store(repository, baseline.PATH, entry_data)
        store(repository, baseline_tags.PATH, tag_data)
        return
    # A first baseline comes second, since without its list it would cover the first eight tags.
    store(repository, baseline_tags.PATH, tag_data)
    try:
        store(repository, baseline.PATH, entry_data)
    except OSError:
        delete(repository, baseline_tags.PATH)
        raise


def warn_of_uncommitted(repository: Repository, entries: Iterable[baseline.Entry]) -> None:
    """`repository` has the working tree in its scratch index."""
    head = repository.commit("HEAD")
    if head and not repository.edited_since(head).isdisjoint(entry.path for entry in entries):
        print(
            "Some of today's findings are in uncommitted work. "
            "An entry waives nothing that its own change adds: that takes a reason."
        )


def delete(repository: Repository, path: str) -> None:
    """Its folders go too, if they are left empty."""
    (repository.root / path).unlink(missing_ok=True)
    for folder in Path(path).parents[:-1]:
        with suppress(OSError):
            (repository.root / folder).rmdir()
