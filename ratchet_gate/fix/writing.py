"""Write all the fixed files, or none."""

import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ratchet_gate.errors import GateError


def write_together(
    root: Path, originals: Mapping[str, bytes], files: Mapping[str, bytes | None]
) -> None:
    """All that needs space on the disk is done first. After that, files are only renamed."""
    with ExitStack() as leftovers:
        drafts = {}
        backups = {}
        for path, data in files.items():
            backups[path] = _beside(root / path, originals[path], leftovers)
            if data is not None:
                drafts[path] = _beside(root / path, data, leftovers)
        for path in files:
            if (root / path).read_bytes() != originals[path]:
                raise GateError(f"{path} changed during the check, so nothing was fixed.")
        try:
            for path in files:
                if path in drafts:
                    drafts[path].replace(root / path)
                else:
                    (root / path).unlink()
        except BaseException:
            for path, backup in backups.items():
                backup.replace(root / path)
            raise


def _beside(file: Path, data: bytes, leftovers: ExitStack) -> Path:
    """A hidden file with this content, and with the other's mode and owner."""
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=".ratchet-")
    spare = Path(name)
    leftovers.callback(spare.unlink, missing_ok=True)
    with os.fdopen(handle, "wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(handle)
    if sys.platform != "win32":
        owner = file.stat()
        with suppress(PermissionError):  # only root may give a file away, as in a container
            os.chown(spare, owner.st_uid, owner.st_gid)
    shutil.copymode(file, spare)
    return spare
