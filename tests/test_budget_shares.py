"""What each file adds to a total, and where an overrun stands."""

import pytest
from scratch import filler, found, used

TEN = filler(10)


def test_too_many_files_stand_at_the_top_of_the_largest(bare):
    files = {"a.js": filler(2), "b.js": filler(9), "c.js": filler(1)}
    assert found(bare.judge(files, mode="strict")) == ["budget b.js:1 new_files"]


@pytest.mark.parametrize("line", [1, 4, 10])
def test_too_many_lines_stand_at_the_first_edited_line(bare, line):
    bare.commit({"a.js": TEN})
    edited = TEN.replace(f"N{line - 1} =", "EDITED =") + filler(61, "MORE")
    assert found(bare.judge({"a.js": edited}, mode="strict")) == [f"budget a.js:{line} net_lines"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [({"shop/__init__.py": "A = 1\n"}, (1, 0, 1)), ({"a.py": b" \n\n"}, (1, 0, 0))],
    ids=["an __init__.py with code", "a module of blank lines"],
)
def test_small_files_count(bare, files, expected):
    assert used(bare.judge(files)) == expected


def test_a_merge_gains_room_by_deleting_what_both_parents_had(bare):
    bare.commit({"a.js": TEN})
    bare.git("switch", "-qc", "side")
    bare.commit({"a.js": TEN + "side()\n"})
    bare.git("switch", "-q", "main")
    bare.commit({"a.js": "main()\n" + TEN})
    bare.git("merge", "--no-commit", "side")
    result = bare.judge({"a.js": "main()\n" + filler(7) + "side()\n"})
    assert used(result) == (0, 0, -3)


def test_a_deletion_that_a_merge_brings_in_buys_no_room(bare):
    bare.commit({"a.js": TEN})
    bare.git("switch", "-qc", "side")
    bare.commit({"a.js": None})
    bare.git("switch", "-q", "main")
    bare.git("merge", "--no-ff", "--no-commit", "side")
    assert used(bare.judge({"b.js": "run()\n"})) == (1, 0, 1)
