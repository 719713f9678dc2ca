"""The list of the tags that a baseline covers, and `baseline --add`."""

import json

import pytest
from scratch import DEBT, WRAPPER, found
from test_stored_formats import BASELINE as RELEASED_BASELINE
from test_stored_formats import FILES as RELEASED_PROJECT

from ratchet_gate import GateError
from ratchet_gate.cli import storage
from ratchet_gate.detectors import TAGS
from ratchet_gate.git.repository import find_repository
from ratchet_gate.policy.baseline_tags import FIRST_EIGHT

BASELINE = ".ratchet/baseline.jsonl"
LIST = ".ratchet/baseline-tags.json"
EVERY_TAG = set(TAGS)
BUT_WRAPPER = EVERY_TAG - {"wrapper"}


def listing(tags):
    return json.dumps({"version": 1, "tags": sorted(tags)})


def listed(project):
    return set(json.loads(project.read(LIST))["tags"])


def entry_tags(project):
    return sorted(json.loads(line)["tag"] for line in project.read(BASELINE).splitlines())


def audit(project):
    return project.check(scope="all", mode="strict", fail_on="heuristic")


def succeeds(project, *arguments, **env):
    done = project.gate(*arguments, **env)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def uncovered(project):
    project.commit({"shop/cart.py": WRAPPER, BASELINE: "", LIST: listing(BUT_WRAPPER)})
    return project


def test_an_uncovered_tag_is_shown_and_blocks_no_audit(uncovered):
    result = audit(uncovered)
    assert (found(result), result.blocked) == (["wrapper shop/cart.py:4 _net"], False)
    [note] = result.notes
    assert "`ratchet-gate baseline --add wrapper`" in note
    verdict = succeeds(uncovered, "--all", "--mode", "strict").splitlines()[-1]
    assert "baseline --add wrapper" in verdict
    assert "--fail-on" not in verdict


def test_an_uncovered_tag_still_blocks_a_commit(uncovered):
    files = {"shop/till.py": WRAPPER.replace("_net", "_plain")}
    result = uncovered.judge(files, mode="strict", fail_on="likely")
    assert (result.blocked, result.notes) == (True, ())


@pytest.mark.parametrize("missing", [BASELINE, LIST])
def test_one_of_the_first_eight_blocks_if_either_file_is_missing(uncovered, missing):
    uncovered.commit({missing: None})
    assert audit(uncovered).blocked


def test_the_released_baseline_covers_the_first_eight(bare):
    bare.commit({**RELEASED_PROJECT, BASELINE: RELEASED_BASELINE})
    assert not audit(bare).blocked
    succeeds(bare, "baseline", "--add", "wrapper")
    assert listed(bare) == set(FIRST_EIGHT)
    assert (bare.root / BASELINE).read_bytes() == RELEASED_BASELINE


def test_add_gives_the_released_baseline_a_tag_that_it_lacks(bare):
    lines = RELEASED_BASELINE.splitlines(keepends=True)
    older = b"".join(line for line in lines if b'"tag": "stdlib"' not in line)
    bare.commit({**RELEASED_PROJECT, BASELINE: older, LIST: listing({*FIRST_EIGHT} - {"stdlib"})})
    result = audit(bare)
    assert found(result, "stdlib")
    assert not result.blocked
    succeeds(bare, "baseline", "--add", "stdlib")
    assert (bare.root / BASELINE).read_bytes() == RELEASED_BASELINE


def test_add_forgives_no_other_tag_and_keeps_stale_entries(uncovered):
    stale = {"version": 1, "path": "gone.py", "symbol": "Gone", "tag": "stdlib", "shape": "0"}
    uncovered.commit({**DEBT, BASELINE: json.dumps(stale)})
    for _ in range(2):
        succeeds(uncovered, "baseline", "--add", "wrapper")
        assert (entry_tags(uncovered), listed(uncovered)) == (["stdlib", "wrapper"], EVERY_TAG)
    assert audit(uncovered).blocked


