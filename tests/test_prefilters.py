"""Text only chooses what LibCST reads, so no shortcut may change a finding."""

import math
from dataclasses import replace
from random import Random

import pytest
import test_defensive
import test_unused_exemptions
import test_unused_findings
from reformatting import reformatted
from samples import every_example
from scratch import PRICES, WRAPPER, found

from ratchet_gate import detectors
from ratchet_gate.detectors.unused import modules, namesakes, orphans
from ratchet_gate.pipeline import code_change, runner
from ratchet_gate.python.cst import bindings
from ratchet_gate.python.facts import lookalikes
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.text import bodies, outline, search
from ratchet_gate.python.text.statement import Statement

MODERN = {"pyproject.toml": 'project.requires-python = ">=3.12"'}
NESTED = """\
def {name}(rows, limit):
    def {inner}(row{hint}){returns}:
        return row.size > limit
    kept = filter({inner}, rows)
    return sorted(kept)
"""
PLAIN_NESTED = NESTED.format(name="first", inner="is_big", hint="", returns="")
TAX = "def {}(gross, rate):\n    tax{} = gross * rate{}total{} = tax + 1\n    return [tax, total]\n"
ROUNDED = "def {}(values):\n    scaled = [value * {} for value in values]\n    return max(scaled)\n"
# The old file, the new one, and the tag that the new one must get.
ONCE_HIDDEN = {
    "a wrapped call": (
        "",
        "def slices(items):\n    return [items[i : i + 2] for i in range(\n0,\nlen(items),\n2,\n)]",
        "stdlib",
    ),
    "a wrapped empty list": (
        "",
        "def f(d, k):\n    if k not in d:\n        d[k] = (\n[]\n)\n    d[k].append(1)\n",
        "stdlib",
    ),
    "brackets round a name": (
        "",
        "def f(items):\n    seen = set()\n    out = []\n    for x in items:\n"
        "        if (x) not in seen: seen.add(x); out.append(x)\n    return out\n",
        "stdlib",
    ),
    "a semicolon before an annotation": (
        TAX.format("first", "", "\n    ", ""),
        TAX.format("second", ": Money", "; ", ": Money"),
        "exists",
    ),
    "a semicolon after a docstring": (
        PRICES,
        'from old import net_price\ndef _net(a, b):\n    "Net.";\n    return net_price(a, b)\n',
        "wrapper",
    ),
    "a combining mark in a wrapper": (
        PRICES,
        WRAPPER.replace("shop.prices", "old").replace("gross", "राशि"),
        "wrapper",
    ),
    "a combining mark in a copy": (
        PRICES,
        PRICES.replace("tax", "कुल").replace("net_", ""),
        "exists",
    ),
    "an annotation in a nested header": (
        PLAIN_NESTED,
        NESTED.format(name="second", inner="fits", hint=": types.of(Row)", returns=" -> A or B"),
        "exists",
    ),
    "a trailing comma": (
        ROUNDED.format("first", "retry(LIMIT)(value)"),
        ROUNDED.format("second", "retry(\n        LIMIT,\n    )(value)"),
        "exists",
    ),
    "an empty step": ("", "def f(items):\n    return zip(items, items[1::])\n", "stdlib"),
    "a number spelt another way": (
        ROUNDED.format("first", "0.001"),
        ROUNDED.format("second", "1e-3"),
        "exists",
    ),
}


def turn_shortcuts_off(monkeypatch):
    def unfiltered(tags):
        every = detectors.code_detectors(tags)
        return [detector._replace(prefilter=lambda unit: True) for detector in every]

    def every_line(unit, is_likely, needs=()):
        return unit.own_lines()

    def every_other_file(function, codebase):
        return [path for path in codebase.searchable if path != function.path]

    def every_unit(clue, codebase):
        return codebase.units_in(filter(codebase.is_source, codebase.searchable))

    monkeypatch.setattr(code_change, "code_detectors", unfiltered)
    monkeypatch.setattr(search, "lines_where", every_line)
    monkeypatch.setattr(search, "holding", lambda word, files: [path for path, _ in files])
    monkeypatch.setattr(search, "_SEARCHES_BEFORE_INDEX", math.inf)
    monkeypatch.setattr(runner, "_MANY_FUNCTIONS", math.inf)
    monkeypatch.setattr(bindings, "may_bind", lambda line, name: True)
    monkeypatch.setattr(bodies, "sketch", lambda unit: "")
    monkeypatch.setattr(bodies, "copy_key", lambda function: "")
    monkeypatch.setattr(Codebase, "may_subclass_or_rename", lambda *_: True)
    monkeypatch.setattr(Codebase, "matching", lambda self, pattern, word, files: list(files))
    monkeypatch.setattr(Codebase, "naming_in", lambda self, pattern, name, files: list(files))
    monkeypatch.setattr(orphans, "_may_hold_definition", lambda *_: True)
    monkeypatch.setattr(Statement, "only_defines", lambda *_: False)
    monkeypatch.setattr(modules, "_may_name_whole", lambda *_: True)
    monkeypatch.setattr(lookalikes, "units_with_together", every_unit)
    monkeypatch.setattr(lookalikes, "files_that_may_hold_copy", every_other_file)


