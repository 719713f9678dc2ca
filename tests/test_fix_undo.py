"""Every run that writes can be undone, by the command that it prints."""

import os
import re
import shlex
from copy import copy
from pathlib import Path

import pytest
from programs import fix, fixed
from test_fix_files import AFTER, BEFORE, SAVINGS, on_disk

ODD = 'tools/é "x" y.py'
SPARE = "def dump(rows):  \n    return rows[1:]\n\n"
SETTINGS = [
    {},
    {"core.autocrlf": "true"},
    {"core.autocrlf": "input", "core.safecrlf": "true"},
    {"apply.whitespace": "fix"},
    {"apply.whitespace": "error", "core.fileMode": "false"},
]


def state(project):
    return {file: (data, file.stat().st_mode & 0o100) for file, data in on_disk(project).items()}


def undo(project, report):
    done = project.run(*shlex.split(report["undo_command"]))
    assert done.returncode == 0, done.stderr


def saved_in_every_way():
    files = {f"{name} {ODD}": save(BEFORE + "print(1) \n") for name, save in SAVINGS.items()}
    return {path.replace("/", "-"): data for path, data in files.items()}


@pytest.mark.usefixtures("every_tag")
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_bytes_and_the_executable_bit_come_back(app, settings):
    files = saved_in_every_way() | {"app/spare.py": SPARE.encode()}
    app.write(files)
    for path in list(files)[::2]:
        (app.root / path).chmod(0o755)
    for key, value in settings.items():
        app.git("config", key, value)
    before = state(app)
    report = fix(app, "--worktree", "--unsafe-fixes", "--disable", "copy,exists", cwd="app")
    assert len(fixed(report)) == len(files) and not (app.root / "app/spare.py").exists()
    assert ("-c" in report["undo_command"].split()) == bool(settings)
    undo(app, report)
    assert state(app) == before


@pytest.mark.parametrize(
    ("attributes", "left_alone"),
    [
        ("-text", []),
        ("text=auto", ["mixed"]),
        ("text eol=lf", ["mixed"]),
        ("eol=crlf", sorted(SAVINGS.keys() - {"CRLF", "CR"})),
        ("ident", sorted(SAVINGS)),
        ("filter=absent", sorted(SAVINGS)),
    ],
)
def test_a_file_that_git_would_not_restore_is_left_alone(app, attributes, left_alone):
    app.commit({".gitattributes": f"*y.py {attributes}\n"})
    app.git("config", "core.eol", "crlf")
    app.write(saved_in_every_way() | {"main.py": BEFORE})
    before = state(app)
    report = fix(app, "--worktree", "--disable", "copy,exists")
    remaining = [each["path"] for each in report["findings"] if each["tag"] == "wrapper"]
    assert sorted(path.partition(" tools")[0] for path in remaining) == left_alone
    assert all(path in " ".join(report["notes"]) for path in remaining)
    undo(app, report)
    assert state(app) == before


def test_a_linked_worktree_keeps_its_patches_in_its_git_directory(app, tmp_path):
    app.git("worktree", "add", "-q", "--detach", str(tmp_path / "a b"))
    linked = copy(app)
    linked.root = tmp_path / "a b"
    linked.write({"main.py": BEFORE})
    [command] = re.findall("git apply .*", linked.gate("--fix").stdout)
    assert Path(shlex.split(command)[-1]).is_relative_to(app.root / ".git/worktrees")
    undo(linked, {"undo_command": command})
    assert linked.read("main.py") == BEFORE


def test_only_the_newest_twenty_are_kept(app):
    app.write({"main.py": BEFORE})
    first = Path(fix(app)["undo"])
    assert fix(app)["undo"] is None
    for number in range(25):
        first.with_name(f"19{number:02}.patch").touch()
    app.write({"main.py": BEFORE})
    last = Path(fix(app)["undo"])
    kept = sorted(first.parent.iterdir())
    assert (len(kept), kept[0].name, kept[-2:]) == (20, "1907.patch", [first, last])


def test_nothing_is_written_if_the_patch_cannot_be_saved(app):
    app.write({"main.py": BEFORE, ".git/ratchet-gate": "a file is in the way"})
    done = app.gate("--worktree", "--fix")
    assert (done.returncode, app.read("main.py")) == (2, BEFORE)
    assert "undo could not be saved" in done.stderr


def test_a_file_with_a_second_hard_link_is_left_alone(app, tmp_path):
    app.write({"main.py": BEFORE, "other.py": BEFORE})
    os.link(app.root / "main.py", tmp_path / "deployed.py")
    report = fix(app)
    assert (app.read("main.py"), app.read("other.py")) == (BEFORE, AFTER)
    assert "main.py is linked" in " ".join(report["notes"])
