"""Which checks a shell script runs, and whether it lets them fail."""

import re
from collections.abc import Iterator
from typing import NamedTuple

GATE = "ratchet-gate"
_TOOL = re.compile(
    r"(?:.*/)?(py\.?test|unittest|nose2|tox|nox|jest|vitest|flake8|pyflakes|pycodestyle|bandit|ruff"
    r"|mypy|(?:based)?pyright|pyrefly|ty|tsc|shellcheck|[a-z]+(?:ci-)?lint|(?:super-|mega)linter|clippy|lint-imports"
    r"|pre-commit|prek|ratchet[-_]gate)(?:-(?:check|action|fix|py|system|strict))?(?:@.*)?"
)
# One of these checks if its name or its task says so.
_RUNNER = re.compile(
    r"make|just|task|poe|invoke|hatch|pdm|pixi|p?npm|yarn|bun|cargo|go|dotnet|mvn|gradle"
    r"|django(-admin)?|coverage|\./.*|.*\.(py|sh)"
)
_TASK = re.compile(r"(?<![a-z])((run)?tests?|lint|(type)?check|types|vet|ci)(?![a-z])")
_OTHER_WORK = re.compile(
    r"echo|printf|cat|grep|which|cp|rm|mkdir|chmod|cd|export|git|curl"
    r"|install|add|sync|autoupdate|format|--version|--help"
)
_TAKES_NAME = ("--with", "--group", "--extra", "--from", "--only-group")
_WRAPPING = re.compile(r"""^\{.*:|["'()}]""")  # as in tox's `{posargs:pytest}`
_SEPARATOR = re.compile(r"(\|\||&&|[;|\n])")
_FALLBACK = re.compile(r".*(\|\|\s*(true|:|exit 0|echo))(?!\w)(?!.*(exit|>>))")
_NEVER_FAILS = re.compile(r"--exit-zero|--co\b(?!-)|--collect-only|--mode[= ](advise|guard|off)")
_READS_STATUS = re.compile(r"\$\?|STATUS")


class Command(NamedTuple):
    tool: str  # empty for a script or a task that may check or not
    text: str
    why_harmless: str  # empty if it can fail


def commands_in(script: str) -> Iterator[Command]:
    plain = re.sub(r"(?m)(^|\s)#.*", "", script).replace("\\\n", " ")
    pieces = _SEPARATOR.split(plain)  # the commands, and the signs between them
    for number in range(0, len(pieces), 2):
        words = pieces[number].split()
        tool = tool_of([_WRAPPING.sub("", word) for word in words])
        if tool is not None:
            yield Command(tool, " ".join(words), _why_harmless(pieces, number))


def tool_of(words: list[str]) -> str | None:
    """None if it surely checks nothing. A launcher, such as `uv run`, is passed over."""
    if words[:1] and words[0].startswith("$") and not any(map(_TOOL.fullmatch, words)):
        return ""
    for number, word in enumerate(words):
        rest = words[number + 1 :]
        is_other_work = any(map(_OTHER_WORK.fullmatch, [word, *rest[:1]]))
        if is_other_work or [word, *rest[:1]] == ["npm", "ci"]:
            return None
        tool = _TOOL.fullmatch(word)
        if tool and words[number - 1] not in _TAKES_NAME:
            return tool[1].replace(".", "").replace("_", "-")
        if _RUNNER.fullmatch(word) and not any(map(_TOOL.fullmatch, rest)):
            task = _TASK.search(" ".join([word.rpartition("/")[2], *rest[:3]]))
            return f"{word} {task[0]}" if task else ""
    return None


def _why_harmless(pieces: list[str], number: int) -> str:
    later = "".join(pieces[number + 1 :])
    if flag := _NEVER_FAILS.search(pieces[number]):
        return flag[0]
    if fallback := _FALLBACK.match(later):
        return fallback[1]
    earlier = "".join(pieces[:number])
    goes_on = earlier.rfind("set +e") > earlier.rfind("set -e") and later.strip()
    return "set +e" if goes_on and not _READS_STATUS.search(later) else ""
