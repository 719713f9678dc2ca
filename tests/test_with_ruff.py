import json
import re
from pathlib import Path

from scratch import found


def test_the_page_on_ruff_is_true(bare, every_tag):
    page = (Path(__file__).parent.parent / "docs/ruff.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    files = {"pyproject.toml": blocks["toml"], "a.py": blocks["python"]}
    assert found(bare.judge(files)) == []
    marked = set()
    for number, line in enumerate(blocks["python"].splitlines(), 1):
        marked |= {(number, code) for code in re.findall(r"\b[A-Z]+\d{3}\b", line)}
    done = bare.run("ruff", "check", "--no-cache", "--output-format", "json")
    reported = {(each["location"]["row"], each["code"]) for each in json.loads(done.stdout)}
    assert marked <= reported
    assert {code for _, code in marked} == set(re.findall(r'"(\w+)",', blocks["toml"]))
