"""Whether working out an expression does anything but give its value."""

import re

import libcst as cst

from ratchet_gate.python.cst import syntax

# By their last names: builtins, the standard library's constructors, and methods of text and paths.
_CALLS_WITHOUT_EFFECT = """
    abs all any bool bytes dict float frozenset int isinstance len list max min object range round
    set sorted str sum tuple type
    compile escape defaultdict deque Counter OrderedDict namedtuple MappingProxyType field
    TypeVar ParamSpec NewType Decimal timedelta time monotonic now Lock RLock getLogger
    Path PurePath home resolve absolute expanduser abspath dirname basename getenv
    get keys values items copy join split strip lower upper format replace startswith endswith
    dedent
"""
_INERT = frozenset(_CALLS_WITHOUT_EFFECT.split())
_CLIENT = re.compile(r"(requests|httpx|client|session|queue)\.", re.IGNORECASE)


def is_inert(expression: cst.CSTNode) -> bool:
    for node in syntax.walk(expression, leaves=(cst.Lambda,)):
        if isinstance(node, cst.Await | cst.Yield | cst.NamedExpr):
            return False
        if isinstance(node, cst.Call) and not _is_inert_call(node):
            return False
    return True


def _is_inert_call(call: cst.Call) -> bool:
    name = syntax.last_name(call.func)
    if name in ("get", "join"):  # not those of queues, threads and HTTP clients
        return bool(call.args) and not _CLIENT.search(".".join(syntax.dotted(call.func)))
    if name == "Counter":  # not a metric, which registers itself
        return len(call.args) < 2
    return name in _INERT
