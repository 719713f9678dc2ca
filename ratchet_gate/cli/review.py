"""`ratchet-gate review`."""

from ratchet_gate.cli.opinion_flags import bundle_of, parser_for, read, reviewer_of, show
from ratchet_gate.errors import GateError
from ratchet_gate.review import scorecard
from ratchet_gate.review.axes import findings_of_report, review


def run(arguments: list[str]) -> int:
    parser = parser_for(
        "review", "Ask a model whether a change meets your standards, and its spec. Exit 1 if not."
    )
    parser.add_argument("--spec", metavar="FILE", help="what the change was asked to do (required)")
    parser.add_argument(
        "--standards",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="your written rules (default: CONTRIBUTING.md, AGENTS.md and CLAUDE.md)",
    )
    parser.add_argument(
        "--previous", metavar="REPORT.json", help="the last report, to keep ids and see no progress"
    )
    args = parser.parse_args(arguments)
    if not args.spec:
        raise GateError("The spec reviewer needs --spec FILE: what the change was asked to do.")
    spec = read("--spec", args.spec)
    standards = "\n\n".join(f"{path}:\n{read('--standards', path)}" for path in args.standards)
    previous = findings_of_report(read("--previous", args.previous)) if args.previous else {}
    reviewer = reviewer_of(args)
    report = review(bundle_of(args), reviewer, spec, standards, previous)
    show(report, scorecard.of_review, args.format)
    return int(report["verdict"] != "APPROVE")
