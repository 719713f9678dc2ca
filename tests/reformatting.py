"""Rewrite Python at random, in the ways that people and formatters do."""

import libcst as cst

LINE_BREAK = cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace("    "))
HINT = cst.Annotation(cst.parse_expression("Annotated[int, limits.of(1) or None]"))
# Each has a combining mark, which `\w` does not match.
OTHER_SCRIPT = {"items": "चीज़ें", "path": "रास्ता", "gross": "राशि", "x": "x\u0304", "text": "पाठ"}


class Reformatter(cst.CSTTransformer):
    def __init__(self, random):
        self.random = random

    def by_chance(self):
        return self.random.random() < 0.4

    def leave_Name(self, _, name):
        return name.with_changes(value=OTHER_SCRIPT.get(name.value, name.value))

    def visit_FormattedString(self, _):
        return False  # an older Python allows no line break in one

    def leave_Call(self, _, call):
        if not self.by_chance():
            return call
        arguments = list(call.args)
        if arguments and not isinstance(arguments[-1].value, cst.GeneratorExp):
            arguments[-1] = arguments[-1].with_changes(comma=cst.Comma(whitespace_after=LINE_BREAK))
        return call.with_changes(whitespace_before_args=LINE_BREAK, args=arguments)

    def leave_Return(self, _, statement):
        if not statement.value or not self.by_chance():
            return statement
        opening = [cst.LeftParen(whitespace_after=LINE_BREAK)]
        value = statement.value.with_changes(lpar=opening, rpar=[cst.RightParen()])
        return statement.with_changes(value=value)

    def leave_Assign(self, _, statement):
        match statement:
            case cst.Assign([cst.AssignTarget(cst.Name() as name)], value) if self.by_chance():
                return cst.AnnAssign(name, HINT, value)
        return statement

    def leave_FunctionDef(self, _, function):
        return function.with_changes(returns=HINT) if self.by_chance() else function

    def leave_IndentedBlock(self, _, block):
        lines = []
        for line in block.body:
            is_simple = isinstance(line, cst.SimpleStatementLine)
            if is_simple and lines and isinstance(lines[-1], type(line)) and self.by_chance():
                lines[-1] = cst.SimpleStatementLine([*lines[-1].body, *line.body])
            else:
                lines.append(line)
        match lines:
            case [cst.SimpleStatementLine(statements)] if self.by_chance():
                return cst.SimpleStatementSuite(statements)
        return block.with_changes(body=lines)


def reformatted(files, random):
    reformatter = Reformatter(random)
    return {path: cst.parse_module(code).visit(reformatter).code for path, code in files.items()}
