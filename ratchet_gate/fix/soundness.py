"""The last look at a rewritten file, which does not trust the plan."""

import builtins
from importlib.util import decode_source

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.model import Module


def require_sound(old: Module, data: bytes) -> None:
    """It must parse, gain no docstring, and use no global name that it has ceased to bind."""
    new = Module(old.path, decode_source(data))
    if new.fault:
        raise UnreadableError(new.fault)
    if _docstrings(new) - _docstrings(old):
        raise UnreadableError("a string would become a docstring")
    lost = _unbound_names(new) - _unbound_names(old)
    if lost and not new.star_imports:
        raise UnreadableError(f"`{min(lost)}` would be undefined")


def _docstrings(module: Module) -> set[str]:
    blocks = [module.statements, *(each.body for each in module.statements if each.name)]
    return {block[0].text.strip() for block in blocks if block and block[0].is_docstring}


def _unbound_names(module: Module) -> set[str]:
    scope = module.scope
    names = {name for line in module.statements for name in line.own_uses}.difference(dir(builtins))
    unbound = [name for name in names if not any(each.gives_value for each in scope.bindings(name))]
    return {name for name in unbound if any(use.is_read for use in scope.uses(name))}
