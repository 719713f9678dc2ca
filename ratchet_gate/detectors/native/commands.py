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
# The command and its sorted flags, without -v. Any other flag may ask for what the function lacks.
_REPLACEMENTS = {
    ("rm", ""): "os.remove",
    ("rm", "f"): "Path(path).unlink(missing_ok=True)",
    ("rm", "r"): "shutil.rmtree",
    ("rm", "fr"): "shutil.rmtree(path, ignore_errors=True)",
    ("rmdir", ""): "os.rmdir",
    ("mkdir", ""): "os.mkdir",
    ("mkdir", "p"): "os.makedirs(path, exist_ok=True)",
    ("cp", ""): "shutil.copy",
    ("cp", "f"): "shutil.copy",
    ("cp", "p"): "shutil.copy2",
    ("cp", "r"): "shutil.copytree",
    ("cp", "fr"): "shutil.copytree",
    ("mv", ""): "shutil.move",
    ("mv", "f"): "shutil.move",
    ("ln", "s"): "os.symlink",
    ("chmod", ""): "os.chmod",
    ("touch", ""): "pathlib.Path.touch",
    ("ls", ""): "os.listdir",
    ("pwd", ""): "os.getcwd",
    ("which", ""): "shutil.which",
}
_COMMANDS = "|".join(sorted({command for command, _ in _REPLACEMENTS}))
_QUOTED_COMMAND = re.compile(rf"""["'](/usr)?(/bin/)?({_COMMANDS})["' ]""")
_SHELL_SYNTAX_OR_SYMBOLIC_MODE = re.compile(r"[|&;<>*?`$~[\n]|\{.*,|^[ugoa]*[+=]")
_OTHER_SETTING = {"cwd", "user", "group", "env", "executable"}


def may_run_a_command(unit: Statement) -> bool:
    return bool(_QUOTED_COMMAND.search(unit.own_text))


def find(unit: Statement, facts: Facts) -> Iterator[Hit]:
    for line in search.lines_where(unit, lambda line: _QUOTED_COMMAND.search(line.line_text)):
        for call in syntax.walk(fragments.parse_line(line)):
            if not isinstance(call, cst.Call) or not call.args:
                continue
            command, *arguments = _words(call.args[0].value)
            replacement = _replacement(command, arguments)
            if replacement and _runs_it_plainly(call, line, facts):
                yield Hit(
                    grade="heuristic",
                    message=f"This starts a process to run `{command}`, "
                    "which Python does itself on every platform.",
                    advice=f"Call `{replacement}`.",
                    shape=fragment_digest(call, unit),
                    at=line,
                    span=line.line_span,
                    saves=0,
                )


def _replacement(command: str, arguments: list[str]) -> str | None:
    if _SHELL_SYNTAX_OR_SYMBOLIC_MODE.search(" ".join(arguments)):
        return None
    flags: set[str] = set()
    for argument in arguments:
        if argument.startswith("-"):
            flags.update(argument[1:].replace("R", "r"))
    flags.discard("v")
    name = command.removeprefix("/usr").removeprefix("/bin/")
    return _REPLACEMENTS.get((name, "".join(sorted(flags))))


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