def test_add_without_a_baseline_leaves_the_other_tags_blocking(project):
    project.commit(DEBT)
    succeeds(project, "baseline", "--add", "wrapper,yagni", "exists")
    assert entry_tags(project) == ["exists", "wrapper", "yagni"]
    assert audit(project).blocked


@pytest.mark.parametrize("tag", ["wrapper", "wraper", ","])
def test_add_refuses_a_tag_that_is_not_on(uncovered, tag):
    done = uncovered.gate("baseline", "--add", tag, RATCHET_DISABLE="wrapper")
    assert done.returncode == 2
    assert tag in done.stderr
    assert uncovered.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", ["baseline", "init"])
def test_a_first_baseline_lists_the_tags_that_were_on(project, command):
    project.commit(DEBT)
    output = succeeds(project, command, RATCHET_DISABLE="wrapper")
    assert output.startswith("disabled for this run: wrapper\n")
    assert listed(project) == BUT_WRAPPER
    assert not audit(project).blocked


def test_a_covered_tag_stays_covered_while_it_is_disabled(project):
    project.commit(DEBT)
    succeeds(project, "baseline")
    succeeds(project, "baseline", RATCHET_DISABLE="wrapper")
    assert listed(project) == EVERY_TAG
    assert "wrapper" in entry_tags(project)


def test_a_later_releases_tag_is_kept_with_its_entries(project, every_tag):
    entry = {"version": 1, "path": "shop/prices.py", "symbol": "x", "tag": "later", "shape": "0"}
    windows_list = b"\xef\xbb\xbf" + listing(["later"]).replace(", ", ",\r\n").encode()
    project.commit({BASELINE: json.dumps(entry), LIST: windows_list})
    succeeds(project, "baseline")
    assert "later" in entry_tags(project)
    assert listed(project) == {*TAGS, "later"}


def test_prune_leaves_the_list(project):
    project.commit(DEBT)
    succeeds(project, "baseline")
    project.commit({"shop/cart.py": None, LIST: listing(["wrapper"])})
    assert "Removed 1 entry" in succeeds(project, "baseline", "--prune")
    assert project.read(LIST) == listing(["wrapper"])


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        ("", "Restore"),
        ("<<<<<<< HEAD", "Restore"),
        ('["dep"]', "Restore"),
        ('{"tags": []}', "Restore"),
        ('{"version": 1, "tags": "dep"}', "Restore"),
        ('{"version": 1, "tags": [[]]}', "Restore"),
        ('{"version": 2}', "Upgrade"),
    ],
)
def test_a_bad_list_is_refused_with_the_cure(uncovered, content, cure):
    with pytest.raises(GateError, match=f"{LIST}.*{cure}"):
        uncovered.judge({LIST: content})


def test_nothing_is_written_if_git_ignores_the_list(project):
    project.commit({".gitignore": "*.json\n"})
    assert LIST in project.gate("baseline").stderr
    assert not (project.root / BASELINE).exists()


@pytest.mark.parametrize("failing", [BASELINE, LIST])
@pytest.mark.parametrize("files", [{}, {BASELINE: "", LIST: listing([])}], ids=["first", "later"])
def test_a_failed_write_covers_no_more(project, monkeypatch, files, failing):
    real_store = storage.store

    def store(repository, path, content):
        if path == failing:
            raise OSError("the disk is full")
        real_store(repository, path, content)

    project.commit(files)
    monkeypatch.setattr(storage, "store", store)
    with pytest.raises(OSError, match="full"):
        storage.store_baseline(find_repository(project.root), [], ["wrapper"])
    assert project.git("status", "--porcelain") == ""


def test_a_note_names_a_tag_that_leaves_the_list(project):
    project.commit({BASELINE: ""})
    [note] = project.judge({LIST: listing(BUT_WRAPPER)}).notes
    assert note.endswith("audits do not block on them: wrapper.")
    project.commit()
    assert project.judge({LIST: listing([*TAGS, "later"])}).notes == ()
    project.commit()
    assert "later" in project.judge({LIST: None}).notes[0]
    assert project.judge({BASELINE: None}).notes == ()
