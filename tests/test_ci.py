import json

import pytest
from github_events import CASES, ZEROS, event_variables, events, history
from scratch import DEBT, WRAPPER, filler, found, used


def report(project, **env):
    return json.loads(project.gate("--ci", "--format", "json", **env).stdout)


@pytest.mark.parametrize("case", CASES)
def test_github_event_is_charged_for_its_own_lines(project, tmp_path, case):
    commits = history(project)
    name, payload, checked_out, lines = events(commits)[case]
    project.git("switch", "-q", "--detach", commits[checked_out])
    budget = report(project, **event_variables(tmp_path, name, payload))["budget"]
    assert (budget["net_lines"]["used"], budget["new_deps"]["used"]) == (lines, 0)


def test_forced_push_to_main_starts_where_the_histories_part(project, tmp_path):
    replaced = project.commit({"a.py": filler(50)})
    project.git("reset", "-q", "--hard", "HEAD~")
    push = {
        "ref": "refs/heads/main",
        "before": replaced,
        "after": project.commit({"b.py": filler(7)}),
        "forced": True,
    }
    assert (
        report(project, **event_variables(tmp_path, "push", push))["budget"]["net_lines"]["used"]
        == 7
    )


def test_what_has_no_range_is_audited(project, tmp_path):
    first_push = {"ref": "refs/heads/main", "before": ZEROS, "after": project.commit(DEBT)}
    for name, payload in [("schedule", {}), ("push", first_push)]:
        audit = report(project, **event_variables(tmp_path, name, payload))
        assert (audit["scope"], len(audit["findings"])) == ("all", 4)
    assert report(project, GITLAB_CI="true")["scope"] == "all"


@pytest.mark.parametrize("is_merged_result", [False, True])
def test_gitlab_merge_request(project, is_merged_result):
    commits = history(project)
    project.git("switch", "-q", "--detach", commits["merge" if is_merged_result else "head"])
    variables = {
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": project.git("merge-base", "main", "feature"),
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": commits["main"] if is_merged_result else "",
    }
    assert report(project, **variables)["budget"]["net_lines"]["used"] == 8


def test_gitlab_merge_request_without_a_base(project):
    request = {
        "GITLAB_CI": "true",
        "CI_MERGE_REQUEST_IID": "1",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": "",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    }
    assert "nothing was checked" in report(project, **request)["notes"][0]
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.commit({"a.py": filler(7)})
    assert report(project, **request)["budget"]["net_lines"]["used"] == 7
    in_fork = report(project, **request, CI_PROJECT_ID="2", CI_MERGE_REQUEST_PROJECT_ID="1")
    assert "nothing was checked" in in_fork["notes"][0]


@pytest.mark.parametrize("branch", ["pages", "main"])
def test_push_of_an_unrelated_history_is_audited(project, tmp_path, branch):
    before = project.git("rev-parse", "HEAD") if branch == "main" else ZEROS
    project.git("checkout", "-q", "--orphan", "pages")
    push = {"ref": f"refs/heads/{branch}", "before": before, "after": project.commit(DEBT)}
    audit = report(project, **event_variables(tmp_path, "push", push))
    assert (audit["scope"], len(audit["findings"])) == ("all", 4)
    assert "history of its own" in audit["notes"][0]


def test_no_base_is_a_failure_with_a_cure(project, tmp_path):
    name, payload, *_ = events(history(project))["pull request"]
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    refusals = {
        "fetch-depth": project.gate(
            "--ci", cwd=tmp_path / "shallow", **event_variables(tmp_path, name, payload)
        ),
        "--base REF": project.gate("--ci"),
        "GITHUB_EVENT_PATH": project.gate("--ci", **event_variables(tmp_path, "push", {})),
    }
    assert {
        cure: (done.returncode, cure in done.stderr) for cure, done in refusals.items()
    } == dict.fromkeys(refusals, (2, True))


def test_pre_push_is_not_charged_for_a_merged_main(project, monkeypatch):
    commits = history(project)
    project.git("update-ref", "refs/remotes/origin/main", "main")
    for name, value in {
        "REMOTE_NAME": "origin",
        "FROM_REF": commits["first"],
        "TO_REF": commits["head"],
    }.items():
        monkeypatch.setenv(f"PRE_COMMIT_{name}", value)
    assert used(project.check()) == (0, 0, 3)


@pytest.mark.parametrize(
    ("before_merge", "after_merge", "expected"),
    [
        ({}, {}, (0, 0, 0)),
        ({"a.js": None, "b.js": filler(40)}, {}, (0, 0, 0)),
        ({"own.md": ""}, {"a.js": filler(45) + filler(40)}, (0, 0, 40)),
        ({"own.md": ""}, {"theirs.js": "A\nB\n"}, (0, 0, 1)),
    ],
    ids=["fast-forward", "renamed here", "repeats old lines", "edits their new file"],
)
def test_push_that_merges_main(project, tmp_path, before_merge, after_merge, expected):
    project.commit({"a.js": filler(40)})
    project.git("branch", "feature")
    project.commit({"a.js": filler(45), "theirs.js": "A\n"})
    project.git("switch", "-q", "feature")
    before = project.commit(before_merge) if before_merge else project.git("rev-parse", "HEAD")
    project.git("merge", "-q", "--no-edit", "main")
    after = project.commit(after_merge) if after_merge else project.git("rev-parse", "HEAD")
    push = {"ref": "refs/heads/feature", "before": before, "after": after}
    budget = report(project, **event_variables(tmp_path, "push", push))["budget"]
    assert tuple(total["used"] for total in budget.values()) == expected


def test_clean_merge_in_its_own_hook(project):
    history(project)
    project.git("switch", "-q", "feature")
    project.write({".git/hooks/pre-merge-commit": "#!/bin/sh\nexec ratchet-gate --mode strict\n"})
    (project.root / ".git/hooks/pre-merge-commit").chmod(0o755)
    merged = project.run("git", "merge", "--no-edit", "main")
    assert merged.returncode == 0 and "net lines 0/60" in merged.stderr


def test_base_gives_each_commit_the_totals_of_its_branch(project):
    project.commit({".ratchet/config.toml": 'base = "main"\n'})
    project.git("switch", "-qc", "feature")
    project.commit(
        {"shop/cart.py": WRAPPER, ".ratchet/config.toml": 'base = "main"\nexclude = ["shop"]\n'}
    )
    project.git("switch", "-q", "main")
    project.commit({"theirs.py": filler(500)})
    project.git("switch", "-q", "feature")
    project.git("merge", "--no-commit", "main")
    staged = project.judge({"a.py": filler(2)})
    assert (found(staged), used(staged)) == (["wrapper shop/cart.py:4 _net"], (2, 0, 7))
    project.commit()
    assert (
        project.check(base="main").budget == project.check(scope="worktree").budget == staged.budget
    )


def test_missing_base_is_noted(project):
    project.commit({".ratchet/config.toml": 'base = "origin/main"\n'})
    result = project.judge({"a.py": filler(2)})
    assert used(result) == (1, 0, 2) and "origin/main is missing" in result.notes[0]
