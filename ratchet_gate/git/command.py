"""The only place that runs git."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ratchet_gate.errors import GateError

# A user's settings must neither change the verdict nor make git write into the repository.
_SETTINGS = (
    f"core.attributesFile={os.devnull}",
    f"core.hooksPath={os.devnull}",
    "core.looseCompression=0",
    "core.safecrlf=false",
    "core.splitIndex=false",
)
_FOUND_NOTHING = 1  # the exit code with which some commands answer "none"


@dataclass(frozen=True)
class Git:
    """Runs git in one folder, with one environment. A command that fails raises GateError."""

    root: Path
    env: Mapping[str, str]
    filters_off: tuple[str, ...] = ()  # the names of the user's git filters that must not run
    settings: tuple[str, ...] = _SETTINGS

    def run(self, *args: str, stdin: bytes = b"", may_find_nothing: bool = False) -> bytes:
        output, _ = self.run_with_warnings(*args, stdin=stdin, may_find_nothing=may_find_nothing)
        return output

    def run_with_warnings(
        self, *args: str, stdin: bytes = b"", may_find_nothing: bool = False
    ) -> tuple[bytes, str]:
        with tempfile.TemporaryFile() as output:
            with self.running(
                *args, stdin=stdin, output=output, may_find_nothing=may_find_nothing
            ) as warnings:
                pass
            output.seek(0)
            return output.read(), os.fsdecode(bytes(warnings))

    def line(self, *args: str, may_find_nothing: bool = False) -> str:
        """Gives the output as text, without its last line end."""
        output = self.run(*args, may_find_nothing=may_find_nothing)
        return os.fsdecode(output).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """Gives the output of a command that ends each field with a NUL byte, as `-z` asks."""
        return split_fields(self.run(*args, stdin=stdin))

    @contextmanager
    def running(
        self, *args: str, stdin: bytes, output: IO[bytes], may_find_nothing: bool = False
    ) -> Iterator[bytearray]:
        """Starts git, and waits for it at the end of the block.

        It reads and writes files, not pipes, so it works on unattended while the block runs.
        After the block, what it gives holds git's warnings.
        """
        command = ["git"]
        for setting in self.settings:
            command += ["-c", setting]
        for name in self.filters_off:
            command += ["-c", f"filter.{name}.process=", "-c", f"filter.{name}.required=false"]
        command += args
        errors = bytearray()
        with tempfile.TemporaryFile() as input_file:
            input_file.write(stdin)
            input_file.seek(0)
            with subprocess.Popen(
                command,
                cwd=self.root,
                env=self.env,
                stdin=input_file,
                stdout=output,
                stderr=subprocess.PIPE,
            ) as process:
                try:
                    yield errors
                    errors += process.communicate()[1]
                finally:
                    process.terminate()  # if interrupted, it must not go on writing scratch files
                    process.wait()
        if may_find_nothing and process.returncode == _FOUND_NOTHING:
            return
        if process.returncode != 0:
            on_one_line = " ".join(os.fsdecode(bytes(errors)).split())
            raise GateError(f"git {args[0]} failed: {on_one_line}")


def split_fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def nul_terminated(paths: Iterable[str]) -> bytes:
    """Gives the input for a command that takes paths with `--stdin -z`."""
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
