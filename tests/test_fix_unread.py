"""No fix deletes a name that stands where the check has not looked."""

import gzip
import json
import os
import pickle

import pytest
from programs import IMPORT, WRAPPER, fix, fixed, output

pytestmark = pytest.mark.usefixtures("every_tag")

JOBS = "import json\n\n\ndef _nightly():\n    return json.dumps(3) + '!'\n\n\nprint('ready')\n"
CALLER = "from app.jobs import _nightly\n\nprint(_nightly())\n"
CONTROL = {"app/spare.py": "def _spare(rows):\n    return rows[:3]\n\n\nprint('ready')\n"}
HOLDERS = {
    "local/settings.py": CALLER,
    "local/jobs.csv": "03:00,app.jobs:_nightly\n",
    "local/le.reg": "run _nightly".encode("utf-16-le"),
    "local/be.reg": "run _nightly".encode("utf-16-be"),
    "local/book.ipynb": json.dumps({"source": "%run app/jobs.py\n_nightly()"}),
    "local/model.pkl": pickle.dumps("_nightly", protocol=2),
    "local/sub/run.py": CALLER,
    "tests/jobs.yaml": "job: app.jobs:_nightly\n",
    "tests/wide.py": CALLER.encode("utf-16"),
}
PASSED_OVER = {
    "local/node_modules/a/b.js": CALLER,
    "local/env/pyvenv.cfg": "",
    "local/env/bin/tool": CALLER,
    "local/target/CACHEDIR.TAG": "",
    "local/target/a.txt": CALLER,
    "local/.mypy_cache/jobs.json": CALLER,
    "local/__pycache__/jobs.pyc": CALLER,
    "local/other.txt": "run_nightly, _nightly_too",
}


@pytest.fixture
def jobs(app):
    app.commit({".gitignore": "local\n", "main.py": "import app.jobs\n"})
    app.stage({"app/jobs.py": JOBS, **CONTROL})
    return app


def assert_left_out(report, cause):
    assert fixed(report) == ["_spare"]
    assert [each["fix"] for each in report["findings"] if each["symbol"] == "_nightly"] == [None]
    assert cause in " ".join(report["notes"])


@pytest.mark.parametrize("path", HOLDERS)
def test_a_name_in_any_file_keeps_the_code(jobs, path):
    jobs.write({path: HOLDERS[path], "local/sub/.git/HEAD": "_spare"})
    assert "-def _nightly" not in jobs.gate("--staged", "--diff").stdout
    assert_left_out(fix(jobs, "--staged", "--unsafe-fixes"), f"{path} names `_nightly`")


def test_environments_caches_and_odd_files_are_passed_over(jobs):
    jobs.write(PASSED_OVER)
    jobs.git("worktree", "add", "-q", "--detach", "local/other")
    jobs.write({"local/other/main.py": CALLER})
    os.mkfifo(jobs.root / "local/pipe")
    (jobs.root / "local/loop").symlink_to("loop")
    (jobs.root / "local/up").symlink_to("..")
    assert fixed(fix(jobs)) == ["_nightly", "_spare"]


def test_an_environment_in_the_root_hides_nothing(jobs):
    jobs.write({"pyvenv.cfg": "", "local/settings.py": CALLER})
    assert_left_out(fix(jobs, "--staged"), "local/settings.py")


def test_a_link_to_an_outside_file_is_searched(jobs, tmp_path):
    (tmp_path / "outside").write_text(CALLER)
    (jobs.root / "jobs.cfg").symlink_to(tmp_path / "outside")
    assert_left_out(fix(jobs), "jobs.cfg")


def test_an_edit_that_git_is_told_to_overlook_is_searched(jobs):
    jobs.git("update-index", "--assume-unchanged", "main.py")
    jobs.write({"main.py": CALLER})
    assert_left_out(fix(jobs), "main.py")


@pytest.mark.parametrize("on_disk", [None, "nothing\n"], ids=["absent", "edited"])
def test_data_that_only_git_has_is_searched(jobs, on_disk):
    jobs.stage({"jobs.csv": HOLDERS["local/jobs.csv"]})
    if on_disk is None:
        jobs.git("update-index", "--skip-worktree", "jobs.csv")
    jobs.write({"jobs.csv": on_disk})
    assert_left_out(fix(jobs, "--staged"), "jobs.csv")


def test_the_staged_version_keeps_what_only_it_calls(jobs):
    jobs.stage({"main.py": CALLER})
    jobs.write({"main.py": "import app.jobs\n", "app/spare.py": CONTROL["app/spare.py"] + "1\n"})
    assert_left_out(fix(jobs), "the staged version of main.py")


def test_a_committed_call_counts_only_in_another_file(jobs):
    jobs.commit({"main.py": CALLER, "app/spare.py": CONTROL["app/spare.py"] + "_spare([])\n"})
    jobs.write({"main.py": "import app.jobs\n", **CONTROL})
    assert_left_out(fix(jobs), "the staged version of main.py")


def test_a_look_up_in_an_unread_file_keeps_the_code(jobs):
    jobs.write({"local/run.py": "from app import jobs\ngetattr(jobs, '_' + input())()\n"})
    assert_left_out(fix(jobs), "local/run.py looks names up in app/jobs.py")


