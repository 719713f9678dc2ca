"""Choose the command, and turn every failure into one plain message and exit code 2."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module

from ratchet_gate import process
from ratchet_gate.errors import GateError
from ratchet_gate.formats.plain import printable

_COMMANDS = ("check", "accept", "baseline", "explain", "report")  # each is a module here, loaded only if it runs
_COULD_NOT_CHECK = 2
_INTERRUPTED = 130


def main() -> int:
    arguments = sys.argv[1:]
    command = arguments.pop(0) if arguments and arguments[0] in _COMMANDS else "check"
    if command != "report":
        gc.disable()  # nearly all that one check builds lives to its end, so collecting only costs time
    return guarded(lambda: import_module(f"{__package__}.{command}").run(arguments))


def guarded(command: Callable[[], int]) -> int:
    process.IS_OURS.set(True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a cancelled job clears its scratch files
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console's code page may lack a path's letters
    try:
        code = command()
        sys.stdout.flush()
        gc.freeze()  # spares a last collection on exit
        return code
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more on exit
        return _COULD_NOT_CHECK
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (GateError, OSError) as error:
        message = str(error)
    except Exception as error:  # Python's own exit code, 1, would read as "blocked"
        message = f"Internal error, so nothing was checked. Please report it: {error!r}"
    print(f"ratchet-gate: {printable(message)}", file=sys.stderr)
    return _COULD_NOT_CHECK
