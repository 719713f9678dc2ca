"""Git as people have it."""

import json

import pytest
from scratch import COPY, DEBT, PRICES, WRAPPER, Project, filler, found, used


def clone_of(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    clone = Project.__new__(Project)
    clone.root = project.root.with_name("clone")
    project.git("clone", "-q", *options, project.root.as_uri(), str(clone.root))
    return clone


@pytest.fixture(autouse=True)
def lazy_fetching(monkeypatch):
    monkeypatch.setenv("GIT_NO_LAZY_FETCH", "0")


@pytest.mark.parametrize("options", [[], ["--filter=blob:none"], ["--filter=tree:0"]])
@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_sparse_and_partial_clones_have_all_the_evidence(project, options, index):
    project.commit({"web/views.py": "x = 1\n", "shop/cart.py": WRAPPER})
    clone = clone_of(project, "--sparse", *options)
    clone.git("sparse-checkout", "set", index, "web")
    for each in (project, clone):
        each.stage({"web/tax.py": COPY})
        each.write({"web/untracked.py": "x = 2\n"})
    assert not (clone.root / "shop").exists()
    for scope in ("staged", "worktree", "all"):
        assert "exists" in str(found(result := clone.check(scope=scope)))
        assert result == project.check(scope=scope)


def test_range_in_a_partial_clone(project):
    project.commit({"shop/old.py": filler(30)})
    project.commit({"shop/old.py": None, "shop/new.py": filler(31), **DEBT})
    project.commit({"shop/new.py": None, "shop/prices.py": PRICES + "x = 1\n"})
    span = {"base": "HEAD~2", "head": "HEAD~1"}
    assert clone_of(project, "--filter=blob:none").check(**span) == project.check(**span)


def test_partial_clone_without_its_remote_is_no_pass(project):
    clone = clone_of(project, "--sparse", "--filter=blob:none")
    project.root.rename(project.root.with_name("gone"))
    done = clone.gate("--all")
    assert done.returncode == 2 and "partial clone" in done.stderr


def test_a_submodule_is_its_own_repository(project, tmp_path):
    library = Project(tmp_path / "library")
    library.commit({"shop/prices.py": PRICES, **DEBT})
    project.git(
        "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "lib"
    )
    project.write({"lib/extra.py": filler(5)})
    for scope in ("staged", "worktree"):
        assert (found(result := project.check(scope=scope)), used(result)) == ([], (0, 0, 0))
    assert found(project.check(scope="all")) == []
    assert (
        json.loads(project.gate("--format", "json", cwd="lib").stdout)["budget"]["net_lines"][
            "used"
        ]
        == 5
    )


@pytest.mark.parametrize("autocrlf", ["true", "input"])
def test_line_endings_that_git_converts_are_no_change(project, autocrlf):
    project.commit({"shop/cart.py": WRAPPER})
    project.git("config", "core.autocrlf", autocrlf)
    project.write({"shop/cart.py": (WRAPPER + "x = 1\n").replace("\n", "\r\n").encode()})
    assert (found(result := project.check(scope="worktree")), used(result)) == ([], (0, 0, 1))


def test_a_thousand_edited_renames_add_no_file(project):
    files = {f"m{number}.py": filler(10, f"M{number}_") for number in range(1100)} | {
        "cart.py": WRAPPER
    }
    project.commit({f"old/{name}": text for name, text in files.items()})
    project.git("config", "diff.renameLimit", "10")
    project.write({f"old/{name}": None for name in files})
    result = project.judge(
        {f"new/x{name}": text + "y = 1\n" for name, text in files.items()}, mode="advise"
    )
    assert (found(result), used(result)) == ([], (0, 0, 1101))


@pytest.mark.parametrize(
    "name", ["a b", "[x]*", ":(glob)a", "--all", 'q"\\', "tab\tline\nescape\x1b[2J", "é\u202e"]
)
def test_odd_paths_stay_whole_and_stay_text(project, name):
    path = f"{name}/{name}.py"
    project.stage({path: WRAPPER})
    for scope in ("staged", "worktree", "all"):
        assert found(project.check(scope=scope, paths=[name])) == [f"wrapper {path}:4 _net"]
    assert all(line.isprintable() for line in project.gate().stdout.split("\n"))
    assert project.gate("baseline").returncode == 0
    assert found(project.check(scope="all")) == []
