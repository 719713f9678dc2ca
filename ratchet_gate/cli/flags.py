"""What the commands' parsers share."""

import argparse

MEANINGS = {
    "staged": "the index, against HEAD",
    "worktree": "the working tree and untracked files, against HEAD",
    "ci": "what the GitHub event or GitLab merge request changed",
    "all": "an audit of every file: no dependency or budget check",
}
_USUAL = "what is staged, else uncommitted work"


def parser_for(command: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"ratchet-gate {command}", description=description, allow_abbrev=False
    )


def add_scope_flags(parser: argparse.ArgumentParser, *scopes: str, default: str = _USUAL) -> None:
    group = parser.add_argument_group(f"scope (default: {default})")
    one_of = group.add_mutually_exclusive_group()
    for scope in scopes:
        one_of.add_argument(
            f"--{scope}", dest="scope", action="store_const", const=scope, help=MEANINGS[scope]
        )
    one_of.add_argument("--base", metavar="REF", help="the commits since the merge base with REF")
    group.add_argument("--head", metavar="REF", help="where that range ends (default: HEAD)")
