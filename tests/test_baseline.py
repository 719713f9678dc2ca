import json

import pytest
from scratch import COPY, DEBT, PRICES, WRAPPER, found

BASELINE = ".ratchet/baseline.jsonl"
# Format version 1, as released. It must keep matching DEBT on every Python, with every LibCST.
STORED = (
    '{"version": 1, "path": "shop/cart.py", "symbol": "_net", "tag": "wrapper", '
    '"shape": "f750ed3aa3387913"}\n'
    '{"version": 1, "path": "shop/store.py", "symbol": "Store", "tag": "yagni", '
    '"shape": "373cb2c6d4fe2778"}\n'
    '{"version": 1, "path": "shop/tax.py", "symbol": "without_tax", "tag": "exists", '
    '"shape": "661b047909c85980"}\n'
    '{"version": 1, "path": "shop/users.py", "symbol": "ADDRESS", "tag": "validation", '
    '"shape": "c8987fcb7e589a17"}\n'
)


@pytest.fixture
def accepted(project):
    project.commit({**DEBT, BASELINE: STORED})
    return project


def test_the_stored_format_is_pinned(project):
    project.commit(DEBT)
    assert project.gate("baseline", cwd="shop").returncode == 0
    assert project.read(BASELINE) == STORED
    names = {path.name for path in (project.root / ".ratchet").iterdir()}
    assert names == {"baseline.jsonl", "baseline-tags.json"}


@pytest.mark.parametrize(
    "edit",
    [
        {BASELINE: b"\xef\xbb\xbf" + STORED.replace("\n", "\r\n\r\n").encode()},
        {path: "import os\n" + code.replace("    ", "  ") for path, code in DEBT.items()},
        {"shop/cart.py": WRAPPER.replace("gross", "amount").replace("_net", "_plain")},
        {"shop/tax.py": None, "shop/a.py": COPY},
    ],
    ids=["saved on Windows", "reformatted", "renamed", "the other copy is now reported"],
)
def test_entries_keep_matching(accepted, edit):
    accepted.write(edit)
    result = accepted.check(scope="all")
    assert (found(result), len(result.waived)) == ([], 4)
    assert accepted.gate("baseline", "--check").returncode == 0


@pytest.mark.parametrize(
    "options", [{"scope": "staged"}, {"scope": "all"}, {"scope": "all", "paths": ["shop/z.py"]}]
)
def test_an_entry_covers_no_further_copy(accepted, options):
    accepted.git("mv", "shop/cart.py", "shop/basket.py")
    accepted.commit()
    accepted.stage({"shop/z.py": WRAPPER + COPY})
    assert found(accepted.check(**options)) == [
        "wrapper shop/z.py:4 _net",
        "exists shop/z.py:6 without_tax",
    ]


@pytest.mark.parametrize("scope", ["worktree", "staged", "range"])
def test_a_change_cannot_accept_its_own_findings(project, scope):
    project.write({"shop/a.py": COPY})  # the audit blames the old copy, which sorts last
    project.gate("baseline")
    project.stage({})
    base = None
    if scope == "range":
        project.git("commit", "-qm", "the entry", ".ratchet")
        project.commit()
        base = "HEAD~2"
    result = project.check(scope=scope, base=base)
    assert (found(result), result.waived) == (["exists shop/a.py:1 without_tax"], ())
    assert result.notes[0].startswith("This change adds to the baseline: 1 exists.")


def test_an_old_entry_that_is_rewritten_covers_no_new_copy(accepted):
    moved = STORED.replace("shop/cart.py", "shop/z.py")
    assert found(accepted.judge({"shop/z.py": WRAPPER, BASELINE: moved})) == [
        "wrapper shop/z.py:4 _net"
    ]


def test_a_first_baseline_accepts_what_was_there(project):
    project.commit(DEBT)
    assert "uncommitted" not in project.gate("baseline").stdout
    assert found(project.judge({})) == found(project.check(scope="all")) == []
    project.write({"shop/z.py": WRAPPER})
    assert "uncommitted" in project.gate("baseline").stdout


