"""What makes a report easy to act on: savings, credit, groups, links, `--disable` and `warn`."""

import json
import re

import pytest
from markdown_it import MarkdownIt
from scratch import COPY, DEBT, WRAPPER, filler, found

from ratchet_gate import Finding, GateError, Place, Result, Total, engine
from ratchet_gate.detectors import TAGS
from ratchet_gate.formats import markdown, sarif, text
from ratchet_gate.install import pre_commit
from ratchet_gate.pipeline.job import Detected
from ratchet_gate.policy import budget

CONFIG = ".ratchet/config.toml"
IGNORED_WRAPPER = WRAPPER.replace("def", "# ratchet-ignore: a cache comes next\ndef")
GITHUB = {"GITHUB_SERVER_URL": "https://github.example", "GITHUB_REPOSITORY": "team/shop"}


def finding(symbol="f", **fields):
    usual = {"tag": "wrapper", "grade": "likely", "path": "a.py", "line": 1}
    return Finding(symbol=symbol, message="It is odd.", advice="Cut it.", **(usual | fields))


def copy_of(original, symbol="f", **fields):
    return finding(symbol, tag="exists", is_copy=True, related=(Place(original, 1),), **fields)


def result_of(*findings, **fields):
    return Result(findings=findings, **({"mode": "strict", "scope": "staged"} | fields))


def report(project, name, *arguments, **env):
    done = project.gate("--format", name, *arguments, **env)
    assert done.stderr == ""
    return done.stdout


def hook(project, event):
    file = project.root.parent / "event.json"
    file.write_text(json.dumps({"hook_event_name": event, "cwd": str(project.root)}))
    return project.run("sh", "-c", 'ratchet-gate hook < "$0"', str(file)).stdout


def test_json_gives_each_finding_its_extent(project):
    project.stage({"shop/cart.py": WRAPPER, "web/a.js": filler(200)})
    data = json.loads(report(project, "json"))
    rows = [(f["tag"], f["end_line"], f["lines"], f["fixable"]) for f in data["findings"]]
    assert rows == [("wrapper", 5, 2, True), ("budget", 1, 0, False)]
    assert (data["version"], data["resolved"]) == (1, [])


def test_related_places_are_cut_only_after_the_waivers(project):
    files = {f"app{number:02}/requirements.txt": "tenacity\n" for number in range(25)}
    assert len(project.judge(files).findings[0].related) == 20
    assert "and at least 17 more" in report(project, "text")
    result = project.judge({"app24/requirements.txt": "tenacity  # ratchet-ignore: retries\n"})
    assert (found(result), len(result.waived[0].finding.related)) == ([], 20)


def test_resolved_findings_get_credit_unless_disabled(project, monkeypatch):
    detected = Detected(resolved=[finding("_net"), finding("Store", tag="yagni")])
    monkeypatch.setattr(engine, "detect", lambda *_: detected)
    result = project.judge({"shop/a.py": filler(1)}, disable=["yagni"])
    assert text.render(result).endswith("net lines 1/150, 1 finding resolved)")
    assert "### Resolved by this change (1)\n\n- `a.py` **wrapper** `_net`" in markdown.render(
        result
    )
    full = text.render(result_of(finding(), resolved=result.resolved))
    assert "This change removes 1 finding: wrapper `_net` in a.py." in full


def test_what_blocks_comes_first_and_then_what_saves_most():
    result = result_of(
        finding("small", lines=1),
        copy_of("x.py", "pair", lines=4, line=10),
        copy_of("x.py", "second", lines=3, line=20),
        finding("single", lines=5),
        finding("blocker", grade="certain"),
    )
    output = text.render(result)
    assert re.findall(r"\)  (\w+)", output) == ["blocker", "pair", "single", "small"]
    assert "Cut it. That saves about 5 lines." in output
    assert "them all saves about 7 lines:\n      a.py:20  It is odd." in output


def test_many_copies_make_a_short_audit_that_ends_with_counts(project):
    copies = [COPY.replace("without_tax", f"copy_{number}") for number in range(200)]
    project.commit({"shop/tax.py": "\n\n".join(copies), "shop/cart.py": WRAPPER})
    lines = report(project, "text", "--all").splitlines()
    assert len(lines) < 35
    assert "      and 194 more, which `--format json` lists." in lines
    assert [line.split()[:2] for line in lines[-4:-2]] == [["exists", "200"], ["wrapper", "1"]]


