"""How advice must spell a name of the standard library, for it to work where it is followed."""

from typing import NamedTuple

from ratchet_gate.python.model import Statement


class Spelling(NamedTuple):
    name: str
    remark: str = ""  # a sentence on the import that it needs, with a space in front


def spell(module: str, name: str, line: Statement) -> Spelling:
    """A class is imported by itself, and a function with its module."""
    if module == "builtins" and not line.scope.bindings(name):
        return Spelling(name)
    for other in line.module.import_lines:
        for imported in other.imports if other.parent is None else ():
            if imported.level or line.scope.home_of(imported.name).parent:
                continue
            if imported.target == (module, name):
                return Spelling(imported.name)
            if imported.target == (module,):
                return Spelling(f"{imported.name}.{name}")
    prefers_name = name[0].isupper() or line.scope.bindings(module)
    if prefers_name and not line.scope.bindings(name):
        return Spelling(name, f" Add `from {module} import {name}`.")
    return Spelling(f"{module}.{name}", f" Add `import {module}`.")
