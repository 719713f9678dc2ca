"""`copy`, on statements and on tables."""

from textwrap import indent

import pytest
from scratch import found, graded

REFUND = """\
def refund(order, ledger):
    total = 0
    for item in order.items:
        if item.returned or item.quantity <= 0:
            continue
        price = item.price * item.quantity
        total += price - item.discount
    if total > order.paid:
        raise ValueError("refund exceeds the payment")
    entry = ledger.open_entry(order.id, kind="refund")
    entry.amount = round(total, 2)
    ledger.commit(entry)
    return entry
"""
CREDIT = REFUND.replace("def refund", "def credit").replace("refund", "voucher")
HEADER, _, BODY = CREDIT.partition("\n")
SUM = "".join(REFUND.splitlines(keepends=True)[1:9])
ENDINGS = ["del", "assert", "raise"]
RATES = "RATES = {\n" + "".join(f'    "c{n}": ("zone{n}", {n}),\n' for n in range(10)) + "}\n"
ZONES = RATES.replace("RATES", "ZONES")
STORAGE = "Storage(\n" + "".join(f"        part{n}=settings.PART{n},\n" for n in range(9)) + "    )"


def with_line(line):
    return CREDIT.replace("    if total", f"    {line}\n    if total")


def function(name, *lines):
    return f"def {name}(a):\n" + "".join(f"    {line}\n" for line in lines)


def pasted(project, new, old=REFUND, path="shop/credits.py"):
    project.commit({"shop/refunds.py": old})
    result = project.judge({path: new}, mode="advise")
    assert not result.skipped
    return [finding for finding in result.findings if finding.tag == "copy"]


# The copy, and what the message must say of it.
REPORTED = {
    "other strings": (CREDIT, 'and `"voucher"` for `"refund"`.'),
    "other variables": (
        CREDIT.replace("total", "owed").replace("item.", "row.").replace("item ", "row "),
        'and `"voucher"` for `"refund"`.',
    ),
    "another attribute": (CREDIT.replace(".paid", ".held"), "`held` for `paid`"),
    "another number": (CREDIT.replace(", 2)", ", 3)"), "`3` for `2`"),
    "one more statement": (with_line("ledger.note(order.id)"), "and in line 8."),
    "one statement less": (
        CREDIT.replace("    entry.amount = round(total, 2)\n", ""),
        "original's line 11",
    ),
    "one more argument": (
        CREDIT.replace("order.id,", "order.id, day=order.day,"),
        "and in line 10.",
    ),
    "another nesting": (CREDIT.replace("        total +=", "    total +="), "and in lines 7 and 8"),
    "a print": (with_line("print(total)"), "what it prints, logs or imports"),
    "a method": (
        "class Till:\n" + indent(CREDIT.replace("(order,", "(self, order,"), "    "),
        "`Till.",
    ),
    "a nested function": ("def tools():\n" + indent(CREDIT, "    "), "`tools.credit` repeats"),
    "semicolons": (
        CREDIT.replace(")\n    ledger.c", "); ledger.c").replace(":\n            c", ": c"),
        "repeats",
    ),
}


@pytest.mark.parametrize(("code", "said"), REPORTED.values(), ids=REPORTED)
def test_a_function_that_is_mostly_another(project, code, said):
    [finding] = pasted(project, code)
    grade = "heuristic" if "line" in said else "likely"  # a statement differs
    assert (finding.grade, finding.end_line) == (grade, code.count("\n"))
    assert said in finding.message and "`refund` (shop/refunds.py:1-13)" in finding.message


def options(name, words):
    lines = [
        f'a.add_option("--{word}", help="the {word}", default={word!r})' for word in words.split()
    ]
    return function(name, *lines)


def constructor(name):
    fields = [f"field{n}" for n in range(20)]
    stores = "".join(f"        self.{field} = {field}\n" for field in fields)
    return f"class {name}:\n    def __init__(self, {', '.join(fields)}):\n{stores}"


def verb(name):
    handed_on = ", ".join(f"option{n}=option{n}" for n in range(15))
    return f"def {name}(client, **_):\n    return client.request({name!r}, {handed_on})\n"


