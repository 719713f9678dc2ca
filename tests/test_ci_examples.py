"""The scripts of the GitLab and review jobs in examples/ci, run as they are pasted."""

import json
import os
from pathlib import Path

from ruamel.yaml import YAML
from scratch import WRAPPER

EXAMPLES = Path(__file__).parent.parent / "examples/ci"
BASH = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")
# Stands in for `llm`: it fails unless its database is new, and keeps the prompt.
LLM = """\
#!/bin/sh
database="$RUNNER_TEMP/shared.db"
while [ $# -gt 0 ]; do
  if [ "$1" = --database ]; then database=$2; fi
  shift
done
mkdir "$database" && cat > "$RUNNER_TEMP/$RATCHET_ROLE" && echo '{"findings": []}'
"""


def test_gitlab_job_reports_on_both_branches_and_blocks_only_the_merge_request(project):
    job = YAML(typ="safe").load(EXAMPLES / "gitlab-ci.yml")["ratchet-gate"]
    _install, script = job["script"]
    base = project.commit({".ratchet/config.toml": 'mode = "strict"\nfail-on = "likely"\n'})
    project.commit({"shop/cart.py": WRAPPER})

    def run(**variables):
        done = project.run(*BASH, script, GITLAB_CI="true", **variables)
        report = json.loads(project.read(job["artifacts"]["reports"]["codequality"]))
        return done.returncode, [entry["location"]["path"] for entry in report]

    assert run() == (0, [])
    assert run(CI_MERGE_REQUEST_IID="1") == (0, [])
    assert run(CI_MERGE_REQUEST_IID="1", CI_MERGE_REQUEST_DIFF_BASE_SHA=base) == (
        1,
        ["shop/cart.py"],
    )


def test_review_job_with_no_description(project, tmp_path):
    steps = YAML(typ="safe").load(EXAMPLES / "review.yml")["jobs"]["review"]["steps"]
    [step] = [step for step in steps if step.get("name") == "Review"]
    (tmp_path / "llm").write_text(LLM)
    (tmp_path / "llm").chmod(0o755)
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.commit({"shop/cart.py": WRAPPER})
    variables = step["env"] | {
        "TITLE": "Show net prices",
        "SPEC": "",
        "GITHUB_BASE_REF": "main",
        "RUNNER_TEMP": str(tmp_path),
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
    }
    done = project.run(*BASH, step["run"], **variables)
    assert done.returncode == 0, done.stderr
    assert "Show net prices" in (tmp_path / "spec").read_text()
    assert "APPROVE" in (tmp_path / "review.md").read_text()
