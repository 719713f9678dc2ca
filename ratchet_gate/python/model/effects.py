"""Whether working out an expression seems to do nothing but give its value."""

import ast
import re

from ratchet_gate.python.model import nodes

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


def is_inert(expression: ast.AST) -> bool:
    for node in nodes.walk(expression, leaves=(ast.Lambda,)):
        if isinstance(node, (*nodes.SUSPENDING, ast.NamedExpr)):
            return False
        if isinstance(node, ast.Call) and not _is_inert_call(node):
            return False
    return True


def _is_inert_call(call: ast.Call) -> bool:
    name = nodes.last_name(call.func)
    arguments = len(nodes.items_of(call))
    if name in ("get", "join"):  # not those of queues, threads and HTTP clients
        return arguments > 0 and not _CLIENT.search(".".join(nodes.dotted(call.func)))
    if name == "Counter":  # not a metric, which registers itself
        return arguments < 2
    return name in _INERT