LEFT_ALONE = {
    "lists of options": (options("one", "a b c d e f g h"), options("two", "i j k l m n o p")),
    "printing": tuple(
        function(name, *["print(a.name, a.size, a.kind)"] * 9, name) for name in "fg"
    ),
    "constructors": (constructor("One"), constructor("Two")),
    "calls of a shared helper": (verb("put"), verb("post")),
    "awaited": (REFUND, "async " + CREDIT.replace("= item.price", "= await item.price")),
    "declared": (REFUND, f'{HEADER}\n    """A duplicate of refund."""\n{BODY}'),
    "other logic": (
        REFUND,
        function("credit", "total = a.price * a.quantity", "return round(total, 2)"),
    ),
    "one for each platform": (
        "",
        f"if A:\n{indent(CREDIT, '    ')}else:\n{indent(with_line('a()'), '    ')}",
    ),
    "other meanings": tuple(
        f"from {module} import *\n" + RATES.replace(" (", " make(") for module in ("json", "yaml")
    ),
    "other entries": (RATES, ZONES.replace("zone", "area")),
    "__all__": ('__all__ = ["a", "b", "c", "d", "e", "f"]\n',) * 2,
}


@pytest.mark.parametrize(("old", "new"), LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(project, old, new):
    assert pasted(project, new, old) == []


def test_a_docstring_must_name_the_original(project):
    assert pasted(project, f'{HEADER}\n    """No duplicate of anything."""\n{BODY}')


ADVICE = {
    "a parameter": (
        CREDIT,
        'Give `refund` parameters for `"refund exceeds the payment"` and `"refund"`, and call '
        "`refund` (import it from `shop.refunds`) in place "
        "of this code.",
    ),
    "the whole of another function": (
        REFUND.replace("refund(order, ledger):", "close(order, ledger):\n    order.lock()"),
        "Call `refund` (import it from `shop.refunds`) in place of this code.",
    ),
    "a variable that is read later": (
        REFUND.replace("refund(", "close(").replace("return entry", "order.close(total)"),
        "Extract a helper, in a new module that both files import, such as shop/shared.py, "
        "that takes `order` and `ledger` and "
        "returns `total`, and call it in both places.",
    ),
    "a helper": (
        f"def quote(order):\n{SUM}    return Offer(total)\n",
        "Extract a helper, in a new module that both files import, such as shop/shared.py, "
        "that takes `order` and returns "
        "`total`, and call it in both places.",
    ),
}


@pytest.mark.parametrize(("code", "advice"), ADVICE.values(), ids=ADVICE)
def test_advice(project, code, advice):
    [finding] = pasted(project, code)
    assert finding.advice == advice


def test_another_project_gets_no_advice_to_import(project):
    project.commit({"api/pyproject.toml": '[project]\nname = "api"\n'})
    for code, old in [(CREDIT, REFUND), (ZONES, RATES)]:
        [finding] = pasted(project, code, old, path="api/credits.py")
        assert finding.grade == "heuristic" and "import" not in finding.advice


def test_the_new_block_is_blamed_even_above_the_old_one(project):
    def branches(*kinds):
        blocks = [
            f"    if order.{kind}:\n{indent(BODY.replace('voucher', kind), '    ')}"
            for kind in kinds
        ]
        return f"{HEADER}\n" + "".join(blocks)

    [finding] = pasted(project, branches("gift", "card"), branches("card"), "shop/refunds.py")
    assert (finding.line, finding.end_line, finding.related[0].line) == (3, 14, 16)


def test_of_several_new_copies_all_but_one_are_reported(project):
    files = {f"shop/{name}.py": REFUND.replace("refund", name) for name in ("a", "b", "c")}
    result = project.judge(files, mode="advise")
    assert found(result) == ["copy shop/b.py:1 b", "copy shop/c.py:1 c"]
    assert [finding.related[0].path for finding in result.findings] == ["shop/a.py"] * 2


def test_a_long_call_behind_another_start(project):
    old = f"def start(self):\n    self.storage = {STORAGE}\n    self.storage.open()\n"
    [finding] = pasted(project, f"def connect():\n    return {STORAGE}\n", old)
    assert (finding.line, finding.end_line, finding.related[0].line) == (2, 12, 2)


QUIET = {
    "wrapped in a block": {
        "shop/credits.py": f"{HEADER}\n    with ledger:\n{indent(BODY, '    ')}"
    },
    "lightly edited": {"shop/credits.py": with_line("a()").replace("voucher", "coupon")},
    "both edited alike": {
        "shop/credits.py": CREDIT.replace("order.id,", "order.id, day=order.day,"),
        "shop/refunds.py": REFUND.replace("order.id,", "order.id, day=order.day,"),
    },
    "moved, renamed and edited": {
        "shop/credits.py": None,
        "shop/prices.py": with_line("a()").replace("credit", "give_back"),
    },
    "moved into another function": {
        "shop/credits.py": f"def settle(order, ledger):\n    order.lock()\n{BODY}"
    },
    "a table is moved": {"shop/zones.py": None, "shop/prices.py": ZONES},
    "a table gets an entry": {"shop/zones.py": ZONES.replace("{\n", '{\n    "new": ("x", 1),\n')},
}


@pytest.mark.parametrize("edit", QUIET.values(), ids=QUIET)
def test_old_copies_add_nothing(project, edit):
    old = {"shop/refunds.py": REFUND, "shop/credits.py": CREDIT}
    project.commit({**old, "shop/rates.py": RATES, "shop/zones.py": ZONES})
    result = project.judge(edit, mode="advise")
    assert (found(result), result.resolved) == ([], ())
    assert len(found(project.check(scope="all"), "copy")) == 2


def test_a_block_pasted_into_two_old_copies_is_new(project):
    project.commit({"shop/refunds.py": REFUND, "shop/credits.py": CREDIT})
    block = "".join(f"    ledger.book{n}(order.part{n}, total * {n})\n" for n in range(5))
    edit = {
        path: project.read(path).replace("    if total", f"{block}    if total")
        for path in ["shop/refunds.py", "shop/credits.py"]
    }
    [finding] = project.judge(edit, mode="advise").findings
    assert finding.line <= 8 and finding.end_line >= 11


def test_exists_hides_it_unless_it_is_disabled(project):
    project.commit({"shop/refunds.py": REFUND})
    twin = {"shop/credits.py": REFUND.replace("def refund", "def credit")}
    assert found(project.judge(twin)) == ["exists shop/credits.py:1 credit"]
    assert found(project.judge(twin, disable=["exists"])) == ["copy shop/credits.py:1 credit"]


def test_a_waived_twin_does_not_come_back_as_a_copy_of_the_other(project):
    project.commit(
        {"shop/a.py": "# ratchet-ignore[exists]: for now\n" + REFUND, "shop/b.py": REFUND}
    )
    assert found(project.check(scope="all")) == []


def test_in_an_audit_the_one_with_a_reason_is_the_copy(project):
    project.commit({"shop/a.py": "# ratchet-ignore[copy]: for now\n" + CREDIT, "shop/b.py": REFUND})
    audit = project.check(scope="all")
    assert (found(audit), len(audit.waived)) == ([], 1)


def test_a_fingerprint_survives_reformatting_and_edits_elsewhere(project):
    quote = f"def quote(order):\n{SUM}    return Offer(total)\n"
    [before] = pasted(project, quote)
    edited = quote.replace("):\n", "):\n    a = order.lock()\n", 1).replace("Offer(", "Bid(a, ")
    respelt = edited.replace("total", "due").replace('"', "'").replace("Error(", "Error(\n")
    [after] = project.judge({"shop/credits.py": respelt}).findings
    assert after.fingerprint == before.fingerprint


def test_the_stored_digests_of_copies_never_change(project):
    findings = pasted(project, CREDIT + ZONES, REFUND + RATES)
    assert [finding.shape for finding in findings] == ["b1b3f0a9d0010973", "4d4df4e3f677e684"]


def test_a_baseline_entry_covers_no_further_copy(project):
    project.commit({"shop/a.py": REFUND, "shop/b.py": CREDIT})
    project.gate("baseline")
    project.commit()
    assert found(project.check(scope="all")) == []
    assert found(project.judge({"shop/c.py": REFUND.replace("refund", "gift")})) == [
        "copy shop/c.py:1 gift"
    ]


def calls(size):
    """Statements of so many tokens in all: each has six, and `-` adds one."""
    count, extra = divmod(size, 6)
    lines = [f"API.step{number}(A{number})" for number in range(count)]
    lines[0] = lines[0].replace("(", "(" + "-" * extra)
    return lines


def copies_of(lines, number):
    return "".join(function(f"f{n}", *lines, f"{ENDINGS[n]} a") for n in range(number))


@pytest.mark.parametrize(
    ("size", "places", "grades"),
    [
        (29, 2, []),
        (30, 2, ["heuristic"]),
        (44, 2, ["heuristic"]),
        (45, 2, ["likely"]),
        (23, 3, []),
        (24, 3, ["heuristic"] * 2),
    ],
)
def test_sizes_of_statements(bare, size, places, grades):
    result = bare.judge({"a.py": copies_of(calls(size), places)})
    assert [grade for _, grade in graded(result, "copy")] == grades


@pytest.mark.parametrize(
    ("paths", "ending", "size", "grades"),
    [
        (["a.py", "b.py"], "", 35, []),
        (["a.py", "b.py"], "", 36, ["heuristic"]),
        (["a/db.py", "b/db.py"], "", 65, []),
        (["a/db.py", "b/db.py"], "", 66, ["heuristic"]),
        (["a.py", "b.py"], 'if __name__ == "__main__":\n    pass\n', 65, []),
        (["a.py", "b.py"], 'if __name__ == "__main__":\n    pass\n', 66, ["heuristic"]),
    ],
)
def test_sizes_across_files(bare, paths, ending, size, grades):
    first = function("f", *calls(size), "del a") + ending
    second = function("g", *calls(size), "raise a")
    result = bare.judge(dict(zip(paths, [first, second], strict=True)))
    assert [grade for _, grade in graded(result, "copy")] == grades


@pytest.mark.parametrize(("values", "grade"), [(4, "likely"), (5, "heuristic")])
def test_number_of_values_that_differ(bare, values, grade):
    same = [f"a.step{number}(A, {number})" for number in range(12)]
    other = [line.replace(", ", ", 9") for line in same[:values]] + same[values:]
    result = bare.judge({"a.py": function("f", *same) + function("g", *other)})
    assert graded(result, "copy") == [("g", grade)]


def names(first, stop, prefix="name"):
    """Each entry has two tokens."""
    return [f"{prefix}{number}" for number in range(first, stop)]


@pytest.mark.parametrize(
    ("shared", "own", "grades"),
    [
        (4, 0, []),
        (5, 0, ["heuristic"]),
        (14, 1, []),
        (15, 1, ["heuristic"]),
        (24, 1, ["heuristic"]),
        (25, 1, ["likely"]),
        (29, 20, []),
        (30, 20, ["heuristic"]),
        (44, 20, ["heuristic"]),
        (45, 20, ["likely"]),
    ],
)
def test_sizes_of_tables(bare, shared, own, grades):
    first = names(0, shared) + names(0, own, "first")
    second = names(0, shared) + names(0, own, "second")
    result = bare.judge({"a.py": f"A = {first}\n", "b.py": f"B = {second}\n"})
    assert [grade for _, grade in graded(result, "copy")] == grades


def test_a_repeated_table(project):
    [finding] = pasted(project, ZONES.replace('"', "'"), RATES)
    assert (finding.symbol, finding.line, finding.end_line, finding.lines) == ("ZONES", 1, 12, 11)
    assert finding.message == "This table repeats `RATES` (shop/refunds.py:1-12)."
    assert finding.advice == "Replace it with `RATES` (import it from `shop.refunds`)."


def test_part_of_a_table_inside_a_function(project):
    table = ZONES.replace("{\n", '{\n    "own": 1,\n').replace("ZONES =", "return")
    [finding] = pasted(project, "def zones():\n" + indent(table, "    "), RATES)
    assert (finding.symbol, finding.line, finding.end_line) == ("zones", 4, 13)
    assert "10 of its 11 entries" in finding.message and "Build it from `RATES`" in finding.advice


def test_each_locale_has_its_own_table(bare):
    assert found(bare.judge({"de/formats.py": RATES, "fr/formats.py": RATES})) == []


@pytest.mark.parametrize("word", ["refund", "kind{}"], ids=["equal", "other strings"])
def test_many_copies_point_to_one_original(bare, word):
    code = ""
    for number in range(30):
        code += REFUND.replace("def refund", f"def f{number}").replace(
            "refund", word.format(number)
        )
    findings = bare.judge({"a.py": code}, mode="advise").findings
    assert [finding.related[0].line for finding in findings] == [1] * 29
    assert max(len(finding.related) for finding in findings) <= 20


NUMERIC = """\
def spread(values):
    low = high = total = 0.0
    for value in values:
        if value < low:
            low = value
        if value > high:
            high = value
        total += value * value
    return (high - low) / (total + 1) ** 0.5 - low * high
"""
MEMBERS = "ROUTES = {\n" + "".join(f"    State.S{n}: on.step{n},\n" for n in range(12)) + "}\n"
QUERY = 'QUERY = """\n' + "".join(f"    JOIN table{n} ON id\n" for n in range(10)) + '"""\n'
FEW_WORDS = {
    "arithmetic": (NUMERIC, NUMERIC.replace("spread", "width").replace("0.0", "1.0"), "heuristic"),
    "two other attributes": (
        REFUND,
        CREDIT.replace(".price", ".net").replace(".id", ".no"),
        "likely",
    ),
    "a table without literals": (MEMBERS, MEMBERS, "likely"),
    "a long string": (QUERY, QUERY, "heuristic"),
}


@pytest.mark.parametrize(("old", "new", "grade"), FEW_WORDS.values(), ids=FEW_WORDS)
def test_code_that_is_hard_to_search_for(project, old, new, grade):
    assert [finding.grade for finding in pasted(project, new, old)] == [grade]


def test_a_branch_pasted_above_an_old_one_is_blamed_without_its_header(project):
    block = indent(BODY, "    ")
    old = f'{HEADER}\n    if order.kind == "card":\n{block}'
    new = f'{HEADER}\n    if order.kind == "gift":\n{block}    elif order.kind == "card":\n{block}'
    [finding] = pasted(project, new, old, "shop/refunds.py")
    assert (finding.line, finding.end_line, finding.related[0].line) == (3, 14, 16)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from shop.credits import credit\n" + REFUND, CREDIT),
        ("async " + REFUND, CREDIT),
        (REFUND, CREDIT.replace("return entry", "return total")),
    ],
    ids=["an import cycle", "a coroutine", "another variable is returned"],
)
def test_no_advice_to_call_what_would_not_do(project, old, new):
    [finding] = pasted(project, new, old)
    assert finding.advice.startswith("Extract a helper")


