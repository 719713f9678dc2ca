"""`ratchet-gate explain [TAG]`."""

from ratchet_gate.cli.flags import parser_for
from ratchet_gate.detectors import TAGS, explanation


def run(arguments: list[str]) -> int:
    parser = parser_for("explain", "Say what a tag reports, why, and what it leaves alone.")
    parser.add_argument("tag", nargs="?", type=str.lower, choices=TAGS, help="default: all of them")
    args = parser.parse_args(arguments)
    tags = [args.tag] if args.tag else TAGS
    print("\n".join(explanation(tag) for tag in tags), end="")
    return 0
