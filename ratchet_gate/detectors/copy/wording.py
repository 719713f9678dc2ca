"""Say how a run of statements differs from its original, and how the two could share their code."""

from collections import Counter
from collections.abc import Iterator, Sequence

import libcst as cst

from ratchet_gate.detectors.copy import blame
from ratchet_gate.detectors.copy.differences import Comparison, is_variable
from ratchet_gate.detectors.copy.runs import Run, Stretch
from ratchet_gate.python.cst.mentions import How, Reference, references_on
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.python.text.steps import spelling_of
from ratchet_gate.text import count, listed, quoted

_MOST_SHOWN = 3


def message(run: Run, comparison: Comparison) -> str:
    unit = run.copy.unit
    original = run.original.unit
    if run.is_whole_function:
        place = blame.where(original.span, original, unit)
        opening = f"`{unit.symbol}` repeats `{original.symbol}` ({place})"
    else:
        opening = f"This code repeats {blame.where(run.original.span, original, unit)}"
        if original is not unit:
            opening += f", in `{original.symbol}`"
    differences = list(_differences(run, comparison))
    if not differences:
        return f"{opening}."
    return f"{opening}. It differs in {'; and in '.join(differences)}."


def advice(run: Run, comparison: Comparison, facts: Facts) -> str:
    unit = run.copy.unit
    original = run.original.unit
    if not blame.are_in_one_project(unit, original, facts):
        return blame.SEPARATE_PROJECTS
    if run.original.is_whole_function and _can_call(unit, original):
        sentences = [_call_the_original(run, comparison)]
    else:
        sentences = list(_extract_a_helper(run, comparison, facts))
    if comparison.changed:
        sentences.append(
            "Where a line differs, pass the difference in or leave it with the caller."
        )
    return " ".join(sentences)


def _differences(run: Run, comparison: Comparison) -> Iterator[str]:
    if comparison.values:
        pairs = [_value_for_value(own, theirs) for own, theirs in comparison.values.values()]
        yield listed(pairs, most=_MOST_SHOWN)
    for stretch, label in [(run.copy, ""), (run.original, "the original's ")]:
        numbers = sorted({step.line.line for step in stretch.steps if step in comparison.changed})
        if numbers:
            noun = "line" if len(numbers) == 1 else "lines"
            yield f"{label}{noun} {listed(list(map(str, numbers)), most=_MOST_SHOWN)}"
    if _asides(run.copy, run) != _asides(run.original, run):
        yield "what it prints, logs or imports"


def _value_for_value(own: str, theirs: str) -> str:
    if own == theirs:
        return f"what {quoted(own)} means in each module"
    return f"{quoted(own)} for {quoted(theirs)}"


def _asides(stretch: Stretch, run: Run) -> Counter[str]:
    """The lines among its steps that are no steps themselves, such as logging."""
    span = stretch.unit.span if run.is_whole_function else stretch.span
    lines_with_steps = {step.line for step in stretch.steps}
    asides: Counter[str] = Counter()
    for line in stretch.unit.own_lines()[1:]:
        if line not in lines_with_steps and line.line in span and not line.is_docstring:
            asides[spelling_of(line)] += 1
    return asides


def _can_call(unit: Statement, original: Statement) -> bool:
    """Whether the original is in reach as it stands, and does no more than its body shows."""
    if original.decorators or original.is_dunder:
        return False
    if original.scope:
        return original.scope is unit.scope
    return original.module is unit.module or not original.is_private


def _call_the_original(run: Run, comparison: Comparison) -> str:
    original = run.original.unit
    source = "" if original.module is run.copy.unit.module else f" from {original.path}"
    call = f"call `{original.name}`{source} in place of this code"
    if not comparison.values:
        return f"C{call[1:]}."
    theirs = listed([quoted(value) for _, value in comparison.values.values()], most=_MOST_SHOWN)
    parameters = "a parameter" if len(comparison.values) == 1 else "parameters"
    return f"Give `{original.name}` {parameters} for {theirs}, and {call}."


def _extract_a_helper(run: Run, comparison: Comparison, facts: Facts) -> Iterator[str]:
    inputs, results = _inputs_and_results(run.copy, facts)
    parameters = [f"`{name}`" for name in inputs]
    if comparison.values:
        parameters.append(f"the {count(len(comparison.values), 'value')} in which they differ")
    takes = listed(parameters) or "no arguments"
    helper = "an async helper" if run.copy.awaits else "a helper"
    home = ""
    if run.original.unit.module is not run.copy.unit.module:
        home = ", in a module that both files import,"
    sentence = f"Extract {helper}{home} that takes {takes}"
    if results:
        sentence += " and returns " + listed([f"`{name}`" for name in results])
    yield f"{sentence}, and call it in both places."
    if any(step.key[:1] == ("return",) for step in run.copy.steps):
        yield "Where the code returns, each caller must return what the helper gives."


def _inputs_and_results(stretch: Stretch, facts: Facts) -> tuple[list[str], list[str]]:
    """The variables that it reads before it sets them, and those that it sets for later code."""
    unit = stretch.unit
    inputs: dict[str, None] = {}
    assigned: dict[str, None] = {}
    for line in dict.fromkeys(step.line for step in stretch.steps):
        variables = {}
        for name, references in sorted(references_on(line).items()):
            plain = [each for each in references if each.names == (name,)]
            if name == "_":  # a placeholder, the parser's or the code's own
                continue
            if plain and not _is_bound_in_expression(plain) and is_variable(name, unit, facts):
                variables[name] = plain
        for name, references in variables.items():
            if name not in assigned and any(map(_reads, references)):
                inputs[name] = None
            if any(each.how is How.ASSIGNED for each in references):
                assigned[name] = None
    results = [name for name in assigned if _is_read_later(name, stretch, facts)]
    return list(inputs), results


def _is_bound_in_expression(references: Sequence[Reference]) -> bool:
    """As the variable of a comprehension or a lambda is."""
    for reference in references:
        if reference.how is How.DEFINED:
            return True
        is_in_comprehension = any(isinstance(node, cst.CompFor) for node in reference.around())
        if reference.how is How.ASSIGNED and is_in_comprehension:
            return True
    return False


def _reads(reference: Reference) -> bool:
    if reference.how is How.ASSIGNED:
        return isinstance(reference.parent, cst.AugAssign)
    return reference.how in (How.READ, How.CALLED)


def _is_read_later(name: str, stretch: Stretch, facts: Facts) -> bool:
    """Whether the next line to name a variable reads it."""
    end = stretch.steps[-1].line.line_end
    next_line = None
    for reference in facts.references.within(stretch.unit, name):
        if reference.line.start < end or reference.names != (name,):
            continue
        next_line = next_line or reference.line
        if reference.line is not next_line:
            break
        if _reads(reference):
            return True
    return False
