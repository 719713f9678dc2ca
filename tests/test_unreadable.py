"""Python as people save it, and Python that cannot be read."""

import pytest
from scratch import COPY, PRICES, WRAPPER, found, used

SAVED = {
    "CRLF": WRAPPER.replace("\n", "\r\n").encode(),
    "BOM": WRAPPER.encode("utf-8-sig"),
    "tabs and no last newline": WRAPPER.replace("    ", "\t").rstrip().encode(),
    "form feed": WRAPPER.replace("def", "\fdef").encode(),
    "latin-1": WRAPPER.replace("\n\n\n", "\n\n# é\n")
    .replace("from", "# coding: latin-1\nfrom")
    .replace("\n\n", "\n")
    .encode("latin-1"),
    "continued lines": WRAPPER.replace("return ", "return \\\n").encode(),
    "newer syntax": (WRAPPER + 'type A[T = int] = list[T]\nB = t\'{A}\', f"{A["(#"]}"\n').encode(),
}
UNREADABLE = {
    "syntax": (b"def half(:\n", "not valid Python"),
    "python 2": (b'print "hello"\n', "line 1"),
    "bad indentation": (b"if a:\n        b\n    c\n", "line 3"),
    "unclosed string": (b'x = f"""{a\n', "not valid Python"),
    "not UTF-8": (b"\n\n\nx = '\xe9'\n", "cannot be decoded"),
    "unknown encoding": (b"# coding: nonsense\n", "nonsense"),
    "UTF-16": ("x = 1\n".encode("utf-16"), "UTF-16"),
    "too large": (b"x = 1\n" * 400_000, "2 MB"),
    "deep brackets": (b"x = " + b"(" * 100_000 + b")" * 100_000, "too deeply"),
    "deep f-strings": (b"x = " + b'f"{' * 5_000, "too deeply"),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_saved_another_way(project, data):
    result = project.judge({"shop/cart.py": data})
    assert (found(result), result.skipped) == (["wrapper shop/cart.py:4 _net"], ())


@pytest.mark.parametrize(("data", "reason"), UNREADABLE.values(), ids=UNREADABLE)
def test_unreadable_file_is_named_and_the_rest_is_judged(project, data, reason):
    result = project.judge({"shop/bad.py": data, "shop/cart.py": WRAPPER})
    [skipped] = result.skipped
    assert skipped.path == "shop/bad.py" and reason in skipped.reason
    assert found(result, "wrapper") == ["wrapper shop/cart.py:4 _net"]
    assert used(result)[0] == 2


def test_valid_code_that_libcst_rejects_skips_one_definition(project):
    odd = "def text(a):\n    for (b) in a:\n        if b: (c): int; return True\n    return False\n"
    result = project.judge({"shop/cart.py": WRAPPER + odd})
    assert found(result) == ["wrapper shop/cart.py:4 _net"]
    assert "`text` was not checked" in result.skipped[0].reason


CHAINS = {
    "operators": "x = " + "a + " * 30_000 + "a",
    "and": "x = " + "a and " * 30_000 + "a",
    "calls": "x = a" + "(1, 2)" * 30_000,
    "f-string": 'x = f"{' + "a and " * 30_000 + 'a}"',
    "not": "x = " + "not " * 30_000 + "a",
    "elif": "if a: pass\n" + "elif a: pass\n" * 30_000,
}


@pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)
def test_long_chain_in_syntax_that_only_libcst_reads(project, chain):
    project.stage({"shop/bad.py": f"lazy import a\n{chain}\n", "shop/cart.py": WRAPPER})
    done = project.run("ratchet-gate")
    assert (
        done.returncode == 0
        and "shop/bad.py: nested too deeply" in done.stdout
        and "_net" in done.stdout
    )


def test_a_long_table_is_no_chain(project):
    table = (
        "lazy import a\nT = [\n"
        + "    (-1.5, a.b + 2),\n" * 1500
        + "]\n"
        + "if a: pass\nelif a: pass\n" * 1500
    )
    assert not project.judge({"shop/table.py": table}).skipped


def test_broken_evidence_is_named_and_costs_no_finding(project):
    project.commit(
        {"shop/bad.py": PRICES.replace("tax =", "tax = ="), "tests/old.py": "print _net\n"}
    )
    result = project.judge({"shop/cart.py": WRAPPER + COPY})
    assert [finding.tag for finding in result.findings] == ["wrapper", "exists"]
    assert [skipped.path for skipped in result.skipped] == ["shop/bad.py", "tests/old.py"]


def test_the_code_is_never_run(project):
    payload = "open('ran', 'w')\n"
    project.stage(
        dict.fromkeys(("json.py", "re.py", "sitecustomize.py", "shop/__init__.py"), payload)
    )
    project.stage({"shop/a.py": 'import shop, re as r\nx = F(pattern="^a@b$")\n' + WRAPPER})
    assert "_net" in project.run("ratchet-gate").stdout
    assert not (project.root / "ran").exists()
