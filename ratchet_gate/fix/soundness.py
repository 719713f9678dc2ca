"""The last look at a rewritten file, which does not trust the plan."""

import builtins
import symtable
import warnings
from collections.abc import Iterator
from importlib.util import decode_source

from ratchet_gate.errors import UnreadableError
from ratchet_gate.python.cst import fragments
from ratchet_gate.python.text.outline import Module


def require_sound(old: Module, data: bytes) -> None:
    """It must parse, gain no docstring, and use no global name that it has ceased to bind."""
    new = Module(old.path, decode_source(data))
    fragments.require_valid(new)
    if _docstrings(new) - _docstrings(old):
        raise UnreadableError("a string would become a docstring")
    try:
        unbound_before = _unbound_names(old.text)
    except SyntaxError:  # it is written for a later Python
        return
    try:
        lost = _unbound_names(new.text) - unbound_before
    except SyntaxError as error:
        raise UnreadableError(error.msg) from None
    if lost and "import *" not in new.code:
        raise UnreadableError(f"`{min(lost)}` would be undefined")


def _docstrings(module: Module) -> set[str]:
    blocks = [module.statements, *(each.body for each in module.units if each.keyword)]
    return {block[0].line_text.strip() for block in blocks if block and block[0].is_docstring}


def _unbound_names(text: str) -> set[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        top = symtable.symtable(text, "", "exec")
    bound = set(dir(builtins))
    bound.update(each.get_name() for each in top.get_symbols() if each.is_local())
    return set(_global_names(top)) - bound


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in table.get_children():
        yield from _global_names(child)
