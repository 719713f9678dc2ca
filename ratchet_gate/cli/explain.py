"""`ratchet-gate explain [TAG]`."""

import argparse

from ratchet_gate.detectors import TAGS, explanation


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate explain",
        description="Say what a tag reports, why, and what it leaves alone.",
    )
    parser.add_argument("tag", nargs="?", type=str.lower, choices=TAGS, help="default: all of them")
    args = parser.parse_args(arguments)
    tags = [args.tag] if args.tag else TAGS
    print("\n".join(explanation(tag) for tag in tags), end="")
    return 0
