import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from scratch import DEBT, WRAPPER

ROOT = Path(__file__).parent.parent


def test_readme_shows_what_the_demo_prints(project, every_tag):
    demo = project.run("sh", str(ROOT / "examples/demo.sh"), PYTHONIOENCODING="utf-8")
    assert demo.returncode == 0
    tags = set(re.findall(r"  (\w+) \((?:certain|likely)", demo.stdout))
    assert tags >= {"dep", "budget", "copy", "unused", "defensive", "wrapper", "weakened"}
    [shown] = re.findall(
        r"```console\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL
    )
    for part in shown.split("[…]\n"):
        assert " ".join(part.split()) in " ".join(demo.stdout.split())


def test_one_line_when_all_is_well(project, every_tag):
    project.stage({"shop/a.py": "print(1)\nprint(2)\n"})
    totals = "new files 1/3, new deps 0/1, net lines 2/150"
    assert project.gate().stdout == f"ratchet-gate: staged changes, guard mode: passed ({totals})\n"
    assert "no dependency or budget check" in project.gate("--all").stdout


def test_last_line_says_how_to_go_on(project):
    def last_line(*arguments):
        return project.gate(*arguments).stdout.splitlines()[-1]

    project.stage({"shop/cart.py": WRAPPER, "shop/bad.js": "", "tests/a.py": "", "docs/a.md": ""})
    assert last_line().startswith("Passed with 1 warning.") and "ratchet-ignore" in last_line()
    assert "--fail-on likely" in last_line("--mode", "strict", "shop/cart.py")
    assert last_line("--mode", "strict", "--fail-on", "likely").startswith("Blocked by 2 findings.")
    assert "ratchet-gate accept" in last_line("--mode", "strict")
    assert "ratchet-gate baseline" in last_line("--all")
    project.stage({"shop/cart.py": "def (:\n"})
    assert last_line() == "Passed, but 1 file not fully checked."


def test_last_line_offers_only_what_would_work(project):
    project.commit({".ratchet/config.toml": 'mode = "strict"\nignore-comments = false\n'})
    project.stage({"requirements.txt": "new\n", "package.json": "{"})
    output = project.gate().stdout
    assert "ratchet-ignore" not in output
    assert output.splitlines()[-1].startswith(
        "Blocked by 2 findings and a malformed manifest. Repair"
    )


def test_json_keys(project):
    project.stage({"shop/cart.py": WRAPPER, "requirements.txt": "new  # ratchet-ignore: why\n"})
    report = json.loads(project.gate("check", "--format", "json").stdout)
    keys = ["tag", "grade", "path", "line", "symbol", "message", "advice", "fingerprint", "related"]
    keys += ["end_line", "lines", "fix", "fixable"]
    assert list(report) == [
        "version",
        "mode",
        "scope",
        "blocked",
        "findings",
        "waived",
        "budget",
        "skipped",
        "notes",
        "resolved",
        "fixed",
        "disabled",
        "undo",
        "undo_command",
    ]
    assert (list(report["findings"][0]), list(report["waived"][0])) == (
        keys,
        [*keys, "by", "reason"],
    )
    assert report["findings"][0]["related"] == [{"path": "shop/prices.py", "line": 1}]
    assert report["budget"]["net_lines"] == {"used": 5, "limit": 150}


def test_users_text_stays_text(project):
    project.stage(
        {
            "shop/[red]\x1b[2J\n:smile:.py": WRAPPER.replace(
                "rate)\n", "rate)  # \x1b]0;x\x07 \u202e\n"
            )
        }
    )
    output = project.gate().stdout
    assert "shop/[red]\\x1b[2J\\n:smile:.py:4" in output
    assert not set("\x1b\x07\u202e") & set(output)


def test_console_without_unicode(project):
    project.stage({"shop/корзина.py": WRAPPER})
    output = project.gate(PYTHONIOENCODING="ascii").stdout
    assert ".py:4  wrapper" in output and "> Call `net_price`" in output and "####...." in output


@pytest.mark.parametrize("name", ["markdown", "github"])
def test_a_report_for_a_program_is_utf_8_in_any_code_page(project, name):
    project.stage({"shop/корзина.py": WRAPPER})
    assert "корзина" in project.gate("--format", name, PYTHONIOENCODING="cp1252").stdout


def test_colour_only_where_it_is_wanted(project):
    project.stage(DEBT)
    colour = re.compile(r"\x1b\[(\d+;)*3\d")
    assert "\x1b" not in project.run("ratchet-gate").stdout
    assert colour.search(project.gate(FORCE_COLOR="1", TERM="xterm").stdout)
    assert not colour.search(project.gate(FORCE_COLOR="1", TERM="xterm", NO_COLOR="1").stdout)


def test_a_closed_pipe_is_no_pass_and_no_traceback(project):
    project.stage(DEBT)
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in ([], ["--format", "json"]):
        done = subprocess.run(
            ["ratchet-gate", *arguments], cwd=project.root, stdout=writer, stderr=subprocess.PIPE
        )
        assert (done.returncode, done.stderr) == (2, b"")
    os.close(writer)
