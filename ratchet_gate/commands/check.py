"""`ratchet-gate [check]`."""

import argparse

from ratchet_gate.engine import check
from ratchet_gate.formats import json
from ratchet_gate.policy.config import MODES
from ratchet_gate.result import GRADES

_USAGE = """%(prog)s [check] [SCOPE] [--mode M] [--fail-on GRADE] [--format F] [PATH ...]
       %(prog)s baseline [--prune | --check]
       %(prog)s explain [TAG]"""
_EPILOG = "Exit codes: 0 passed, 1 blocked, 2 could not check."


def run(arguments: list[str]) -> int:
    args = _parser().parse_intermixed_args(arguments)
    result = check(
        scope=args.scope, base=args.base, head=args.head, mode=args.mode, fail_on=args.fail_on, paths=args.paths
    )
    if args.format == "json":
        print(json.render(result))
    else:
        from ratchet_gate.formats import text  # rich is slow to load

        text.show(result)
    return int(result.blocked)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate",
        usage=_USAGE,
        description="Check what a change adds: needless code, new dependencies and size.",
        epilog=_EPILOG,
        allow_abbrev=False,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report and count only these files and folders")
    scopes = parser.add_argument_group("scope", "Default: what is staged, else uncommitted work, else all.")
    one_of = scopes.add_mutually_exclusive_group()
    for scope, meaning in [
        ("staged", "the index, against HEAD"),
        ("worktree", "the working tree and untracked files, against HEAD"),
        ("all", "an audit of every file: no dependency or budget check"),
    ]:
        one_of.add_argument(f"--{scope}", dest="scope", action="store_const", const=scope, help=meaning)
    one_of.add_argument("--base", metavar="REF", help="the commits since the merge base with REF")
    scopes.add_argument("--head", metavar="REF", help="where that range ends (default: HEAD)")
    parser.add_argument("--mode", choices=MODES, metavar="M", help="advise, guard (default), strict or off")
    parser.add_argument(
        "--fail-on", choices=GRADES, metavar="GRADE", help="strict blocks from: certain (default), likely, heuristic"
    )
    parser.add_argument(
        "--format", choices=["text", "json"], default="text", metavar="F", help="text (default) or json"
    )
    return parser
