"""Have the callers of a wrapper call what it wraps."""

import re

import libcst as cst

from ratchet_gate.detectors.planning import names, uses
from ratchet_gate.detectors.planning.calls import Redirection
from ratchet_gate.detectors.planning.redirect import redirect
from ratchet_gate.detectors.planning.steps import DoubtError
from ratchet_gate.plan import Plan
from ratchet_gate.python.cst import definitions, syntax
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_SEES_ITS_CALLER = re.compile(
    r"\b(_getframe|currentframe|stacklevel|f_back|(extract|format|print|walk)_stack)\b"
    r"|\bstack\(\)|\bwarn\(.*,.*,"
)


def inline(wrapper: Statement, call: cst.Call, callee: Statement, facts: Facts) -> Plan:
    """`call` is the wrapper's body."""
    spelling = syntax.dotted(call.func)
    if not names.is_settled(spelling, wrapper.module, facts):
        raise DoubtError(f"make sure that `{'.'.join(spelling)}` means the same for each caller")
    if callee.module.has_match(_SEES_ITS_CALLER):  # perhaps in a helper
        raise DoubtError(f"adjust `{callee.name}`, which may look at who calls it")
    if wrapper.owner:
        uses.require_no_namesake(wrapper, facts)
    function = definitions.function_of(wrapper)
    drops_result = isinstance(syntax.statements_of(function.body)[-1], cst.Expr)
    redirection = Redirection(wrapper, callee, _counterparts(call, callee), drops_result)
    has_keywords = any(argument.keyword for argument in call.args)
    if redirection.is_decorated and (has_keywords or function.asynchronous):
        raise DoubtError(f"make sure that the decorator of `{callee.name}` sees no difference")
    return redirect(redirection, facts, spelling)


def _counterparts(call: cst.Call, callee: Statement) -> dict[str, str]:
    """For each variable that a call passes by itself, the parameter that takes it."""
    positional = definitions.positional_names(callee)
    found = {}
    for number, argument in enumerate(call.args):
        variable = syntax.last_name(argument.value)
        if argument.keyword:
            found[variable] = argument.keyword.value
        elif not argument.star:
            # Beyond the last, it goes into `*args`, which no keyword can name.
            found[variable] = positional[number] if number < len(positional) else "*"
    return found
