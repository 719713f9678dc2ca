"""`ratchet-gate explain [TAG]`."""

import argparse

from ratchet_gate.detectors import TAGS, explanation


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="ratchet-gate explain",
        description="Say what a tag reports, why, and what it leaves alone.",
    )
    parser.add_argument("tag", nargs="?", type=str.lower, choices=TAGS, help="default: all of them")
    tag = parser.parse_args(arguments).tag
    print(*map(explanation, [tag] if tag else TAGS), sep="\n", end="")
    return 0
