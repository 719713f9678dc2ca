"""`ratchet-gate [check]`."""

import argparse
import sys
from dataclasses import replace
from importlib import import_module

from ratchet_gate.cli.flags import MEANINGS, add_scope_flags
from ratchet_gate.detectors import TAGS, rule
from ratchet_gate.engine import job_to_check, judge
from ratchet_gate.errors import GateError
from ratchet_gate.policy import tags
from ratchet_gate.policy.config import MODES
from ratchet_gate.result import GRADES

# Each is a module in formats/, loaded only if it is used.
_FORMATS = ("text", "json", "github", "markdown", "sarif", "gitlab")
_USAGE = "%(prog)s [check] [SCOPE] [OPTIONS] [PATH ...]"


def run(arguments: list[str]) -> int:
    args = _parser().parse_intermixed_args(arguments)
    wanted = tags.chosen_by("--only", args.only) or TAGS
    disable = [*args.disable, *(tag for tag in TAGS if tag not in wanted)]
    with job_to_check(
        ".", args.scope, args.base, args.head, args.mode, args.fail_on, args.paths, disable
    ) as job:
        if job.config.enabled_tags == [rule.TAG] and not job.config.rules:
            raise GateError(" ".join(["There is no rule to check.", *job.notes]))
        job = replace(job, has_baseline=not args.no_baseline)
        if args.fix or args.diff:
            from ratchet_gate.cli import fix  # a plain check must not load the rewriting code

            if args.diff:
                return int(fix.print_patch(job, takes_risks=args.unsafe_fixes).blocked)
            result = fix.apply_fixes(job, takes_risks=args.unsafe_fixes)
        else:
            result = judge(job)
    renderer = import_module(f"ratchet_gate.formats.{args.format}")
    if args.format == "text":
        print(renderer.render(result, show_waived=args.show_waived))
    else:
        # Windows would give a pipe or a file its own code page.
        sys.stdout.buffer.write(f"{renderer.render(result)}\n".encode(errors="backslashreplace"))
    return int(result.blocked)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate",
        usage=_USAGE,
        description="Check what a change adds: needless code, new dependencies and size.",
        epilog="Exit codes: 0 passed, 1 blocked, 2 could not check.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="report and count only these files and folders"
    )
    parser.add_argument(
        "--mode", choices=MODES, metavar="M", help="advise, guard (default), strict or off"
    )
    parser.add_argument(
        "--fail-on",
        choices=GRADES,
        metavar="GRADE",
        help=f"strict blocks from: {', '.join(GRADES)}",
    )
    parser.add_argument(
        "--format", choices=_FORMATS, default="text", metavar="F", help=", ".join(_FORMATS)
    )
    parser.add_argument(
        "--disable",
        action="append",
        default=[],
        metavar="TAG,...",
        help="do not report these tags in this run",
    )
    parser.add_argument(
        "--only", action="append", default=[], metavar="TAG,...", help="report just these tags"
    )
    parser.add_argument("--no-baseline", action="store_true", help="judge as if there were none")
    parser.add_argument("--show-waived", action="store_true", help="list waived findings in text")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes to the files")
    parser.add_argument("--diff", action="store_true", help="print those fixes as a patch")
    parser.add_argument(
        "--unsafe-fixes",
        action="store_true",
        help="with --fix or --diff: also those that may break a program, or delete a file",
    )
    add_scope_flags(parser, *MEANINGS)
    return parser
