"""Choose the command, and turn every failure into one plain message and exit code 2."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module

from ratchet_gate.errors import failure_message
from ratchet_gate.pipeline import process
from ratchet_gate.text import printable

# Each is a module here, loaded only if it runs.
_COMMANDS = (
    "check",
    "accept",
    "baseline",
    "doctor",
    "explain",
    "hook",
    "init",
    "jury",
    "report",
    "review",
    "uninstall",
)
_HELP = """\
usage: ratchet-gate [COMMAND] [OPTIONS]

Every day
  ratchet-gate           check what is staged, else uncommitted work
    --base REF, --all    check a whole branch; audit every file
    --mode M             advise, guard (default), strict (which blocks) or off
  accept REASON          say why this change exceeds its budget
  explain TAG            what a tag reports, and why
  report                 what each commit added, and the trend

Setting up
  init [--agent claude]  add the hooks and a first baseline
  doctor                 test that the hooks really work
  baseline [--prune]     accept old debt, for audits
  uninstall              remove the hooks
  hook                   answer a coding agent's event (init wires it)

Second opinions, from a model of your choice
  review --spec FILE     does the change meet your standards, and its spec?
  jury                   two judges score it

Exit codes: 0 passed, 1 blocked, 2 could not check.
Each command has its own --help; `check --help` lists all scopes and formats."""
_COULD_NOT_CHECK = 2
_INTERRUPTED = 130


def main() -> int:
    arguments = sys.argv[1:]
    if arguments in (["-h"], ["--help"], ["help"]):
        print(_HELP)
        return 0
    command = arguments.pop(0) if arguments and arguments[0] in _COMMANDS else "check"
    if command not in ("init", "report"):  # these go through many commits
        gc.disable()  # nearly all that one check builds lives to its end, so collecting only costs time
    return guarded(lambda: import_module(f"{__package__}.{command}").run(arguments))


def guarded(command: Callable[[], int]) -> int:
    process.IS_COMMAND_LINE.set(True)
    for kind in (
        signal.Signals
    ):  # a cancelled job or a closed terminal must end our children and clear scratch files
        if kind.name in ("SIGTERM", "SIGHUP") and signal.getsignal(kind) == signal.SIG_DFL:
            signal.signal(kind, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # a console's code page may lack a path's letters
    try:
        code = command()
        sys.stdout.flush()
        gc.freeze()  # spares a last collection on exit
        return code
    except BrokenPipeError:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # Python flushes once more on exit
        return _COULD_NOT_CHECK
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:  # Python's own exit code, 1, would read as "blocked"
        print(f"ratchet-gate: {printable(failure_message(error))}", file=sys.stderr)
        return _COULD_NOT_CHECK
