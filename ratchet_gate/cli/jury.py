"""`ratchet-gate jury`."""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from functools import partial

from ratchet_gate.cli.opinion_flags import bundle_of, new_parser, read_flag_file, reviewer_of, show
from ratchet_gate.errors import GateError
from ratchet_gate.review import jury, rubric, scorecard
from ratchet_gate.review.bundle import Bundle, freeze


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if not math.isfinite(args.threshold):
        raise GateError(f"--threshold is {args.threshold}, but must be a number.")
    axes: Sequence[rubric.Axis] = rubric.DEFAULT
    if args.rubric:
        axes = rubric.parse(read_flag_file("--rubric", args.rubric))
    score = partial(
        jury.score,
        reviewer=reviewer_of(args),
        intent=args.intent.strip(),
        rubric=axes,
        threshold=args.threshold,
    )

    if args.duel is not None:
        show(_duel(args, score), scorecard.of_duel, args.format)
        return 0
    report = score(bundle_of(args))
    show(report, scorecard.of_jury, args.format)
    return 0 if report["accepted"] else 1


def _duel(args: argparse.Namespace, score: Callable[[Bundle], jury.Report]) -> jury.Report:
    refs = re.split(r"\.\.\.?", args.duel)  # at two dots or three
    has_scope_flag = any([args.scope, args.base, args.head])
    if len(refs) != 2 or "" in refs or has_scope_flag:
        raise GateError("--duel takes two refs, as in `--duel one..other`, and no scope flag.")
    one, other = refs
    # Both are frozen before either is scored, so that a fault in one costs no model's time.
    bundles = {
        one: freeze(base=other, head=one),
        other: freeze(base=one, head=other),
    }
    candidates = {ref: score(bundle) for ref, bundle in bundles.items()}
    return {"version": 1, "candidates": candidates, "winner": jury.winner(candidates)}


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "jury", "Have a pragmatic and a severe judge score a change. Exit 1 below the threshold."
    )
    parser.add_argument("--intent", default="", metavar="TEXT", help="what the change is for")
    parser.add_argument("--rubric", metavar="FILE.md", help="a table of axis, points and question")
    parser.add_argument(
        "--threshold",
        type=float,
        default=3.5,
        metavar="N",
        help="the total to reach (default: 3.5)",
    )
    parser.add_argument(
        "--duel",
        metavar="A..B",
        help="score two refs against their merge base, and name the better",
    )
    return parser
