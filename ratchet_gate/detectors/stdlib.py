"""`stdlib`: hand-written code for what the standard library has."""

from collections.abc import Callable, Iterator

from ratchet_gate.detectors.idioms import containers, lazy, loops
from ratchet_gate.detectors.idioms.matching import Suggestion
from ratchet_gate.manifests.model import Version
from ratchet_gate.python import narrow, syntax
from ratchet_gate.python.outline import Statement
from ratchet_gate.python.resolver import Resolver
from ratchet_gate.python.shape import fragment_digest
from ratchet_gate.result import Finding

# Each idiom, the first Python that has its replacement, and two hints for narrowing: patterns that its
# logical line, and that the line with its block, must hold.
_IDIOMS: list[tuple[Callable[[Statement, Resolver], Suggestion | None], Version, str, str]] = [
    (containers.counter, (3, 1), r"^for\b", r"(\b0[\s,)]+\+|\][\s)]*\+=)[\s(]*1\b"),
    (containers.setdefault, (3, 0), r"^if\b[\s\S]*\bnot\s+in\b", r"\]\s*=[\s(]*(\[\s*\]|\{\s*\}|\w+\(\s*\))"),
    (containers.unique, (3, 7), r"^for\b", r":\s*if\b[^:]*\bin\b[^:]*:[^:]*\bappend\b"),
    (lazy.cache, (3, 9), r"^def\b", r"\bglobal\b"),
    (lazy.cached_property, (3, 8), r"^def\s+\w+\s*\(\s*self[\s,]*\)", r':[\s"]*if\b[^:]*\b(None|hasattr)\b'),
    (loops.any_or_all, (3, 0), r"^for\b", r"\breturn[\s(]+(True|False)[\s);]*\Z"),
    (loops.batched, (3, 12), r"\brange\s*\(\s*0\s*,\s*len\b", ""),
    (loops.pairwise, (3, 10), r"\bzip\s*\(|\brange\s*\([\d\s,]*len\b", r"\b1\b"),
    (loops.which, (3, 3), r"\bdef\b", r"environ|getenv|get_exec_path"),
]


def find(unit: Statement, resolver: Resolver, lowest_python: Callable[[str], Version]) -> Iterator[Finding]:
    for line in unit.own_lines():
        for idiom, since, *hints in _IDIOMS:
            suggestion = narrow.may_be_idiom(line, *hints) and idiom(line, resolver)
            if suggestion and since <= lowest_python(unit.path):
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
