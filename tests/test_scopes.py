import os

import pytest
from scratch import DEBT, PRICES, VALIDATOR, WRAPPER, Project, filler, found, used

import ratchet_gate

THE_WRAPPER = ["wrapper shop/cart.py:4 _net"]


def files_under(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("scope", ["staged", "worktree", "all"])
def test_a_check_writes_nothing(project, scope):
    project.git("config", "core.splitIndex", "true")
    project.stage({"shop/cart.py": WRAPPER, ".gitattributes": "gen/** linguist-generated\n"})
    project.write({"shop/users.py": VALIDATOR})
    before = files_under(project.root)
    assert project.check(scope=scope).findings
    assert files_under(project.root) == before


def test_evidence_comes_from_the_index_too(project):
    project.stage({"shop/cart.py": WRAPPER})
    project.write({"shop/prices.py": "from lib import net_price\n"})
    assert found(project.check(scope="staged")) == THE_WRAPPER
    assert found(project.check(scope="worktree"), "wrapper") == []


def test_worktree_sees_untracked_and_deleted_but_not_ignored_files(project):
    project.commit({".gitignore": "build/\n", "shop/old.py": filler(3)})
    project.write({"shop/cart.py": WRAPPER, "build/cart.py": WRAPPER, "shop/old.py": None})
    Project(project.root / "nested").write({"cart.py": WRAPPER})
    result = project.check(scope="worktree")
    assert (found(result), used(result)) == (THE_WRAPPER, (1, 0, 2))


def test_file_replaced_by_a_folder(project):
    project.commit({"tool": "#!/bin/sh\n"})
    project.write({"tool": None, "tool/main.py": filler(3)})
    assert used(project.check()) == (1, 0, 2)


def test_push_of_a_root_commit_audits_what_is_pushed(project, monkeypatch):
    project.git("switch", "-qc", "pushed")
    project.commit({"shop/cart.py": WRAPPER})
    project.git("switch", "-q", "main")
    project.write({"shop/users.py": VALIDATOR})
    monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "origin")
    monkeypatch.setenv("PRE_COMMIT_LOCAL_BRANCH", "refs/heads/pushed")
    assert found(project.check()) == THE_WRAPPER


def test_intent_to_add_and_symlinks_are_not_staged_code(project):
    (project.root / "shop/link.py").symlink_to("prices.py")
    project.stage({})
    project.write({"shop/cart.py": WRAPPER})
    project.git("add", "-N", "shop/cart.py")
    result = project.check(scope="staged")
    assert (found(result), used(result), result.skipped) == ([], (0, 0, 0), ())


@pytest.mark.parametrize(
    ("env", "is_staged", "scope"),
    [
        ({}, True, "staged"),
        ({}, False, "worktree"),
        ({"PRE_COMMIT": "1"}, False, "all"),
        ({"PRE_COMMIT": "1", "GIT_INDEX_FILE": ".git/index"}, False, "staged"),
        ({"PRE_COMMIT_FROM_REF": "HEAD", "PRE_COMMIT_TO_REF": "main"}, True, "range"),
        ({"PRE_COMMIT_REMOTE_NAME": "origin"}, True, "all"),
        ({"PRE_COMMIT_TO_REF": "main"}, True, "all"),
    ],
)
def test_default_scope(project, monkeypatch, env, is_staged, scope):
    (project.stage if is_staged else project.write)({"shop/cart.py": WRAPPER})
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert ratchet_gate.check(project.root / "shop").scope == scope


def test_paths_limit_the_report_and_the_budget_but_not_the_evidence(project):
    project.stage({**DEBT, "requirements.txt": "tenacity\n"})
    result = ratchet_gate.check(project.root / "shop", paths=["cart.py"])
    assert (found(result), used(result)) == (THE_WRAPPER, (1, 0, 5))


def test_user_settings_change_nothing(project):
    project.commit({".gitattributes": "*.py -diff\n"})
    project.git("mv", "shop/prices.py", "shop/[x] é.py")
    expected = project.judge({"shop/[x] é.py": PRICES + "X = 1\n", "shop/users.py": VALIDATOR})
    project.write({".git/mine": "* linguist-generated\n"})
    for setting in [
        "diff.renames false",
        "diff.noprefix true",
        "color.ui always",
        "core.attributesFile .git/mine",
    ]:
        project.git("config", *setting.split())
    assert project.check() == expected
    assert used(expected) == (1, 0, 8)