def test_a_table_in_another_order_or_one_that_changes_is_not_replaced(project):
    entries = names(0, 6)
    [finding] = pasted(project, f"B = {entries[1:] + entries[:1]}\n", f"A = {entries}\n")
    assert "another order" in finding.message and finding.advice.startswith("Build it from `A`")
    [finding] = project.judge({"shop/credits.py": f"B = {entries}\nB.append(1)\n"}).findings
    assert "one function that builds it" in finding.advice


def test_an_original_in_the_same_project_is_preferred(bare):
    projects = {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n' for name in "ab"}
    bare.commit({**projects, "a/one.py": REFUND, "b/two.py": REFUND.replace("refund", "gift")})
    [finding] = bare.judge({"b/three.py": CREDIT}).findings
    assert (finding.grade, finding.related[0].path) == ("likely", "b/two.py")


def test_an_edit_to_the_original_keeps_a_baselined_audit_green(project):
    project.commit({"shop/a.py": REFUND + RATES, "shop/b.py": CREDIT + ZONES})
    project.gate("baseline")
    project.commit()
    edited = REFUND.replace("    total = 0\n", "") + RATES.replace("zone3", "area3")
    assert found(project.judge({"shop/a.py": edited})) == []
    assert found(project.check(scope="all")) == []
    assert project.gate("baseline", "--check").returncode == 0
