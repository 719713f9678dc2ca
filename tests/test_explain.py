import re
from pathlib import Path

import pytest
from scratch import found

from ratchet_gate.detectors import TAGS


@pytest.mark.parametrize("tag", [tag for tag in TAGS if tag != "budget"])
def test_the_example_is_reported_where_it_says(bare, tag):
    [(language, example)] = re.findall(
        r"```(\w+)\n(.*?)```", bare.gate("explain", tag).stdout, re.DOTALL
    )
    path = "a.py" if language == "python" else "requirements.txt"
    bare.commit({"requirements.txt": "flask\n"})
    line = example[: example.index("# reported")].count("\n") + 1
    assert [place.rpartition(" ")[0] for place in found(bare.judge({path: example}))] == [
        f"{tag} {path}:{line}"
    ]


def test_the_manual_holds_the_same_texts(bare):
    page = (Path(__file__).parent.parent / "docs/detectors.md").read_text(encoding="utf-8")
    assert page.endswith(bare.gate("explain").stdout), "run `make docs`"


def test_unknown_tag(bare):
    done = bare.gate("explain", "wraper")
    assert done.returncode == 2 and "wrapper" in done.stderr
