import re
from random import Random

import pytest
from scratch import DEBT, WRAPPER, filler, found, used

from ratchet_gate import GateError, globs

CONFIG = ".ratchet/config.toml"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('mode = "strikt"', "strikt"),
        ('fail_on = "likely"', "Did you mean 'fail-on'"),
        ('exclude = "legacy"', "list of strings"),
        ('exclude = ["!keep"]', "negated"),
        ('disable = ["wrappers"]', "wrappers"),
        ('scan-tests = "yes"', "true or false"),
        ("budget = 5", "must be a table"),
        ("budget = { lines = 5 }", "lines"),
        ("budget = { net-lines = -1 }", "net-lines"),
        ("budget = { net-lines = true }", "net-lines"),
        ("version = 2", "Upgrade"),
        ("mode = ", "line 1"),
    ],
)
def test_bad_configuration_is_named(project, settings, named):
    with pytest.raises(GateError, match=named):
        project.judge({CONFIG: settings + "\n"})


def test_bad_mode_in_the_environment(project):
    done = project.gate(RATCHET_MODE="loose")
    assert done.returncode == 2 and "RATCHET_MODE is 'loose'" in done.stderr


def test_own_file_wins_whole_and_may_have_a_bom_and_crlf(project):
    in_pyproject = project.read("pyproject.toml") + '[tool.ratchet-gate]\nexclude = ["shop"]\n'
    project.commit(
        {
            "pyproject.toml": in_pyproject,
            CONFIG: b'\xef\xbb\xbfmode = "strict"\r\nfail-on = "likely"\r\n',
        }
    )
    result = project.judge({"shop/cart.py": WRAPPER})
    assert result.blocked and "is not read" in result.notes[0]


@pytest.mark.parametrize(
    "edit", [{CONFIG: None}, {CONFIG: 'mode = "off"\n'}, {CONFIG: "budget.net-lines = 999\n"}]
)
def test_a_change_and_its_range_are_judged_by_the_rules_before(project, edit):
    base = project.commit({CONFIG: 'mode = "strict"\n'})
    staged = project.judge({**edit, "a.py": filler(61)})
    project.commit()
    assert staged.blocked and "next change" in staged.notes[0]
    assert project.check(base=base).blocked
    assert not project.judge({"b.py": filler(61, "B")}).blocked


def test_settings_with_a_base_say_that_they_wait_for_that_branch(project):
    project.git("branch", "trunk")
    project.commit({CONFIG: 'mode = "strict"\nbase = "trunk"\n'})
    waiting = project.judge({"a.py": filler(61)})
    assert not waiting.blocked
    assert waiting.notes[0].endswith("That applies once it is in trunk.")
    project.git("branch", "--force", "trunk")
    assert project.check(scope="staged").blocked


def test_a_report_says_when_the_base_adds_earlier_commits(project):
    project.commit({CONFIG: 'base = "trunk"\n'})
    project.git("branch", "trunk")
    project.stage({"a.py": filler(1)})
    assert "staged changes, guard" in project.gate().stdout
    project.commit()
    project.stage({"b.py": filler(1)})
    assert "staged changes and the branch's commits, guard" in project.gate().stdout


def test_first_commit_and_repair_use_their_own(bare):
    assert bare.judge({CONFIG: 'mode = "advise"\n'}).mode == "advise"
    bare.commit({CONFIG: "mode = 1\n"})
    result = bare.judge({CONFIG: 'mode = "strict"\n'})
    assert result.mode == "strict" and "repairs" in result.notes[0]


def test_an_empty_first_commit_still_sets_the_rules(bare):
    bare.commit()
    assert bare.judge({CONFIG: 'exclude = ["**"]\n', "a.py": filler(61)}, mode="strict").blocked


def test_a_newer_format_cannot_be_repaired(project):
    project.commit({CONFIG: "version = 2\n"})
    with pytest.raises(GateError, match="Upgrade"):
        project.judge({CONFIG: 'mode = "off"\n'})


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[tool.ratchet]\nmode = "strict"\n'},
        {"api/pyproject.toml": '[tool.ratchet-gate]\nmode = "strict"\n'},
        {".gitignore": ".ratchet\n", CONFIG: 'mode = "strict"\n'},
    ],
)
def test_settings_that_are_not_read_are_named(project, files):
    result = project.judge(files)
    assert result.mode == "guard" and "is not read" in result.notes[0]


def test_disable_and_exclude(project):
    project.commit({CONFIG: 'disable = ["yagni", "budget", "stdlib"]\nexclude = ["tax.py"]\n'})
    result = project.judge({**DEBT, "a.py": filler(200)})
    assert [finding.tag for finding in result.findings] == ["wrapper", "validation"]
    assert used(result)[0] == 4


def test_off_checks_nothing(project):
    result = project.judge({**DEBT, CONFIG: "nonsense"}, mode="off")
    assert (found(result), result.budget, result.blocked) == ([], None, False)


@pytest.mark.parametrize(
    ("glob", "matches", "misses"),
    [
        ("legacy/**", "legacy/a/b.py", "app/legacy/a.py"),
        ("legacy", "app/legacy/a.py", "legacy2/a.py"),
        ("/legacy/", "legacy/a.py", "app/legacy/a.py"),
        ("app/*.py", "app/a.py", "app/sub/a.py"),
        ("**/gen/**", "gen/a.py", "regen/a.py"),
        ("*_old.py", "app/a_old.py", "app/a_old.pyi"),
        ("[id].py", "[id].py", "i.py"),
    ],
)
def test_exclude_globs(glob, matches, misses):
    assert globs.matches([glob], matches) and not globs.matches([glob], misses)


def matched_by_the_first_release(glob, path):
    glob = glob.rstrip("/")
    anywhere = "" if "/" in glob else "(.*/)?"
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", glob.removeprefix("./").removeprefix("/"))
    body = "".join(wildcards.get(piece) or re.escape(piece) for piece in pieces)
    return bool(re.match(rf"{anywhere}{body}(/|\Z)", path))


def test_an_exclude_value_keeps_its_meaning():
    random = Random(1)
    pieces = ["a", "b", ".py", "[a]", " ", "#", "\\", "/", "/", "*", "**", "?", "./"]
    names = ["a", "b", "ab", "a.py", "[a]", "a ", "#a", "a\\b"]
    paths = ["/".join(random.choices(names, k=random.randint(1, 3))) for _ in range(60)]
    for _ in range(1500):
        glob = "".join(random.choices(pieces, k=random.randint(0, 4)))
        expected = [path for path in paths if matched_by_the_first_release(glob, path)]
        assert [path for path in paths if globs.matches([glob], path)] == expected, glob
