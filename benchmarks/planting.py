"""Put needless code into a package's source, on paths that its own callers take."""

import ast
from collections import defaultdict

SMALLEST_COPY = 4  # statements
GUARDED_IMPORTS = ("re", "os", "sys", "itertools", "functools")


def plant(file):
    """In turn, its functions get a wrapper or a copy, which their callers in the file then use."""
    text = file.read_text(encoding="utf-8").rstrip() + "\n"
    if "\f" in text:  # `ast` and `splitlines` would count its lines differently
        return
    tree = ast.parse(text)
    rows = text.splitlines(keepends=True)
    below = defaultdict(str)  # the code to put after each line
    new_names = {}
    for number, function in enumerate(filter(is_called_in(tree), plain_functions(tree))):
        source = "".join(rows[function.lineno - 1 : function.end_lineno])
        is_large = sum(isinstance(each, ast.stmt) for each in ast.walk(function)) > SMALLEST_COPY
        name = f"_planted{number}"
        if number % 2 == 0 and is_large:
            planted = source.replace(f"def {function.name}", f"def {name}", 1)
        else:
            parameters = ", ".join(each.arg for each in function.args.args)
            planted = f"def {name}({parameters}):\n    return {function.name}({parameters})\n"
        below[function.end_lineno] += f"\n\n{planted}"
        new_names[function] = name
    redirect_calls(tree, rows, new_names)
    add_guards(tree, rows, new_names)
    planted = "".join(row + below[number] for number, row in enumerate(rows, 1))
    file.write_text(planted, encoding="utf-8")


def plain_functions(tree):
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            signature = node.args
            extras = (signature.defaults, signature.kwonlyargs, signature.posonlyargs)
            if not any([*extras, signature.vararg, signature.kwarg]):
                yield node


def is_called_in(tree):
    return lambda function: any(calls_of(function, tree))


def calls_of(function, tree):
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name) as callee) if name == function.name:
                if not function.lineno <= callee.lineno <= function.end_lineno:
                    yield callee


def redirect_calls(tree, rows, new_names):
    calls = [(call, name) for old, name in new_names.items() for call in calls_of(old, tree)]
    for call, name in sorted(calls, key=lambda each: -each[0].col_offset):
        row = rows[call.lineno - 1].encode()
        if row[call.col_offset : call.end_col_offset] == call.id.encode():  # not so in an f-string
            row = row[: call.col_offset] + name.encode() + row[call.end_col_offset :]
            rows[call.lineno - 1] = row.decode()


def add_guards(tree, rows, copied):
    """Around an import of the standard library, and above a function's last `return`."""
    for node in tree.body:
        match node:
            case ast.Import([ast.alias(name, None)]) if name in GUARDED_IMPORTS:
                fallback = f"except ImportError:\n    {name} = None\n"
                rows[node.lineno - 1] = f"try:\n    import {name}\n{fallback}"
            case ast.FunctionDef(args=ast.arguments(args=[first, *_]), body=[_, *_, last]):
                row = rows[last.lineno - 1]
                is_alone = row.startswith("    return ") and last.lineno == last.end_lineno
                if is_alone and "#" not in row and node not in copied:
                    rows[last.lineno - 1] = f"    if {first.arg} is None:\n    {row}{row}"
