"""Write and delete files in the user's repository."""

import os
import shutil

from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import Repository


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


def delete(repository: Repository, path: str) -> None:
    """Its folder goes too, if that is left empty."""
    file = repository.root / path
    file.unlink()
    if not any(file.parent.iterdir()):
        file.parent.rmdir()
