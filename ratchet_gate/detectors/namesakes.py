"""`exists`, by name. An equal name alone mostly means another backend or another job, so more is asked for."""

import re

from ratchet_gate import paths
from ratchet_gate.python.cst import syntax
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.shape import body_shape
from ratchet_gate.python.facts.codebase import normalised
from ratchet_gate.python.facts.equivalence import names_agree
from ratchet_gate.python.facts.resolver import Resolver
from ratchet_gate.python.text.outline import Module, Statement

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SHORTEST_NAME = 5
_PLUG_IN_FILES = 4  # this many files with one name follow a convention
_PARALLEL_NAMES = 4  # two modules with this many names in common are two versions of one interface
_SMALLEST = 14  # tokens
_SMALLEST_NEAR_COPY = 25
_LARGEST_HELPER = (
    120  # larger functions with one signature and other words each serve their own backend
)
_SHARED_WORDS = 0.7
_SIZE_RATIO = 0.4


def with_the_same_job(function: Statement, resolver: Resolver) -> list[Statement]:
    """Functions in other files that have its name and seem to do its job."""
    if (
        function.owner
        or len(_WORD.findall(function.name)) < 2
        or len(normalised(function.name)) < _SHORTEST_NAME
    ):
        return []
    others = [
        other
        for other in resolver.codebase.namesakes(function)
        if other.module is not function.module
    ]
    if len({other.path for other in others}) + 1 >= _PLUG_IN_FILES:
        return []
    return [
        other
        for other in others
        if paths.name(other.path) != paths.name(function.path)  # one file name for each backend
        and not (function.decorators or other.decorators)
        and _share_a_job(function, other, resolver)
        and not _builds_on(function, other, resolver)
        and not _builds_on(other, function, resolver)
    ]


def _share_a_job(one: Statement, other: Statement, resolver: Resolver) -> bool:
    common_names = len(_function_names(one.module) & _function_names(other.module))
    if common_names >= _PARALLEL_NAMES or not resolver.codebase.can_parse(other, whole=True):
        return False
    own, theirs = body_shape(one), body_shape(other)
    smaller, larger = sorted([own.size, theirs.size])
    # Where one word means a different thing in each, each belongs to its own backend.
    if smaller < _SMALLEST or not names_agree(
        own.free_names & theirs.free_names, one, other, resolver
    ):
        return False
    own_params, their_params = (
        [param.name.value for param in syntax.parameters_of(f)] for f in (one, other)
    )
    if one.name.lstrip("_") != other.name.lstrip(
        "_"
    ):  # whoever follows a convention spells the name alike
        return len(own_params) == len(their_params)
    is_near_copy = len(own.words & theirs.words) >= _SHARED_WORDS * len(own.words | theirs.words)
    is_reusable_helper = larger <= _LARGEST_HELPER and not (one.is_private and other.is_private)
    has_its_signature = (
        is_reusable_helper and common_names == 1 and bool(own_params) and own_params == their_params
    )
    return smaller >= _SIZE_RATIO * larger and (
        has_its_signature or (is_near_copy and smaller >= _SMALLEST_NEAR_COPY)
    )


def _function_names(module: Module) -> set[str]:
    return {
        normalised(unit.name) for unit in module.units if unit.keyword == "def" and not unit.parent
    }


def _builds_on(function: Statement, other: Statement, resolver: Resolver) -> bool:
    """Whether its module imports or calls the other, under any alias: then it is a facade or a layer."""
    for line in function.module.mentioning(other.name):
        imported = (resolver.resolve_import(found, function.module) for found in imports_of(line))
        named = (
            resolver.resolve(syntax.dotted(node), line)
            for node in syntax.walk(syntax.parse_line(line))
        )
        if other in imported or other in named:
            return True
    return False
