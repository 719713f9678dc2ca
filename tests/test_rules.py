"""`rule`: a team's own rules."""

import json
import sys
from pathlib import Path

import pytest
import tomli
from scratch import call_gate, found

import ratchet_gate
from ratchet_gate.detectors.rule import code, text

CONFIG = ".ratchet/config.toml"
EXAMPLES = (Path(__file__).parent.parent / "examples/rules.toml").read_text(encoding="utf-8")
NO_PRINT = 'code = "print($$$)"'


def rule(body):
    return {CONFIG: f'mode = "strict"\n[[rules]]\nid = "house"\nwhy = "We said so."\n{body}\n'}


def lines(result):
    return [(each.path, each.line) for each in result.findings if each.tag == "rule"]


# For each example, a change that breaks it and one that comes close.
TRIED = {
    "no-print": ({"app/a.py": "print(1)\n"}, {"app/cli.py": "print(1)\n"}),
    "one-place-for-settings": (
        {"app/a.py": "A = os.environ['A']\n"},
        {"app/settings.py": "A = os.environ['A']\n"},
    ),
    "no-sleep-in-tests": ({"tests/a.py": "time.sleep(1)\n"}, {"tests/a.py": "# time.sleep(1)\n"}),
    "no-any": ({"web/a.tsx": "<A b={c as any} />;\n"}, {"web/a.ts": "c as unknown;\n"}),
    "wrap-errors": (
        {"a.go": "package a\nfunc f() { panic(1) }\n"},
        {"a_test.go": "package a\nfunc f() { panic(1) }\n"},
    ),
    "todo-needs-a-ticket": ({"app/a.py": "# TODO\n"}, {"app/a.py": "# TODO(#4)\n"}),
    "install-with-uv": ({"docs/a.md": "pip install a\n"}, {"docs/a.md": "uv pip install a\n"}),
    "merged-migrations": ({"migrations/1.sql": "drop\n"}, {"migrations/2.sql": "drop\n"}),
    "tidy-root": ({"PLAN.md": ""}, {"docs/plan.md": ""}),
    "document-the-api": ({"app/api/a.py": ""}, {"app/api/a.py": "", "docs/api.md": "A.\n"}),
}


@pytest.mark.parametrize("name", [each["id"] for each in tomli.loads(EXAMPLES)["rules"]])
def test_each_example(project, name):
    breach, near_miss = TRIED[name]
    project.commit({CONFIG: EXAMPLES, "migrations/1.sql": "create\n"})
    assert [each.symbol for each in project.judge(breach).findings if each.tag == "rule"] == [name]
    project.git("reset", "-q", "--hard")
    assert not lines(project.judge(near_miss))


# A pattern, and a file whose second line matches it.
CALL = "gets($A)"
IN_EACH_LANGUAGE = {
    "python": (CALL, "a.py", "def f():\n    return gets(b)\n"),
    "javascript": (CALL, "a.jsx", "function f() {\n  return <A b={gets(b)} />;\n}\n"),
    "typescript": (CALL, "a.ts", "function f(): A {\n  return <A>gets(b);\n}\n"),
    "tsx": ("<img $$$ />", "a.tsx", "const f = () =>\n  <img src={b} />;\n"),
    "go": ("time.Sleep($A)", "a.go", "package a\nfunc f() { time.Sleep(5 * time.Second) }\n"),
    "rust": ("$A.unwrap()", "a.rs", "fn f() {\n    let a = b.c().unwrap();\n}\n"),
    "java": ("System.exit($A)", "A.java", "class A { void f() {\n  System.exit(1);\n} }\n"),
    "csharp": ("Console.Write($$$)", "A.cs", "class A { void F() {\n  Console.Write(1, 2);\n} }\n"),
    "c": (CALL, "a.c", "void f() {\n  if (gets(b)) {}\n}\n"),
    "cpp": ("std::exit($A)", "a.cpp", "void f() {\n  std::exit(1);\n}\n"),
    "ruby": (CALL, "a.rb", "def f\n  a = gets(b)\nend\n"),
    "php": ("var_dump($$$)", "a.php", "<?php\nfunction f($b) { var_dump($b); }\n"),
    "kotlin": (CALL, "a.kt", "fun f() {\n  val a = gets(b)\n}\n"),
    "swift": (CALL, "a.swift", "func f() {\n  let a = gets(b)\n}\n"),
    "scala": (CALL, "a.scala", "def f() = {\n  val a = gets(b)\n}\n"),
    "lua": (CALL, "a.lua", "function f()\n  local a = gets(b)\nend\n"),
    "bash": ("eval $$$", "a.sh", 'f() {\n  eval "$b"\n}\n'),
    "css": ("color: red", "a.css", "a {\n  color: red;\n}\n"),
    "html": ("<font>$$$</font>", "a.html", "<p>\n<font>a</font></p>\n"),
    "json": ('"debug": true', "a.json", '{\n"debug": true}\n'),
    "yaml": ("privileged: true", "a.yml", "a:\n  privileged: true\n  b: 1\n"),
}


