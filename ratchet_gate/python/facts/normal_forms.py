"""Python takes names as equal if their NFKC forms are, so one name can have several spellings."""

import unicodedata
from collections import Counter
from functools import cached_property
from importlib.util import decode_source

from ratchet_gate.git.change import Snapshot
from ratchet_gate.python.text.lexer import NAME, unusual_names_in
from ratchet_gate.python.text.search import folded

_ASCII = bytes(range(128))


class NormalForms:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def unify(self, text: str) -> str:
        """A name with one spelling keeps it, since reports show it and baselines hash it."""
        if unicodedata.is_normalized("NFKC", text):
            return text
        normal_forms = {}
        for name in unusual_names_in(text):
            normal = unicodedata.normalize("NFKC", name)
            if normal != name and (normal.isascii() or self._counts[folded(name)] > 1):
                normal_forms[name] = normal
        if not normal_forms:
            return text
        return NAME.sub(lambda word: normal_forms.get(word[0], word[0]), text)

    @cached_property
    def _counts(self) -> Counter[bytes]:
        names = set()
        for _, data in self._snapshot.stream(self._snapshot.python_files):
            if not data.isascii():
                names |= unusual_names_in(_text_of(data))
        return Counter(map(folded, names))


def searchable_form(data: bytes) -> bytes:
    """One in which a search finds a name in any encoding and spelling."""
    unusual = data.translate(None, _ASCII).decode(errors="replace")
    is_normal = unicodedata.is_normalized("NFKC", unusual) and "\ufffd" not in unusual
    if is_normal and not any(map(unicodedata.combining, set(unusual))):
        return data  # as most are, whose only such characters are dashes and accented letters
    lines = _text_of(data).split("\n")
    return b"\n".join([line.encode() if line.isascii() else folded(line) for line in lines])


def _text_of(data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):  # it is named as skipped if it is needed
        return data.decode(errors="replace")
