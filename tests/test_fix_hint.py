"""The command that a report suggests must fix what the report counted, and no more."""

import re

import pytest
from scratch import WRAPPER

pytestmark = pytest.mark.usefixtures("every_tag")

USED_WRAPPER = WRAPPER + "\n\nprint(_net(119, 19))\n"
DEAD = "def _spare(rows):\n    return [row * 2 for row in rows if row]\n\n\nprint(1)\n"


def test_the_hint_leaves_a_disabled_tag_alone(project):
    project.commit({"shop/cart.py": USED_WRAPPER, "shop/rows.py": DEAD})
    assert "can fix 2 findings" in project.gate("--all").stdout
    report = project.gate("--all", "--only", "wrapper").stdout
    hint = re.search(r"`ratchet-gate ([^`]+)` can fix 1 finding", report)
    project.gate(*hint[1].split())
    assert "_net" not in project.read("shop/cart.py")
    assert project.read("shop/rows.py") == DEAD


def test_the_hint_keeps_to_the_paths(project):
    project.commit({"shop/cart.py": USED_WRAPPER, "shop/rows.py": DEAD})
    report = project.gate("--all", "shop/cart.py").stdout
    assert "`--fix` with the same arguments can fix 1 finding" in report
