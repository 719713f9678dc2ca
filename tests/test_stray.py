"""`stray`: files that are left over from the work."""

import json

import pytest
from scratch import PRICES, call_gate, graded

EDITED = PRICES.replace("2)", "3)")
SCRIPT = "from shop.prices import net_price\nprint(net_price(1, 2))\n"
REPORTED = {
    "shop/prices.py.bak": (PRICES, "likely"),
    "shop/prices.py.BAK2": (PRICES, "likely"),
    "shop/prices.py~": (PRICES, "likely"),
    "shop/prices.py.rej": ("@@\n", "likely"),
    "shop/prices_BASE_1234.py": ("", "likely"),
    "tests/test_prices.py.orig": ("", "likely"),
    "Run.LOG": ("ok\n", "likely"),
    "shop/prices_old.py": (EDITED, "likely"),
    "shop/prices copy.py": (EDITED.replace("\n", "\r\n"), "likely"),
    "shop/new_prices.py": (EDITED, "likely"),
    "shop/prices_v2.py": (EDITED, "likely"),
    "debug_prices.py": (SCRIPT, "heuristic"),
    "test_it_works.py": (SCRIPT, "heuristic"),
    "FIXES_SUMMARY.md": ("All done.\n", "heuristic"),
}
LEFT_ALONE = {
    "data of a test": {"tests/data/server.log": "GET /\n", "tests/data/hosts.bak": "a\n"},
    "another job": {"shop/prices_v2.py": "def a(): ...\ndef b(): ...\n"},
    "a version that is used": {"shop/prices_v2.py": EDITED, "shop/a.py": "import shop.prices_v2\n"},
    "no first version": {"shop/orders_old.py": EDITED},
    "among scripts": {"scripts/debug_prices.py": SCRIPT},
    "a module": {"shop/debug.py": "LEVEL = 1\n"},
    "a script that is run": {
        "check_links.py": SCRIPT,
        "Makefile": "all:\n\tpython check_links.py\n",
    },
    "a linked report": {"STATUS.md": "Beta.\n", "README.md": "See [status](STATUS.md).\n"},
    "pages": {"docs/analysis.md": "", "RELEASE_SUMMARY.md": "", ".github/bug_report.md": ""},
    "vendored": {"vendor/lib/a.py.orig": ""},
}


@pytest.fixture
def tested(project):
    project.commit({"tests/test_prices.py": "", "logs/first.log": "", "notes/week.md": ""})
    return project


@pytest.mark.parametrize("path", REPORTED)
def test_reported(tested, path):
    content, grade = REPORTED[path]
    assert graded(tested.judge({path: content.encode()}), "stray") == [(path, grade)]


@pytest.mark.parametrize("files", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(tested, files):
    assert graded(tested.judge(files | {"a.log": ""}), "stray") == [("a.log", "likely")]


def test_a_folder_that_keeps_such_files(tested):
    assert not tested.judge({"logs/second.log": "", "notes/FINAL_REPORT.md": ""}).findings


def test_an_old_one_is_not_new_where_it_is_edited_or_moved_to(tested):
    tested.commit({"run.log": "one\ntwo\n", "old.log": "three\n"})
    assert not tested.judge({"run.log": "one\n", "old.log": None, "x/old.log": "three\n"}).findings
    assert not tested.check(scope="all").findings


def test_an_agent_hears_of_it_only_at_the_stop(tested):
    tested.write({"shop/prices.py.bak": PRICES})
    edit = {"tool_name": "Write", "tool_input": {"file_path": "shop/prices.py.bak"}}
    answers = []
    for event in ({"hook_event_name": "PostToolUse", **edit}, {"hook_event_name": "Stop"}):
        stdin = json.dumps(event | {"cwd": str(tested.root)}).encode()
        answers.append(call_gate("hook", cwd=tested.root, stdin=stdin).stdout)
    assert ["stray" in answer for answer in answers] == [False, True]
