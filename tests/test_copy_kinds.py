"""`copy`: what a helper would cost, old twins, and the copies that are no run of statements."""

import pytest
from scratch import found, graded
from test_copy import CREDIT, REFUND, function, pasted, with_line

ADDRESS = 'BILLING = "https://billing.example.com/v2"\n'
QUERY = 'a.execute("DELETE FROM jobs WHERE id = ? AND done", {})'
BASE = "class Base:\n    def size(self):\n        return len(self.rows)\n"
ENDS = ["del", "assert", "raise", "return"]
SHORT = "    def {}(self):\n        self.timer.stop(force=True)\n        self.live = None\n"


def queries(number, query=QUERY):
    return "".join(function(f"f{n}", query.format(n)) for n in range(number))


# The old file, the new one, and what the message says.
REPORTED = {
    "constant": (ADDRESS, "_" + ADDRESS, "`_BILLING` is defined with the same value"),
    "long argument": (queries(2), function("g", QUERY.format("9")), "in 3 calls"),
    "override": (
        BASE,
        "from shop.refunds import Base\n" + BASE.replace("Base", "Big(Base)"),
        "which it inherits",
    ),
    "short method": ("", "class A:\n" + SHORT.format("a") + SHORT.format("b"), "the same as `a`"),
}
LEFT_ALONE = {
    "a number": ("RETRIES = 3\n",) * 2,
    "another name": (ADDRESS, ADDRESS.replace("BILLING", "HOME")),
    "of its own file": ('ROOT = find(__file__, "templates/pages")\n',) * 2,
    "two calls": (queries(1), function("g", QUERY.format("9"))),
    "a message": ("", queries(3, 'a.say("That did not work, so please try again", {})')),
    "an override with other types": (
        BASE,
        "from shop.refunds import Base\n"
        + BASE.replace("Base", "B(Base)").replace("f):", "f) -> int:"),
    ),
    "hooks": (
        "",
        "import ast\nclass A(ast.NodeVisitor):\n" + SHORT.format("a") + SHORT.format("b"),
    ),
    "a choice among names": (
        f"ALL = {[f'tool{n}' for n in range(40)]}\n",
        f"CORE = {[f'tool{n}' for n in range(20)]}\n",
    ),
}


@pytest.mark.parametrize(("old", "new", "said"), REPORTED.values(), ids=REPORTED)
def test_reported_in_a_change_and_in_an_audit(project, old, new, said):
    [finding] = pasted(project, new, old)
    assert finding.grade == "heuristic" and said in finding.message
    assert found(project.check(scope="all"), "copy")


@pytest.mark.parametrize(("old", "new"), LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(project, old, new):
    assert pasted(project, new, old) == []


STEPS = [
    f"{name} = kit.{name}(a, kit.load(a.{name}))" for name in ("rows", "cost", "tax", "net", "fee")
]


@pytest.mark.parametrize("edit", [("))", "), strict=True)"), ("kit.load", "kit.fetch")])
def test_old_twins_stay_old_however_both_are_edited(project, edit):
    old = {f"shop/{name}.py": function(name, *STEPS, f"return {name!r}") for name in "fg"}
    project.commit(old)
    edited = {path: code.replace(*edit) for path, code in old.items()}
    assert found(project.judge(edited), "copy") == []


def test_a_function_that_is_rewritten_as_another_is_a_new_copy(project):
    project.commit({"shop/credits.py": function("credit", *STEPS, *STEPS[::-1])})
    assert pasted(project, CREDIT)


def test_a_run_never_ends_inside_a_statement(project):
    def guarded(name, ending):
        body = ["try:", *(f"    {step}" for step in STEPS), *ending]
        return function(name, "a.start(1)", *body)

    old = guarded("f", ["except KeyError:", "    a.undo()"])
    [finding] = pasted(project, guarded("g", ["finally:", "    a.close()"]), old)
    assert finding.span == range(4, 9)


def test_a_helper_of_many_parameters_is_not_likely_or_advised(project):
    steps = [f"a.put{n}(v{n}.size * 2, v{n}.cost + 1, a.rate)" for n in range(8)]
    header = f"def {{}}(a, {', '.join(f'v{n}' for n in range(8))}):\n"
    old, new = (
        header.format(name) + function("_", *steps, last).partition("\n")[2]
        for name, last in (("f", "del a.x, a.y; del a.z; del a.w"), ("g", "raise a"))
    )
    [finding] = pasted(project, new, old)
    assert finding.grade == "heuristic" and "too many parameters" in finding.advice


@pytest.mark.parametrize(("places", "count"), [(1, 1), (4, 0)])
def test_one_more_variant_of_a_house_idiom(project, places, count):
    def variant(kind):
        node = f"a.nodes.append(Node(kind={kind!r}, start=a.at.row + 1, end=a.to.row + 1, of=a.of))"
        return function(kind, node, "a.edges.append(Edge(a.file.path, a.start.row + 1))")

    old = "".join(variant(f"old{number}") for number in range(places))
    project.commit({"shop/a.py": old})
    assert len(found(project.judge({"shop/a.py": old + variant("new")}), "copy")) == count


def test_the_advice_names_a_line_that_only_one_logs(project):
    [finding] = pasted(project, with_line("log.warning(total)"))
    assert finding.advice.endswith("prints, logs or imports, at line 8.")


def test_a_baselined_copy_stays_accepted_when_it_falls_into_pieces(project):
    body = REFUND.partition("\n")[2] + function("_", *STEPS).partition("\n")[2]
    old = f"def f(order, ledger, a):\n{body}"
    project.commit({"shop/a.py": old + "    del a\n", "shop/b.py": old.replace("f(", "g(", 1)})
    project.gate("baseline")
    gap = "".join(f"    assert order.check{number}\n" for number in range(5))
    project.stage({"shop/a.py": old.replace("    rows =", gap + "    rows =")})
    result = project.check(scope="all")
    assert (graded(result, "copy"), len(result.waived)) == ([], 2)


@pytest.mark.parametrize(("old", "new", "count"), [(1, 1, 0), (1, 2, 2), (3, 1, 0)])
def test_a_short_run_is_a_copy_once_a_change_repeats_it(project, old, new, count):
    steps = ["tags = a.text.strip().split(a.comma)", "a.tags.extend(tags)"]
    steps.append("a.index.refresh(a.tags)")
    functions = [function(f"f{n}", *steps, f"{end} a.x{n}") for n, end in enumerate(ENDS)]
    project.commit({"shop/a.py": "".join(functions[:old])})
    result = project.judge({"shop/a.py": "".join(functions[: old + new])})
    assert len(found(result, "copy")) == count


def test_records_that_share_most_of_their_keys_are_no_copy(project):
    entries = ", ".join(f"'key{number}': a.part{number}" for number in range(8))
    old = function("f", f"a.save({{{entries}, 'new': 1}})")
    assert not pasted(project, function("g", f"yield {{{entries}, 'old': a.age}}"), old)


def test_a_vendored_file_is_waived_and_the_report_says_so(project):
    project.commit({"shop/refunds.py": REFUND})
    result = project.judge({"shop/credits.py": "# Vendored from ledgers 2.1\n" + CREDIT})
    assert not result.findings
    assert [(each.finding.tag, each.by) for each in result.waived] == [("copy", "comment")]
    assert any("Vendored from ledgers 2.1" in note for note in result.notes)
