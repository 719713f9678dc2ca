"""The model of one file, checked against what Python itself says of its own library."""

import ast
import os
import symtable
import sysconfig
import warnings
from importlib.util import decode_source
from pathlib import Path

import pytest

from ratchet_gate.python.cst import fragments
from ratchet_gate.python.model import Module, Role, nodes
from ratchet_gate.python.text.lexer import mask

LIBRARY = Path(sysconfig.get_path("stdlib"))
SOME = ["argparse", "dataclasses", "tokenize", "traceback", "asyncio/tasks", "shlex", "typing"]


def library():
    """`make pythons` asks for all of it."""
    if not os.environ.get("WHOLE_LIBRARY"):
        return [LIBRARY / f"{name}.py" for name in SOME]
    return [path for path in sorted(LIBRARY.rglob("*.py")) if "site-packages" not in path.parts]


def tables_in(table):
    for child in table.get_children():
        yield child
        yield from tables_in(child)


def disagreements(text):
    """Each name of a function or class that Python puts into another scope than the model does."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        top = symtable.symtable(text, "", "exec")
    module = Module("a.py", text)
    assert not module.fault
    tables = {}
    for table in tables_in(top):
        if table.get_type() in ("function", "class"):
            tables.setdefault((table.get_name(), table.get_lineno()), table)
    for definition in filter(lambda line: line.name, module.statements):
        table = tables[definition.name, definition.line]
        scope = definition.inner_scope
        uses = [use for line in definition.lines() for own in line.own_uses.values() for use in own]
        own = {use.mangled: use for use in uses if use.is_bare and use.scope is scope}
        inner = {use.mangled for use in uses if use.is_bare}
        for symbol in table.get_symbols():
            name = symbol.get_name()
            if name not in own:
                if symbol.is_local() and name not in inner and not name.startswith((".", "__")):
                    yield f"{definition.symbol}: {name} is missing"
                continue
            home = scope.home_of(own[name].name)
            ours = "local" if home is scope else "free" if home.parent else "global"
            theirs = "free" if symbol.is_free() else "local" if symbol.is_local() else "global"
            # `symtable` takes any function called `top` for the module, and `__class__` is implied.
            if ours != theirs and name != "__class__" and definition.name != "top":
                yield f"{definition.symbol}: {name} is {theirs}, not {ours}"


@pytest.mark.parametrize("path", library(), ids=lambda path: str(path.relative_to(LIBRARY)))
def test_scopes_are_those_of_symtable(path):
    try:
        text = decode_source(path.read_bytes())
        found = list(disagreements(text))
    except (SyntaxError, UnicodeError):
        pytest.skip("it is invalid on purpose")
    assert found == []


# Where the `it` that is read is bound, for each time that it is read.
HOMES = {
    "def f(it): return it": ["function"],
    "def f(it=it): pass": ["module"],
    "def f():\n it = 1\n def g():\n  global it\n  return it": ["module"],
    "def f():\n it = 1\n class A:\n  it = 2\n  def g(self): return it": ["function"],
    "class A:\n it = []\n b = [it for _ in it]": ["class", "module"],
    "def f():\n [it := 1 for _ in a]\n return it": ["function"],
    "def f():\n [1 for it in a]\n return it": ["module"],
    "f = lambda it: it": ["lambda"],
    "def f(a):\n match a:\n  case {**it}: return it": ["function"],
    "def f():\n del it\n return it": ["function"],
    "def f[it](a: it = it): return it": ["module", "types", "types"],
    "class A:\n it = 1\n def f[T](self, a: it): return it": ["class", "module"],
    "type A[it, T = it] = list[it]": ["types", "types"],
    "def f(it): return t'{it}', f'{a['b']:{it}}'": ["function", "function"],
}


@pytest.mark.parametrize(("code", "expected"), HOMES.items())
def test_the_scope_of_a_name(code, expected):
    reads = [use for use in Module("a.py", code).uses("it") if use.role is Role.READ]
    assert sorted(use.scope.home_of("it").kind for use in reads) == expected


def test_a_binding_through_nonlocal_is_one_of_the_outer_function():
    module = Module("a.py", "def f():\n it = 1\n def g():\n  nonlocal it\n  it = 2\n")
    bindings = module.statements[0].inner_scope.bindings("it")
    assert [each.line.line for each in bindings if each.gives_value] == [2, 5]


ROLES = {
    "def it(): pass": "DEFINED",
    "def f(it=1): pass": "PARAMETER",
    "class it: pass": "DEFINED",
    "from it.a import b": "IMPORTED",
    "from a import b as it": "IMPORTED",
    "lazy from a import it": "IMPORTED",
    '__all__ = ["it"]': "EXPORTED",
    '__all__.append("it")': "EXPORTED",
    '__all__ = []; step = "it"': "QUOTED",
    "global it": "DECLARED",
    "a, *it = b": "ASSIGNED",
    "a.it += 1": "ASSIGNED",
    "del it": "DELETED",
    "for it in a: pass": "ASSIGNED",
    "it[0] = 1": "READ",
    "it.a = 1": "READ",
    "class A(m.it[T]): pass": "INHERITED",
    "class A(list[it]): pass": "READ",
    "a().it()": "CALLED",
    "@it\ndef f(): pass": "CALLED",
    "f(it=1)": "KEYWORD",
    "f(it)": "READ",
    'f("a.it" "")': "QUOTED",
    r'f("a\nit")': "QUOTED",
    'x = f"{it()}"': "CALLED",
    "it = it": "ASSIGNED READ",
    'def f(): "Call it."': "",
    "its = 'its'  # it": "",
    "a = []  # type: list[it]": "QUOTED",
    "def f(a):\n    # type: (it) -> None\n    pass": "QUOTED",
    "a = []  # type: ignore[it]": "",
    "try: pass\nexcept* A, it: pass": "READ",
    "a = [*it for b in c], {**it for b in c}, a[*it]": "READ READ READ",
    "def f(*a: *it): pass": "READ",
}


@pytest.mark.parametrize(("code", "expected"), ROLES.items())
def test_the_role_of_a_name(code, expected):
    module = Module("a.py", code + "\n")
    assert not module.fault
    assert sorted(use.role.name for use in module.uses("it")) == expected.split()


CLAUSES = """\
@decorated(1)
async def f(a: int = 1,
            b=[lambda: 0]) -> None:
    try: import a
    except (A, B) as error:
        pass
    # else
    else:
        x = 1; y = 2
    finally:
        match = {1:
            2}
    match a:
        case [1, *_] if b: pass
        case (
            _
        ):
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


