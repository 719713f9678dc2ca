import json

from scratch import WRAPPER, filler

KEYS = ("added", "removed", "new_files", "new_deps", "findings", "repo_lines", "repo_files")


def ledger(project, *arguments, **options):
    rows = map(
        json.loads,
        project.gate("report", "--format", "jsonl", *arguments, **options).stdout.splitlines(),
    )
    return [tuple(row[key] for key in KEYS) for row in rows]


def test_rows_follow_first_parents_oldest_first(project):
    project.git("switch", "-qc", "side")
    project.commit({"shop/cart.py": WRAPPER, "tests/test_a.py": filler(90)})
    project.commit({"web/a.js": "go();\n"})
    project.git("switch", "-q", "main")
    project.commit(
        {
            "shop/prices.py": project.read("shop/prices.py").replace("2)", "3)"),
            ".ratchet/baseline.jsonl": "?",
        }
    )
    project.git("merge", "--no-edit", "side")
    rows = [(3, 0, 1, ["flask"], 1, 3, 1), (1, 1, 0, [], 0, 3, 1), (6, 0, 2, [], 1, 9, 3)]
    assert (ledger(project), ledger(project, "-n", "1")) == (rows, rows[-1:])


def test_text_shows_the_trend_the_last_mark_and_outstanding_comments(project):
    project.gate("accept", "a start")
    project.commit()
    project.commit(
        {
            "a.py": (
                'X = "# ratchet: in a string"\n'
                "Y = 1  # ratchet: one lock, split it past 100 users\n"
            ),
            "b.js": "// ratchet: linear scan\n",
            "requirements.txt": "new  # ratchet-ignore: \x1bretries\n",
        }
    )
    text = project.gate("report", PYTHONIOENCODING="utf-8").stdout
    assert "new (waived)" in text
    assert "3 ▁▁█ 6, in 3 files" in text and "(a start): +3 lines, +2 files" in text
    assert text.endswith(
        "Ignore comments: 1\n  requirements.txt:1  ratchet-ignore: \\x1bretries\n\n"
        "Known limitations (`# ratchet:` comments): 2\n"
        "  a.py:2  ratchet: one lock, split it past 100 users\n"
        "  b.js:1  ratchet: linear scan  <- say after a comma when to replace the code\n"
    )


def test_text_lists_the_ignore_comments_of_every_language(project):
    files = {
        "a.el": "(print 1) ; ratchet-ignore[rule]: asked for\n",
        "b.erl": "% ratchet-ignore: asked for\nok.\n",
        "c.py": 'X = "# ratchet-ignore: in a string"\n',
    }
    project.commit(files)
    assert (
        "Ignore comments: 2\n  a.el:1  ratchet-ignore[rule]: asked for\n"
        "  b.erl:1  ratchet-ignore: asked for\n"
    ) in project.gate("report").stdout


def test_the_edge_of_a_shallow_clone_is_no_row(project, tmp_path):
    project.commit({"a.py": filler(1)})
    project.commit({"a.py": filler(2)})
    project.git("clone", "-q", "--depth=2", project.root.as_uri(), str(tmp_path / "shallow"))
    assert ledger(project, cwd=tmp_path / "shallow") == ledger(project, "-n", "1")
    assert "shallow" in project.gate("report", cwd=tmp_path / "shallow").stderr


def test_refusals(bare):
    assert [bare.gate("report", *arguments).returncode for arguments in ([], ["-n", "0"])] == [2, 2]
