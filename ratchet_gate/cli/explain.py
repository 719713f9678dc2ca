"""`ratchet-gate explain [TAG | ID]`."""

from ratchet_gate import engine
from ratchet_gate.cli.flags import parser_for
from ratchet_gate.detectors import TAGS, explanation
from ratchet_gate.detectors.rule import Rule
from ratchet_gate.errors import GateError
from ratchet_gate.text import listed, printable

_BREACHES = {
    "code": "new {language} code that matches `{pattern}`",
    "text": "a new line that matches `{pattern}`",
    "frozen": "editing, renaming or deleting a file",
    "no-new-files": "adding a file",
    "also": "changing a file, and none in {also}",
}


def run(arguments: list[str]) -> int:
    parser = parser_for("explain", "Say what a tag or one of your rules reports, and why.")
    parser.add_argument("name", nargs="?", help=f"a rule's id, or one of: {', '.join(TAGS)}")
    name = parser.parse_args(arguments).name
    if name and name.lower() not in TAGS:
        print("\n".join(map(printable, _described(_rule_named(name)))))
    else:
        print("\n".join(map(explanation, [name.lower()] if name else TAGS)), end="")
    return 0


def _rule_named(name: str) -> Rule:
    tags = f"The tags are: {', '.join(TAGS)}."
    try:
        with engine.open_job(scope="all") as job:
            rules = job.config.rules
    except GateError as error:
        raise GateError(f"{name!r} is no tag. {tags} No rule could be read: {error}") from None
    for rule in rules:
        if rule.id == name:
            return rule
    ids = f" The rules are: {', '.join(rule.id for rule in rules)}." if rules else ""
    raise GateError(f"{name!r} is no tag, and no rule of this repository. {tags}{ids}")


def _described(rule: Rule) -> list[str]:
    breach = _BREACHES[rule.kind].format_map(rule._asdict() | {"also": listed(rule.also)})
    exceptions = f", except {listed(rule.exceptions)}" if rule.exceptions else ""
    lines = [f"## {rule.id}", "", rule.why, "", f"It is broken by {breach}."]
    lines.append(f"It covers {listed(rule.paths) or 'source'}{exceptions}.")
    if rule.warn:
        lines.append("It only warns.")
    if rule.example:
        lines += ["", *(f"    {line}" for line in rule.example.splitlines())]
    return lines
