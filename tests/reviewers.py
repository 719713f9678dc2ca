"""Scripted reviewers. Each is a real process that makes its next move whenever it is asked."""

import json
import shlex
import sys

SCRIPT = """
import json, os, pathlib, sys
folder, role = pathlib.Path(sys.argv[1]), os.environ["RATCHET_ROLE"]
turn = len(list(folder.glob(f"{role}-*")))
prompt = sys.stdin.read()
(folder / f"{role}-{turn}").write_text(prompt)
moves = json.loads((folder / "moves").read_text())[role]
move = moves[min(turn, len(moves) - 1)]
exec(move) if isinstance(move, str) \
else print("Here {you} go:\\n```json\\n" + json.dumps(move) + "\\n```")
"""
HERE = {"path": "shop/cart.py", "line": 4}


class Reviewers:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def __call__(self, **moves):
        """A move is an answer, or Python to run. Gives the flag."""
        for old in self.folder.iterdir():
            old.unlink()
        script = {role: move if isinstance(move, list) else [move] for role, move in moves.items()}
        (self.folder / "moves").write_text(json.dumps(script))
        return "--reviewer", shlex.join([sys.executable, "-c", SCRIPT, str(self.folder)])

    def prompts(self, role):
        return [file.read_text() for file in sorted(self.folder.glob(f"{role}-*"))]