@pytest.mark.parametrize("language", code.LANGUAGES)
def test_a_pattern_in_each_language(project, language):
    pattern, path, source = IN_EACH_LANGUAGE[language]
    project.commit(rule(f"code = '{pattern}'\nlanguage = '{language}'\npaths = ['**']"))
    assert lines(project.judge({path: source, "other.txt": source})) == [(path, 2)]


@pytest.mark.parametrize(
    ("pattern", "language", "path", "source"),
    [
        ("shell=True", "python", "a.py", "run(a, shell=True)"),
        ('getenv("A")', "python", "a.py", "getenv('A')"),
        ("@cache", "python", "a.py", "@cache\nclass A: ..."),
        ("except: $$$", "python", "a.py", "try: a()\nexcept: b()"),
        ("any", "typescript", "a.ts", "function f(a: any) {}"),
        ("style={$A}", "typescript", "a.tsx", "<p style={a} />"),
        (
            "catch (Exception $E) { $$$ }",
            "java",
            "A.java",
            "try { a(); } catch (Exception e) { b(); }",
        ),
        ("DateTime.Now", "csharp", "A.cs", "var a = DateTime.Now;"),
    ],
)
def test_a_piece_that_is_something_else_or_nothing_by_itself(
    project, pattern, language, path, source
):
    project.commit(rule(f"code = '{pattern}'\nlanguage = '{language}'"))
    assert len(lines(project.judge({path: source + "\n"}))) == 1


def test_a_selector(project):
    project.commit(rule('code = "class A(Legacy): ..."\nselector = "argument_list"'))
    assert lines(project.judge({"a.py": "class B: ...\nclass C(Legacy): ...\n"})) == [("a.py", 2)]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('code = "print("', "whole piece"),
        ('code = "a()\\nb()"', "whole piece"),
        ('code = "$$$"', "whole piece"),
        ('code = "gets(("\nlanguage = "c"', "selector"),
        ('code = "a()"\nselector = "cal"', "'cal'"),
        ('code = "print(...)"', "any arguments"),
        ('code = "a: 1"\nlanguage = "yaml"', "paths"),
        (r"text = 'a\nb'", "one line"),
        ('code = ""', "empty"),
        ("text = 'a'\nexample = 'b'", "example"),
        ("text = 'a'\nlanguage = 'go'", "no meaning"),
        ("text = 'a'\npaths = 'app'", "list of globs"),
        ("text = 'a'\npaths = ['!app']", "except"),
        ("frozen = false\npaths = ['a']", "exactly one"),
    ],
)
def test_a_rule_that_cannot_work(project, body, words):
    with pytest.raises(ratchet_gate.GateError, match=f"'house'.*{words}"):
        project.judge(rule(body))


def test_a_change_may_repair_a_rule(project):
    project.commit(rule('code = "print("'))
    assert any("repairs" in note for note in project.judge(rule(NO_PRINT)).notes)


def test_an_expression_that_never_ends(project, monkeypatch):
    monkeypatch.setattr(text, "_SECONDS", 1)
    project.commit(rule("text = '(a+)+$'"))
    with pytest.raises(ratchet_gate.GateError, match=r"'house'.*shop/b\.py"):
        project.judge({"shop/a.py": "A = 1\n", "shop/b.py": "a" * 99 + "!\n"})


@pytest.mark.parametrize("body", [NO_PRINT, r"text = 'print\('"])
def test_only_what_is_added_is_new(project, body):
    project.commit(rule(body) | {"shop/a.py": "first()\nprint('a', 1)\nsecond()\nprint('b')\n"})
    wrapped = 'first()\nprint(\n    "a",  # why\n    1,\n)\n'
    assert not lines(project.judge({"shop/a.py": wrapped, "shop/b.py": "print('b')\n"}))
    again = "first()\nprint('a', 1)\nprint('b')\nsecond()\nprint('b')\n"
    assert lines(project.judge({"shop/a.py": again, "shop/b.py": None})) == [("shop/a.py", 3)]


def test_an_edit_inside_an_old_match_is_not_new(project):
    project.commit(rule('code = "class $A(Old): $$$"') | {"shop/a.py": "class A(Old):\n  a = 1\n"})
    assert not lines(project.judge({"shop/a.py": "@final\nclass A(Old):\n  a = 2\n"}))