def without_plans(result):
    """No plan is made for a name that very many files seem to hold."""
    findings = [*result.findings, *(each.finding for each in result.waived)]
    return [replace(each, advice="", fix=None) for each in findings], result.skipped


def stage_examples(project, seed=None):
    before, added = every_example()
    for number, (old, new, tag) in enumerate(ONCE_HIDDEN.values()):
        if tag != "wrapper":
            before[f"more/old{number}.py"] = old
            added[f"more/new{number}.py"] = new
    if seed is not None:
        before = reformatted(before, Random(seed))
        added = reformatted(added, Random(-seed))
    project.commit(before | MODERN)
    project.stage(added)


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_reformatted_examples_get_the_same_findings_without_prefilters(project, monkeypatch, seed):
    stage_examples(project, seed)
    result = project.check(scope="staged")
    assert len(result.findings) > 40 and not result.skipped
    turn_shortcuts_off(monkeypatch)
    assert without_plans(project.check(scope="staged")) == without_plans(result)


@pytest.mark.parametrize("scope", ["staged", "all"])
def test_searching_and_indexing_agree(project, monkeypatch, scope):
    stage_examples(project, seed=5)
    project.stage({"README.md": "Call `first`.\n", "tests/test_it.py": 'patch("shop.new0._net")\n'})
    monkeypatch.setattr(search, "_SEARCHES_BEFORE_INDEX", math.inf)
    monkeypatch.setattr(search, "_SEARCHES_BEFORE_VOCABULARY", math.inf)
    searched = project.check(scope=scope)
    assert len(searched.findings) > 40
    monkeypatch.setattr(search, "_SEARCHES_BEFORE_INDEX", 0)
    monkeypatch.setattr(search, "_SEARCHES_BEFORE_VOCABULARY", 0)
    monkeypatch.setattr(runner, "_MANY_FUNCTIONS", 0)
    monkeypatch.setattr(outline, "_SEARCHES_BEFORE_INDEX", 0)
    assert project.check(scope=scope) == searched


@pytest.mark.parametrize(("old", "new", "tag"), ONCE_HIDDEN.values(), ids=ONCE_HIDDEN)
def test_spelling_hides_no_finding(bare, old, new, tag):
    bare.commit({"old.py": old, **MODERN})
    assert len(found(bare.judge({"new.py": new}), tag)) == 1


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_reformatting_makes_no_code_unused_and_no_guard_needless(project, every_tag, seed):
    def reported(files):
        result = project.judge(files)
        findings = [*result.findings, *[waived.finding for waived in result.waived]]
        return {(f.path, f.tag, f.symbol, f.grade) for f in findings if f.tag in tags}

    tags = ("unused", "defensive")
    samples = [case[0] for case in test_defensive.REPORTED.values()]
    samples += test_defensive.LEFT_ALONE.values()
    samples = [code + "print(f)\n" for code in samples]
    samples += [case[0] for case in test_unused_findings.REPORTED.values()]
    samples += test_unused_exemptions.IN_ONE_FILE.values()
    files = {f"shop/m{number}.py": code for number, code in enumerate(samples)}
    changed = reported(reformatted(files, Random(seed)))
    assert len(changed) > 20
    assert changed <= reported(files)  # fewer, where the method `items` is renamed


def test_sorting_the_mentions_of_common_names_changes_no_finding(project, every_tag, monkeypatch):
    samples = [case[0] for case in test_unused_findings.REPORTED.values()]
    samples += test_unused_exemptions.IN_ONE_FILE.values()
    project.stage({f"shop/m{number}.py": code for number, code in enumerate(samples)})
    monkeypatch.setattr(namesakes, "_MANY", math.inf)
    unsorted = project.check(scope="all")
    assert len(unsorted.findings) > 10
    monkeypatch.setattr(namesakes, "_MANY", 0)
    assert project.check(scope="all") == unsorted
