"""Whether a copy can give way to its twin, and how."""

import ast

from ratchet_gate import paths
from ratchet_gate.detectors.exists.sameness import require_same_meaning
from ratchet_gate.plan import DoubtError, ObstacleError, Plan
from ratchet_gate.planning import hidden, names, routes, uses
from ratchet_gate.planning.calls import Redirection, require_same_defaults
from ratchet_gate.planning.redirect import name_in_scope, redirect
from ratchet_gate.planning.steps import delete, place
from ratchet_gate.python.facts import purity
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement, definitions, memoized, nodes

_PLAIN_DECORATORS = {"staticmethod", "classmethod", "property"}


def advice(copy: Statement, original: Statement, facts: Facts) -> str:
    if original.owner and original.owner is copy.owner:
        return f"Call the method `{original.name}`, and delete this copy."
    if original.owner:
        return f"Move `{original.name}` to a shared function or base class, and delete this copy."
    in_scope = name_in_scope(original, copy, facts)
    if in_scope:
        return f"Call `{'.'.join(in_scope)}`, and delete this copy."
    obstacle = _obstacle(copy, original, facts)
    if obstacle:
        return routes.move_instead(original, copy, obstacle, facts)
    module = routes.full_name(copy.module, original.module, facts)
    return f"Import `{original.name}` from `{module}`, and delete this copy."


def replace_by_twin(copy: Statement, original: Statement, facts: Facts) -> Plan:
    if original.owner:
        raise DoubtError
    if not name_in_scope(original, copy, facts) and _obstacle(copy, original, facts):
        raise DoubtError
    if definitions.decorator_names(copy) - {"staticmethod"} or original.decorators:
        raise DoubtError(f"make sure that the two can share the decorator of `{original.name}`")
    require_same_meaning(copy, original, facts)
    if copy.owner:
        uses.require_no_namesake(copy, facts)
    return redirect(_redirection(copy, original), facts)


def delete_override(method: Statement, inherited: Statement, facts: Facts) -> Plan:
    owner = method.owner
    assert owner
    uses.subject_of(method)
    uses.subject_of(inherited)
    if method.name.startswith("__"):  # each class mangles the name in its own way
        raise DoubtError(f"rename `{method.name}` to `{method.name[1:]}` in both classes")
    if definitions.decorator_names(method) - _PLAIN_DECORATORS:
        raise DoubtError(f"make sure that the two can share the decorator of `{method.name}`")
    if definitions.docstring_of(method) not in ("", definitions.docstring_of(inherited)):
        raise DoubtError(f"move what its docstring adds to `{inherited.symbol}`")
    for heir in facts.classes.subclasses(owner):
        if len(definitions.bases_of(heir)) > 1:
            raise ObstacleError(
                f"Delete the override only if `{heir.name}` ({place(heir)}) would not then "
                "inherit the method from another of its bases."
            )
    if _may_tell_them_apart(method, inherited, facts):
        raise DoubtError(f"make sure that nothing looks at which class defines `{method.name}`")
    if not names.is_settled(nodes.dotted(definitions.bases_of(owner)[0]), owner.module, facts):
        raise DoubtError(f"make sure that `{owner.name}` always inherits `{inherited.symbol}`")
    names.require_unpatched(method.name, inherited.module, facts)
    require_same_defaults(_redirection(method, inherited), facts)
    require_same_meaning(method, inherited, facts)
    return Plan((delete(method),), kept=(inherited.position,), names=(method.name, owner.name))


def _may_tell_them_apart(method: Statement, inherited: Statement, facts: Facts) -> bool:
    for owner in (method.owner, inherited.owner):
        assert owner
        if not purity.has_passive_bases(owner, facts) or hidden.looks_up_members(owner, facts):
            return True
        if not purity.has_pure_decorators(owner, facts):
            return True
    assert method.owner
    for use in method.owner.uses(method.name):
        if use.line.enclosing is method.owner and use.line is not method:
            return True
    return _is_compared(inherited, facts)


@memoized
def _is_compared(method: Statement, facts: Facts) -> bool:
    """As in `type(self).show is Base.show`, which tells whether it is overridden."""
    if "property" in definitions.decorator_names(method):
        return False
    for use in facts.codebase.uses(method.name):
        if use.is_string and "__dict__" in use.line.own_uses:
            return True
        if isinstance(use.parent, ast.Compare):
            return True
    return False


def _obstacle(copy: Statement, original: Statement, facts: Facts) -> str:
    if original.is_private and paths.parent(original.path) != paths.parent(copy.path):
        return f"it is private to {original.path}"
    project = facts.codebase.sources.project
    has_same_file_name = paths.name(original.path) == paths.name(copy.path)
    if has_same_file_name and project(original.path) == project(copy.path):
        return "neither of two files with one name should depend on the other"
    return routes.obstacle(copy, original.module, facts)


def _redirection(copy: Statement, original: Statement) -> Redirection:
    own = definitions.parameters_of(copy)
    theirs = definitions.parameters_of(original)
    if [each.star for each in own] != [each.star for each in theirs]:
        raise DoubtError(f"give `{copy.name}` the same parameters as `{original.name}`")
    pairs = {a.name: b.name for a, b in zip(own, theirs, strict=True) if not a.star}
    return Redirection(copy, original, pairs)
