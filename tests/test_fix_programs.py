"""A random program prints the same before and after it is fixed."""

import random
from typing import NamedTuple

import pytest
from programs import fix, fixed, output

# They are few, so that functions, parameters and imports often clash.
NAMES = ("alpha", "beta", "gamma", "delta", "_one", "_two", "_three", "_four", "_five")
PARAMETERS = ("a", "b", "c", "alpha", "beta")
BODIES = (
    "print('sum', {0}, {1})\n    return [{0} + {1}, {0} * 2, SCALE]",
    "rows = sorted([{0}, {1}, 3])\n    print('sorted', rows)\n    return rows[0] - rows[1]",
    "SEEN.append({0})\n    print(len(SEEN), {1})\n    return json.dumps(SEEN)",
)


class Function(NamedTuple):
    module: str
    name: str
    parameters: list[str]
    has_default: bool


class Writer:
    """Writes one module, which may call the functions of those before it."""

    def __init__(self, name, known, dice):
        self.name = name
        self.known = known
        self.dice = dice
        self.free_names = dice.sample(NAMES, len(NAMES))
        self.lines = ["import json", f"SCALE = {dice.choice('112')}", "SEEN = []"]
        if dice.random() < 0.2:
            self.lines.append(f"print('loading {name}')")

    def name_for(self, function):
        """Imports it in one of several ways."""
        module, name, _, _ = function
        if module == self.name:
            return name
        ways = [
            (f"import app.{module}", f"app.{module}.{name}"),
            (f"from app import {module}", f"{module}.{name}"),
            (f"from app.{module} import {name} as {module}{name}", module + name),
        ]
        if name in self.free_names:
            self.free_names.remove(name)
            ways += [(f"from app.{module} import {name}", name)] * 3
        line, spelling = self.dice.choice(ways)
        if line not in self.lines:
            self.lines.insert(self.dice.choice([0, len(self.lines)]), line)
        return spelling

    def call(self, function):
        count = self.dice.choice([1, 2]) if function.has_default else 2
        by_position = self.dice.randint(0, count)
        arguments = [str(self.dice.randint(1, 9)) for _ in range(by_position)]
        arguments += [f"{name}={len(name)}" for name in function.parameters[by_position:count]]
        return f"{self.name_for(function)}({', '.join(arguments)})"

    def define(self):
        name = self.free_names.pop()
        first, second = parameters = self.dice.sample(PARAMETERS, 2)
        default = self.dice.choice(["", "", "=1", "=1", "=2"])
        body = self.dice.choice(BODIES).format(first, second)
        if self.known and self.dice.random() < 0.5:
            callee = self.name_for(self.dice.choice(self.known))
            body = f"{self.dice.choice(['return ', 'return ', ''])}{callee}({first}, {second})"
        self.lines.append(f"def {name}({first}, {second}{default}):\n    {body}")
        self.known.append(Function(self.name, name, parameters, bool(default)))

    def use(self):
        call = self.call(self.dice.choice(self.known))
        local = self.dice.choice(PARAMETERS)
        value = self.dice.choice([call, call, f"[{call} for {local} in 'x']"])
        self.lines.append(f"try:\n    print({value})\nexcept TypeError:\n    print('TypeError')")


def program(seed):
    dice = random.Random(seed)
    known = []
    files = {}
    for name in ("first", "second", "third", "main"):
        writer = Writer(name, known, dice)
        for _ in range(dice.randint(1, 3)):
            writer.define()
        for _ in range(6 if name == "main" else dice.choice([0, 0, 0, 1])):
            writer.use()
        files["main.py" if name == "main" else f"app/{name}.py"] = "\n".join(writer.lines) + "\n"
    return files


@pytest.mark.usefixtures("every_tag")
@pytest.mark.parametrize("seed", range(5))
def test_the_output_stays_and_a_second_run_changes_nothing(app, seed):
    app.write(program(seed))
    before = output(app)
    report = fix(app)
    assert fixed(report)
    assert output(app) == before
    assert not [note for note in report["notes"] if "left out" in note]
    assert fixed(fix(app)) == []
