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

    def run(self, *args: str, stdin: bytes = b"", may_find_nothing: bool = False) -> bytes:
        with tempfile.TemporaryFile() as output:
            with self.running(*args, stdin=stdin, output=output, may_find_nothing=may_find_nothing):
                pass
            output.seek(0)
            return output.read()

    def line(self, *args: str, may_find_nothing: bool = False) -> str:
        """Gives the output as text, without its last line end."""
        output = self.run(*args, may_find_nothing=may_find_nothing)
        return os.fsdecode(output).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """Gives the output of a command that ends each field with a NUL byte, as `-z` asks."""
        output = self.run(*args, stdin=stdin)
        return os.fsdecode(output).split("\0")[:-1]

    @contextmanager
    def running(
        self, *args: str, stdin: bytes, output: IO[bytes], may_find_nothing: bool = False
    ) -> Iterator[None]:
        """Starts git, and waits for it at the end of the block.

        It reads and writes files, not pipes, so it works on unattended while the block runs.
        """
        command = ["git"]
        for setting in _SETTINGS:
            command += ["-c", setting]
        command += args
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
                yield
                _, errors = process.communicate()
        if may_find_nothing and process.returncode == _FOUND_NOTHING:
            return
        if process.returncode != 0:
            on_one_line = " ".join(os.fsdecode(errors).split())
            raise GateError(f"git {args[0]} failed: {on_one_line}")


def nul_terminated(paths: Iterable[str]) -> bytes:
    """Gives the input for a command that takes paths with `--stdin -z`."""
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