def test_an_unread_file_may_put_the_name_together(jobs):
    jobs.write({"local/run.py": "getattr(module, '_night' + 'ly')()\n"})
    assert_left_out(fix(jobs), "may put `_nightly` together")


def test_an_unread_patch_in_the_wrappers_module_keeps_it_for_callers_abroad(jobs):
    views = f"from app import store\n{WRAPPER.replace('load', 'store.load')}"
    jobs.stage({"app/views.py": views, "main.py": "from app.views import _fetch\n_fetch('a')\n"})
    jobs.write({"tests/test_views.py": "patch('app.views.store')\n"})
    assert "may replace `store`" in " ".join(fix(jobs, "--staged", "--unsafe-fixes")["notes"])


def test_a_saved_patch_hides_no_finding(jobs):
    jobs.write({"fix.patch": jobs.gate("--diff").stdout})
    assert "_spare" in [each.symbol for each in jobs.check(scope="worktree").findings]


def test_a_chain_stays_below_what_is_left_out(jobs):
    jobs.stage({"app/jobs.py": JOBS.replace("'!'", "_mark()") + "def _mark():\n    return '!'\n"})
    jobs.write({"local/settings.py": CALLER})
    assert_left_out(fix(jobs), "`_mark` was left out: the unused code that uses it stays")


@pytest.mark.parametrize(
    "taker",
    [
        "from app.jobs import *",
        "import app.jobs\napp.jobs.json",
        "import xml\nxml.dom.Node",
        "%run app/jobs.py",
    ],
)
def test_an_import_stays_if_an_unread_file_may_take_it(jobs, taker):
    jobs.write({"local/settings.py": taker})
    assert "_nightly" in fixed(fix(jobs)) and "import json" in jobs.read("app/jobs.py")


def test_an_unread_patch_of_the_callee_keeps_the_wrapper(jobs):
    jobs.write({"main.py": f"{IMPORT}{WRAPPER}print(_fetch('a'))\n", "local/a.md": "load it"})
    assert "-def _fetch" in jobs.gate("--worktree", "--diff").stdout
    jobs.write({"local/settings.py": "import app.store\napp.store.load = print\n"})
    assert "may replace `load`" in " ".join(fix(jobs)["notes"])


def test_a_compressed_pickle_may_name_anything(jobs):
    jobs.write({"local/model.pkl.gz": gzip.compress(HOLDERS["local/model.pkl"])})
    report = fix(jobs)
    assert not fixed(report) and "local/model.pkl.gz is a compressed" in report["notes"][-1]


def test_a_tree_past_the_limit_gets_only_unsafe_fixes(jobs):
    jobs.write({"local/settings.py": CALLER, "local/huge.bin": b""})
    os.truncate(jobs.root / "local/huge.bin", 501_000_000)
    report = fix(jobs)
    assert not fixed(report) and "over 500 MB" in report["notes"][-1]
    assert_left_out(fix(jobs, "--worktree", "--unsafe-fixes"), "local/settings.py")


@pytest.fixture(params=["pre-commit", "prek"])
def run_hook(request, jobs):

    def run(*entries):
        common = {"name": "a", "language": "system", "pass_filenames": False, "verbose": True}
        hooks = [{"id": "a", "entry": each, **common} for each in (*entries, "ratchet-gate --fix")]
        settings = {"repos": [{"repo": "local", "hooks": hooks}]}
        jobs.write({".pre-commit-config.yaml": json.dumps(settings)})
        jobs.git("add", ".pre-commit-config.yaml")
        return jobs.run(request.param, "run").stdout

    return run


@pytest.mark.parametrize("earlier", [[], ["sh -c 'echo >>main.py; git add main.py'"]], ids=len)
def test_the_hook_keeps_what_an_edit_that_is_set_aside_calls(jobs, run_hook, earlier):
    jobs.stage({"main.py": "import app.jobs\n" + "#\n" * 9})
    jobs.write({"main.py": CALLER + "#\n" * 9})
    said = run_hook(*earlier)
    assert "an unstaged edit names `_nightly`" in said and "_spare" not in jobs.read("app/spare.py")
    assert output(jobs) == "ready\n3!\n"


@pytest.mark.parametrize("command", ["add", "restore"])
def test_the_hook_fixes_a_file_once_it_has_no_unstaged_edits(jobs, run_hook, command):
    jobs.stage({"app/jobs.py": JOBS + "#\n" * 9})
    jobs.write({"app/jobs.py": JOBS + "#\n" * 9 + "print(json)\n"})
    assert "app/jobs.py has unstaged edits" in run_hook()
    jobs.git(command, "app/jobs.py")
    run_hook()
    assert "_nightly" not in jobs.read("app/jobs.py") and "ready" in output(jobs)


def test_the_hook_gives_the_command_if_it_cannot_search_the_edits(jobs, run_hook):
    jobs.stage({"model.pkl": pickle.dumps("daily")})
    jobs.write({"model.pkl": pickle.dumps("_nightly")})
    assert "Run `ratchet-gate --staged --fix`" in run_hook() and jobs.read("app/jobs.py") == JOBS


def test_a_runner_whose_folder_is_out_of_sight_gives_the_command(jobs, tmp_path):
    report = fix(jobs, "--staged", PRE_COMMIT="1", PRE_COMMIT_HOME=str(tmp_path / "absent"))
    assert not fixed(report) and "Run `ratchet-gate --staged --fix`" in report["notes"][-1]
