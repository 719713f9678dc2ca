"""The inputs of growth.py. Each case gives the files that hold a number of pieces.

In a piece, `$` stands for its number and `@@` for the next one.
"""

from functools import partial

FUNCTION = """
def settle_$(order, ledger):
    total = 0
    for item in order.items:
        if item.returned or item.quantity <= 0:
            continue
        total += item.price * item.quantity - item.discount
    if total > order.paid:
        raise ValueError("refund exceeds the payment")
    entry = ledger.open_entry(order.id, kind="refund")
    entry.amount = round(total, 2)
    return entry
"""
SMALL = """
def settle_$(order):
    total = order.price * RATE + order.fee
    return round(total - order.paid, 2)
"""
BASE = "class Base:\n    def run(self, order):\n        return order\n"
SUBCLASS = """
class Job$(Base):
    def __init__(self, order):
        self.size = order.size$

    def run(self, order):
        return hasattr(self, "size") and order.step$(self.size)

    def _only_$(self, order):
        return order
"""
WRAPPER = "def _pass_$(order):\n    return target(order)\n"
TARGET = "def target(order):\n    return order.total\n"
TABLE = 'RATES_$ = {"order": 1, "b": ("x", 2), "c": ("y", 3), "d": ("z", 4), "e": ("w", $)}\n'
GUARD = "    if order.kind == $:\n        return order.step$()\n"
BRANCH = (
    "def f$(order):\n    if order:  # why\n        g(order, $)\n    else:\n        g(order, $)\n"
)
STEPS = """\
    total = order.price * order.quantity - order.discount
    entry = ledger.open_entry(order.id, kind="kind$")
    entry.amount = round(total, 2)
    ledger.commit(entry, total)
"""
METHOD = """
    def step_$(self, order):
        self.count = self.step_@@(order) + getattr(self, "size", $)
        return self.count
"""


def numbered(piece, number):
    return piece.replace("$", str(number)).replace("@@", str(number + 1))


def in_one_file(piece, count, head="", foot=""):
    return {"shop/all.py": head + "".join(numbered(piece, n) for n in range(count)) + foot}


def in_files(piece, count, shared="", per_file=1):
    files = {"shop/__init__.py": "", "shop/shared.py": shared}
    for number in range(count):
        path = f"shop/part{number // per_file}.py"
        files[path] = files.get(path, "") + numbered(piece, number)
    return files


def case(layout, piece, **options):
    return partial(layout, piece, **options)


CASES = {
    "equal-functions": case(in_files, FUNCTION, per_file=20),
    "other-strings": case(in_files, FUNCTION.replace("refund", "kind$"), per_file=20),
    "equal-in-one-file": case(in_one_file, FUNCTION),
    "other-constants": case(in_files, "RATE = $\n" + SMALL),
    "one-name": case(in_files, SMALL.replace("settle_$", "settle_up").replace("fee", "fee$")),
    "overrides": case(in_files, "from shop.shared import Base\n" + SUBCLASS, shared=BASE),
    "subclasses-in-one-file": case(in_one_file, SUBCLASS, head=BASE),
    "wrappers": case(in_one_file, WRAPPER, head=TARGET),
    "wrappers-of-one-name": case(
        in_files, "from shop.shared import target\n" + WRAPPER.replace("$", "on"), shared=TARGET
    ),
    "ignore-comments": case(in_one_file, "# ratchet-ignore: why\n" + WRAPPER, head=TARGET),
    "explained-branches": case(in_one_file, BRANCH),
    "call-chain": case(in_one_file, "def _f$(order):\n    return _f@@(order) + 1\n"),
    "guards-in-one-function": case(in_one_file, GUARD, head="def f(order):\n"),
    "copies-in-one-function": case(in_one_file, STEPS, head="def f(order, ledger):\n"),
    "methods-of-one-class": case(in_one_file, METHOD, head="class A:\n    size = 1\n"),
    "tables": case(in_one_file, TABLE),
    "one-table-twice": lambda count: {
        name: in_one_file('    "order$": ("zone", $),\n', count, "T = {\n", "}\n")["shop/all.py"]
        for name in ("shop/a.py", "shop/b.py")
    },
    "other-script": case(in_files, SMALL.replace("settle", "_राशि").replace("fee", "शुल्क$")),
}
