"""Run some tags over the last commits of each clone, and print every finding.

A clone needs no checkout, and none of its code is run. Its own settings of the gate are not read.
"""

import argparse
import gc
import json
import sys
from collections import Counter
from pathlib import Path

from ratchet_gate.detectors import TAGS, TAGS_OF_TESTS
from ratchet_gate.errors import GateError
from ratchet_gate.git.repository import open_repository
from ratchet_gate.history.replay import last_commits, replay
from ratchet_gate.policy.config import Config

FIELDS = ("tag", "grade", "path", "line", "end_line", "symbol", "message")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("-n", type=int, default=100, help="first-parent commits of each")
    parser.add_argument("--tag", nargs="+", default=TAGS_OF_TESTS, help="default: test weakened")
    args = parser.parse_args()
    config = Config(mode="advise", disable=[tag for tag in TAGS if tag not in args.tag])
    gc.set_threshold(500_000)  # as the command runs without the collector
    commits_with = Counter()
    for clone in args.clones:
        with open_repository(clone) as repository:
            for commit in last_commits(repository, args.n):
                try:
                    [judged] = replay(repository, [commit], config)
                except GateError:  # a clone may lack its largest files
                    commits_with["objects missing"] += 1
                    continue
                findings = judged.result.findings
                for finding in findings:
                    row = {"repo": clone.name, "commit": commit.id}
                    row |= {field: getattr(finding, field) for field in FIELDS}
                    row["related"] = [vars(place) for place in finding.related]
                    print(json.dumps(row), flush=True)
                commits_with.update({f"{each.tag} {each.grade}" for each in findings})
                commits_with.update({each.grade for each in findings})
                commits_with["a verdict"] += 1
    for kind, number in sorted(commits_with.items()):
        print(f"{number:5} commits with {kind}", file=sys.stderr)


if __name__ == "__main__":
    main()
