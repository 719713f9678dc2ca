"""`ratchet-gate jury`."""

import math
import re
from functools import partial

from ratchet_gate.cli.opinion_flags import bundle_of, parser_for, read, reviewer_of, show
from ratchet_gate.errors import GateError
from ratchet_gate.review import jury, rubric, scorecard
from ratchet_gate.review.bundle import freeze


def run(arguments: list[str]) -> int:
    parser = parser_for(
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
    args = parser.parse_args(arguments)
    if not math.isfinite(args.threshold):
        raise GateError(f"--threshold is {args.threshold}, but must be a number.")
    axes = rubric.parse(read("--rubric", args.rubric)) if args.rubric else rubric.DEFAULT
    intent = args.intent.strip()
    score = partial(
        jury.score, reviewer=reviewer_of(args), intent=intent, rubric=axes, threshold=args.threshold
    )
    if args.duel is None:
        report = score(bundle_of(args))
        show(report, scorecard.of_jury, args.format)
        return int(not report["accepted"])
    refs = re.split(r"\.\.\.?", args.duel)
    if len(refs) != 2 or not all(refs) or args.scope or args.base or args.head:
        raise GateError("--duel takes two refs, as in `--duel one..other`, and no scope flag.")
    bundles = {ref: freeze(None, other, ref) for ref, other in (refs, refs[::-1])}
    candidates = {ref: score(bundle) for ref, bundle in bundles.items()}
    show(
        {"version": 1, "candidates": candidates, "winner": jury.winner(candidates)},
        scorecard.of_duel,
        args.format,
    )
    return 0
