"""`stdlib`: hand-written code for what the standard library has."""

from collections.abc import Callable, Iterator

from ratchet_gate.detectors.idioms import containers, lazy, loops
from ratchet_gate.detectors.idioms.matching import Suggestion
from ratchet_gate.manifests.model import Version
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.shape import fragment_digest
from ratchet_gate.python.facts import narrow
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Statement
from ratchet_gate.result import Finding

_Idiom = Callable[[Statement, Resolver], Suggestion | None]

# Each idiom with its hints for `narrow.likely_idioms`.
_IDIOMS: dict[_Idiom, tuple[str, str, str]] = {
    containers.counter: (r"for\b", r"^for\b", r"(\b0[\s,)]+\+|\][\s)]*\+=)[\s(]*1\b"),
    containers.setdefault: (
        r"not\s+in\b",
        r"^if\b[\s\S]*\bnot\s+in\b",
        r"\]\s*=[\s(]*(\[\s*\]|\{\s*\}|\w+\(\s*\))",
    ),
    containers.unique: (r"for\b", r"^for\b", r":\s*if\b[^:]*\bin\b[^:]*:[^:]*\bappend\b"),
    lazy.cache: ("global", r"^def\b", r"global\b"),
    lazy.cached_property: (
        r"self[\s,]*\)",
        r"^def\s+\w+\s*\(\s*self[\s,]*\)",
        r':[\s"]*if\b[^:]*\b(None|hasattr)\b',
    ),
    loops.any_or_all: (r"for\b", r"^for\b", r"return[\s(]+(True|False)[\s);]*\Z"),
    loops.batched: ("range", r"\brange\s*\(\s*0\s*,\s*len\b", ""),
    loops.pairwise: ("zip|range", r"\bzip\s*\(|\brange\s*\([\d\s,]*len\b", r"\b1\b"),
    loops.which: ("environ|getenv|get_exec_path", r"\bdef\b", "isfile|is_file|exists|access"),
}
# The first Python that has the replacement, where an early Python 3 lacks it.
_SINCE: dict[_Idiom, Version] = {
    containers.counter: (3, 1),
    loops.which: (3, 3),
    containers.unique: (3, 7),
    lazy.cached_property: (3, 8),
    lazy.cache: (3, 9),
    loops.pairwise: (3, 10),
    loops.batched: (3, 12),
}


def find(
    unit: Statement, resolver: Resolver, lowest_python: Callable[[str], Version]
) -> Iterator[Finding]:
    for line, idiom in narrow.likely_idioms(unit, _IDIOMS):
        suggestion = idiom(line, resolver)
        if suggestion and _SINCE.get(idiom, (3, 0)) <= lowest_python(unit.path):
            yield Finding(
                tag="stdlib",
                grade="heuristic",
                path=unit.path,
                line=suggestion.line or line.line,
                symbol=unit.symbol,
                message=f"This code {suggestion.does}, which `{suggestion.replacement}` does already.",
                advice=suggestion.advice,
                shape=fragment_digest(syntax.parse_block(line), unit),
                excerpt=line.excerpt(),
            )
