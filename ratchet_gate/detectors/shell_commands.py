"""`native`, for code that starts a process for what `os` or `shutil` does."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding

_RUNNERS = {
    *("os.system", "os.popen", "subprocess.getoutput", "subprocess.Popen"),
    *("subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output"),
}
# The command and its sorted flags, without -v. Any other flag may ask for what the function does not do.
_REPLACEMENTS = {
    ("rm", ""): "os.remove",
    ("rm", "f"): "Path(path).unlink(missing_ok=True)",
    ("rm", "r"): "shutil.rmtree",
    ("rm", "fr"): "shutil.rmtree(path, ignore_errors=True)",
    ("rmdir", ""): "os.rmdir",
    ("mkdir", ""): "os.mkdir",
    ("mkdir", "p"): "os.makedirs(path, exist_ok=True)",
    **dict.fromkeys([("cp", ""), ("cp", "f")], "shutil.copy"),
    ("cp", "p"): "shutil.copy2",
    **dict.fromkeys([("cp", "r"), ("cp", "fr")], "shutil.copytree"),
    **dict.fromkeys([("mv", ""), ("mv", "f")], "shutil.move"),
    ("ln", "s"): "os.symlink",
    ("chmod", ""): "os.chmod",
    ("touch", ""): "pathlib.Path.touch",
    ("ls", ""): "os.listdir",
    ("pwd", ""): "os.getcwd",
    ("which", ""): "shutil.which",
}
_NEEDS_THE_COMMAND = re.compile(
    r"[|&;<>*?`$~[\n]|\{.*,|^[ugoa]*[+=]"
)  # shell syntax, or a symbolic mode
_OTHER_SETTING = {"cwd", "user", "group", "env", "executable"}


def find(unit: Statement, resolver: Resolver) -> Iterator[Finding]:
    for line in narrow.lines_with_commands(unit):
        for call in (
            node
            for node in syntax.walk(syntax.parse_line(line))
            if isinstance(node, cst.Call) and node.args
        ):
            command, *words = _words(call.args[0].value) or [""]
            flags = set(
                "".join(word[1:] for word in words if word.startswith("-")).replace("R", "r")
            ) - {"v"}
            replacement = _REPLACEMENTS.get(
                (command.removeprefix("/usr").removeprefix("/bin/"), "".join(sorted(flags)))
            )
            if not replacement or _NEEDS_THE_COMMAND.search(" ".join(words)):
                continue
            keywords = {arg.keyword.value for arg in call.args if arg.keyword}
            if (
                resolver.resolve(syntax.dotted(call.func), line) in _RUNNERS
                and not keywords & _OTHER_SETTING
            ):
                yield Finding(
                    tag="native",
                    grade="heuristic",
                    path=unit.path,
                    line=line.line,
                    symbol=unit.symbol,
                    message=f"This starts a process to run `{command}`, which Python does itself on every platform.",
                    advice=f"Call `{replacement}`.",
                    shape=fragment_digest(call, unit),
                    excerpt=line.excerpt(),
                )


def _words(command: cst.BaseExpression) -> list[str]:
    """A command's words, with `_` for what is computed."""
    if isinstance(command, cst.List | cst.Tuple):
        is_open = any(isinstance(element, cst.StarredElement) for element in command.elements)
        return (
            []
            if is_open
            else [strings.text_of(element.value) or "_" for element in command.elements]
        )
    return _text(command).split(" ")


def _text(node: cst.CSTNode) -> str:
    match node:
        case cst.BinaryOperation(operator=cst.Add()):
            return _text(node.left) + _text(node.right)
        case cst.BinaryOperation(left=template, operator=cst.Modulo()):
            return _text(template)
        case cst.Call(func=cst.Attribute(value=template, attr=cst.Name("format" | "split"))):
            return _text(node.args[0].value if syntax.dotted(template) == ("shlex",) else template)
    parts = strings.content_of(node)
    return "".join(part if isinstance(part, str) else "_" for part in parts) if parts else "_"
