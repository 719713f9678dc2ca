"""What `--fix` and `--diff` do to files, in each scope."""

import errno
import os
import subprocess
from pathlib import Path

import pytest
from programs import COPY, IMPORT, WRAPPER, fix, fixed, output

BEFORE = f'# café\n{IMPORT}\n\n{WRAPPER}\n\nprint( "é", _fetch(name="a") )  # odd\n'
AFTER = f'# café\n{IMPORT}\n\nprint( "é", load(path="a") )  # odd\n'
STRICT = ("--mode", "strict", "--fail-on", "likely")
CALLER = 'from main import _fetch\n\n_fetch("b")\n'
OTHER = f"{IMPORT}{COPY}print(_pretty(1), load)\n"
TWO_FILES = {"app/views.py": IMPORT + WRAPPER, "main.py": CALLER.replace("main", "app.views")}
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: f"# coding: latin-1\n{text}".encode("latin-1"),
    "no final newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace("    ", "\t").replace("( ", "(\t").encode(),
    "form feed": lambda text: text.replace("\nprint", "\n\f\nprint").encode(),
}


def on_disk(project):
    files = [each for each in project.root.rglob("*") if ".git" not in each.parts]
    return {each: each.read_bytes() for each in files if each.is_file()}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_other_bytes_and_the_mode_stay(app, save):
    app.write({"main.py": save(BEFORE)})
    file = app.root / "main.py"
    file.chmod(0o750)
    fix(app)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (save(AFTER), 0o750)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (f'{WRAPPER}"""Text."""\n{IMPORT}_fetch("a")\n', "become a docstring"),
        (f'{WRAPPER}# coding: latin-1\n{IMPORT}_fetch("a")\n', "another encoding"),
    ],
)
def test_a_fix_that_proves_unsound_costs_no_other_its_turn(app, source, reason):
    app.write({"main.py": source, "other.py": OTHER})
    report = fix(app)
    assert (fixed(report), app.read("main.py")) == (["_pretty"], source)
    assert reason in " ".join(report["notes"])


def test_with_autocrlf_the_patch_applies_and_the_fix_keeps_the_line_ends(app):
    app.git("config", "core.autocrlf", "true")
    crlf = SAVINGS["CRLF"]
    app.stage({"main.py": crlf(BEFORE)})
    patch = subprocess.run(["ratchet-gate", "--diff"], cwd=app.root, capture_output=True).stdout
    assert fixed(fix(app, "--staged")) == ["_fetch"]
    assert (app.root / "main.py").read_bytes() == crlf(AFTER)
    app.write({"main.py": crlf(BEFORE)})
    subprocess.run(["git", "apply"], cwd=app.root, input=patch, check=True)
    assert (app.root / "main.py").read_bytes() == crlf(AFTER)


@pytest.mark.usefixtures("every_tag")
def test_the_patch_gives_what_the_fix_gives(app):
    app.git("config", "diff.noprefix", "true")
    odd = 'tools/é "x"\ty.py'
    app.stage({odd: BEFORE.rstrip(), "app/spare.py": "def dump(rows):\n    return rows[1:]\n"})
    untouched = on_disk(app)
    patch = app.gate("--diff", "--unsafe-fixes", cwd="app").stdout
    assert on_disk(app) == untouched
    assert len(fixed(fix(app, "--staged", "--unsafe-fixes", cwd="app"))) == 2
    expected = on_disk(app)
    app.git("checkout", "--", ".")
    subprocess.run(["git", "apply"], cwd=app.root, input=patch.encode(), check=True)
    assert on_disk(app) == expected


def test_paths_choose_the_findings_but_every_caller_is_rewritten(app):
    app.write(TWO_FILES | {"other.py": OTHER})
    before = output(app)
    assert fixed(fix(app, "--worktree", "views.py", cwd="app")) == ["_fetch"]
    assert output(app) == before and "_pretty" in app.read("other.py")


@pytest.mark.parametrize("unstaged", [{"main.py": BEFORE + "print(1)\n"}, {"new.py": CALLER}])
def test_work_that_was_not_checked_is_neither_overwritten_nor_broken(app, unstaged):
    app.stage({"main.py": BEFORE})
    app.write(unstaged)
    untouched = on_disk(app)
    report = fix(app, "--staged")
    assert (fixed(report), on_disk(app)) == ([], untouched)
    assert next(iter(unstaged)) in " ".join(report["notes"])


def test_a_link_gives_its_target_a_second_name(app):
    app.write({"main.py": BEFORE, "other.py": CALLER.replace("main", "link")})
    (app.root / "link.py").symlink_to("main.py")
    assert fixed(fix(app)) == []
    app.write({"other.py": None})
    assert "link.py names `_fetch`" in " ".join(fix(app)["notes"])


def test_git_blocks_until_it_has_the_fix(app):
    app.stage({"main.py": BEFORE})
    done = app.gate("--staged", "--fix", *STRICT)
    assert done.returncode == 1 and "git add -- main.py" in done.stdout
    assert app.git("show", ":main.py") == BEFORE.strip()
    app.write({"main.py": BEFORE})
    assert app.gate("--worktree", "--fix", *STRICT).returncode == 0


def test_a_range_is_fixed_only_where_it_is_checked_out(app):
    app.commit({"main.py": BEFORE})
    scope = ("--base", "HEAD^", "--head", "HEAD")
    assert (fixed(fix(app, *scope)), app.read("main.py")) == (["_fetch"], AFTER)
    assert fixed(fix(app, *scope)) == []


def test_a_merge_fixes_only_what_it_adds_itself(app):
    app.git("checkout", "-qb", "side")
    app.commit({"other.py": OTHER})
    app.git("checkout", "-q", "main")
    app.git("merge", "-q", "--no-ff", "--no-commit", "side")
    app.stage({"main.py": BEFORE})
    assert fixed(fix(app, "--staged")) == ["_fetch"]


def test_an_audit_keeps_public_names(app):
    public = (IMPORT + WRAPPER + "_fetch(1)\n").replace("_fetch", "fetch")
    guarded = public + 'if __name__ == "__main__":\n    pass\n'
    app.commit({"app/views.py": guarded, "scripts/show.py": guarded})
    assert fixed(fix(app, "--all")) == []
    report = fix(app, "--all", "--unsafe-fixes")
    assert [each["path"] for each in report["fixed"]] == ["scripts/show.py"]


def test_a_full_disk_changes_nothing(app, monkeypatch):
    app.write(TWO_FILES)
    untouched = on_disk(app)
    written = []

    def fill_up(handle):
        written.append(handle)
        if len(written) == 5:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    done = app.gate("--worktree", "--fix")
    assert (done.returncode, on_disk(app)) == (2, untouched)
    assert "Nothing was fixed" in done.stderr


def test_ctrl_c_between_two_files_changes_nothing(app, monkeypatch):
    app.write(TWO_FILES)
    untouched = on_disk(app)
    rename = Path.replace
    renamed = []

    def interrupt(file, target):
        renamed.append(target)
        if len(renamed) == 2:
            raise KeyboardInterrupt
        return rename(file, target)

    monkeypatch.setattr(Path, "replace", interrupt)
    assert (app.gate("--worktree", "--fix").returncode, on_disk(app)) == (130, untouched)


def test_a_check_plans_but_never_loads_the_rewriting_code(app):
    app.stage({"main.py": BEFORE})
    done = app.gate(PYTHONPROFILEIMPORTTIME="1")
    assert "--fix" in done.stdout and "ratchet_gate.planning.redirect" in done.stderr
    assert "ratchet_gate.fix" not in done.stderr
