"""Text only chooses what is parsed, so no shortcut may change a finding."""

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

from ratchet_gate.detectors.unused import orphans
from ratchet_gate.pipeline import runner
from ratchet_gate.python.facts import similar, uses
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.exposure import computed, whole_modules
from ratchet_gate.python.model import Module, module
from ratchet_gate.python.text import search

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
    def every_unit(self, key, keys_of, clue, unit):
        files = filter(self._codebase.is_source, self._codebase.searchable)
        return (unit for unit in self._codebase.units_in(files) if key in keys_of(unit))

    monkeypatch.setattr(search, "holding", lambda word, files: [path for path, _ in files])
    monkeypatch.setattr(search, "_SEARCHES_BEFORE_INDEX", math.inf)
    monkeypatch.setattr(runner, "_MANY_FUNCTIONS", math.inf)
    monkeypatch.setattr(Module, "near", lambda self, word: self.statements)
    monkeypatch.setattr(Codebase, "matching", lambda self, pattern, word, files: iter(files))
    monkeypatch.setattr(Codebase, "naming_in", lambda self, pattern, name: iter(self.files))
    monkeypatch.setattr(orphans, "_is_used_on_anything", lambda *_: False)
    monkeypatch.setattr(orphans, "_may_define", lambda *_: True)
    monkeypatch.setattr(whole_modules, "may_name_as_value", lambda *_: True)
    monkeypatch.setattr(computed, "may_look_up", lambda *_: True)
    monkeypatch.setattr(similar, "body_key", lambda function: (0,))
    monkeypatch.setattr(similar.Similar, "_units_with", every_unit)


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
    monkeypatch.setattr(module, "_SEARCHES_BEFORE_INDEX", 0)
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
    result = project.check(scope="all")
    assert len(result.findings) > 10
    monkeypatch.setattr(uses._Index, "among", lambda self, *_: self._codebase.uses(self._word))
    monkeypatch.setattr(uses._Index, "classes", lambda self: [])
    assert project.check(scope="all") == result


@pytest.mark.parametrize(
    ("look_up", "has_fix"),
    [
        ("getattr(cart, 'total')", True),
        ("getattr(cart, name)", False),
        ("getattr(cart, 'to' + name)", False),
        ("getattr(cart, f'{name}')", False),
        ("getattr (cart, name)", False),
        ("(getattr)(cart, name)", False),
        ("getattr \\\n(cart, name)", False),
        ("(dir  # all\n(cart))", False),
        ("cart.__dict__[name]", False),
    ],
)
def test_a_computed_look_up_holds_back_a_fix_in_any_layout(project, look_up, has_fix):
    project.commit({"tests/test_cart.py": f"from shop import cart\n{look_up}\n"})
    [finding] = project.judge({"shop/cart.py": WRAPPER + "\n\nprint(_net(119, 19))\n"}).findings
    assert bool(finding.fix) == has_fix
