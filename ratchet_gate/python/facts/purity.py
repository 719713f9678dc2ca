"""Whether running some code does nothing but give a value or bind a name. In doubt, it does more.

This is stricter than `effects.is_inert`, which goes by names alone: a fix relies on it.
"""

import ast
import re
import sys

from ratchet_gate.python.facts.classes import UNREGISTERING_BASES
from ratchet_gate.python.facts.equivalence import is_changed
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Binding, Statement, definitions, nodes

_PURE_CALLS = re.compile(
    r"""(?x) builtins\.( abs | all | any | bool | bytes | chr | dict | enumerate | float | frozenset
      | int | isinstance | len | list | max | min | object | ord | range | round | set | sorted
      | str | sum | tuple | zip | property | staticmethod | classmethod | str\.maketrans )
    | (typing|typing_extensions|collections|math|textwrap)\.\w+ | operator\.\w+getter
    | decimal\.Decimal | fractions\.Fraction
    | re\.(compile|escape) | os\.(getenv|environ\.get) | os\.path\.\w+ | logging\.getLogger
    | pathlib\.\w*Path(\.home)? | datetime\.\w+ | threading\.(R?Lock|local) | enum\.(auto|unique)
    | types\.(MappingProxyType|SimpleNamespace) | struct\.Struct | string\.Template
    | dataclasses\.(dataclass|field) | abc\.abstractmethod | contextlib\.(async)?contextmanager
    | functools\.(cache|lru_cache|cached_property|total_ordering|partial)
    | pydantic\.(Field|ConfigDict|field_validator|model_validator)"""
)
# Of text, paths and containers. The value that they are called on must be plain too.
_PURE_METHODS = re.compile(
    r"r?split|splitlines|[lr]?strip|lower|upper|join|format|encode|keys|values|items|union"
    r"|resolve|absolute|expanduser|setter|deleter"
)
_MOST_STEPS = 5  # from a name to the names in its value


def is_pure(node: ast.AST, line: Statement, facts: Facts) -> bool:
    """Of an expression on a line."""
    if isinstance(node, ast.Name):
        return True
    if isinstance(node, ast.Lambda):
        return _is_plain(node.args, line, facts)
    is_unpacking = any(item.star for item in nodes.items_of(node))
    if isinstance(node, ast.List | ast.Tuple | ast.Dict) and not is_unpacking:
        return all(is_pure(child, line, facts) for child in nodes.children(node))
    return _is_plain(node, line, facts)


def only_binds(statement: Statement, facts: Facts) -> bool:
    """Of a statement outside any function, with its decorators and its block. Imports pass."""
    if is_skipped_on_import(statement):
        return True
    if not has_pure_decorators(statement, facts):
        return False
    if statement.kind == "def":
        return _signature_is_pure(statement, facts)
    if statement.kind == "class" and not has_passive_bases(statement, facts):
        return False
    if not _line_only_binds(statement, facts):
        return False
    return all(only_binds(inner, facts) for inner in statement.body)


def is_skipped_on_import(header: Statement) -> bool:
    match header.kind, header.node:
        case "if", ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
        ):
            return True
    return is_for_types(header)


def is_for_types(header: Statement | None) -> bool:
    """Whether it is `if TYPE_CHECKING:`."""
    if not header or header.kind != "if":
        return False
    return nodes.last_name(header.node.test) == "TYPE_CHECKING"


def has_passive_bases(definition: Statement, facts: Facts) -> bool:
    lineage = facts.classes.lineage(definition)
    if any(name.endswith("_init_subclass__") for base in lineage[1:] for name in base.members):
        return False
    outside = facts.classes.outside_bases(lineage)
    is_enum = any(base.startswith("enum.") for base in outside)  # which makes its members at once
    if is_enum and any({"__init__", "__new__"} & base.members.keys() for base in lineage):
        return False
    return all(map(UNREGISTERING_BASES.fullmatch, outside))


def has_pure_decorators(definition: Statement, facts: Facts) -> bool:
    for decorator in definition.decorators:
        call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
        if not _is_pure_call(call, definition, facts):
            return False
        if not all(is_pure(item.value, definition, facts) for item in nodes.items_of(call)):
            return False
    return True


