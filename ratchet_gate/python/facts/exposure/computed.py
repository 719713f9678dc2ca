"""Names that a program puts together, as in `getattr(self, f"on_{event}")`."""

import ast
import re
from collections.abc import Iterator

from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import (
    Module,
    Role,
    Statement,
    Use,
    memoized,
    memoized_by_word,
    nodes,
)
from ratchet_gate.python.text.lexer import NAME_CHARACTER

_LOOK_UPS = ("getattr", "hasattr", "dir", "getmembers", "attrgetter", "methodcaller")
_AT_EDGE_OF_STRING = r"""WORD(?:["']|(?<=["']WORD)(?!\w))"""
_TAKE_OR_SET = (*_LOOK_UPS, "setattr", "__getattribute__", "vars")
_SPELT_OUT = r"""(?<=attr)\([\w.]+, ["']\w+["'][,)]"""  # as in `getattr(order, "id")`
_MAY_LOOK_UP = rf"({'|'.join(_TAKE_OR_SET)})(?!{_SPELT_OUT})\s*[()\\#]|__dict__"
_FIELD = re.compile(rf"\{{{NAME_CHARACTER}*\}}|%s")
_NAME_PART = re.compile(rf"{NAME_CHARACTER}*_\*?|\*?_{NAME_CHARACTER}*")
_WORD_BREAK = re.compile(r"(?<=[^_]_)(?=[^_])|(?<=[a-z])(?=[A-Z])")


@memoized
def reads_globals(module: Module) -> bool:
    """Whether it may take any of its own names without spelling it."""
    for use in _calls_that_see_names(module, "globals", "locals", "vars", "eval", "exec"):
        if use.name not in ("locals", "vars") or use.scope.kind == "module":
            return True
    subscripts = [use.parent for use in module.uses("modules") if use.is_read]
    return any(nodes.last_name(getattr(each, "slice", None)) == "__name__" for each in subscripts)


def reads_locals(function: Statement) -> bool:
    return any(_calls_that_see_names(function, "locals", "vars", "eval", "exec"))


def _calls_that_see_names(holder: Module | Statement, *names: str) -> Iterator[Use]:
    for name in names:
        for use in holder.uses(name):
            is_builtin = use.is_bare and use.role is Role.CALLED and not use.scope.bindings(name)
            if is_builtin and not (name == "vars" and use.call and use.call.args):
                yield use


def is_computed_look_up(use: Use) -> bool:
    """Whether it takes, sets or lists attributes whose names it does not spell."""
    call = use.call
    if use.name in ("getattr", "setattr", "hasattr", "__getattribute__"):
        names = call.args[1:2] or call.args if call else []
        return any(nodes.text_of(name) is None for name in names)
    return bool(call) or (use.name == "__dict__" and not use.is_string)


@memoized_by_word
def may_look_up(codebase: Codebase, path: str) -> bool:
    """Whether a file is worth parsing for `computed_look_ups`."""
    return any(codebase.matching(_MAY_LOOK_UP, "", [path]))


def computed_look_ups(holder: Module | Statement) -> list[Use]:
    words = (*_TAKE_OR_SET, "__dict__")
    return [use for word in words for use in holder.uses(word) if is_computed_look_up(use)]


def may_name_member(member: Subject, relative: Statement) -> bool:
    """Whether a class looks up its own members by a name that may be this one."""
    for parts in _own_look_ups(relative):
        if not parts or any(_is_part_of(member.name, part) for part in parts):
            return True
    return False


def may_be_spelt(name: str, facts: Facts) -> bool:
    """Whether a file that looks up names has a string that starts or ends this one."""
    for word in _parts_of(name):
        if any(_is_part_of(name, each) for each in _patterns_with(facts.codebase, word)):
            return True
    return False


@memoized_by_word
def _patterns_with(codebase: Codebase, word: str) -> set[str]:
    files = codebase.matching(_AT_EDGE_OF_STRING, word, codebase.sources_mentioning(word))
    signs = (*_LOOK_UPS, "globals", "vars", "__dict__", "__getattribute__")
    files = codebase.matching("|".join(signs), "", files)
    looking = [path for path in files if codebase.module(path).names_any(*signs)]
    return {_pattern(use.node) for use in codebase.uses(word, looking) if use.role is Role.QUOTED}


@memoized
def _own_look_ups(definition: Statement) -> list[list[str]]:
    """For each method that looks up a computed name on `self`, the strings that may spell it."""
    methods = []
    for use in computed_look_ups(definition):
        if use.name in _LOOK_UPS and use.call and any(map(_is_own, use.call.args[:1])):
            methods += [each for each in use.line.ancestors() if each.enclosing is definition]
    found = []
    for method in dict.fromkeys(methods):
        patterns = map(_pattern, filter(nodes.is_string, method.walk()))
        found.append(list(filter(_NAME_PART.fullmatch, patterns)))
    return found


def _is_own(holder: ast.AST) -> bool:
    """As `self`, `type(self)` and `self.__class__` are, but not `self.other`."""
    if len(nodes.dotted(holder)) > 1:
        return nodes.last_name(holder) == "__class__"
    return bool(nodes.names_in(holder) & {"self", "cls"})


def _pattern(string: ast.AST) -> str:
    """Its text, with `*` for each field."""
    return _FIELD.sub("*", nodes.text_around_fields(string, "*"))


def _is_part_of(name: str, pattern: str) -> bool:
    """A string without a field may be added to, or be a prefix that is searched for."""
    start, field, end = pattern.partition("*")
    if field:
        return bool(start or end) and name.startswith(start) and name.endswith(end)
    if name.startswith(start) and start:
        return start.endswith("_") or name[len(start) :][:1].isupper()
    return start.startswith("_") and name.endswith(start)


def _parts_of(name: str) -> Iterator[str]:
    """The words that a string would hold, such as `on_` and `_click` for `on_click`."""
    for match in _WORD_BREAK.finditer(name):
        start = name[: match.start()]
        end = name[len(start.rstrip("_")) :]
        yield from (start, end, f"s{end}")  # the last is for "%s_click"
