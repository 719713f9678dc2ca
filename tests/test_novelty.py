"""Only what a change adds is reported."""

import pytest
from scratch import COPY, DEBT, INTERFACE, PRICES, VALIDATOR, WRAPPER, found

QUIET = {
    "reformatted": {
        path: code.replace("    ", "\t").replace(", ", ",  ") for path, code in DEBT.items()
    },
    "CRLF": {path: code.replace("\n", "\r\n").encode() for path, code in DEBT.items()},
    "docstring": {"shop/cart.py": WRAPPER.replace(":\n", ':\n    """Net."""\n')},
    "files renamed": {
        **dict.fromkeys(DEBT),
        **{path.replace(".py", "2.py"): code for path, code in DEBT.items()},
    },
    "all moved into one file": {**dict.fromkeys(DEBT), "shop/all.py": "".join(DEBT.values())},
    "symbols renamed": {
        "shop/cart.py": WRAPPER.replace("_net", "_plain"),
        "shop/tax.py": COPY.replace("without_tax", "untaxed"),
        "shop/store.py": INTERFACE.replace("Store", "Shelf"),
        "shop/users.py": VALIDATOR.replace("ADDRESS", "RULE"),
    },
    "callee renamed": {
        "shop/prices.py": PRICES.replace("net_price", "net"),
        "shop/cart.py": WRAPPER.replace("net_price", "net"),
    },
    "wrapper renamed with its callee": {
        "shop/prices.py": PRICES.replace("net_price", "bare_price"),
        "shop/cart.py": WRAPPER.replace("net", "bare"),
    },
    "both copies edited alike": {
        "shop/prices.py": PRICES.replace("2)", "3)"),
        "shop/tax.py": COPY.replace("2)", "3)"),
    },
    "original reformatted": {"shop/prices.py": PRICES.replace(" = ", "=")},
    "interface grows": {
        "shop/store.py": INTERFACE.replace("key): ...", "key): ...\n    def get(self): ...")
    },
    "pattern edited": {"shop/users.py": VALIDATOR.replace("^", "^[.]?")},
    "pattern inlined": {
        "shop/users.py": (
            'import re\ndef is_valid(t):\n    return re.match(r"^\\w+@\\w+\\.\\w+$", t)\n'
        )
    },
    "moved and edited": {
        "shop/cart.py": None,
        "shop/x.py": "X = 1\n" * 9 + WRAPPER.replace("return ", ""),
    },
}


@pytest.mark.parametrize("edit", QUIET.values(), ids=QUIET)
def test_old_debt_stays_quiet(project, edit):
    project.commit(DEBT)
    assert found(project.judge(edit, mode="advise")) == []
    assert len(project.check(scope="all").findings) == len(DEBT)


def test_a_further_copy_of_old_debt_is_new(project):
    project.commit(DEBT)
    reformatted = {
        "shop/prices.py": PRICES.replace(" = ", "="),
        "shop/cart.py": WRAPPER.replace(", ", ","),
    }
    result = project.judge(
        {**reformatted, "shop/a.py": PRICES + WRAPPER.replace("net_price", "net_price")[35:]}
    )
    assert found(result) == ["exists shop/a.py:1 net_price", "wrapper shop/a.py:5 _net"]


@pytest.mark.parametrize(
    ("before", "after", "tag"),
    [
        (WRAPPER.replace("def", "@cache\ndef"), WRAPPER, "wrapper"),
        (WRAPPER.replace("rate)\n", "rate) + 1\n"), WRAPPER, "wrapper"),
        (COPY.replace("2)", "3)"), COPY, "exists"),
        (INTERFACE.replace("(ABC)", ""), INTERFACE, "yagni"),
    ],
)
def test_an_edit_that_creates_the_fault_is_reported(project, before, after, tag):
    project.commit({"shop/a.py": before})
    assert [(f.tag, f.path) for f in project.judge({"shop/a.py": after}).findings] == [
        (tag, "shop/a.py")
    ]


def test_one_wrapper_swapped_for_another_is_new(project):
    project.commit({"shop/cart.py": WRAPPER, "shop/log.py": "def write(a, b):\n    print(a)\n"})
    other = WRAPPER.replace("prices", "log").replace("net_price", "write").replace("_net", "_log")
    assert found(project.judge({"shop/cart.py": other})) == ["wrapper shop/cart.py:4 _log"]


def test_the_copy_is_blamed_even_if_the_original_is_renamed(project):
    result = project.judge(
        {"shop/prices.py": PRICES.replace("net_price", "net"), "shop/a.py": PRICES}
    )
    assert found(result) == ["exists shop/a.py:1 net_price"]


def test_a_shim_left_behind_by_a_move_is_new(project):
    shim = (
        "from shop import core\n"
        "def net_price(gross, rate):\n"
        "    return core.net_price(gross, rate)\n"
    )
    result = project.judge({"shop/core.py": PRICES, "shop/prices.py": shim})
    assert found(result) == ["wrapper shop/prices.py:2 net_price"]


def test_a_move_from_tests_into_source_is_new(project):
    project.commit({"tests/cart.py": WRAPPER})
    assert found(project.judge({"tests/cart.py": None, "shop/cart.py": WRAPPER})) == [
        "wrapper shop/cart.py:4 _net"
    ]


def test_removing_evidence_reports_nothing_on_untouched_code(project):
    project.commit({"shop/store.py": INTERFACE + "class Net(Store): pass\n"})
    assert found(project.judge({"shop/store.py": INTERFACE})) == []