@pytest.mark.parametrize(
    ("spans", "sentence"),
    [
        ([("a.py", 1, 10, 10), ("a.py", 3, 5, 3)], "about 10 of them."),
        ([("a.py", 1, 10, 10), ("a.py", 6, 15, 10)], "about 15 of them."),
        ([("a.py", 1, 10, 4), ("b.py", 1, 50, 50)], "about 9 of them."),
        ([("a.py", 1, 30, 30)], "about 30 of them, which is enough."),
        ([("a.py", 1, 100, 100)], "about 85 of them, which is enough."),
        ([("shrunk.py", 1, 9, 9), ("requirements.txt", 1, 1, 1)], "the limit is 60."),
    ],
    ids=["nested", "overlapping", "old lines", "enough", "more than the total", "none"],
)
def test_an_overrun_counts_the_lines_that_findings_would_remove(spans, sentence):
    amounts = {"a.py": 100, "b.py": 5, "shrunk.py": -20}
    shares = [budget.Share(path, 1, amount) for path, amount in amounts.items()]
    findings = []
    for path, line, end_line, lines in spans:
        findings.append(finding(path=path, line=line, end_line=end_line, lines=lines))
    [overrun] = budget.overruns({"net_lines": shares}, {"net_lines": Total(85, 60)}, findings)
    assert overrun.message.endswith(f"{sentence} It adds most to a.py (+100), b.py (+5).")


def test_an_overrun_leaves_out_waived_and_disabled_findings(project):
    files = {"shop/cart.py": IGNORED_WRAPPER, "shop/tax.py": COPY, "web/a.js": filler(200)}
    assert "about 3 of them" in project.judge(files).findings[-1].message
    assert "Fixing" not in project.check(disable=["exists"]).findings[-1].message


