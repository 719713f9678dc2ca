"""The formats for CI."""

import json

import pytest
from markdown_it import MarkdownIt
from scratch import DEBT, WRAPPER

from ratchet_gate import Finding, Result, Skipped, Waived
from ratchet_gate.formats import github, gitlab, markdown, sarif

HOSTILE = "a|b `c`` <img src=x> [d](https://example.com) **e** @team\n::error::f ##[g] {0} 100%"


def finding(text="x", **fields):
    texts = dict.fromkeys(["path", "symbol", "message", "advice"], text)
    return Finding(**{"tag": "wrapper", "grade": "likely", "line": 1, **texts, **fields})


def with_text_everywhere(text):
    one = finding(text)
    waived = (Waived(one, "comment", text),)
    return Result(
        mode="guard",
        scope="range",
        findings=(one,),
        waived=waived,
        skipped=(Skipped(text, text),),
        notes=(text,),
    )


@pytest.mark.parametrize("name", ["text", "json", "github", "markdown", "sarif", "gitlab"])
def test_every_format_names_findings_and_skipped_files_and_keeps_the_exit_code(project, name):
    project.stage({**DEBT, "shop/broken.py": "def (:\n"})
    done = project.gate("--mode", "strict", "--format", name)
    assert done.returncode == 1
    assert all(path in done.stdout for path in [*DEBT, "shop/broken.py"])


def test_a_malformed_manifest_that_blocks_is_an_error(project, every_tag):
    result = project.judge({"package.json": "{"}, mode="strict")
    assert github.render(result).startswith("::error file=package.json::malformed")
    assert json.loads(gitlab.render(result))[0]["severity"] == "blocker"


def test_annotation_levels_and_limits():
    grades = ["certain"] * 12 + ["likely", "heuristic"]
    lines = github.render(
        Result(mode="strict", scope="all", findings=tuple(finding(grade=g) for g in grades))
    ).split("\n")
    assert [line.split()[0] for line in lines[:12]] == ["::error"] * 10 + ["::warning", "::notice"]
    assert "2 more findings left out" in lines[12] and "Blocked by 12" in lines[13]


def test_users_text_makes_no_workflow_command():
    annotation, *log = github.render(with_text_everywhere(HOSTILE)).split("\n")
    assert (
        annotation.split("::")[1].count(",") == 2
        and "@team%0A%3A%3Aerror" in annotation
        and "100%25" in annotation
    )
    assert len(log) == 3 and all(
        line.startswith("ratchet-gate: ") and "##[" not in line for line in log
    )


@pytest.mark.parametrize(
    "text", [HOSTILE, "# a", "1. a", "- a", "> a", "`a``b` <b>", "\\`<b>`", "a `", "---"]
)
def test_users_text_makes_no_markup(text):
    def markup(text):
        blocks = (
            MarkdownIt()
            .enable(["table", "strikethrough"])
            .parse(markdown.render(with_text_everywhere(text)))
        )
        tokens = (token for block in blocks for token in block.children or [block])
        return [token.type for token in tokens if token.type not in ("text", "code_inline")]

    assert markup(text) == markup("x")


def test_summary_stays_under_githubs_limit_and_says_what_is_left_out():
    many = tuple(finding("é" * 200) for _ in range(3000))
    summary = markdown.render(Result(mode="guard", scope="all", findings=many, notes=("the note",)))
    shown = summary.count("**wrapper**")
    assert (
        len(summary.encode()) < 2**20
        and f"{3000 - shown} more findings left out" in summary
        and "the note" in summary
    )


def test_summary_lists_what_the_change_waives(project):
    project.stage(
        {"shop/cart.py": WRAPPER.replace("def", "# ratchet-ignore: a cache comes next\ndef")}
    )
    summary = project.gate("--format", "markdown").stdout
    assert (
        "| Net lines | 6 | 150 |" in summary and "`_net`, by comment: a cache comes next" in summary
    )


def test_sarif_has_what_code_scanning_requires():
    [run] = json.loads(sarif.render(with_text_everywhere(HOSTILE)))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert rule["help"]["text"] and all(
            0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription")
        )
    [result] = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"].startswith("a%7Cb%20%60c") and len(place["region"]) == 4
    assert r"\[d\]" in result["message"]["text"] and "{{0}}" in result["message"]["text"]


def test_gitlab_keeps_equal_findings_apart():
    twins = (finding(), finding(), finding(path="other"))
    entries = json.loads(gitlab.render(Result(mode="guard", scope="all", findings=twins)))
    assert len({entry["fingerprint"] for entry in entries}) == 3


def test_each_sarif_rule_has_one_sentence_as_its_title():
    [run] = json.loads(sarif.render(Result(mode="guard", scope="staged")))["runs"]
    titles = [rule["shortDescription"]["text"] for rule in run["tool"]["driver"]["rules"]]
    assert {title[len(title.rstrip(".")) :] for title in titles} == {"."}
