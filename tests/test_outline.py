"""The outline is checked against `ast`, on the running Python's own library."""

import ast
import sysconfig
from importlib.util import decode_source
from pathlib import Path

import pytest

from ratchet_gate.python.cst import fragments
from ratchet_gate.python.text.lexer import mask
from ratchet_gate.python.text.outline import Module

LIBRARY = Path(sysconfig.get_path("stdlib"))


@pytest.mark.parametrize(
    "name", ["argparse", "dataclasses", "tokenize", "traceback", "asyncio/tasks", "shlex"]
)
def test_definitions_are_where_ast_finds_them(name):
    text = decode_source((LIBRARY / f"{name}.py").read_bytes())
    kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    expected = sorted(
        (n.lineno, n.end_lineno, n.name) for n in ast.walk(ast.parse(text)) if isinstance(n, kinds)
    )
    module = Module(name, text)
    assert [
        (s.line, module.line_at(s.end), s.name) for s in module.statements if s.keyword
    ] == expected


def test_every_logical_line_parses_alone():
    text = """\
@decorated(1)
async def f(a: int = 1,
            b=[lambda: 0]) -> None:
    try: import a
    except (A, B) as error:
        pass
    else:
        x = 1; y = 2
    finally:
        match = {1:
            2}
    match a:
        case [1, *_] if b: pass
        case _:
            for x in y:
                continue
            else: pass
    try:
        pass
    except* A:
        if a: b
        elif c:
            d
"""
    kinds = [type(fragments.parse_line(line)).__name__ for line in Module("a.py", text).statements]
    assert (len(kinds), kinds.count("Try"), kinds.count("Match"), kinds.count("TryStar")) == (
        26,
        4,
        3,
        1,
    )


@pytest.mark.parametrize(
    "string",
    [
        r"'a\'#'",
        r'rb"\\"',
        '"""a"b""\n#"""',
        'f"{a["("]}#"',
        "f'{a!r:#>{w}}{{'",
        """f'{f"{'}'}"}'""",
        'f"{a # "\n}"',
        r'f"\{a}\""',
        'rt"{ {1: "a"}[1] }"',
    ],
)
def test_a_string_is_masked_whole(string):
    code, comments = mask(f"x = {string} # c\n")
    assert (code, [text for _, text in comments]) == (
        "x = " + '"' * len(string) + "    \n",
        ["# c"],
    )
