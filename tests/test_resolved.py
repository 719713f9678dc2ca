"""A change gets credit for the findings that it removes."""

import pytest
from scratch import COPY, DEBT, PRICES, WRAPPER
from test_copy import CREDIT, REFUND

OLD = {**DEBT, "shop/a.py": REFUND, "shop/b.py": CREDIT, "requirements.txt": "pytz\nsix\n"}
CASES = {
    "a file is deleted": ({"shop/cart.py": None}, ["wrapper shop/cart.py"]),
    "a wrapper gets a job": ({"shop/cart.py": WRAPPER[:-1] + " + 1\n"}, ["wrapper shop/cart.py"]),
    "a copy calls its original": (
        {"shop/b.py": "def credit(order, ledger):\n    return refund(order, ledger, 'voucher')\n"},
        ["copy shop/b.py"],
    ),
    "the original is deleted": ({"shop/a.py": None}, ["copy shop/a.py"]),
    "both copies are deleted": ({"shop/a.py": None, "shop/b.py": None}, ["copy shop/b.py"]),
    "a package is dropped": ({"requirements.txt": "six\n"}, ["native requirements.txt"]),
    "its manifest is deleted": ({"requirements.txt": None}, ["native requirements.txt"]),
    "a package moves": ({"requirements.txt": None, "requirements/base.txt": "pytz\n"}, []),
    "a manifest is broken": ({"requirements.txt": "pytz ===\n!\n"}, []),
    "code moves": ({"shop/tax.py": None, "shop/prices.py": PRICES + COPY}, []),
    "code is reformatted": ({"shop/cart.py": WRAPPER.replace(", ", ",")}, []),
    "a file is broken": ({"shop/cart.py": WRAPPER.replace("):", ":")}, []),
}


def resolved(result):
    return [f"{finding.tag} {finding.path}" for finding in result.resolved]


@pytest.mark.parametrize(("edit", "credit"), CASES.values(), ids=CASES)
def test_credit(project, edit, credit):
    project.commit(OLD)
    assert resolved(project.judge(edit)) == credit


def test_only_for_the_paths_and_tags_that_are_checked(project):
    project.commit(OLD)
    project.stage({"shop/cart.py": None, "shop/tax.py": None})
    assert resolved(project.check()) == ["wrapper shop/cart.py", "exists shop/tax.py"]
    assert resolved(project.check(paths=["shop/tax.py"])) == ["exists shop/tax.py"]
    assert resolved(project.check(disable=["exists"])) == ["wrapper shop/cart.py"]


def test_a_merge_gets_none_for_what_the_other_branch_removed(project):
    project.commit(OLD)
    project.git("switch", "-qc", "tidy")
    project.commit({"shop/cart.py": None})
    project.git("switch", "-q", "main")
    project.git("merge", "--no-ff", "--no-commit", "tidy")
    assert resolved(project.judge({"shop/tax.py": None})) == ["exists shop/tax.py"]
