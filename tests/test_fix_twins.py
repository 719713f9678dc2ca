"""Which of two copies gives way: in scripts, in sibling projects, and under a waiver."""

import json

import pytest
from programs import COPY, fix, fixed
from scratch import found

SCRIPT = COPY + '\nif __name__ == "__main__":\n    print(_pretty(61))\n'
REASON = "# ratchet-ignore[exists]: the script must run alone\n"


@pytest.mark.parametrize(
    ("requires", "grade", "symbols"),
    [
        ('dependencies = ["App"]', "likely", ["_pretty"]),
        ('dependencies = ["app"]\n[tool.uv.sources]\napp.workspace = true', "likely", ["_pretty"]),
        ('[tool.poetry.dependencies]\napp.path = ".."', "likely", ["_pretty"]),
        ('[project.optional-dependencies]\nall = ["app"]', "heuristic", []),
        ('dependencies = ["flask"]', "heuristic", []),
    ],
)
def test_a_sibling_can_be_imported_only_if_it_is_always_installed(app, requires, grade, symbols):
    manifest = f'[project]\nname = "web"\n{requires}\n'
    app.commit({"web/pyproject.toml": manifest, "web/src/web/__init__.py": ""})
    app.write({"web/src/web/views.py": COPY + "_pretty(1)\n"})
    assert [each.grade for each in app.check().findings] == [grade]
    assert fixed(fix(app, "--worktree", "--unsafe-fixes")) == symbols


@pytest.mark.parametrize("path", ["a_script.py", "app/store.py"])
def test_a_comment_on_either_twin_covers_the_pair(app, path):
    app.commit({"a_script.py": SCRIPT})
    assert found(app.check(scope="all")) == ["exists a_script.py:1 _pretty"]
    text = app.read(path).replace("def clock", f"{REASON}def clock")
    app.commit({path: text.replace("def _pretty", f"{REASON}def _pretty")})
    assert found(app.check(scope="all")) == []


def test_an_entry_that_blamed_the_package_covers_the_script(app):
    # The first release wrote this for these files.
    entry = {
        "version": 1,
        "path": "app/store.py",
        "symbol": "clock",
        "tag": "exists",
        "shape": "12dccbb91974b00d",
    }
    script = SCRIPT.replace("_pretty", "pretty")
    app.commit({"a_script.py": script, ".ratchet/baseline.jsonl": json.dumps(entry)})
    result = app.check(scope="all")
    assert (found(result), len(result.waived)) == ([], 1)
