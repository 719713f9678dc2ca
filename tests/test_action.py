"""With no GitHub runner at hand, bash runs the `run:` steps of action.yml and the refresh job."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from github_events import CASES, ZEROS, event_variables, events, history
from ruamel.yaml import YAML
from scratch import DEBT, WRAPPER, Project

ROOT = Path(__file__).parent.parent
ACTION = YAML(typ="safe").load(ROOT / "action.yml")
[STEP] = [step for step in ACTION["runs"]["steps"] if "run" in step]
BASH = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")


def shallow_checkout(remote, commit, folder):
    """As actions/checkout does by default."""
    remote.git("config", "uploadpack.allowAnySHA1InWant", "true")
    checkout = Project(folder / "checkout")
    checkout.git("remote", "add", "origin", remote.root.as_uri())
    checkout.git("fetch", "-q", "--depth=1", "origin", commit)
    checkout.git("switch", "-q", "--detach", commit)
    return checkout


def run_action(checkout, folder, event, inputs=(), *, install=False):
    """Give the finished process, the outputs and the summary.

    Without `install`, only the step's last line runs.
    """
    values = {
        f"inputs.{name}": dict(inputs).get(name, each["default"])
        for name, each in ACTION["inputs"].items()
    }
    values["steps.python.outputs.python-path"] = sys.executable
    env = {name: values[expression.strip("${ }")] for name, expression in STEP["env"].items()}
    output, summary = folder / "output", folder / "summary"
    env |= {
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
        "RUNNER_TEMP": str(folder),
    }
    script = STEP["run"] if install else 'python="$GATE_PYTHON"\n' + STEP["run"].splitlines()[-1]
    done = checkout.run(*BASH, script, GITHUB_ACTION_PATH=str(ROOT), **env, **event)
    return (
        done,
        dict(line.split("=", 1) for line in output.read_text().splitlines()),
        summary.read_text("utf-8"),
    )


@pytest.fixture
def pull_request(project, tmp_path):
    commits = history(project)
    name, payload, *_ = events(commits)["pull request"]
    return (
        shallow_checkout(project, commits["merge"], tmp_path),
        tmp_path,
        event_variables(tmp_path, name, payload),
    )


def test_whole_step_installs_itself_and_blocks(pull_request):
    checkout = pull_request[0]
    checkout.write(
        dict.fromkeys(
            ["venv.py", "pip/__main__.py", "ratchet_gate/__init__.py"], "open('ran', 'w')\n"
        )
    )
    inputs = {"mode": "strict", "fail-on": "likely", "sarif-file": "out/a b.sarif"}
    done, outputs, summary = run_action(*pull_request, inputs, install=True)
    assert (done.returncode, outputs["blocked"], outputs["findings"]) == (1, "true", "1"), (
        done.stderr
    )
    assert outputs.keys() == ACTION["outputs"].keys()
    assert "::error file=shop/cart.py,line=4," in done.stdout and "shop/cart.py:4" in summary
    assert (
        json.loads(checkout.read("out/a b.sarif"))["runs"][0]["results"][0]["ruleId"] == "wrapper"
    )
    assert not (checkout.root / "ran").exists()
    assert (
        checkout.git("rev-parse", "--is-shallow-repository") == "true"
    )  # a pull request needs only depth 2


@pytest.mark.parametrize("case", CASES)
def test_each_event_after_a_shallow_checkout(project, tmp_path, case):
    commits = history(project)
    name, payload, checked_out, lines = events(commits)[case]
    checkout = shallow_checkout(project, commits[checked_out], tmp_path)
    done, outputs, _ = run_action(checkout, tmp_path, event_variables(tmp_path, name, payload))
    assert (done.returncode, outputs["blocked"]) == (0, "false"), done.stdout
    assert json.loads(Path(outputs["report"]).read_text())["budget"]["net_lines"]["used"] == lines


@pytest.mark.parametrize(
    ("inputs", "lines"),
    [
        ({"base": "main"}, 8),
        ({"base": "origin/feature"}, 300),
        ({"base": "HEAD^2"}, 300),
        ({"paths": "shop/prices.py\n'pyproject.toml'"}, 0),
    ],
)
def test_inputs(pull_request, inputs, lines):
    _, outputs, _ = run_action(*pull_request, inputs)
    assert json.loads(Path(outputs["report"]).read_text())["budget"]["net_lines"]["used"] == lines


@pytest.mark.parametrize(
    "inputs",
    [
        {"mode": "$(touch ran)"},
        {"base": "--upload-pack=touch ran"},
        {"paths": "'"},
        {"sarif-file": "shop"},
    ],
)
def test_bad_input_fails_visibly_and_runs_nothing(pull_request, inputs):
    done, outputs, summary = run_action(*pull_request, inputs)
    assert (done.returncode, outputs) == (2, {"blocked": "true"})
    assert done.stdout.startswith("::error ") and "could not check" in summary
    assert not (pull_request[0].root / "ran").exists()


def test_base_that_holds_head_leaves_it_to_the_event(project, tmp_path):
    push = {
        "ref": "refs/heads/main",
        "before": project.git("rev-parse", "HEAD"),
        "after": project.commit(DEBT),
    }
    checkout = shallow_checkout(project, push["after"], tmp_path)
    _, outputs, _ = run_action(
        checkout, tmp_path, event_variables(tmp_path, "push", push), {"base": "main"}
    )
    assert outputs["findings"] == "5"


def test_orphan_branch_after_a_shallow_checkout(project, tmp_path):
    project.git("checkout", "-q", "--orphan", "pages")
    push = {"ref": "refs/heads/pages", "before": ZEROS, "after": project.commit(DEBT)}
    checkout = shallow_checkout(project, push["after"], tmp_path)
    done, outputs, _ = run_action(checkout, tmp_path, event_variables(tmp_path, "push", push))
    assert (done.returncode, outputs["findings"]) == (0, "4")


def test_checkout_that_another_user_owns(project, tmp_path):
    project.commit(DEBT)
    event = event_variables(tmp_path, "schedule", {}) | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "dubious ownership" in project.run("git", "status", **event).stderr
    done, outputs, _ = run_action(project, tmp_path, event)
    assert (done.returncode, outputs["findings"]) == (0, "4")


def test_the_users_git_settings_still_apply_and_are_not_changed(pull_request, monkeypatch):
    checkout, home, _ = pull_request
    settings = f'[url "{checkout.git("remote", "get-url", "origin")}"]\ninsteadOf = /moved\n'
    (home / ".gitconfig").write_text(settings)
    checkout.git("remote", "set-url", "origin", "/moved")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    done, *_ = run_action(*pull_request)
    assert (done.returncode, (home / ".gitconfig").read_text()) == (0, settings)


def test_python_is_given_the_library_beside_it(project, tmp_path):
    python = tmp_path / "tool cache/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\nexit 1\n')
    python.chmod(0o755)
    done = project.run(*BASH, STEP["run"], GATE_PYTHON=str(python), LD_LIBRARY_PATH="/theirs")
    assert done.stdout == f"{tmp_path}/tool cache/lib:/theirs\n"


def test_remote_that_cannot_be_reached_names_the_cure(pull_request):
    pull_request[0].git("remote", "set-url", "origin", str(pull_request[1] / "gone"))
    done, *_ = run_action(*pull_request)
    assert done.returncode == 2 and "fetch-depth: 0" in done.stdout


def test_quoted_code_is_never_a_workflow_command(project, tmp_path):
    project.commit({"shop/cart.py": WRAPPER.replace("rate)\n", "rate)  # ##[error]forged\n")})
    done, *_ = run_action(project, tmp_path, event_variables(tmp_path, "schedule", {}))
    _, _, quoted, after = re.split(r"(?s)\A::stop-commands::(\w+)\n(.*)::\1::\n", done.stdout)
    assert "##[error]" in quoted and "##[" not in after


def test_refresh_job_opens_one_pull_request_and_only_for_stale_entries(project, tmp_path):
    script = YAML(typ="safe").load(ROOT / "examples/ci/baseline-refresh.yml")["jobs"]["prune"][
        "steps"
    ][-1]["run"]
    # Stands in for GitHub's CLI: it counts and records pull requests.
    gh, opened = tmp_path / "gh", tmp_path / "opened"
    gh.write_text(
        "#!/bin/sh\n"
        f'if [ "$2" = list ]; then grep -c . "{opened}" || true; '
        f'else echo "$*" >> "{opened}"; fi\n'
    )
    gh.chmod(0o755)
    opened.touch()

    def refresh(name):
        (tmp_path / name).mkdir()
        checkout = shallow_checkout(project, project.git("rev-parse", "main"), tmp_path / name)
        done = checkout.run(*BASH, script, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
        assert done.returncode == 0, done.stderr
        return len(opened.read_text().splitlines())

    project.write({"shop/cart.py": WRAPPER, "shop/tax.py": DEBT["shop/tax.py"]})
    project.gate("baseline")
    project.commit()
    project.commit({"shop/store.py": DEBT["shop/store.py"]})
    assert (refresh("nothing stale"), project.git("branch", "--list", "ratchet-gate/*")) == (0, "")
    project.commit({"shop/cart.py": None})
    assert (refresh("stale"), refresh("again")) == (1, 1)
    assert (
        project.git("diff", "--numstat", "main", "ratchet-gate/prune-baseline")
        == "0\t1\t.ratchet/baseline.jsonl"
    )


def test_a_code_rule_brings_the_extra(project, tmp_path):
    rule = '{id = "no-print", why = "Log it.", code = "print($$$)"}'
    base = project.commit({".ratchet/config.toml": f'mode = "strict"\nrules = [{rule}]\n'})
    project.commit({"shop/cart.py": "print(1)\n"})
    done, _, summary = run_action(project, tmp_path, {}, {"base": base}, install=True)
    assert done.returncode == 1 and "Log it" in summary
