"""Choose the command, and turn every failure into one plain message and exit code 2."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module

from ratchet_gate.errors import INTERRUPTED, failure_message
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
usage: ratchet-gate [COMMAND] [OPTIONS]   or   ratchet-gate --version

Every day
  ratchet-gate           check what is staged, else uncommitted work
    --base REF, --all    check a whole branch; audit every file
    --mode M             advise, guard (default), strict (which blocks) or off
    --fix, --diff        make the safe fixes; print them as a patch
  accept REASON          say why this change is large; --tag keeps its findings
  explain TAG            what a tag reports, and why
  report                 what each commit added, and the trend

Setting up
  init [--agent NAME]    add the hooks and a first baseline
  doctor, uninstall      test that the hooks really work; remove them
  baseline [--prune]     accept today's findings, for audits
  hook                   answer a coding agent's event (init wires it)

Second opinions, from a model of your choice
  review --spec FILE     does the change meet your standards, and its spec?
  jury                   two judges score it

Exit codes: 0 passed, 1 blocked, 2 could not check.
Each command has its own --help; `check --help` lists all scopes and formats."""
COULD_NOT_CHECK = 2
_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK", "SIGALRM", "SIGXCPU")


def main() -> int:
    arguments = sys.argv[1:]
    if arguments in (["-h"], ["--help"], ["help"]):
        print(_HELP)
        return 0
    if arguments == ["--version"]:
        return guarded(_print_version)
    command = "check"
    if arguments and arguments[0] in _COMMANDS:
        command = arguments.pop(0)
    # Nearly all that one check builds lives to its end, so collecting garbage only costs time.
    gc.disable()
    return guarded(lambda: _run(command, arguments))


def _print_version() -> int:
    from importlib import metadata  # slow to load

    print(f"ratchet-gate {metadata.version('ratchet-gate')}")
    return 0


def _run(command: str, arguments: list[str]) -> int:
    module = import_module(f"{__package__}.{command}")
    exit_code: int = module.run(arguments)
    return exit_code


def guarded(command: Callable[[], int]) -> int:
    """Run a command as the whole work of this process, and give its exit code."""
    process.IS_COMMAND_LINE.set(True)
    _treat_termination_as_interrupt()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console's code page may lack a path's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        exit_code = command()
        sys.stdout.flush()
        gc.freeze()  # spares a last collection on exit
        return exit_code
    except BrokenPipeError:
        # Python flushes once more on exit, which would fail again.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, sys.stdout.fileno())
        return COULD_NOT_CHECK
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:  # Python's own exit code, 1, would read as "blocked"
        print(f"ratchet-gate: {printable(failure_message(error))}", file=sys.stderr)
        return COULD_NOT_CHECK


def _treat_termination_as_interrupt() -> None:
    """A cancelled job or a closed terminal must end our children and clear scratch files."""
    for kind in signal.Signals:  # by name, since no system has them all
        if kind.name in _ENDING_SIGNALS and signal.getsignal(kind) == signal.SIG_DFL:
            signal.signal(kind, signal.default_int_handler)
