"""Replay the configurations that docs/adopting.md compares on the last commits of each clone.

A clone needs no checkout, and none of its code is run. Its own settings are not read.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from ratchet_gate.git.repository import open_repository
from ratchet_gate.history.modes import effect_of, judge_past, usual_limits
from ratchet_gate.history.replay import last_commits
from ratchet_gate.policy.config import Config

STRICT = Config(mode="strict")
RECOMMENDED = replace(STRICT, fail_on="likely", warn=["budget"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("-n", type=int, default=100, help="first-parent commits of each")
    args = parser.parse_args()
    for clone in args.clones:
        with open_repository(clone) as repository:
            commits = last_commits(repository, args.n)
            past = judge_past(repository, commits, STRICT)
        print(f"{clone.name} at {commits[-1].id[:8]}")
        print(f"  recommended: {effect_of(past, RECOMMENDED)}")
        drawn = replace(STRICT, budget=usual_limits(past))
        print(f"  init --mode strict: {effect_of(past, drawn)}")
        print(f"  strict as it comes: {effect_of(past, STRICT)}", flush=True)


if __name__ == "__main__":
    main()