def test_a_baseline_entry_covers_no_further_copy(project):
    project.commit(rule(NO_PRINT) | {"shop/b.py": "print(1)\n"})
    project.gate("baseline", "--add", "rule")
    project.commit()
    assert lines(project.judge({"shop/a.py": "print(1)\n"})) == [("shop/a.py", 1)]
    assert lines(project.check(scope="all", paths=["shop/a.py"])) == [("shop/a.py", 1)]


@pytest.mark.parametrize(
    "comment", ["-- %s", "<!-- %s -->", "/* %s */", "; %s", "{/* %s */}", "{# %s #}"]
)
def test_an_ignore_comment_in_any_language(project, comment):
    project.commit(rule("text = 'drop'\npaths = ['*.txt']"))
    result = project.judge({"a.txt": f"{comment % 'ratchet-ignore: it is empty'}\ndrop\ndrop\n"})
    assert lines(result) == [("a.txt", 3)]
    assert [each.reason for each in result.waived] == ["it is empty"]


def test_files_that_are_not_searched_are_named(project):
    project.commit(rule("text = 'a'\npaths = ['data/**']"))
    files = {"data/a": b"\x89PNG a\0\0", "data/b": b"b" * 2_000_001, "data/c": "a".encode("utf-16")}
    result = project.judge(files)
    assert lines(result) == [("data/c", 1)]
    assert [each.path for each in result.skipped] == ["data/a", "data/b"]


def test_renames_and_the_rules_on_files(project):
    files = {"old/a.bin": b"\0a", "docs/plan.md": "Plan.\n"}
    project.commit(rule("frozen = true\npaths = ['old/']") | files)
    assert lines(project.judge({"old/a.bin": None, "old/b.bin": b"\0a"})) == [("old/a.bin", 1)]
    project.commit(rule("no-new-files = true\npaths = ['/*.md']"))
    assert lines(project.judge({"docs/plan.md": None, "plan.md": "Plan.\n"})) == [("plan.md", 1)]


def test_explain_and_the_notes_name_a_rule(project):
    result = project.judge(rule(NO_PRINT))
    assert any("adds the rule house" in note for note in result.notes)
    assert "We said so." in project.gate("explain", "house").stdout
    assert "The rules are: house" in project.gate("explain", "mouse").stderr


@pytest.mark.parametrize("name", ["text", "json", "github", "markdown", "sarif", "gitlab"])
def test_every_format_has_the_reason(project, name):
    project.commit(rule(NO_PRINT))
    project.stage({"shop/a.py": "print(1)\n"})
    done = project.gate("--format", name)
    assert done.returncode == 1 and "We said so" in done.stdout


def test_without_the_extra(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "ast_grep_py", None)
    other = "[[rules]]\nid = 'other'\nwhy = 'No.'\ntext = 'TODO'"
    project.commit(rule(f"{NO_PRINT}\n{other}"))
    project.stage({"shop/a.py": "print(1)  # TODO\n"})
    done = project.gate()
    assert done.returncode == 2 and "house" in done.stderr and '[".[rules]"]' in done.stderr
    assert not found(project.check(disable=["rule"]))
    event = json.dumps({"hook_event_name": "Stop", "cwd": str(project.root)})
    told = json.loads(call_gate("hook", cwd=project.root, stdin=event.encode()).stdout)["reason"]
    assert "house cannot run" in told and "breaks the rule other" in told


def test_no_code_rule_never_loads_ast_grep(project):
    project.commit(rule("text = 'a'"))
    project.stage({"shop/a.py": "a = 1\n"})
    script = "import sys, ratchet_gate; ratchet_gate.check(); print('ast_grep_py' in sys.modules)"
    assert project.run(sys.executable, "-c", script).stdout == "False\n"


def test_a_reason_for_a_frozen_file_covers_no_later_edit(project):
    project.commit(rule("frozen = true\npaths = ['old/']") | {"old/a.sql": "one\n"})
    project.stage({"old/a.sql": "two\n"})
    project.gate("accept", "a typo", "--tag", "rule")
    assert not lines(project.check()) and lines(project.judge({"old/a.sql": "three\n"}))


def test_a_frozen_link(project):
    (project.root / "AGENTS.md").symlink_to("pyproject.toml")
    project.commit(rule("frozen = true\npaths = ['AGENTS.md']"))
    (project.root / "AGENTS.md").unlink()
    assert lines(project.judge({"AGENTS.md": "Other rules.\n"})) == [("AGENTS.md", 1)]


def test_a_trial_with_no_rule_is_no_pass(project):
    assert project.gate("--all", "--only", "rule").returncode == 2
