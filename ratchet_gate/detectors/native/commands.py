"""`native`, for code that starts a process for what `os` or `shutil` does."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text import search
from ratchet_gate.python.text.statement import Statement

_RUNNERS = {
    "os.popen",
    "os.system",
    "subprocess.call",
    "subprocess.check_call",
    "subprocess.check_output",
    "subprocess.getoutput",
    "subprocess.Popen",
    "subprocess.run",
}
_REMOVE_TREE = (
    "Call `shutil.rmtree(path)` for a folder, and `{}` for a file or a link, "
    "which `rmtree` refuses."
)
_COPY_TREE = (
    "Call `shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)` for a folder, and "
    "`shutil.copy` for a file. If the target is a folder that exists, add the source's name to it, "
    "as `cp` does."
)
_MOVE = (
    "Call `shutil.move(source, target)`. To replace a file in a folder, give its whole path as the "
    "target."
)
# The command and its sorted flags, without -v. Any other flag may ask for what the function lacks.
_ADVICE = {
    ("rm", ""): "Call `os.remove(path)` for each file.",
    ("rm", "f"): "Call `Path(path).unlink(missing_ok=True)` for each file.",
    ("rm", "r"): _REMOVE_TREE.format("os.remove(path)"),
    # `ignore_errors` would hide a failure that `rm -rf` reports.
    ("rm", "fr"): _REMOVE_TREE.format("Path(path).unlink(missing_ok=True)")
    + " The latter also does for a path that is missing.",
    ("rmdir", ""): "Call `os.rmdir(path)` for each folder.",
    ("mkdir", ""): "Call `os.mkdir(path)` for each folder.",
    ("mkdir", "p"): "Call `os.makedirs(path, exist_ok=True)` for each folder.",
    ("cp", ""): "Call `shutil.copy(source, target)` for each file.",
    ("cp", "f"): "Call `shutil.copy(source, target)`. Remove a read-only target first, as -f does.",
    ("cp", "p"): "Call `shutil.copy2(source, target)`. To keep the owner too, call `shutil.chown`.",
    ("cp", "r"): _COPY_TREE,
    ("cp", "fr"): f"{_COPY_TREE} Remove a read-only target first, as -f does.",
    ("mv", ""): _MOVE,
    ("mv", "f"): _MOVE,
    ("ln", "s"): "Call `os.symlink(target, link)` with the link's whole path, and not its folder.",
    ("chmod", ""): "Call `os.chmod(path, mode)` for each path, with an octal number such as 0o755.",
    ("touch", ""): "Call `Path(path).touch()` for each file.",
    ("ls", ""): "Call `sorted(os.listdir(folder))`. Unlike `ls`, it lists hidden files too.",
    ("pwd", ""): "Call `os.getcwd()`. It gives the path with links resolved.",
    ("which", ""): "Call `shutil.which(name)`. It gives None if there is no such command.",
}
_COMMANDS = "|".join(sorted({command for command, _ in _ADVICE}))
_QUOTED_COMMAND = re.compile(rf"""["'](/usr)?(/bin/)?({_COMMANDS})["' ]""")
_SHELL_SYNTAX_OR_SYMBOLIC_MODE = re.compile(
    r"[|&;<>*?`$~[\n]|\{.*,|^[ugoa]*[+=]|^[ugoa]+-[rwxXst]+(,| |$)"
)
_OTHER_SETTING = {"cwd", "user", "group", "env", "executable"}


def may_run_a_command(unit: Statement) -> bool:
    return bool(_QUOTED_COMMAND.search(unit.own_text))


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in search.lines_where(unit, lambda line: _QUOTED_COMMAND.search(line.line_text)):
        for call in syntax.walk(fragments.parse_line(line)):
            if not isinstance(call, cst.Call) or not call.args:
                continue
            command, *arguments = _words(call.args[0].value)
            advice = _advice(command, arguments)
            if advice and _runs_it_plainly(call, line, facts):
                yield Hit(
                    grade="heuristic",
                    message=f"This starts a process to run `{command}`, "
                    "which Python does itself on every platform.",
                    advice=advice,
                    shape=fragment_digest(call, unit),
                    at=line,
                    span=line.line_span,
                    saves=0,
                )


def _advice(command: str, arguments: list[str]) -> str | None:
    if _SHELL_SYNTAX_OR_SYMBOLIC_MODE.search(" ".join(arguments)):
        return None
    flags: set[str] = set()
    for argument in arguments:
        if argument.startswith("-"):
            flags.update(argument[1:].replace("R", "r"))
    flags.discard("v")
    name = command.removeprefix("/usr").removeprefix("/bin/")
    return _ADVICE.get((name, "".join(sorted(flags))))


def _runs_it_plainly(call: cst.Call, line: Statement, facts: Facts) -> bool:
    for argument in call.args:
        if syntax.last_name(argument.keyword) in _OTHER_SETTING:
            return False
    return facts.resolver.resolve(syntax.dotted(call.func), line) in _RUNNERS


def _words(command: cst.BaseExpression) -> list[str]:
    """A command's words, with `_` for what is computed."""
    if not isinstance(command, cst.List | cst.Tuple):
        return _text(command).split(" ")
    words = []
    for element in command.elements:
        if isinstance(element, cst.StarredElement):  # it may hold any flag
            return ["_"]
        words.append(strings.text_of(element.value) or "_")
    return words or ["_"]


def _text(node: cst.CSTNode) -> str:
    match node:
        case cst.BinaryOperation(left, cst.Add(), right):
            return _text(left) + _text(right)
        case cst.BinaryOperation(template, cst.Modulo()):
            return _text(template)
        case cst.Call(cst.Attribute(cst.Name("shlex"), cst.Name("split")), [cst.Arg(line), *_]):
            return _text(line)
        case cst.Call(cst.Attribute(template, cst.Name("format" | "split"))):
            return _text(template)
    return strings.text_around_fields(node, "_") or "_"


DETECTOR = CodeDetector(tag="native", prefilter=may_run_a_command, rule=find)
