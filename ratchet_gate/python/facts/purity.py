"""Whether running some code does nothing but give a value or bind a name. In doubt, it does more.

This is stricter than `effects.is_inert`, which goes by names alone: a fix relies on it.
"""

import builtins
import re
import sys

import libcst as cst

from ratchet_gate.python.cst import definitions, fragments, strings, syntax
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import How, references_on
from ratchet_gate.python.facts.equivalence import is_changed
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.statement import Statement

_PURE_CALLS = re.compile(
    r"""(?x) abs | all | any | bool | bytes | chr | dict | enumerate | float | frozenset | int
    | isinstance | len | list | max | min | object | ord | range | round | set | sorted | str | sum
    | tuple | zip | property | staticmethod | classmethod | str\.maketrans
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
# No class is registered anywhere for having one of these as its base or metaclass.
_PASSIVE_BASES = re.compile(r"(builtins|abc|typing|enum|collections)\..*|pydantic\.BaseModel")
_MAIN_GUARD = re.compile(r"""if[\s(]+__name__\s*==\s*["']__main__["'][\s)]*:""")
_TYPING_GUARD = re.compile(r"if[\s(]+(\w+\.)?TYPE_CHECKING[\s)]*:")
_RUNS_ON_CREATION = re.compile(
    r"\b(__\w+__|setter|default_factory(?!\s*=\s*(list|dict|set)\s*[,)]))\b"
)
_MOST_STEPS = 5  # from a name to the names in its value


def is_pure(node: cst.CSTNode, line: Statement, facts: Facts) -> bool:
    """Of an expression on a line."""
    match node:
        case cst.Name():
            return True
        case cst.Lambda(params):
            return _is_plain(params, line, facts)
        case cst.List() | cst.Tuple() | cst.Dict() | cst.Element() | cst.DictElement():
            return all(is_pure(child, line, facts) for child in syntax.children(node))
    return _is_plain(node, line, facts)


def only_binds(statement: Statement, facts: Facts) -> bool:
    """Of a statement outside any function, with its decorators and its block. Imports pass."""
    if is_skipped_on_import(statement):
        return True
    if not has_pure_decorators(statement, facts):
        return False
    if statement.keyword == "def":
        return _signature_is_pure(statement, facts)
    if statement.keyword == "class" and not has_passive_bases(statement, facts):
        return False
    return _line_only_binds(statement, facts) and all(
        only_binds(inner, facts) for inner in statement.body
    )


def is_skipped_on_import(header: Statement) -> bool:
    text = header.line_text.lstrip()
    return bool(_MAIN_GUARD.match(text) or _TYPING_GUARD.match(text))


def has_passive_bases(definition: Statement, facts: Facts) -> bool:
    line_of = facts.classes.line_of(definition)
    if any(name.endswith("_init_subclass__") for base in line_of[1:] for name in base.members):
        return False
    outside = facts.classes.outside_bases(line_of)
    is_enum = any(base.startswith("enum.") for base in outside)  # which makes its members at once
    if is_enum and any(
        name in base.members for base in line_of for name in ("__init__", "__new__")
    ):
        return False
    return all(map(_PASSIVE_BASES.fullmatch, outside))


def has_pure_decorators(definition: Statement, facts: Facts) -> bool:
    return all(_is_pure_decorator(each, definition, facts) for each in definition.decorators)


def _signature_is_pure(function: Statement, facts: Facts) -> bool:
    """Its defaults, and the calls in its annotations, are worked out when it is defined."""
    signature = definitions.signature_of(function)
    values = [each.default for each in definitions.parameters_of(function)]
    for node in syntax.walk(signature):
        if isinstance(node, cst.Annotation):
            values += [each for each in syntax.walk(node) if isinstance(each, cst.Call)]
    return all(is_pure(value, function, facts) for value in values if value)


def _is_pure_decorator(line: Statement, definition: Statement, facts: Facts) -> bool:
    [decorator] = definitions.header_of(line).decorators
    call = decorator.decorator
    if not isinstance(call, cst.Call):
        call = cst.Call(call)
    arguments = [argument.value for argument in call.args]
    return _is_pure_call(call, definition, facts) and all(
        is_pure(argument, definition, facts) for argument in arguments
    )


def _line_only_binds(line: Statement, facts: Facts) -> bool:
    if line.is_docstring or line.code.startswith("@"):
        return True
    if line.body and line.first_word in ("class", "try", "except", "else", "finally"):
        return True
    match fragments.clause_of(line):
        case cst.If(test) if line.body:
            return is_pure(test, line, facts)
        case cst.SimpleStatementLine(body) | cst.ClassDef(body=cst.SimpleStatementSuite(body)):
            return all(_is_binding(each, line, facts) for each in body)
    return False


def _is_binding(statement: cst.CSTNode, line: Statement, facts: Facts) -> bool:
    match statement:
        case cst.Assign(targets, value):
            are_names = all(isinstance(each.target, cst.Name) for each in targets)
            return are_names and is_pure(value, line, facts)
        case cst.AnnAssign(cst.Name(), annotation, value):
            calls = [node for node in syntax.walk(annotation) if isinstance(node, cst.Call)]
            return all(is_pure(each, line, facts) for each in (value, *calls) if each)
        case cst.Expr(value):
            return isinstance(value, cst.Ellipsis | cst.SimpleString)
    return isinstance(statement, (cst.Pass, cst.TypeAlias, *syntax.IMPORTS))


def _is_plain(root: cst.CSTNode, line: Statement, facts: Facts, steps: int = 0) -> bool:
    """Whether it works only on constants. An object's operators and properties may do anything."""
    nodes = list(syntax.walk(root))
    for node in nodes:
        if isinstance(node, cst.Await | cst.Yield | cst.NamedExpr):
            return False
        if isinstance(node, cst.Call) and not _is_pure_call(node, line, facts):
            return False
        if isinstance(node, cst.Subscript) and syntax.last_name(node.value) == "environ":
            return False  # it is there to fail early
    for name in syntax.names_in(root):
        for reference in references_on(line).get(name, ()):
            is_operand = reference.how is How.READ and reference.node in nodes
            if is_operand and not _names_plain_value(reference.names, line, facts, steps):
                return False
    return True


def _names_plain_value(names: tuple[str, ...], line: Statement, facts: Facts, steps: int) -> bool:
    target = facts.resolver.resolve(names, line)
    if isinstance(target, str):
        is_known = target.partition(".")[0] in (*sys.stdlib_module_names, "pydantic")
        return target in facts.codebase.locations or (is_known and "stdin" not in target)
    if target is None or target.keyword:
        return True
    assignment = fragments.assignment_of(target)
    if not assignment or steps == _MOST_STEPS or imports_of(target):
        return False
    if is_changed(names[-1], target, facts):
        return False
    value = assignment.value
    called = syntax.last_name(value.func) if isinstance(value, cst.Call) else ""
    is_iterator = isinstance(value, cst.GeneratorExp) or called in ("zip", "enumerate")
    if is_iterator or called == "defaultdict":  # to read one is to change it
        return False
    return _is_plain(value, target, facts, steps + 1)


def _is_pure_call(call: cst.Call, line: Statement, facts: Facts) -> bool:
    if any(syntax.last_name(argument.keyword) == "key" for argument in call.args):
        return False  # it calls what it is given
    names = syntax.dotted(call.func)
    target = facts.resolver.resolve(names, line)
    if target is None and names and hasattr(builtins, names[0]):
        target = ".".join(names)
    if isinstance(target, str):
        return bool(_PURE_CALLS.fullmatch(target))
    if target:
        return _is_record(target, facts)
    if not isinstance(call.func, cst.Attribute):
        return False
    is_on_text = isinstance(call.func.value, strings.STRINGS)
    return is_on_text or bool(_PURE_METHODS.fullmatch(call.func.attr.value))


def _is_record(definition: Statement, facts: Facts) -> bool:
    """Whether it is a dataclass or a named tuple that only stores what it is given."""
    if definition.keyword != "class" or not has_pure_decorators(definition, facts):
        return False
    bases = facts.resolver.bases(definition)
    is_dataclass = not bases and "dataclass" in definitions.decorator_names(definition)
    if not is_dataclass and bases != ["typing.NamedTuple"]:
        return False
    if definitions.header_of(definition).keywords:  # a metaclass
        return False
    return not _RUNS_ON_CREATION.search(definition.module.code, definition.start, definition.end)
