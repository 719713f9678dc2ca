"""The matches of `code` and `text` rules in a snapshot, and which of them a change adds."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ratchet_gate.detectors.rule import Rule, code, text
from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.git.worktree import STAND_IN
from ratchet_gate.python.facts.pairing import Pairing
from ratchet_gate.result import Skipped
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

_LAYOUT = re.compile(r"[\s,;()\\]+")  # all that a formatter may add or drop


@dataclass(eq=False)
class Match:
    rule: Rule
    path: str
    span: range
    code: str
    rows: Sequence[str]  # of its whole file

    @cached_property
    def shape(self) -> str:
        """Baselines store its hash, so this can never change."""
        return _without_layout(self.code)

    @cached_property
    def start(self) -> str:
        return _without_layout(self.code.partition("\n")[0])

    @property
    def above(self) -> str:
        return _without_layout("".join(self.rows[: self.span[0] - 1][-1:]))


def matches_in(
    rules: Sequence[Rule], candidates: Collection[str], sources: Sources, skipped: set[Skipped]
) -> list[Match]:
    files = {rule.id: _files_for(rule, candidates, sources) for rule in rules}
    texts = {}
    for path, data in sources.snapshot.stream(sorted(set().union(*files.values()))):
        try:
            texts[path] = _text_of(data)
        except UnreadableError as error:
            skipped.add(Skipped(path, f"no rule has searched it: {error}"))
    rows = {path: each.split("\n") for path, each in texts.items()}
    found = []
    for path in texts:
        roots = {}
        for rule in (each for each in rules if each.kind == "code" and path in files[each.id]):
            grammar = files[rule.id][path]
            if grammar not in roots:
                roots[grammar] = code.parsed(texts[path], grammar)
            for span, written in code.matches(rule, roots[grammar], grammar):
                found.append(Match(rule, path, span, written, rows[path]))
    by_text = [rule for rule in rules if rule.kind == "text"]
    wanted = [(rule, {p: texts[p] for p in files[rule.id] if p in texts}) for rule in by_text]
    for rule, numbers in zip(by_text, text.search(wanted), strict=True):
        for path in numbers:
            for row in numbers[path]:
                span = range(row, row + 1)
                found.append(Match(rule, path, span, rows[path][row - 1], rows[path]))
    return found


def without_old(
    news: list[Match], olds: list[Match], old_paths: Mapping[str, str | None]
) -> list[Match]:
    """Each old match cancels a new one that it may have become, the surest first."""

    def scope(match: Match) -> tuple[str, str | None]:
        """Its rule, and its file as that was before the change."""
        return match.rule.id, match.path if match in pairing.olds else old_paths[match.path]

    def is_edited(new: Match, old: Match) -> bool:
        """A formatter has wrapped its line, or has joined it to the next."""
        return new.start.startswith(old.start) or old.start.startswith(new.start)

    def is_same_block(new: Match, old: Match) -> bool:
        """Its first line says more than the pattern does, as `def load(path):` would."""
        pattern = _without_layout(new.rule.pattern)
        return len(old.span) > 1 and not pattern.startswith(old.start)

    pairing = Pairing(olds, news)
    pairing.pair_by(lambda match: (scope(match), match.shape, match.above))
    pairing.pair_by(lambda match: (scope(match), match.shape))
    pairing.pair_by(lambda match: (match.rule.id, match.shape))
    pairing.pair_by(lambda match: (scope(match), match.above), is_edited)
    pairing.pair_by(lambda match: (scope(match), match.start), is_same_block)
    return list(pairing.news)


def _files_for(rule: Rule, candidates: Collection[str], sources: Sources) -> dict[str, str]:
    """Each with its grammar, for a `code` rule."""
    covered = [
        path for path in candidates if rule.covers(path) and not path.startswith(".ratchet/")
    ]
    grammars = dict.fromkeys(covered, "")
    if rule.kind == "code":
        grammars = {path: g for path in covered if (g := code.grammar_for(path, rule.language))}
        if rule.language == "python":
            grammars |= dict.fromkeys(sources.snapshot.python_among(covered), "python")
    return grammars if rule.paths else {path: grammars[path] for path in sources.among(grammars)}


def _text_of(data: bytes) -> str:
    if data == STAND_IN:
        raise UnreadableError("it is taken for data by its name or size, until it is staged")
    require_readable_size(data)
    decoded = decode(data)
    if "\0" in decoded:
        raise UnreadableError("it is binary")
    return decoded


def _without_layout(written: str) -> str:
    return _LAYOUT.sub("", written).replace("'", '"')
