"""Replay the recommended settings on the last commits of each clone, and print what they block.

A clone needs no checkout, and none of its code is run. Its own settings are not read.
"""

import argparse
from pathlib import Path

from ratchet_gate.formats.findings import blocking
from ratchet_gate.git.repository import open_repository
from ratchet_gate.history.replay import last_commits, replay
from ratchet_gate.policy.config import Config

RECOMMENDED = Config(mode="strict", fail_on="likely", warn=["budget"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("-n", type=int, default=50, help="first-parent commits of each")
    args = parser.parse_args()
    for clone in args.clones:
        blocked = 0
        with open_repository(clone) as repository:
            commits = last_commits(repository, args.n)
            for judged in replay(repository, commits, RECOMMENDED):
                blocked += judged.result.blocked
                for finding in blocking(judged.result):
                    place = f"{judged.commit.id[:8]} {finding.path}:{finding.line}"
                    print(f"  {place} {finding.tag}: {finding.message}")
        print(f"{clone.name} at {commits[-1].id[:8]}: {blocked} of {len(commits)} blocked")


if __name__ == "__main__":
    main()
