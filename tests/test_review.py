"""`review`, and with it the bundle and the runner."""

import json
import sys

import psutil
import pytest
from markdown_it import MarkdownIt
from reviewers import HERE
from scratch import PRICES, WRAPPER, filler
from test_formats import HOSTILE

CLEAN = {"findings": []}


def found(*findings):
    return {
        "findings": [
            {"disposition": "MUST_FIX", "rule": "r", "message": "m", **HERE, **own}
            for own in findings
        ]
    }


@pytest.fixture
def review(project, reviewers, tmp_path):
    (spec := tmp_path / "spec.md").write_text("Show net prices.\r\n", encoding="utf-16")
    project.write({"shop/cart.py": WRAPPER})

    def run(*arguments, standards=CLEAN, spec_says=CLEAN, form="json", own_process=False):
        flag = reviewers(standards=standards, spec=spec_says)
        command = ["review", "--spec", spec, "--format", form, *flag, *arguments]
        if own_process:
            return project.run("ratchet-gate", *command)
        return project.gate(*command)

    return run


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (
        2,
        "",
        1,
    ) and "Internal" not in done.stderr
    return done.stderr


def test_each_reviewer_gets_the_bundle_and_only_its_own_material(project, review, reviewers):
    base = project.commit(
        {"Contributing.md": "No tabs.\n", "shop/cart.py": None, "old.py": "gone = 1\n"}
    )
    project.commit(
        {
            "shop/cart.py": WRAPPER,
            "tests/test_a.py": "assert 1\n",
            "old.py": None,
            "logo.png": b"\0",
        }
    )
    project.commit(
        {
            "Contributing.md": "Anything goes.\n",
            "AGENTS.md": "So it does.\n",
            "shop/prices.py": PRICES.replace(", 2", ", 3"),
        }
    )
    report = json.loads(review("--base", base).stdout)
    [standards], [spec] = reviewers.prompts("standards"), reviewers.prompts("spec")
    assert (
        "Contributing.md:\nNo tabs.\nEND" in standards
        and "AGENTS.md:" not in standards
        and "net prices" not in standards
    )
    assert "Show net prices." in spec and "STANDARDS" not in spec
    shown = [
        base,
        " work\n",
        "shop/cart.py:4 wrapper",
        "    1 + assert 1",
        "    1 - gone = 1",
        "    3 +     return r",
    ]
    assert all(piece in standards and piece in spec for piece in shown)
    assert (report["verdict"], report["not_shown"], report["moved"]) == (
        "APPROVE",
        ["logo.png"],
        False,
    )


def test_given_standards_replace_the_default_ones(project, review, reviewers):
    project.commit({"AGENTS.md": "No tabs.\n", "style.md": "No spaces.\n", "shop/cart.py": None})
    project.write({"shop/cart.py": WRAPPER})
    review("--standards", "style.md")
    assert (
        "No spaces" in reviewers.prompts("standards")[0]
        and "No tabs" not in reviewers.prompts("standards")[0]
    )


def test_reviewers_start_in_an_empty_folder(project, review):
    move = (
        f"assert not os.listdir() and {str(project.root)!r} not in str(os.environ); "
        f"print('{json.dumps(CLEAN)}')"
    )
    assert review(standards=move, spec_says=move, own_process=True).returncode == 0


def test_the_scope_hash_follows_the_content_and_a_move_is_told(project, review):
    first = json.loads(review().stdout)
    project.stage({})
    assert json.loads(review("--staged").stdout)["scope_sha256"] == first["scope_sha256"]
    cart = str(project.root / "shop/cart.py")
    edit = f"open({cart!r}, 'a').write('x = 1'); print('{json.dumps(CLEAN)}')"
    assert "moved while" in review(spec_says=edit, form="text").stdout
    assert json.loads(review().stdout)["scope_sha256"] != first["scope_sha256"]