def test_sha256_repository_before_its_first_commit(tmp_path):
    project = Project(tmp_path / "project", "--object-format=sha256")
    assert found(project.judge({"shop/prices.py": PRICES, "shop/cart.py": WRAPPER})) == THE_WRAPPER


def test_subdirectory_of_a_linked_worktree_in_a_hook(project, tmp_path, monkeypatch):
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    project.root = tmp_path / "linked"
    project.stage({"shop/cart.py": WRAPPER})
    monkeypatch.setenv("GIT_DIR", project.git("rev-parse", "--absolute-git-dir"))
    assert found(ratchet_gate.check(project.root / "shop")) == THE_WRAPPER


def test_path_that_is_not_utf8(project):
    path = os.fsdecode(b"shop/caf\xe9.py")
    assert [finding.path for finding in project.judge({path: WRAPPER}).findings] == [path]
    assert "shop/caf\\udce9.py:4" in project.run("ratchet-gate").stdout


def test_merge_is_charged_only_for_what_neither_parent_had(project):
    project.commit({"shop/both.py": "A = 0\n\nB = 0\n"})
    project.git("switch", "-qc", "side")
    project.commit(
        {
            **DEBT,
            "requirements.txt": "tenacity\n",
            "shop/both.py": "A = 1\n\nB = 0\n\n" + filler(50),
        }
    )
    project.git("switch", "-q", "main")
    project.commit({"shop/both.py": "A = 2\n\nB = 0\n"})
    assert project.run("git", "merge", "side").returncode == 1
    with pytest.raises(ratchet_gate.GateError, match="unresolved conflicts"):
        project.check()
    result = project.judge(
        {"shop/both.py": "A = 1\n\nB = 0\n\n" + filler(50) + WRAPPER}, mode="strict"
    )
    assert (found(result), used(result)) == (["wrapper shop/both.py:58 _net"], (0, 0, 5))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--base", "nowhere"], "No commit is named 'nowhere'"),
        (["--base", "main", "--head=--output=x"], "No commit is named '--output=x'"),
        (["--base", "main..HEAD"], "No commit is named 'main..HEAD'"),
        (["--base", ""], "No commit is named ''"),
        (["--head", "main"], "A range takes --base"),
        (["shop/typo.py"], "matches no file"),
        ([".."], "outside the repository"),
    ],
)
def test_refusal_is_one_line(project, arguments, message):
    done = project.gate(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_no_repository(project, tmp_path):
    done = project.gate(cwd="..", GIT_CEILING_DIRECTORIES=str(tmp_path.parent))
    assert done.returncode == 2 and "inside a git working tree" in done.stderr


def test_shallow_clone_is_told_the_cure(project, tmp_path):
    project.commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(ratchet_gate.GateError, match="fetch-depth"):
        ratchet_gate.check(tmp_path / "shallow", base="HEAD~")


@pytest.mark.parametrize(
    ("branch", "default", "lines"),
    [
        ("origin/trunk", None, 2),
        ("upstream/trunk", None, 2),
        ("origin/trunk", "origin/trunk", 2),
        ("origin/other", "origin/main", 11),
    ],
)
def test_a_push_is_not_charged_for_the_trunk(project, monkeypatch, branch, default, lines):
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.git("branch", "feature")
    trunk = project.commit({"theirs.py": filler(9)})
    project.git("switch", "-q", "feature")
    pushed = project.commit({"a.py": filler(1, "A")})
    project.git("merge", "-q", "--no-edit", trunk)
    project.commit({"a.py": filler(3, "A")})
    project.git("update-ref", f"refs/remotes/{branch}", trunk)
    if default:
        project.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/{default}")
    for name, value in {"FROM_REF": pushed, "TO_REF": "HEAD", "REMOTE_NAME": "origin"}.items():
        monkeypatch.setenv(f"PRE_COMMIT_{name}", value)
    assert used(project.check())[2] == lines
