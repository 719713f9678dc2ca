"""The old definitions whose last use a change may have removed."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator

from ratchet_gate.detectors.unused import liveness
from ratchet_gate.detectors.unused.subjects import Subject, subject_on
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text import pieces, search
from ratchet_gate.python.text.lexer import NAME_CHARACTER, PROSE
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_WORD = re.compile(f"{NAME_CHARACTER}+")
_WORD_WITH_DOT = re.compile(rf"\.?{NAME_CHARACTER}+")
_RENAMED = re.compile(rf"({NAME_CHARACTER}+)\s+as\s+({NAME_CHARACTER}+)")
_AFTER_DEFINED = rb"[\s\\]*(?:[(\[]|(?P<assigns>:|=(?!=)))"
_LAYOUT = b" \t\f\r\n\\"
# A field, or a word with a sign beside it.
_CODE_IN_SENTENCE = re.compile(
    rf"\{{[^}}]*|(?:[.:@]|[|\[]\s*){NAME_CHARACTER}+|(?<!{NAME_CHARACTER}){NAME_CHARACTER}+[(\[]"
)
_STRING = re.compile('"+')  # in masked code
_LONGEST_GAP = 80  # between `def` and its name


def affected(facts: Facts) -> list[Statement]:
    """What an orphan used may have become an orphan too."""
    words = _lost_words(facts)
    asked = set(words)
    units: dict[Statement, None] = {}
    for word in words:
        for subject in _subjects_named(word, facts):
            if liveness.is_used(subject, facts):
                continue
            units[subject.line.unit] = None
            for line in subject.line.module.units:
                if line.parent is None and subject_on(line):  # its first stands for the module
                    units[line] = None
                    break
            its_words = {word.lstrip(".#") for word in _words_in([subject.line])} - asked
            asked |= its_words
            words += sorted(its_words)
    return list(units)


def _lost_words(facts: Facts) -> list[str]:
    """Those that stand less often in a unit than before the change."""
    successors = {old: new for new, old in facts.lineage.predecessors.items()}
    lost: set[str] = set()
    for old in facts.lineage.old_touched:
        kept = [successors[old]] if old in successors else []
        for word in _words_in([old]) - _words_in(kept):
            if word[0] in ".#" or _may_be_defined_for(old.module, word):
                lost |= _names_behind(word.lstrip(".#"), old.module)
    return sorted(lost)


def _may_be_defined_for(module: Module, word: str) -> bool:
    """A bare name can be a use only of what its module defines or imports."""
    names = _names_at_hand(module)
    return word in names or "*" in names


@memoized
def _names_at_hand(module: Module) -> set[str]:
    names = set()
    for line in module.statements:
        if line.keyword:
            names.add(line.name)
        elif "import" in line.code:
            names.update(_WORD.findall(line.code), "*" if line.code.endswith("*") else ())
        elif line.unit is line:
            names.add(line.first_word)
    return names


def _names_behind(word: str, module: Module) -> set[str]:
    """It may be an alias."""
    names = {word}
    for line in module.mentioning(word):
        if "import" in line.code:
            names.update(name for name, alias in _RENAMED.findall(line.code) if alias == word)
    return names


def _words_in(statements: Iterable[Statement]) -> Counter[str]:
    """Counted in the code, each with its dot, and in its strings after a `#`."""
    words: Counter[str] = Counter()
    for statement in statements:
        for line in [statement, *statement.descendants()] if statement.name else [statement]:
            if not line.is_docstring:
                words.update(_WORD_WITH_DOT.findall(line.code))
                words.update(f"#{word}" for word in _quoted_words(line))
    return words


def _quoted_words(line: Statement) -> Iterator[str]:
    """Not those of a sentence, which are no uses."""
    for string in _STRING.finditer(line.module.code, line.start, line.line_end):
        text = line.module.text[string.start() : string.end()]
        is_sentence = PROSE.search(text) and "import" not in text
        yield from _WORD.findall(" ".join(_CODE_IN_SENTENCE.findall(text)) if is_sentence else text)


def _subjects_named(word: str, facts: Facts) -> Iterator[Subject]:
    codebase = facts.codebase
    for path in codebase.files_that_may_hold([word]):
        if not _may_hold_definition(codebase.searchable[path], word):
            continue
        if not codebase.is_source(path):
            continue
        for line in codebase.module(path).mentioning(word):
            if _may_define(line, word) and codebase.can_parse(line, whole=False):
                subject = subject_on(line)
                if subject and subject.name == word:
                    yield subject


def _may_hold_definition(data: bytes, word: str) -> bool:
    # A pattern that starts with the word is searched for many times faster.
    for match in re.finditer(re.escape(search.folded(word)) + _AFTER_DEFINED, data):
        start = match.start()
        before = data[data.rfind(b"\n", 0, start) + 1 : start]
        if data[max(start - _LONGEST_GAP, 0) : start].rstrip(_LAYOUT).endswith((b"def", b"class")):
            return True
        if not match["assigns"]:
            continue
        if before.endswith(b"self.") or before.rstrip(b" \t").endswith((b":", b";", b"\r")):
            return True
        if not before.lstrip(BOM_UTF8).strip() and not pieces.is_surely_in_function(data, start):
            return True
    return False


def _may_define(line: Statement, word: str) -> bool:
    if line.unit.keyword == "def" and not line.keyword:
        return line.code.startswith(f"self.{word}")
    return word in (line.name, line.first_word)
