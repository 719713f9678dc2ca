import re
import sys
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import pytest
from scratch import found

from ratchet_gate import detectors
from ratchet_gate.detectors import TAGS, TAGS_OF_TESTS
from ratchet_gate.detectors.model import CodeDetector


@pytest.mark.parametrize("tag", [tag for tag in TAGS if tag not in ("budget", "rule")])
def test_the_examples_are_reported_where_they_say(bare, monkeypatch, tag):
    if tag == "unused":
        monkeypatch.delenv("RATCHET_DISABLE")
    examples = re.findall(r"```(\w+)\n(.*?)```", bare.gate("explain", tag).stdout, re.DOTALL)
    files = {}
    expected = []
    for number, (language, example) in enumerate(examples):
        path = f"example{number}.py" if language == "python" else "requirements.txt"
        if tag in TAGS_OF_TESTS:
            path = f"test_{path}"
        for line, text in enumerate(example.splitlines(), 1):
            if tag == "stray":
                path = text.split()[0]
                line = 1
            files[path] = "" if tag == "stray" else example
            if "# reported" in text:
                expected.append(f"{tag} {path}:{line}")
    bare.commit({"requirements.txt": "flask\n"})
    if tag == "weakened":
        bare.commit({path: text.replace("@pytest.mark.skip", "") for path, text in files.items()})
    result = bare.judge(files, disable=[] if tag == "undeclared" else ["undeclared"])
    places = [place.rpartition(" ")[0] for place in found(result)]
    assert expected
    assert sorted(places) == sorted(expected)


def test_the_manual_holds_the_same_texts(bare):
    page = (Path(__file__).parent.parent / "docs/detectors.md").read_text(encoding="utf-8")
    assert page.endswith(bare.gate("explain").stdout), "run `make docs`"


def test_unknown_tag(bare):
    done = bare.gate("explain", "wraper")
    assert done.returncode == 2 and "wrapper" in done.stderr


def test_the_detector_that_the_architecture_page_teaches_works(bare, monkeypatch):
    page = (Path(__file__).parent.parent / "docs/architecture.md").read_text(encoding="utf-8")
    [source] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    module = ModuleType("once")
    exec(dedent(source), vars(module))
    monkeypatch.setitem(sys.modules, "ratchet_gate.detectors.once", module)
    monkeypatch.setitem(detectors._DETECTORS, "once", CodeDetector)
    monkeypatch.setattr("ratchet_gate.pipeline.code.OTHER_TAGS", [*detectors.OTHER_TAGS, "once"])
    code = "def _once():\n    pass\ndef _twice():\n    pass\n_once(), _twice(), _twice()\n"
    assert found(bare.judge({"a.py": code})) == ["once a.py:1 _once"]