def test_a_first_commit_can_bring_its_baseline(bare):
    bare.write({"shop/prices.py": PRICES, "shop/cart.py": WRAPPER})
    bare.gate("baseline")
    result = bare.judge({})
    assert (found(result), [each.by for each in result.waived]) == ([], ["baseline"])


def test_a_merge_has_the_entries_of_both_parents(project):
    project.git("checkout", "-qb", "side")
    project.commit({BASELINE: STORED})
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "--no-commit", "side")
    assert [each.by for each in project.judge({"shop/cart.py": WRAPPER}).waived] == ["baseline"]


def test_prune_removes_only_stale_entries_and_check_writes_nothing(accepted):
    accepted.write(
        {
            "shop/users.py": None,
            "shop/store.py": "class (:\n",
            "shop/new.py": WRAPPER.replace("return ", ""),
        }
    )
    checked = accepted.gate("baseline", "--check")
    assert (checked.returncode, accepted.read(BASELINE)) == (1, STORED)
    assert "stale: shop/users.py" in checked.stdout and "skipped: shop/store.py" in checked.stdout
    assert accepted.gate("baseline", "--prune").returncode == 0
    assert accepted.read(BASELINE).splitlines() == STORED.splitlines()[:3]


@pytest.mark.parametrize("arguments", [[], ["--prune"]])
@pytest.mark.parametrize(
    "edit",
    [
        {"shop/cart.py": "def (:\n"},
        {".ratchet/config.toml": 'disable = ["wrapper"]\n'},
        {"shop/prices.py": "(\n" + PRICES},
        {"shop/cart.py": None, "shop/basket.py": WRAPPER + "(\n"},
    ],
    ids=["unreadable", "disabled", "its evidence is unreadable", "renamed and unreadable"],
)
def test_entries_that_were_not_checked_are_kept(accepted, edit, arguments):
    accepted.write(edit)
    assert accepted.gate("baseline", *arguments).returncode == 0
    assert accepted.read(BASELINE) == STORED


@pytest.mark.parametrize(
    "arguments", [["--all"], ["--staged"], ["baseline"], ["baseline", "--prune"]]
)
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("=======", "Line 5"),
        ("[]", "Line 5"),
        ('{"version": 1}', "Line 5"),
        (json.dumps({"version": 2}), "Upgrade"),
    ],
)
def test_damaged_baseline_is_refused_and_left_alone(accepted, arguments, line, message):
    accepted.stage({BASELINE: STORED + line})
    done = accepted.gate(*arguments)
    assert (done.returncode, accepted.read(BASELINE)) == (2, STORED + line)
    assert message in done.stderr


def test_baseline_that_git_ignores_is_refused(project):
    project.commit({**DEBT, ".gitignore": ".ratchet/\n"})
    done = project.gate("baseline")
    assert done.returncode == 2 and "git ignores it" in done.stderr


def test_old_debt_is_paid_off_one_tag_at_a_time(project):
    project.commit({"shop/cart.py": WRAPPER + "\n\nprint(_net(119, 19))\n"})
    project.gate("baseline")
    project.commit()
    assert "--no-baseline" in project.gate("--all", "--diff").stderr
    assert not project.gate("--all", "--no-baseline", "--only", "copy", "--diff").stdout
    assert (
        "-def _net" in project.gate("--all", "--no-baseline", "--only", "wrapper", "--diff").stdout
    )


def test_the_hints_of_a_clean_up_do_not_lead_back_to_the_baseline(project):
    project.commit({"shop/cart.py": WRAPPER + "\n\nprint(_net(119, 19))\n"})
    project.gate("baseline")
    report = project.gate("--all", "--no-baseline").stdout
    assert "`--fix` with the same arguments can fix 1 finding" in report
    assert "baseline --prune" in report and "keep it" not in report
