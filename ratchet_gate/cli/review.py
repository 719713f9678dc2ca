"""`ratchet-gate review`."""

import argparse

from ratchet_gate.cli.opinion_flags import bundle_of, new_parser, read_flag_file, reviewer_of, show
from ratchet_gate.errors import GateError
from ratchet_gate.review import scorecard
from ratchet_gate.review.axes import findings_of_report, review


def run(arguments: list[str]) -> int:
    args = _parser().parse_args(arguments)
    if not args.spec:
        raise GateError("The spec reviewer needs --spec FILE: what the change was asked to do.")
    spec = read_flag_file("--spec", args.spec)
    standards = _read_standards(args.standards)
    previous = {}
    if args.previous:
        previous = findings_of_report(read_flag_file("--previous", args.previous))
    reviewer = reviewer_of(args)

    report = review(bundle_of(args), reviewer, spec, standards, previous)
    show(report, scorecard.of_review, args.format)
    return 0 if report["verdict"] == "APPROVE" else 1


def _read_standards(paths: list[str]) -> str:
    documents = [f"{path}:\n{read_flag_file('--standards', path)}" for path in paths]
    return "\n\n".join(documents)


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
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
    return parser