def test_ci_formats_give_the_last_line_and_the_original(project):
    project.stage({"shop/tax.py": COPY})
    [result] = json.loads(report(project, "sarif"))["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert (region["endLine"], region["endColumn"]) == (3, len(COPY.splitlines()[2]) + 1)
    assert result["message"]["text"].endswith("[the original](1).")
    assert result["relatedLocations"][0]["id"] == 1
    [entry] = json.loads(report(project, "gitlab"))
    assert entry["location"]["lines"] == {"begin": 1, "end": 3}
    assert "See shop/prices.py:1." in entry["description"]
    assert "line=1,endLine=3," in report(project, "github")
    assert "`shop/tax.py:1-3`" in report(project, "markdown")


@pytest.mark.parametrize("name", ["markdown", "github"])
def test_a_link_is_given_only_where_it_is_right(project, name):
    commit = project.commit({"shop/tax.py": COPY})
    env = GITHUB | {"GITHUB_SHA": commit}
    url = f"(https://github.example/team/shop/blob/{commit}/shop/prices.py#L1)"
    assert url in report(project, name, "--base", "HEAD~", **env)
    for wrong in ({"GITHUB_SHA": "1" * 40}, {"GITHUB_REPOSITORY": "a/b)"}):
        assert "https" not in report(project, name, "--all", **(env | wrong))
    project.write({"shop/prices.py": "import os\n" + project.read("shop/prices.py")})
    assert "https" not in report(project, name, "--all", **env)


def test_users_text_makes_no_link_of_its_own(monkeypatch):
    for name, value in GITHUB.items():
        monkeypatch.setenv(name, value)
    result = result_of(copy_of("a](x) `<b>.py"), github_commit="abc", notes=(r"\[a\](1)",))
    html = MarkdownIt().render(markdown.render(result))
    url = "https://github.example/team/shop/blob/abc/a%5D%28x%29%20%60%3Cb%3E.py#L1"
    assert re.findall('href="(.*?)"', html) == [url]
    assert "<b>" not in html
    [invocation] = json.loads(sarif.render(result))["runs"][0]["invocations"]
    assert invocation["toolExecutionNotifications"][0]["message"]["text"] == r"\\\[a\\\](1)"


def test_flag_variable_and_setting_add_up(project):
    project.commit({CONFIG: 'disable = ["budget", "unused"]\n'})
    project.stage(DEBT)
    flags = ("--disable", "wrapper, Yagni", "--disable", "copy")
    data = json.loads(report(project, "json", *flags, RATCHET_DISABLE="exists,wrapper,"))
    assert [each["tag"] for each in data["findings"]] == ["validation"]
    assert data["disabled"] == ["wrapper", "yagni", "copy", "exists"]


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
@pytest.mark.parametrize("files", [DEBT, {"shop/cart.py": WRAPPER}], ids=["findings", "clean"])
def test_the_first_line_names_disabled_tags(project, name, files):
    project.stage(files)
    output = report(project, name, "--disable", "wrapper")
    assert "disabled for this run: wrapper" in output.splitlines()[0]


def test_an_unknown_tag_is_refused_by_name(project):
    for done in (project.gate("--disable", "dep,coyp"), project.gate(RATCHET_DISABLE="coyp")):
        assert done.returncode == 2
        assert "'coyp'" in done.stderr
    with pytest.raises(GateError, match="'coyp'"):
        project.check(disable="coyp")
    with pytest.raises(GateError, match="'coyp'"):
        project.judge({CONFIG: 'warn = ["coyp"]'})


def test_the_variable_reaches_the_other_commands(project, monkeypatch):
    monkeypatch.setenv("RATCHET_DISABLE", "wrapper,dep,unused")
    project.stage({"shop/cart.py": WRAPPER, "requirements.txt": "tenacity\n"})
    assert hook(project, "Stop") == ""
    assert "disabled for this run: wrapper, dep, unused" in hook(project, "SessionStart")
    assert "accepts tenacity" in project.gate("accept", "retries").stdout
    project.commit()
    assert json.loads(project.gate("report", "-n1", "--format", "jsonl").stdout)["findings"] == 0
    assert project.gate("report").stdout.startswith("disabled for this run: wrapper, dep, ")


def test_doctor_sees_through_disabled_tags(project):
    entry = pre_commit.add_hook("", pre_commit.new_entry(None))
    project.commit({pre_commit.PATH: entry})
    project.run("pre-commit", "install")
    done = project.gate("doctor", RATCHET_DISABLE=",".join(TAGS))
    assert re.findall("FAIL  (.*?):", done.stdout) == ["configuration"]

    with_flag = entry.replace("entry: ratchet-gate", "entry: ratchet-gate --disable dep,budget")
    project.commit({pre_commit.PATH: with_flag})
    done = project.gate("doctor", RATCHET_DISABLE="wrapper")
    assert done.returncode == 0, done.stdout
    assert "RATCHET_DISABLE turns off wrapper" in done.stdout


@pytest.fixture
def oversized(project):
    project.commit({CONFIG: 'mode = "strict"\nwarn = ["budget"]\n'})
    project.stage({"web/a.js": filler(70)})
    return project


def test_a_tag_in_warn_blocks_in_no_format(oversized, every_tag):
    done = oversized.gate("--fail-on", "heuristic")
    assert done.returncode == 0
    assert "budget (certain)" in done.stdout
    assert "--fail-on" not in done.stdout
    assert done.stdout.endswith("Findings of budget only warn here.\n")
    assert report(oversized, "github").startswith("::warning ")
    assert json.loads(report(oversized, "gitlab"))[0]["severity"] == "major"
    assert json.loads(report(oversized, "sarif"))["runs"][0]["results"][0]["level"] == "warning"
    assert oversized.judge({"requirements.txt": "tenacity\n"}).blocked


def test_a_tag_in_warn_stops_no_agent_and_no_past_commit(oversized):
    assert "going over a limit does not" in hook(oversized, "SessionStart")
    assert list(json.loads(hook(oversized, "Stop"))) == ["systemMessage"]
    oversized.commit()
    # Only the first commit is blocked, for its dependency.
    assert re.search(r"strict +1/0/60 +2 +1\n", oversized.gate("init", "--dry-run").stdout)


def test_show_waived_lists_what_is_otherwise_counted(project):
    project.commit({"shop/cart.py": IGNORED_WRAPPER})
    assert "_net" not in report(project, "text", "--all")
    line = "waived: shop/cart.py:5  wrapper  _net, by comment: a cache comes next"
    assert line in report(project, "text", "--all", "--show-waived")


def test_version(bare):
    assert re.fullmatch(r"ratchet-gate \d+\.\d+\S*\n", bare.gate("--version").stdout)
