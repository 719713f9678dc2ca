"""How advice must spell a name of the standard library, for it to work where it is followed."""

from typing import NamedTuple

from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import is_variable
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement


class Spelling(NamedTuple):
    name: str
    remark: str = ""  # a sentence on the import that it needs, with a space in front


def spell(module: str, name: str, line: Statement, facts: Facts) -> Spelling:
    """A class is imported by itself, and a function with its module."""
    if module == "builtins" and not _is_taken(name, line, facts):
        return Spelling(name)
    for other in line.module.mentioning(module):
        for imported in imports_of(other) if other.parent is None else ():
            if imported.level or is_variable(imported.name, line):
                continue
            if imported.target == (module, name):
                return Spelling(imported.name)
            if imported.target == (module,):
                return Spelling(f"{imported.name}.{name}")
    prefers_name = name[0].isupper() or _is_taken(module, line, facts)
    if prefers_name and not _is_taken(name, line, facts):
        return Spelling(name, f" Add `from {module} import {name}`.")
    return Spelling(f"{module}.{name}", f" Add `import {module}`.")


def _is_taken(name: str, line: Statement, facts: Facts) -> bool:
    return is_variable(name, line) or facts.resolver.resolve((name,), line) is not None
