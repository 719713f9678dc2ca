"""What `exists` takes as the original, and when it takes none."""

from textwrap import indent

import pytest
from scratch import COPY, PRICES, found, graded

SMALL = "def {}:\n    return post(x.dump(), URL)\n"
JOIN = """\
    names = [row.name.strip() for row in rows if row.name]
    return ", ".join(sorted(names)) + "." * len(rows) + str(rows[0].a.b.c.d.e.f.g.h.i.j.k)
"""
JOIN_FUNCTION = "def join(rows):\n" + JOIN
RESPELT = "def netPrice(total, vat):\n    factor = 1 + vat / 100\n    return int(total / factor)\n"
SAME_SIGNATURE = (
    "def net_price(gross, rate):\n    return int(gross.cents / (1 + rate.percent / 100))\n"
)


def in_class(header, name):
    return f"class {header}:\n" + indent(f"def {name}(self, rows):\n{JOIN}", "    ")


# The file that is there, the new one, and what is found in it.
PAIRS = {
    "a function repeats a public method": (
        in_class("A", "join"),
        JOIN_FUNCTION,
        [("join", "heuristic")],
    ),
    "a base class lacks the method": (
        JOIN_FUNCTION,
        "class Base: ...\n" + in_class("A(Base)", "_join"),
        [("A._join", "likely")],
    ),
    "the base class is out of sight": (
        JOIN_FUNCTION,
        "import lib\n" + in_class("A(lib.Base)", "_join"),
        [("A._join", "likely")],
    ),
    "small, one name for two types": (
        SMALL.format("send(x: Order)"),
        SMALL.format("send(x: Refund)"),
        [("send", "heuristic")],
    ),
    "small, only the new one has a type": (
        SMALL.format("send(x)"),
        SMALL.format("submit(x: Refund)"),
        [("submit", "heuristic")],
    ),
    "small, with a parameter more": (
        SMALL.format("send(x)"),
        SMALL.format("submit(x, unused)"),
        [("submit", "heuristic")],
    ),
    "the original is conditional": ("if OLD:\n" + indent(PRICES, "    "), COPY, []),
    "a namesake that is declared a duplicate": (
        PRICES,
        RESPELT.replace(":\n", ':\n    """A duplicate of net_price."""\n'),
        [],
    ),
    "a name that only one namesake uses": (
        PRICES,
        "from money import factor_for\n" + RESPELT.replace("1 + vat / 100", "1 + factor_for(vat)"),
        [("netPrice", "heuristic")],
    ),
    "a private namesake of a public helper": (
        PRICES,
        SAME_SIGNATURE.replace("net_price", "_net_price"),
        [("_net_price", "heuristic")],
    ),
    "a class name in common is no parallel": (
        PRICES + "class Price: ...\n",
        SAME_SIGNATURE + "class Price: ...\n",
        [("net_price", "heuristic")],
    ),
    "other functions are no parallel": (
        PRICES + "def one(): ...\n",
        SAME_SIGNATURE + "def two(): ...\n",
        [("net_price", "heuristic")],
    ),
    "the old namesake builds on the new one": ("from new import netPrice\n" + PRICES, RESPELT, []),
}


@pytest.mark.parametrize(("old", "new", "expected"), PAIRS.values(), ids=PAIRS)
def test_pair(bare, old, new, expected):
    bare.commit({"old.py": old})
    result = bare.judge({"new.py": new})
    assert graded(result, "exists") == expected
    assert result.skipped == ()


# The files that are there, the change, and the advice.
ADVICE = {
    "a public function": (
        {"a.py": PRICES},
        {"z.py": COPY},
        "Import `net_price` from `a`, and delete this copy.",
    ),
    "the first of several": (
        {"a.py": PRICES, "b.py": PRICES.replace("net_price", "net")},
        {"z.py": COPY},
        "Import `net_price` from `a`, and delete this copy.",
    ),
    "in the same file": (
        {"a.py": PRICES},
        {"a.py": PRICES + COPY},
        "Call `net_price`, and delete this copy.",
    ),
    "a private function": (
        {"a.py": PRICES.replace("net_price", "_net")},
        {"z.py": COPY},
        "Import `_net` from `a`, and delete this copy.",
    ),
    "a file of the same name": (
        {"eu/a.py": PRICES},
        {"us/a.py": COPY},
        "Move `net_price` to a package that both files can import, and use it in both places, "
        "since neither of two files with one name should depend on the other.",
    ),
    "a method": (
        {"a.py": in_class("A", "_join")},
        {"z.py": JOIN_FUNCTION},
        "Move `_join` to a shared function or base class, and delete this copy.",
    ),
}


@pytest.mark.parametrize(("old", "new", "advice"), ADVICE.values(), ids=ADVICE)
def test_advice_fits_the_original(bare, old, new, advice):
    bare.commit(old)
    [finding] = bare.judge(new).findings
    assert finding.advice == advice


def test_a_broken_namesake_costs_no_other_finding(bare):
    bare.commit({"a.py": PRICES.replace("tax =", "tax = ="), "b.py": PRICES})
    result = bare.judge({"z.py": RESPELT})
    assert found(result) == ["exists z.py:1 netPrice"]
    assert [skipped.path for skipped in result.skipped] == ["a.py"]


def test_five_files_with_one_name_are_plug_ins(bare):
    bare.commit({f"v{number}.py": PRICES.replace("100", str(number)) for number in range(4)})
    assert found(bare.judge({"z.py": RESPELT})) == []


def test_modules_with_five_names_in_common_are_parallel(bare):
    stubs = "".join(f"def step{number}(): ...\n" for number in range(4))
    bare.commit({"a.py": PRICES + stubs})
    assert found(bare.judge({"z.py": RESPELT + stubs})) == []
