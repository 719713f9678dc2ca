"""`jury`."""

import json

import pytest
from reviewers import HERE
from scratch import WRAPPER
from test_review import refusal

AXES = ("Feature", "Code quality", "Efficiency")
RUBRIC = (
    "# Ours\r\n\r\n| Axis | Points | Question |\r\n|:-|--:|-|\r\n"
    "| **Safety** | 0-3 | a \\| b? |\r\nDocs | 1.5 | Clear?\r\n"
)


def scored(*points, axes=AXES):
    return {
        "scores": [
            {"axis": a, "points": p, "why": f"{a} earns {p}", **HERE}
            for a, p in zip(axes, points, strict=False)
        ]
    }


@pytest.fixture
def jury(project, reviewers):
    project.write({"shop/cart.py": WRAPPER})

    def run(pragmatic, severe, *arguments, form="json"):
        return project.gate(
            "jury", "--format", form, *reviewers(pragmatic=pragmatic, severe=severe), *arguments
        )

    return run


@pytest.mark.parametrize(
    ("pragmatic", "severe", "means", "gap", "disputed", "code"),
    [
        ((2, 2, 0), (2, 1, 0), [2, 1.5, 0], 1, None, 0),
        ((2, 2, 0), (2, 0.5, 0), [2, 1.25, 0], 1.5, "Code quality", 1),
        ((0, 2, 0), (2, 0, 0), [1, 1, 0], 0, None, 1),
        ((1.1, 2, 0.25), (1.3, 2, 0), [1.25, 2, 0.25], 0.05, None, 0),
        ((0.5, 1.5, 1), (2, 2, 1), [1.25, 1.75, 1], 2, "Feature", 0),
    ],
)
def test_means_gap_and_threshold(jury, pragmatic, severe, means, gap, disputed, code):
    done = jury(scored(*pragmatic), scored(*severe))
    report = json.loads(done.stdout)
    assert ([axis["mean"] for axis in report["axes"]], report["total"]) == (means, sum(means))
    assert (report["gap"], report["disputed"], report["accepted"], done.returncode) == (
        gap,
        disputed,
        not code,
        code,
    )


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_scorecard_shows_both_reasons_and_an_inferred_intent(jury, form):
    output = jury(scored(2, 2, 1), scored(2, 0, 1), form=form).stdout
    assert all(
        words in output
        for words in ("accepted, 4 of 5", "(disputed)", "quality earns 2", "quality earns 0")
    )
    assert "inferred" in output
    assert (
        "inferred"
        not in jury(scored(2, 2, 1), scored(2, 0, 1), "--intent", "net prices", form=form).stdout
    )


def test_own_rubric_and_threshold(jury, reviewers, tmp_path):
    (rubric := tmp_path / "rubric.md").write_bytes(RUBRIC.encode("utf-8-sig"))
    answer = scored(1.5, 3, axes=("docs", "SAFETY"))
    report = json.loads(jury(answer, answer, "--rubric", rubric, "--threshold", "4.75").stdout)
    assert [(axis["axis"], axis["max"], axis["mean"]) for axis in report["axes"]] == [
        ("Safety", 3, 3),
        ("Docs", 1.5, 1.5),
    ]
    assert not report["accepted"] and "Safety (0 to 3): a | b?" in reviewers.prompts("severe")[0]


def test_a_total_that_equals_the_threshold_is_accepted(jury, tmp_path):
    (rubric := tmp_path / "rubric.md").write_text("|-|-|-|\na|0.7|?\nb|0.7|?\nc|0.7|?\n")
    answer = scored(0.7, 0.7, 0.7, axes="abc")
    done = jury(answer, answer, "--rubric", rubric, "--threshold", "2.1")
    assert (done.returncode, json.loads(done.stdout)["total"]) == (0, 2.1)


@pytest.mark.parametrize(
    "text", ["No table.", RUBRIC + "a | many | b", RUBRIC + "a | 0 | b", RUBRIC + "docs | 1 | b"]
)
def test_bad_rubric(jury, tmp_path, text):
    (rubric := tmp_path / "rubric.md").write_text(text)
    assert "rubric" in refusal(jury(scored(), scored(), "--rubric", rubric))


@pytest.mark.parametrize(
    "answer",
    [
        scored(2, 2),
        scored(2, 2, 1, 1, axes=(*AXES, "Feature")),
        scored(2.5, 2, 1),
        scored(-1, 2, 1),
        scored("2", 2, 1),
        scored(True, 2, 1),
        scored(float("nan"), 2, 1),
    ],
)
def test_bad_scores_give_no_verdict(jury, answer):
    assert "severe reviewer" in refusal(jury(scored(2, 2, 1), answer))


@pytest.mark.parametrize(
    ("one", "other", "winner"),
    [
        ((2, 1, 0.5), (1, 2, 0), "one"),
        ((2, 1, 0.5), (1.5, 1.25, 0.5), "other"),
        ((2, 1, 0.5), (1.5, 1, 0.75), "other"),
        ((2, 1, 1), (1.75, 1, 1), None),
    ],
)
def test_duel(project, jury, reviewers, one, other, winner):
    for branch in ("one", "other"):
        project.git("switch", "-qc", branch, "main")
        project.commit({"shop/cart.py": f"{WRAPPER}by_{branch} = 1\n"})
    answers = [scored(*one), scored(*other)]
    done = jury(answers, answers, "--duel", "one..other")
    report = json.loads(done.stdout)
    assert (done.returncode, report["winner"], report["candidates"]["other"]["total"]) == (
        0,
        winner,
        sum(other),
    )
    assert [("by_one" in p, "by_other" in p) for p in reviewers.prompts("severe")] == [
        (True, False),
        (False, True),
    ]
    assert (f"{winner} wins" if winner else "level") in jury(
        answers, answers, "--duel", "one..other", form="text"
    ).stdout


@pytest.mark.parametrize(
    ("duel", "cause"), [("main", "two refs"), ("main..main", "empty"), ("main..nope", "nope")]
)
def test_bad_duel(jury, duel, cause):
    assert cause in refusal(jury(scored(), scored(), "--duel", duel))
