"""The packages that a file of no known format seems to install, such as a Dockerfile or tox.ini.

This only ever excuses a move. It makes no finding.
"""

import re
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.manifests.formats import PYTHON

ANY_ECOSYSTEM = ""
Mention = tuple[str, str]  # an ecosystem, and a package's name

_INSTALLERS = {
    PYTHON: r"(?:pip[\dx.]*|pip\W?|uv|poetry|pdm|rye|pipenv|\w*conda|\w*mamba|pixi|session)",
    "npm": r"(?:npm|pnpm|yarn|bun)",
    "cargo": r"cargo",
    "go": r"go",
    "gem": r"(?:gem|bundle)",
    "composer": r"composer",
}
# What follows the installer, in a shell or as a list of strings, up to the end of the command.
_INSTALLS = r"""[\s"',.]+ (?:(?:tool|global)\s+)? (?:install|add|i|get|require|create) \b
    (?P<arguments> \( [^)]* | [^\n;&|]* )"""
_ANY_INSTALLER = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _INSTALLERS.items())
_COMMAND = re.compile(rf"\b(?:{_ANY_INSTALLER}){_INSTALLS}", re.IGNORECASE | re.VERBOSE)
_NAME = r"@?\w[\w./-]*"
_ARGUMENT = re.compile(rf"(?<![^\s\"'\[,])({_NAME})")
_COMMENT = re.compile(r"(^|\s)#.*", re.MULTILINE)
# `- name`, `"name>=1",`, `py311: name`, `gem "name"` or `"name": "^1"`
_ENTRY = re.compile(
    rf"""\s* (?: -\s+ | [\w,-]+:\s+(?=[a-z]) | gem\s+ )?
    ["']? (?P<name>{_NAME}) (?:\[[^\]]*\])? ["']?
    (?: ,? | \s* [<>=!~:,]+ \s* ["']? [<>=~^ ]* [\d*] .* | \s* [;@] .* | \s v? \d .* ) \s* $""",
    re.VERBOSE,
)
# `deps =`, `REQUIRES = [`, `[dev-packages]` or `additional_dependencies: [name]`
_HEADING = re.compile(
    r"""(?ix) \W* [\w.-]*?
    (?: dep(?:s|end) | req(?:s|uire) | packages | extras | \b(?:run|host|pip)\b )
    [\w-]* ["'\]]* \s* (?: [:=] (?P<rest>.*) )? $"""
)
_LONGEST_LINE = 300
_PROSE = (".md", ".mdx", ".rst", ".adoc")


def mentions(path: str, text: str) -> list[Mention]:
    code = _COMMENT.sub("", text).replace("\\\n", " ")
    found = list(_in_commands(code))
    if not path.lower().endswith(_PROSE):
        # A file of bare names is a list, unless it is code or settings such as .gitignore.
        starts_in_a_list = not paths.is_code(path) and not paths.name(path).startswith(".")
        found += [(ANY_ECOSYSTEM, name) for name in _in_lists(code, starts_in_a_list)]
    return found


def words(text: str) -> list[str]:
    """All that could be the name of a package."""
    return re.findall(_NAME, _COMMENT.sub("", text))


def _in_commands(code: str) -> Iterator[Mention]:
    for command in _COMMAND.finditer(code):
        ecosystem = next(each for each in _INSTALLERS if command[each])
        for name in _ARGUMENT.findall(command["arguments"]):
            yield ecosystem, name


def _in_lists(code: str, is_in_a_list: bool) -> Iterator[str]:
    for line in code.split("\n"):
        line = line[:_LONGEST_LINE].strip()
        heading = _HEADING.match(line)
        entry = _ENTRY.match(line)
        if entry and is_in_a_list:
            yield entry["name"]
        elif heading:
            is_in_a_list = True
            yield from _ARGUMENT.findall(heading["rest"] or "")
        elif line and not line.startswith("-"):  # an option, or an odd item
            is_in_a_list = False