def test_each_clause_is_a_statement_with_its_own_rows():
    headers = [line for line in Module("a.py", CLAUSES).statements if line.body]
    assert " ".join(f"{each.kind}:{each.line}-{each.header_end}" for each in headers) == (
        "def:2-3 try:4-4 except:5-5 else:8-8 finally:10-10 match:13-13 case:14-14 case:15-17 "
        "for:18-18 else:20-20 try:21-21 except:23-23 if:24-24 elif:25-25"
    )


def test_every_logical_line_parses_alone():
    lines = Module("a.py", CLAUSES).statements
    kinds = [type(fragments.parse_line(line)).__name__ for line in lines]
    counts = [kinds.count(kind) for kind in ("Try", "Match", "TryStar")]
    assert (len(kinds), counts) == (25, [4, 3, 1])


NEWER = '''\
class Box[
    T: (int, é),  # why

    *Ts = *tuple[int]
](Base[T]):
    type Pair[K] = dict[K, "é"]; size = len(f"{é!r:>{w}} {a["b"] = }" "c")
    async def get[U](self): return f"""{[
        f"{x}" for x in y]}""".strip(z)
'''


def test_newer_syntax_keeps_the_position_of_each_name():
    module = Module("a.py", NEWER)
    names = [node for line in module.statements for node in nodes.walk(line.node)]
    names = [node for node in names if isinstance(node, ast.Name)]
    assert len(names) == 18
    assert [NEWER[slice(*module.span_of(node))] for node in names] == [node.id for node in names]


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
