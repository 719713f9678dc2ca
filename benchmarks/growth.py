"""Measure how an audit grows with the number of copies: python benchmarks/growth.py"""

import subprocess
import tempfile
from pathlib import Path

import trees
from speed import AUDIT, SLOW_RUNS, compare, report

FEW = 200
MANY = 2000
TARGET = 12  # for ten times the functions
FUNCTIONS_PER_FILE = 20
FUNCTION = """
def settle_{number}(order, ledger):
    total = 0
    for item in order.items:
        if item.returned or item.quantity <= 0:
            continue
        total += item.price * item.quantity - item.discount
    if total > order.paid:
        raise ValueError("{word} exceeds the payment")
    entry = ledger.open_entry(order.id, kind="{word}")
    entry.amount = round(total, 2)
    ledger.commit(entry)
    return entry
"""
WORDS = {"equal functions": "refund", "functions with other strings": "kind{}"}


def repository(folder, word, functions):
    folder.mkdir()
    for number in range(functions):
        path = folder / f"part{number // FUNCTIONS_PER_FILE}.py"
        with path.open("a", encoding="utf-8") as file:
            file.write(FUNCTION.format(number=number, word=word.format(number)))
    return trees.commit_all(folder)


def report_size(tree, output_format):
    command = [*AUDIT, "--format", output_format]
    return len(subprocess.run(command, cwd=tree, check=True, stdout=subprocess.PIPE).stdout)


def measure(label, word, scratch):
    few = repository(scratch / "few", word, FEW)
    many = repository(scratch / "many", word, MANY)
    compare(f"{MANY} {label} / {FEW}", TARGET, SLOW_RUNS, (many, AUDIT), (few, AUDIT))
    for output_format in ("text", "json"):
        large = report_size(many, output_format)
        small = report_size(few, output_format)
        detail = f"{large} bytes against {small}"
        report(f"  the size of their {output_format} report", large / small, TARGET, detail)


if __name__ == "__main__":
    for label, word in WORDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            measure(label, word, Path(scratch))
