"""A repository with a branch under review, and the events that GitHub sends about it."""

import json

from scratch import WRAPPER, filler

ZEROS = "0" * 40


def history(project):
    """main moves on twice after `feature` leaves it.

    The branch adds 5 lines, merges main, then adds 3.
    """
    commits = {"fork": project.git("rev-parse", "HEAD")}
    project.git("switch", "-qc", "feature")
    commits["first"] = project.commit({"shop/cart.py": WRAPPER})
    project.git("switch", "-q", "main")
    project.commit({"shop/theirs.py": filler(500), "requirements.txt": "theirs\n"})
    project.git("switch", "-q", "feature")
    project.git("merge", "-q", "--no-edit", "main")
    commits["head"] = project.commit({"shop/cart.py": WRAPPER + "\n\nMORE = 1\n"})
    project.git("switch", "-q", "main")
    commits["main"] = project.commit({"shop/later.py": filler(300, "L")})
    project.git("switch", "-q", "--detach")
    project.git("merge", "-q", "--no-edit", "feature")
    commits["merge"] = project.git("rev-parse", "HEAD")
    project.git("update-ref", "refs/pull/1/merge", "HEAD")
    return commits


def events(commits):
    """For each case: the event, its payload, the commit checked out, and the net lines charged."""
    request = {
        "pull_request": {
            "base": {"ref": "main", "sha": commits["fork"]},
            "head": {"sha": commits["head"]},
        }
    }
    push = {"ref": "refs/heads/feature", "before": commits["first"], "after": commits["head"]}
    to_main = {"ref": "refs/heads/main", "before": commits["main"], "after": commits["merge"]}
    group = {"merge_group": {"base_sha": commits["main"], "head_sha": commits["merge"]}}
    return {
        "pull request": ("pull_request", request, "merge", 8),
        "pull request, head checked out": ("pull_request", request, "head", 8),
        "pull request target": ("pull_request_target", request, "main", 8),
        "merge queue": ("merge_group", group, "merge", 8),
        "push with main merged in": ("push", push, "head", 3),
        "new branch": ("push", push | {"before": ZEROS}, "head", 8),
        "forced push": ("push", push | {"before": "1" * 40, "forced": True}, "head", 8),
        "push to main": ("push", to_main, "merge", 8),
        "deleted branch": ("push", push | {"after": ZEROS, "deleted": True}, "main", 0),
    }


CASES = list(events(dict.fromkeys(["fork", "first", "head", "main", "merge"])))


def event_variables(folder, name, payload):
    file = folder / "event.json"
    file.write_text(json.dumps(payload | {"repository": {"default_branch": "main"}}))
    return {"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(file)}