def _signature_is_pure(function: Statement, facts: Facts) -> bool:
    """Its defaults, and the calls in its annotations, are worked out when it is defined."""
    values = _calls_in(function.node.returns)
    for parameter in nodes.parameters_in(function.node.args):
        values += [parameter.default, *_calls_in(parameter.node.annotation)]
    return all(is_pure(value, function, facts) for value in values if value)


def _calls_in(annotation: ast.AST | None) -> list[ast.AST | None]:
    parts = nodes.walk(annotation) if annotation else ()
    return [node for node in parts if isinstance(node, ast.Call)]


def _line_only_binds(line: Statement, facts: Facts) -> bool:
    match line.node:
        case ast.If(test):
            return is_pure(test, line, facts)
        case ast.Assign(targets, value):
            are_names = all(isinstance(target, ast.Name) for target in targets)
            return are_names and is_pure(value, line, facts)
        case ast.AnnAssign(ast.Name(), annotation, value):
            values = [value, *_calls_in(annotation)]
            return all(is_pure(each, line, facts) for each in values if each)
        case ast.Expr(value):
            return isinstance(value, ast.Constant)
    harmless = ("class", "try", "except", "else", "finally", "pass", "import")
    return line.kind in harmless or isinstance(line.node, nodes.TypeAlias)


def _is_plain(root: ast.AST, line: Statement, facts: Facts, steps: int = 0) -> bool:
    """Whether it works only on constants. An object's operators and properties may do anything."""
    called = set()
    for node in nodes.walk(root):
        if isinstance(node, (*nodes.SUSPENDING, ast.NamedExpr)):
            return False
        if isinstance(node, ast.Call):
            called.add(node.func)
            if not _is_pure_call(node, line, facts):
                return False
        if isinstance(node, ast.Subscript) and nodes.last_name(node.value) == "environ":
            return False  # it is there to fail early
        is_operand = nodes.dotted(node) and node not in called
        if is_operand and not _names_plain_value(node, line, facts, steps):
            return False
    return True


def _names_plain_value(node: ast.AST, line: Statement, facts: Facts, steps: int) -> bool:
    target = facts.resolver.meaning(node, line)
    if isinstance(target, str):
        is_known = target.partition(".")[0] in (*sys.stdlib_module_names, "pydantic")
        return target in facts.codebase.locations or (is_known and "stdin" not in target)
    if isinstance(target, Binding):
        return target.scope.kind != "function"
    if target is None or target.name:
        return True
    value = definitions.value_of(target)
    if not value or steps == _MOST_STEPS or is_changed(definitions.declared_name(target), target):
        return False
    is_iterator = isinstance(value, ast.GeneratorExp)
    if is_iterator or nodes.called_name(value) in ("zip", "enumerate", "defaultdict"):
        return False  # to read one is to change it
    return _is_plain(value, target, facts, steps + 1)


def _is_pure_call(call: ast.Call, line: Statement, facts: Facts) -> bool:
    if any(keyword.arg == "key" for keyword in call.keywords):
        return False  # it calls what it is given
    target = facts.resolver.meaning(call.func, line)
    if isinstance(target, str):
        return bool(_PURE_CALLS.fullmatch(target))
    if target:
        return isinstance(target, Statement) and _is_record(target, facts)
    if not isinstance(call.func, ast.Attribute):
        return False
    return nodes.is_string(call.func.value) or bool(_PURE_METHODS.fullmatch(call.func.attr))


def _is_record(definition: Statement, facts: Facts) -> bool:
    """Whether it is a dataclass or a named tuple that only stores what it is given."""
    if definition.kind != "class" or not has_pure_decorators(definition, facts):
        return False
    bases = facts.classes.bases(definition)
    is_dataclass = not bases and "dataclass" in definitions.decorator_names(definition)
    if definition.node.keywords or not (is_dataclass or bases == ["typing.NamedTuple"]):
        return False
    names = {name for line in definition.descendants() for name in line.own_uses}
    if "setter" in names or any(name.startswith("__") and name.endswith("__") for name in names):
        return False
    factories = [use.node for use in definition.uses("default_factory")]
    made = {nodes.last_name(getattr(factory, "value", None)) for factory in factories}
    return made <= {"list", "dict", "set"}
