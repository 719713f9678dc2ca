"""`native`, for code that starts a process for what `os` or `shutil` does."""

import ast
import re
from collections.abc import Iterator

from ratchet_gate.detectors.model import CodeDetector, Hit
from ratchet_gate.python import cst
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes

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


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in unit.own_lines() if _QUOTED_COMMAND.search(unit.text) else ():
        for call in nodes.walk(line.node):
            if not isinstance(call, ast.Call) or not nodes.items_of(call):
                continue
            command, *arguments = _words(nodes.items_of(call)[0].value)
            advice = _advice(command, arguments)
            if advice and _runs_it_plainly(call, line, facts):
                yield Hit(
                    grade="heuristic",
                    message=f"This starts a process to run `{command}`, "
                    "which Python does itself on every platform.",
                    advice=advice,
                    shape=cst.digests.of_expression(call, line),
                    at=line,
                    span=line.header_span,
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


def _runs_it_plainly(call: ast.Call, line: Statement, facts: Facts) -> bool:
    if any(keyword.arg in _OTHER_SETTING for keyword in call.keywords):
        return False
    return facts.resolver.meaning(call.func, line) in _RUNNERS


def _words(command: ast.expr) -> list[str]:
    """A command's words, with `_` for what is computed."""
    if not isinstance(command, ast.List | ast.Tuple):
        return _text(command).split(" ")
    if any(isinstance(each, ast.Starred) for each in command.elts):  # it may hold any flag
        return ["_"]
    return [nodes.text_of(each) or "_" for each in command.elts] or ["_"]


def _text(node: ast.expr) -> str:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _text(left) + _text(right)
        case ast.BinOp(template, ast.Mod()):
            return _text(template)
        case ast.Call(ast.Attribute(ast.Name("shlex"), "split"), [line, *_]):
            return _text(line)
        case ast.Call(ast.Attribute(template, "format" | "split")):
            return _text(template)
    return nodes.text_around_fields(node, "_") or "_"


DETECTOR = CodeDetector(tag="native", rule=find)
