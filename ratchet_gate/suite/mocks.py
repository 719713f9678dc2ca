"""Whether a test looks at anything but the mocks and values that it makes."""

import ast
import re

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Binding, Role, Statement, Use, nodes

_SETTING = ("monkeypatch", "setattr")
_NEUTRAL = re.compile(r"(unittest|mock|pytest|asyncio)\..*|builtins\.(?!open|eval|exec|__).*")


def runs_only_mocks(test: Statement, facts: Facts) -> bool:
    uses = [use for line in test.lines() for found in line.own_uses.values() for use in found]
    making = [use for use in uses if use.call and _makes_a_mock(use)]
    given = [each for use in making if use.call for each in use.call.args[:2]]
    patched = {(nodes.text_of(each) or "").rpartition(".")[2] for each in given}
    for use in uses:
        is_looked_up = use.is_read and use.names and not isinstance(use.parent, ast.Attribute)
        is_mocking = use in making or use.node in given
        if is_looked_up and not is_mocking and not _is_harmless(use, patched, test, facts):
            return False
    return True


def _makes_a_mock(use: Use) -> bool:
    return "patch" in use.names or use.names[:1] == ("mocker",) or use.names == _SETTING


def _is_harmless(use: Use, patched: set[str], test: Statement, facts: Facts) -> bool:
    """What the test binds itself is made of names that are judged too."""
    root, *rest = use.names
    if use.name == "importorskip":
        return False
    if rest and (rest[-1] in patched or (root == "self" and rest[0].startswith("assert"))):
        return True
    meaning = facts.resolver.meaning_in((root,), use.scope)
    if isinstance(meaning, Binding):
        is_patch = "patch" in test.own_uses and "mock" in root
        return meaning.role is not Role.PARAMETER or is_patch
    return isinstance(meaning, str) and bool(_NEUTRAL.fullmatch(f"{meaning}."))
