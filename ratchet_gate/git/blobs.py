"""Read blobs in bulk. They stay on disk, so a search of a large repository needs little memory."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import groupby
from mmap import ACCESS_READ, mmap
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ratchet_gate.errors import GateError
from ratchet_gate.git.command import Git

BLOBS_AHEAD = 4000  # that one git process reads in the time that Python takes to load LibCST
_BLOBS_PER_READER = 300  # fewer are not worth a process of their own


class _Location(NamedTuple):
    file: Path
    offset: int
    size: int


class Blobs:
    """Has git write each blob to a file in `scratch` once, and reads it from there.

    If the repository is a partial clone, the blobs that it lacks are fetched by `fetcher`.
    """

    def __init__(self, git: Git, scratch: Path, fetcher: Git | None) -> None:
        self._git = git
        self._scratch = scratch
        self._fetcher = fetcher
        self._locations: dict[str, _Location] = {}

    def read(self, ids: Collection[str]) -> Iterator[bytes]:
        if self._not_yet_written(ids):
            with self._writing(ids, _BLOBS_PER_READER):
                pass
        return self._contents(ids)

    def sizes(self, ids: Collection[str]) -> dict[str, int]:
        """Of those that git has. A clone may have left out its largest."""
        if not ids:
            return {}
        if self._fetcher:
            _fetch_missing(self._fetcher, self._outside_scratch_store(ids))
        rows = self._git.run("cat-file", "--batch-check", "--buffer", stdin=_one_per_line(ids))
        sizes = {}
        for row in rows.decode().splitlines():
            blob, *_, size = row.split()  # "ID blob SIZE", or "ID missing"
            if size.isdecimal():
                sizes[blob] = int(size)
        return sizes

    def reading_ahead(self, ids: Iterable[str]) -> AbstractContextManager[None]:
        """Has git write out these blobs while the block runs. If it can, it leaves that a core."""
        return self._writing(ids, BLOBS_AHEAD)

    @contextmanager
    def _writing(self, ids: Iterable[str], smallest_batch: int) -> Iterator[None]:
        wanted = self._not_yet_written(ids)
        if self._fetcher and wanted:
            _fetch_missing(self._fetcher, self._outside_scratch_store(wanted))
        files = []
        with ExitStack() as readers:
            for batch in _one_batch_per_core(wanted, smallest_batch):
                output = readers.enter_context(
                    tempfile.NamedTemporaryFile(dir=self._scratch, delete=False)
                )
                reader = self._git.running(
                    "cat-file", "--batch", "--buffer", stdin=_one_per_line(batch), output=output
                )
                readers.enter_context(reader)
                files.append(Path(output.name))
            yield
        for file in files:
            self._locations.update(_locations_in(file))

    def _not_yet_written(self, ids: Iterable[str]) -> list[str]:
        return [blob for blob in dict.fromkeys(ids) if blob not in self._locations]

    def _outside_scratch_store(self, ids: Iterable[str]) -> list[str]:
        """Leaves out the blobs that this check made from the working tree. No remote has those."""
        made_here = {file.parent.name + file.name for file in self._scratch.glob("objects/??/*")}
        return [blob for blob in ids if blob not in made_here]

    def _contents(self, ids: Iterable[str]) -> Iterator[bytes]:
        locations = [self._locations[blob] for blob in ids]
        for file, neighbours in groupby(locations, key=attrgetter("file")):
            with file.open("rb", buffering=0) as stream:
                for location in neighbours:
                    stream.seek(location.offset)
                    yield stream.read(location.size)


def _one_batch_per_core(ids: list[str], smallest: int) -> Iterator[list[str]]:
    cores = os.cpu_count() or 1
    size = max(len(ids) // cores + 1, smallest)
    for start in range(0, len(ids), size):
        yield ids[start : start + size]


def _one_per_line(ids: Iterable[str]) -> bytes:
    return "".join(f"{blob}\n" for blob in ids).encode()


def _locations_in(file: Path) -> dict[str, _Location]:
    """Finds each blob in the output of `git cat-file --batch`."""
    locations = {}
    with file.open("rb") as opened, mmap(opened.fileno(), 0, access=ACCESS_READ) as stream:
        while header := stream.readline():
            words = header.decode().split()  # "ID blob SIZE", or "ID missing"
            blob = words[0]
            if words[-1] == "missing":
                raise GateError(
                    f"git has no object {blob}. Run `git fetch`, or `git fsck` to see the damage."
                )
            offset = stream.tell()
            size = int(words[-1])
            locations[blob] = _Location(file, offset, size)
            stream.seek(offset + size + len(b"\n"))
    return locations


def _fetch_missing(git: Git, ids: Iterable[str]) -> None:
    """Packs the blobs, which makes git fetch those that it lacks in one request, and for good.

    `cat-file` would ask for each alone, and keep it in the scratch store.
    """
    options = ("--quiet", "--stdout", "--window=0", "--compression=0")
    try:
        git.run("pack-objects", *options, stdin=_one_per_line(ids))
    except GateError as error:
        raise GateError(
            "This partial clone lacks files that the check needs. "
            f"Check again when its remote can be reached. ({error})"
        ) from None
