"""Baselines store these digests. A change to one breaks every user's baseline."""

import keyword

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratchet_gate.python.cst import digests
from ratchet_gate.python.model import Module
from ratchet_gate.python.model.shape import body_shape

GOLDEN = {
    "call": ("def f(a, /, b=1, *c, d, **e):\n    return g(a, b, *c, d=d, **e)", "a8da2bf7a95c9fee"),
    "numbers": (
        "def f():\n    return 0xFF, 1_000, 1e3, 2j, -1, not True, ..., None",
        "c0d76664185e1bdb",
    ),
    "strings": (
        "def f(a):\n    return 'é\\n\\U0001FAE9' r'\\d', b'x', f'{a!r:>{a}} {{', t'{a}'",
        "de092808a28a5164",
    ),
    "operators": (
        (
            "def f(a, b):\n"
            "    a += b @ a ** 2 // 3\n"
            "    return a < b <= 1 and a not in b or (c := a[1:2, ::3])"
        ),
        "31c4d095e07dff4c",
    ),
    "containers": (
        "def f(a):\n    return [*a], {1: 2, **a}, {1}, [x for x in a if x], {k: v for k, v in a}",
        "608fd975a14eab31",
    ),
    "blocks": (
        """async def f(a):
    global g
    async with a as b, c:
        for x in await b:
            if x: continue
            elif g: break
            else: yield x
    try:
        while a: del a.b
    except (A, B) as error:
        raise C from error
    finally:
        assert a, "no"
""",
        "c37d3da4b7c928b8",
    ),
    "match": (
        (
            "def f(a):\n"
            "    match a:\n"
            "        case [1, *b] | {'k': b} | P(x=b) if b: pass\n"
            "        case _: pass"
        ),
        "dbf932f0af47a427",
    ),
    "nested": (
        (
            "def f(a):\n"
            "    from .m import n as o\n"
            "    import p.q\n"
            "    @o\n"
            "    def g[T](b: T = 1):\n"
            "        return lambda c: b if c else f(a)\n"
            "    class K(p.q):\n"
            "        x = 1\n"
            "    return g, K"
        ),
        "6c5df2d4da7fda89",
    ),
}


def digest_of(code):
    return digests.of_body(function_in(code))


def function_in(code):
    return Module("a.py", code + "\n").statements[0]


@pytest.mark.parametrize(("code", "digest"), GOLDEN.values(), ids=GOLDEN)
def test_golden_digest(code, digest):
    assert digest_of(code) == digest


NAMES = st.from_regex(r"[a-z]{1,6}_", fullmatch=True).filter(
    lambda name: not keyword.iskeyword(name)
)


@given(
    names=st.lists(NAMES, min_size=4, max_size=4, unique=True),
    gap=st.sampled_from(["", " ", "\n        ", "  # note\n"]),
    indent=st.sampled_from(["\t", "  ", "        "]),
    quote=st.sampled_from(["'", '"', '"""']),
    comma=st.sampled_from(["", ","]),
    hint=st.sampled_from(["", ": int", ": 'list[str]'"]),
)
def test_names_and_layout_do_not_matter(names, gap, indent, quote, comma, hint):
    function, parameter, local, item = names
    code = (
        f"def {function}({gap}{parameter}{hint}{comma}):\n"
        f"{indent}{local}{hint} = [{gap}{item}.a for {item} in {parameter}{gap}]\n"
        f"{indent}return ({gap}join({local},{gap}sep={quote}-{quote}{comma}))"
    )
    assert digest_of(code) == digest_of(
        "def f(p):\n v = [i.a for i in p]\n return join(v, sep='-')"
    )


def test_every_difference_in_meaning_matters():
    bodies = [
        "a.x",
        "a.y",
        "b.x",
        "g(a)",
        "h(a)",
        "g(*a)",
        "g(**a)",
        "g(x=a)",
        "g(y=a)",
        "g(a, b)",
        "g((a, b))",
        "1",
        "1.0",
        "'1'",
        "b'1'",
        "'a'",
        "f'{a}'",
        "'{a}'",
        "f'{a!r}'",
        "f'{a=}'",
        "t'{a}'",
        r"'\n'",
        r"r'\n'",
        "[a]",
        "(a,)",
        "{a}",
        "a[1:]",
        "a[:1]",
        "a[::1]",
        "a - b - 1",
        "a - (b - 1)",
        "a < b",
        "a <= b",
    ]
    functions = [function_in(f"def f(a, b):\n    return {body}") for body in bodies]
    assert len(set(map(digests.of_body, functions))) == len(bodies)
    assert len({body_shape(each).key for each in functions}) == len(bodies)
