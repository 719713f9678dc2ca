"""A random program prints the same before and after it is fixed, and the undo gives it back."""

import os
import random
import shlex
from typing import NamedTuple

import pytest
from programs import fix, fixed, output

FEWEST_SEEDS = 6  # each of these has a fix
SEEDS = int(os.environ.get("FIX_SEEDS", FEWEST_SEEDS))
# They are few, so that functions, parameters and imports often clash.
NAMES = ("alpha", "beta", "gamma", "delta", "_one", "_two", "_three", "_four", "_five")
PARAMETERS = ("a", "b", "c", "alpha", "beta")
BODIES = (
    "print('sum', {0}, {1})\n    return [{0} + {1}, {0} * 2, SCALE]",
    "rows = sorted([{0}, {1}, 3])\n    print('sorted', rows)\n    return rows[0] - rows[1]",
    "SEEN.append({0})\n    print(len(SEEN), {1})\n    return json.dumps(SEEN)",
    "def add(more):\n        return {0} + more\n    def spare():\n        return SEEN\n"
    "    return [add({1}), SCALE]",
    "def drop():\n        nonlocal {0}\n        {0} = None\n    if {0} is None:\n        return 0\n"
    "    drop()\n    if {0} is None:\n        return 1\n    return {1}",
    "if {0} is None:\n        return 0\n    if {0} is None:\n        return 1\n    return -{1}",
)
CLASS = """\
class {name}({base}):
    def {method}(self, {0}, {1}):
        {body}
    def run(self):
        return {call}"""
# The last module loads whatever the data files name.
RUN_LISTED = """\
import pathlib, pkgutil
for file in sorted(pathlib.Path().glob("jobs/*")):
    print(pkgutil.resolve_name(file.read_text(file.suffix[1:])).__code__.co_argcount)"""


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
        self.classes = ["object"]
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

    def define_class(self):
        """Its method may override another, forward to a function, or be called by none."""
        name = f"{self.dice.choice(['', '_'])}Kind{len(self.classes)}"
        first, second = self.dice.sample(PARAMETERS, 2)
        function = self.dice.choice(self.known)
        bodies = [f"return {self.name_for(function)}({first}, {second})", f"return {first} - 1"]
        method = self.dice.choice(["_step", "_more"])
        call = self.dice.choice([f"self.{method}(1, 2)", self.call(function)])
        base = self.dice.choice(self.classes)
        body = self.dice.choice(bodies)
        self.lines.append(
            CLASS.format(first, second, name=name, base=base, method=method, body=body, call=call)
        )
        self.classes.append(name)
        if self.dice.random() < 0.6:
            self.show(f"{name}().run()")

    def use(self):
        call = self.call(self.dice.choice(self.known))
        local = self.dice.choice(PARAMETERS)
        closure = f"(lambda {local}: lambda: {call})(0)()"
        self.show(self.dice.choice([call, call, f"[{call} for {local} in 'x']", closure]))

    def show(self, value):
        self.lines.append(f"try:\n    print({value})\nexcept TypeError:\n    print('TypeError')")


def program(seed):
    dice = random.Random(seed)
    known = []
    files = {}
    for name in ("first", "second", "third", "main"):
        writer = Writer(name, known, dice)
        for _ in range(dice.randint(1, 3)):
            writer.define()
        for _ in range(dice.choice([0, 0, 1, 2])):
            writer.define_class()
        for _ in range(6 if name == "main" else dice.choice([0, 0, 0, 1])):
            writer.use()
        files["main.py" if name == "main" else f"app/{name}.py"] = "\n".join(writer.lines) + "\n"
    files["main.py"] += f"{RUN_LISTED}\n"
    for encoding in ("utf-8", "utf-16"):
        module, name, _, _ = dice.choice([each for each in known if each.module != "main"])
        files[f"jobs/list.{encoding}"] = f"app.{module}:{name}".encode(encoding)
    return files | {".gitignore": dice.choice(["", "jobs\n"])}


@pytest.mark.usefixtures("every_tag")
@pytest.mark.parametrize("flags", [[], ["--unsafe-fixes"]], ids=["safe", "unsafe"])
@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_output_stays_and_a_second_run_changes_nothing(app, seed, flags):
    files = program(seed)
    app.write(files)
    before = output(app)
    report = fix(app, "--worktree", *flags)
    assert output(app) == before
    assert not [note for note in report["notes"] if "could not be rewritten" in note]
    assert fixed(fix(app, "--worktree", *flags)) == []
    if seed >= FEWEST_SEEDS and not report["fixed"]:
        pytest.skip("this program has nothing to fix")
    app.run(*shlex.split(report["undo_command"]))
    assert all(app.read(path) == text for path, text in files.items() if path.endswith(".py"))
