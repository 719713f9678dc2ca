"""The attributes that `argparse` always gives the result of `parse_args`."""

import ast

from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.flow import kinds
from ratchet_gate.python.model import Statement, nodes


def line_defining(name: str, value: ast.expr, line: Statement, facts: Facts) -> Statement | None:
    """The `add_argument` for an attribute, if a variable holds what that parser has parsed."""
    match [each.value for each in kinds.reaching(".".join(nodes.dotted(value)), line)]:
        case [ast.Call(ast.Attribute(ast.Name(parser), "parse_args"))]:
            made = kinds.reaching(parser, line)
        case _:
            return None
    match [each.value for each in made]:
        case [ast.Call(function) as call]:
            is_parser = facts.resolver.meaning(function, line) == "argparse.ArgumentParser"
        case _:
            return None
    if not is_parser or "SUPPRESS" in nodes.names_in(call):
        return None
    for use in line.scope.uses(parser):
        is_sure = use.line.parent is made[0].line.parent and use.line.number < line.number
        match use.around():
            case [ast.Attribute(attr="add_argument"), ast.Call() as option, *_] if is_sure:
                if _destination(option) == name:
                    return use.line
    return None


def _destination(option: ast.Call) -> str | None:
    keywords = {each.arg: each.value for each in option.keywords}
    has_none = nodes.text_of(keywords.get("action")) in ("help", "version")
    if has_none or None in keywords or "SUPPRESS" in nodes.names_in(option):
        return None
    if "dest" in keywords:
        return nodes.text_of(keywords["dest"])
    flags = [nodes.text_of(each) or "" for each in option.args]
    long_first = sorted(flags, key=lambda flag: not flag.startswith("--"))
    flag = "".join(long_first[:1])
    return flag.lstrip("-").replace("-", "_") if flag.startswith("-") else flag
