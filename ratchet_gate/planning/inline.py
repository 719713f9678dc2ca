"""Have the callers of a wrapper call what it wraps."""

import ast

from ratchet_gate.plan import DoubtError, Plan
from ratchet_gate.planning import names, uses
from ratchet_gate.planning.calls import Redirection
from ratchet_gate.planning.redirect import redirect
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Module, Statement, definitions, nodes

_SEE_THEIR_CALLER = """
    _getframe currentframe stacklevel f_back extract_stack format_stack print_stack walk_stack
"""


def inline(wrapper: Statement, call: ast.Call, callee: Statement, facts: Facts) -> Plan:
    """`call` is the wrapper's body."""
    name = nodes.dotted(call.func)
    if not names.is_settled(name, wrapper.module, facts):
        raise DoubtError(f"make sure that `{'.'.join(name)}` means the same for each caller")
    if _may_see_callers(callee.module):  # perhaps in a helper
        raise DoubtError(f"adjust `{callee.name}`, which may look at who calls it")
    if wrapper.owner:
        uses.require_no_namesake(wrapper, facts)
    drops_result = isinstance(nodes.effective(wrapper.node.body)[-1], ast.Expr)
    redirection = Redirection(wrapper, callee, _counterparts(call, callee), drops_result)
    if redirection.is_decorated and (any(each.arg for each in call.keywords) or wrapper.is_async):
        raise DoubtError(f"make sure that the decorator of `{callee.name}` sees no difference")
    return redirect(redirection, facts, name)


def _may_see_callers(module: Module) -> bool:
    if any(use.call and not use.call.args for use in module.uses("stack")):
        return True
    if any(use.call and len(use.call.args) > 2 for use in module.uses("warn")):
        return True
    return module.names_any(*_SEE_THEIR_CALLER.split())


def _counterparts(call: ast.Call, callee: Statement) -> dict[str, str]:
    """For each variable that a call passes by itself, the parameter that takes it."""
    positional = definitions.positional_names(callee)
    found = {}
    for number, argument in enumerate(nodes.items_of(call)):
        variable = nodes.last_name(argument.value)
        if argument.keyword:
            found[variable] = argument.keyword
        elif not argument.star:
            # Beyond the last, it goes into `*args`, which no keyword can name.
            found[variable] = positional[number] if number < len(positional) else "*"
    return found
