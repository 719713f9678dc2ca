"""Say how a run of statements differs from its original, and how the two could share their code."""

from collections.abc import Collection, Iterator

from ratchet_gate.detectors.copy import blame
from ratchet_gate.detectors.copy.differences import Comparison, Value
from ratchet_gate.detectors.copy.runs import Run, Stretch
from ratchet_gate.detectors.copy.signature import Signature
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, nodes
from ratchet_gate.python.model.shape import line_key, variables_of
from ratchet_gate.python.model.steps import is_aside
from ratchet_gate.text import listed, quoted

MOST_PARAMETERS = 6  # of a helper that reads well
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


def advice(run: Run, comparison: Comparison, signature: Signature, facts: Facts) -> str:
    if not blame.is_in_reach(run.copy.unit, run.original.unit, facts):
        return blame.SEPARATE_PROJECTS
    source = None
    if _can_call_the_original(run, comparison) and not signature.results:
        source = _way_to_the_original(run, facts)
    if source is not None:
        sentences = [_call_the_original(run, comparison, source)]
    else:
        sentences = [_extract_a_helper(run, comparison, signature, facts), *_warnings(run.copy)]
    changed = _lines_of(comparison.changed, run)
    if changed or _local_values(run, comparison):
        where = f"At {changed}" if changed else "Where a variable differs"
        sentences.append(f"{where}, pass the difference in or leave it with the caller.")
    if asides := _lines_of(_unshared_asides(run), run):
        sentences.append(f"Keep what only one of them prints, logs or imports, at {asides}.")
    return " ".join(sentences)


def _differences(run: Run, comparison: Comparison) -> Iterator[str]:
    if comparison.values:
        pairs = [_value_for_value(own, theirs) for own, theirs in comparison.values]
        yield listed(pairs, most=_MOST_SHOWN)
    if comparison.changed:
        yield _lines_of(comparison.changed, run, between="; and in ")
    if _unshared_asides(run):
        yield "what it prints, logs or imports"


def _lines_of(lines: Collection[Statement], run: Run, between: str = ", and at ") -> str:
    """Names some lines of the copy, and of the original."""
    sides = []
    for stretch, label in [(run.copy, ""), (run.original, "the original's ")]:
        numbers = sorted({line.line for line in _all_lines(stretch) if line in lines})
        if numbers:
            noun = "line" if len(numbers) == 1 else "lines"
            sides.append(f"{label}{noun} {listed(list(map(str, numbers)), most=_MOST_SHOWN)}")
    return between.join(sides)


def _value_for_value(own: str, theirs: str) -> str:
    if own == theirs:
        return f"what {quoted(own)} means in each module"
    return f"{quoted(own)} for {quoted(theirs)}"


def _all_lines(stretch: Stretch) -> list[Statement]:
    """With the logging before and after the steps of a whole function."""
    return stretch.unit.descendants() if stretch.is_whole_function else stretch.lines


def _unshared_asides(run: Run) -> set[Statement]:
    own = _asides(run.copy)
    theirs = _asides(run.original)
    shared = set(map(line_key, own)) & set(map(line_key, theirs))
    return {line for line in own + theirs if line_key(line) not in shared}


def _asides(stretch: Stretch) -> list[Statement]:
    """The lines among its steps that are no steps themselves, such as logging."""
    lines = [line for line in _all_lines(stretch) if line.unit is stretch.unit and is_aside(line)]
    return [line for line in lines if line.kind != "pass" and not nodes.does_nothing(line.node)]


def _can_call_the_original(run: Run, comparison: Comparison) -> bool:
    """Whether a plain call of it does what the copy does."""
    unit = run.copy.unit
    original = run.original.unit
    if not run.original.is_whole_function or original.decorators or original.is_dunder:
        return False
    if original.is_async != unit.is_async:
        return False
    if run.copy.has("yield") and not run.copy.is_whole_function:
        return False
    return not _local_values(run, comparison)


def _way_to_the_original(run: Run, facts: Facts) -> str | None:
    unit = run.copy.unit
    original = run.original.unit
    if original.enclosing:
        return "" if original.enclosing is unit.enclosing else None
    return blame.way_to(original, original.name, unit, facts)


def _local_values(run: Run, comparison: Comparison) -> list[Value]:
    """Those for which the original has one of its own variables, which no caller could pass."""
    return [value for value in comparison.values if value.theirs in variables_of(run.original.unit)]


def _call_the_original(run: Run, comparison: Comparison, source: str) -> str:
    original = run.original.unit
    place = f"`{original.name}`{source} in place of this code"
    if not comparison.values:
        return f"Call {place}."
    theirs = listed([quoted(value.theirs) for value in comparison.values], most=_MOST_SHOWN)
    parameters = "a parameter" if len(comparison.values) == 1 else "parameters"
    return f"Give `{original.name}` {parameters} for {theirs}, and call {place}."


def _extract_a_helper(run: Run, comparison: Comparison, signature: Signature, facts: Facts) -> str:
    parameters = [f"`{name}`" for name in signature.inputs]
    passable = len(comparison.values) - len(_local_values(run, comparison))
    if len(signature.parameters) + passable > MOST_PARAMETERS:
        return (
            "Share it through one loop, or through an object that holds its variables: "
            "a plain helper would take too many parameters."
        )
    if passable == 1:
        parameters.append("the value in which they differ")
    elif passable:
        parameters.append(f"the {passable} values in which they differ")
    helper = "an async helper" if run.copy.awaits else "a helper"
    if home := blame.in_shared_home(run.copy.unit, run.original.unit, facts):
        helper += f"{home},"
    sentence = f"Extract {helper} that takes {listed(parameters) or 'no arguments'}"
    if signature.results:
        sentence += " and returns " + listed([f"`{name}`" for name in signature.results])
    return f"{sentence}, and call it in both places."


def _warnings(stretch: Stretch) -> Iterator[str]:
    """What means something else once it stands in a helper."""
    if stretch.has("return"):
        yield "Where the code returns, each caller must return what the helper gives."
    if stretch.has("yield"):
        yield "Call it with `yield from`."
    if stretch.has("break", "continue") and not stretch.has("for", "while"):
        yield "Have it tell the caller when to `break` or `continue`."
