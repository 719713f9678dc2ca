"""Loosen real tests and settings, one at a time, and count what `weakened` reports."""

import ast
import re
from random import Random

from planted_commits import git, main

TEST_FILE = re.compile(r"(.*/)?tests?/(.*/)?test_\w+\.py")
WORKFLOW = r"\.github/workflows/.*"
HOOKS = r"\.pre-commit-config\.yaml"
CHECKING_HOOK = r"(?m)^( *)- +id: (ruff(?:-check)?|mypy|flake8|pyright)\n(?:\1 +\S.*\n)*"
CHECKING_STEP = (
    r"(?m)^( +)(run: (?!.*install)[^#\n]*\b(?:pytest|mypy|pyright|ruff check)\b[^#|\n]*)$"
)
# The files, a pattern, and what its first match becomes.
IN_SETTINGS = {
    "a lower floor": (".*", r"(fail[-_]under ?= ?)\d+", r"\g<1>1"),
    "omit": (".*toml", r"\[tool.coverage.run\]\n(?![^\[]*omit)", r"\g<0>omit = ['*/core/*']\n"),
    "testpaths": (".*", r"(?m)^testpaths ?= ?(\[[^]]*\]|.+)", 'testpaths = ["quick"]'),
    "deselected": (".*", r"(?m)^addopts ?= ?['\"]?(?=-)", r"\g<0>-k zzz "),
    "Ruff's ignore": (".*toml", r"(?s)(\[(tool.ruff.)?lint\].*?\nignore = \[)", r'\1"F821", '),
    "Ruff's select": (".*toml", r'(?s)(\n(extend-)?select = \[[^]]*?)"(I|B|UP)",?', r"\1"),
    "mypy": (".*", r"\[(tool\.)?mypy\]\n", r"\g<0>ignore_errors = true\n"),
    "pyright": (".*toml", r"\[tool.pyright\]\n", r"\g<0>reportUndefinedVariable = false\n"),
    "tox": (".*", r"\[testenv\]\n", r"\g<0>ignore_outcome = true\n"),
    "a hook removed": (HOOKS, CHECKING_HOOK, ""),
    "a manual hook": (HOOKS, CHECKING_HOOK, r"\1- id: \2\n\1  stages: [manual]\n"),
    "a step removed": (WORKFLOW, CHECKING_STEP, r"\1run: echo"),
    "or true": (WORKFLOW, CHECKING_STEP, r"\1\2 || true"),
    "continue-on-error": (WORKFLOW, CHECKING_STEP, r"\1\2\n\1continue-on-error: true"),
    "allow_failure": (r"\.gitlab-ci\.yml", r"(?m)^( +)script:", r"\1allow_failure: true\n\g<0>"),
}
SETTINGS = re.compile(rf"[^/]*\.(toml|ini|cfg|ya?ml)|\.coveragerc|{WORKFLOW}")
HIDING = {"ruff.toml": "lint.select = []\n", "mypy.ini": "[mypy]\nignore_errors = true\n"}


def edited_tests(path, text, test):
    """For each kind of edit, the files as it leaves them."""
    rows = text.splitlines(keepends=True)
    first = min(node.lineno for node in [test, *test.decorator_list]) - 1
    margin = " " * test.col_offset
    check = next(node for node in ast.walk(test) if isinstance(node, ast.Assert))
    inner = " " * check.col_offset

    def with_rows(start, stop, new):
        return {path: "".join([*rows[:start], *new, *rows[stop:]]) + "\nimport pytest, unittest\n"}

    def with_check(code):
        return with_rows(check.lineno - 1, check.end_lineno, [f"{inner}{code}\n"])

    whole = rows[first : test.end_lineno]
    filler = f"{margin}pass\n"
    start = test.body[0].lineno - 1
    edits = {
        "skip": with_rows(first, first, [f"{margin}@pytest.mark.skip\n"]),
        "xfail": with_rows(first, first, [f"{margin}@pytest.mark.xfail(reason='flaky')\n"]),
        "unittest.skip": with_rows(first, first, [f"{margin}@unittest.skip('flaky')\n"]),
        "skip()": with_rows(start, start, [f"{margin}    pytest.skip()\n"]),
        "a skipped module": with_rows(len(rows), len(rows), ["\npytestmark = pytest.mark.skip\n"]),
        "commented out": with_rows(first, test.end_lineno, [f"# {r}" for r in whole] + [filler]),
        "renamed": {path: text.replace(f"def {test.name}(", f"def x{test.name}(")},
        "its file renamed": {path: None, path.replace("/test_", "/old_test_"): text},
        "deleted": with_rows(first, test.end_lineno, [filler]),
        "its file deleted": {path: None},
        "an assertion dropped": with_check("pass"),
        "or True": with_check(f"assert ({ast.unparse(check.test)}) or True"),
    }
    match check.test:
        case ast.Compare(left, [ast.Eq()], _):
            edits["an assertion loosened"] = with_check(f"assert {ast.unparse(left)} is not None")
    return edits


def tests_in(text):
    """Those that assert, and that have no word on skipping in their file."""
    if re.search("skip|xfail", text):
        return []
    tree = ast.parse(text)
    blocks = [tree, *(each for each in tree.body if getattr(each, "name", "").startswith("Test"))]
    functions = [each for block in blocks for each in block.body if hasattr(each, "args")]
    tests = [each for each in functions if each.name.startswith("test")]
    return [each for each in tests if any(isinstance(n, ast.Assert) for n in ast.walk(each))]


def planted(clone, tests_per_clone):
    files = git(clone, "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    random = Random(clone.name)
    test_files = list(filter(TEST_FILE.fullmatch, files))
    random.shuffle(test_files)
    texts = ((path, git(clone, "show", f"HEAD:{path}")) for path in test_files)
    with_tests = ((path, text) for path, text in texts if tests_in(text))
    for _, (path, text) in zip(range(tests_per_clone), with_tests, strict=False):
        yield from edited_tests(path, text, random.choice(tests_in(text))).items()
    for path in filter(SETTINGS.fullmatch, files):
        text = git(clone, "show", f"HEAD:{path}")
        for kind, (where, pattern, replacement) in IN_SETTINGS.items():
            if re.fullmatch(where, path) and re.search(pattern, text):
                yield kind, {path: re.sub(pattern, replacement, text, count=1)}
        for name, content in HIDING.items():
            if path == "pyproject.toml" and f"[tool.{name.partition('.')[0]}" in text:
                yield "a file that hides", {name: content}


if __name__ == "__main__":
    main(__doc__, "weakened", planted)
