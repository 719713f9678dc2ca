"""Where findings of packages, patterns and commands stand, and which count as one."""

import pytest
from scratch import found, used

from ratchet_gate import Place

PATTERN = r'r"^\w+@\w+\.\w+$"'
# A manifest, what it declares first and next, and the dependencies that this adds.
RESPELT = {
    "a major version in Go": ("go.mod", "require a.org/kit{} v2.0.0\n", "/v2", "/v3", 0),
    "another module in Go": ("go.mod", "require a.org/kit{} v2.0.0\n", "/v2", "s/v2", 1),
    "an underscore in Cargo": ("Cargo.toml", '[dependencies]\nserde{}json = "1"\n', "-", "_", 0),
    "an underscore in npm": ("package.json", '{{"dependencies": {{"a{}b": "1"}}}}', "-", "_", 1),
}


@pytest.mark.parametrize(("path", "text", "old", "new", "added"), RESPELT.values(), ids=RESPELT)
def test_spellings_of_a_package(bare, path, text, old, new, added):
    bare.commit({path: text.format(old)})
    result = bare.judge({path: text.format(new)})
    assert used(result) == (0, added, 0)
    assert result.skipped == ()


def test_a_package_stands_at_its_first_declaration(bare):
    bare.write({"a/requirements.txt": "# time\npytz==1\n"})
    result = bare.judge({"b/requirements.txt": "# dates\n# and time\npytz==2\n"})
    assert found(result) == ["dep a/requirements.txt:2 pytz", "native a/requirements.txt:2 pytz"]
    for finding in result.findings:
        assert finding.related == (Place("b/requirements.txt", 3),)
        assert finding.excerpt == ((2, "pytz==1"),)


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (f'def ok(x):\n    """As in a@b.c."""\n    return re.match({PATTERN}, x)\n', 4),
        (f'check("address", re.match({PATTERN}, x))\n', 2),
    ],
    ids=["after a docstring with an address", "after another string"],
)
def test_a_pattern_is_found_behind_other_text(bare, code, line):
    [finding] = bare.judge({"a.py": "import re\n" + code}).findings
    assert (finding.tag, finding.line) == ("validation", line)


def test_the_excerpt_runs_from_the_pattern_to_the_end_of_its_statement(bare):
    code = f"import re\nif re.match(\n    {PATTERN},\n    x,\n):\n    send(x)\n"
    [finding] = bare.judge({"a.py": code}).findings
    assert finding.excerpt == ((3, f"    {PATTERN},"), (4, "    x,"), (5, "):"))


@pytest.mark.parametrize(
    "code",
    ['print(os.system("rm " + path))', 'os.system(shlex.split("rm old", True))'],
    ids=["inside another call", "split with an option"],
)
def test_a_command_is_found_among_other_calls(bare, code):
    result = bare.judge({"a.py": f"import os, shlex\n{code}\n"})
    assert found(result) == ["native a.py:2 <module>"]
