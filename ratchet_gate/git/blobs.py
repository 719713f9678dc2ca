"""Blobs that git has written out. They stay on disk, so a search of a large repository needs little memory."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ratchet_gate.errors import GateError


class BlobFiles:
    def __init__(self) -> None:
        self._spans: dict[str, tuple[Path, int, int]] = {}

    def lacks(self, ids: Iterable[str]) -> list[str]:
        return [blob for blob in dict.fromkeys(ids) if blob not in self._spans]

    def add(self, file: Path) -> None:
        """Take in the output of `git cat-file --batch`."""
        with file.open("rb", buffering=256) as stream:  # only the headers are read
            offset = 0
            while header := stream.readline():
                blob, *_, size = header.decode().split()
                if size == "missing":
                    raise GateError(
                        f"git has no object {blob}. Run `git fetch`, or `git fsck` to see the damage."
                    )
                self._spans[blob] = file, offset + len(header), int(size)
                offset = stream.seek(offset + len(header) + int(size) + 1)

    def read(self, ids: Iterable[str]) -> Iterator[bytes]:
        for file, spans in groupby(map(self._spans.__getitem__, ids), lambda span: span[0]):
            with file.open("rb") as stream:
                for _, offset, size in spans:
                    stream.seek(offset)
                    yield stream.read(size)