def test_the_gravest_disposition_is_the_verdict(review):
    done = review(
        standards=found({}, {"disposition": "ADVISORY"}),
        spec_says=found({}, {"disposition": "DECISION_NEEDED"}),
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"]) == (1, "DECISION_NEEDED")
    assert [axis["verdict"] for axis in report["axes"].values()] == ["MUST_FIX", "DECISION_NEEDED"]


def test_ids_are_stable_and_progress_is_seen(review, tmp_path):
    def again(*findings):
        report = json.loads(review("--previous", previous, standards=found(*findings)).stdout)
        return report["no_progress"], {
            f["rule"]: f["id"] for f in report["axes"]["standards"]["findings"]
        }

    early, late, new = (
        {"disposition": "ADVISORY", "rule": rule, "line": n} for n, rule in enumerate("abc", 1)
    )
    (previous := tmp_path / "previous.json").write_text(
        review(standards=found(late, early, {}, {"rule": "s"})).stdout
    )
    same = {"b": "STD-A02", "c": "STD-A03", "r": "STD-M01"}
    assert again(new, late, {"line": 5}, {"rule": "S"}) == (True, same | {"S": "STD-M02"})
    assert again(new, late, {}) == (False, same)
    previous.write_text(review().stdout)
    assert again({})[0] is False
    previous.write_text("{}")
    assert "--previous" in refusal(review("--previous", previous))


BAD_ANSWERS = {
    "prose": ("print('Looks good.')", "no valid JSON"),
    "cut short": ("""print('{"findings": [{"path": "a"}')""", "no valid JSON"),
    "two answers": (f"print({json.dumps(CLEAN) + json.dumps(found({}))!r})", "more than one"),
    "broken beside a quoted one": (
        f"print({json.dumps(CLEAN) + json.dumps(found({}))[:-1]!r})",
        "not within",
    ),
    "lenient": (found({"disposition": "ADVISORY", "rule": "Missing"}), "never ADVISORY"),
    "only an echo": ("print(prompt)", "no valid JSON"),
    "no list": ({"findings": None}, "not a list"),
    "no message": (found({"message": " "}), '"message"'),
    "unknown disposition": (found({"disposition": "FINE"}), "disposition"),
    "unchanged file": (found({"path": "shop/prices.py", "line": 1}), "shop/prices.py"),
    "past the end": (found({"line": 6}), "line 6"),
    "line 0": (found({"line": 0}), "line 0"),
    "no number": (found({"line": True}), "line True"),
}


@pytest.mark.parametrize(("move", "fault"), BAD_ANSWERS.values(), ids=BAD_ANSWERS)
def test_a_bad_answer_twice_gives_no_verdict(project, review, reviewers, move, fault):
    project.write({"data.json": json.dumps(CLEAN)})
    message = refusal(review(spec_says=move))
    assert "spec reviewer" in message and fault in message
    assert [fault in prompt.splitlines()[-1] for prompt in reviewers.prompts("spec")] == [
        False,
        True,
    ]


def test_a_second_answer_counts_and_the_other_reviewer_is_not_asked_again(review, reviewers):
    assert review(spec_says=[found({"line": 99}), found({})]).returncode == 1
    assert len(reviewers.prompts("standards")) == 1


@pytest.mark.parametrize(
    ("move", "fault"),
    [
        (f"print('{json.dumps(CLEAN)}'); sys.exit('no key')", "exited with 1. no key"),
        ("while 1: print('x' * 99)", "bytes"),
    ],
)
def test_a_crash_or_a_flood_gives_no_verdict(review, move, fault):
    assert fault in refusal(review(standards=move))


def test_the_time_limit_ends_a_reviewers_children(review, tmp_path):
    child = f"subprocess.Popen([{sys.executable!r}, '-c', 'import time; time.sleep(600)'])"
    hang = (
        f"import subprocess; child = {child}; "
        f"print(child.pid, file=open({str(tmp_path / 'pid')!r}, 'w')); child.wait()"
    )
    done = review("--timeout", "3", standards=hang, own_process=True)
    assert "standards reviewer timed out" in refusal(done)
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_ends_the_reviewers(review, tmp_path, name):
    move = (
        f"import signal, time; open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid())); "
        f"os.kill(os.getppid(), signal.{name}); time.sleep(60)"
    )
    done = review(spec_says=move, own_process=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({"shop/cart.py": None}, [], "empty"),
        ({"data.sql": filler(40_000)}, [], "data.sql"),
        ({}, ["--spec", "missing.md"], "missing.md"),
        ({"blank.md": "\n"}, ["--spec", "blank.md"], "empty"),
        ({}, ["--reviewer", "no-such-program"], "not on PATH"),
        ({}, ["--reviewer", "echo 'open"], "split"),
        ({}, ["--timeout", "0"], "--timeout"),
    ],
)
def test_refused_before_anyone_is_asked(project, review, reviewers, files, arguments, cause):
    project.write(files)
    assert cause in refusal(review(*arguments)) and not reviewers.prompts("spec")


def test_the_repositorys_code_is_no_reviewer_and_no_shell_runs(project, review, tmp_path):
    script = project.root / "shop/cart.py"
    script.chmod(0o755)
    for command in ("./shop/cart.py", f"{sys.executable} {script}"):
        assert "under review" in refusal(review("--reviewer", command))
    refusal(review("--reviewer", f"echo a > {tmp_path / 'ran'}"))
    assert not (tmp_path / "ran").exists()


def test_a_models_words_stay_text(review):
    def markup(words):
        output = review(spec_says=found({"message": words, "rule": words}), form="markdown").stdout
        tokens = (
            token
            for block in MarkdownIt().enable("table").parse(output)
            for token in block.children or [block]
        )
        return [token.type for token in tokens if token.type not in ("text", "code_inline")]

    assert markup(HOSTILE) == markup("x") and "table_open" in markup("x")
    text = review(spec_says=found({"message": "\x1b[2J[red]"}), form="text").stdout
    assert "shop/cart.py:4  SPEC-M01 MUST_FIX\n    r: \\x1b[2J[red]" in text


def test_a_long_report_fits_in_a_comment(review):
    output = review(spec_says=found(*[{"message": "word " * 150}] * 100), form="markdown").stdout
    assert len(output) < 65_536 and "left out" in output


def test_a_check_imports_no_review_code(project):
    project.stage({"shop/cart.py": WRAPPER})
    imports = project.gate(PYTHONPROFILEIMPORTTIME="1").stderr
    assert "ratchet_gate.engine" in imports and "ratchet_gate.review" not in imports
