"""What excuses a wrapper, what only looks like an excuse, and which cure is advised."""

import pytest
from scratch import graded

REAL = "def real(a):\n    print(a)\n"
FORWARD = "def _pass(a):\n    return real(a)\n"
BY_KEYWORD = "def real(*, a=0, b=0):\n    print(a, b)\n"
TAX = "class Tax:\n    {}\n    def of(a):\n        print(a)\n"
CONTROL = "def work(x):\n    print(x)\ndef _control(x):\n    work(x)\n"

REPORTED = {
    "a return type": {"a.py": REAL + FORWARD.replace("(a):", "(a) -> int:")},
    "a parameter with the callee's name": {
        "a.py": "import lib\ndef _pass(real):\n    return lib.real(real)\n",
        "lib.py": REAL,
    },
    "a keyword that the callee insists on": {
        "a.py": BY_KEYWORD + "def _pass(a):\n    return real(a=a)\n",
    },
    "the callee is a static method": {
        "a.py": TAX.format("@staticmethod") + FORWARD.replace("real", "Tax.of"),
    },
    "another attribute is replaced": {"a.py": REAL + FORWARD + "hooks.on_save = _pass\n"},
    "a test replaces the name on something else": {
        "cart.py": REAL + FORWARD,
        "tests/test_it.py": "other._pass = fake\n",
    },
}
LEFT_ALONE = {
    "the callee is conditional": {"a.py": "if FAST:\n    def real(a): print(a)\n" + FORWARD},
    "the callee is vendored": {
        "a.py": "from vendor.lib import real\n" + FORWARD,
        "vendor/lib.py": REAL,
    },
    "the callee needs an instance": {"a.py": TAX.format("") + FORWARD.replace("real", "Tax.of")},
    "it hands back a coroutine": {"a.py": "async " + REAL + FORWARD},
    "it turns a position into another keyword": {
        "a.py": BY_KEYWORD + "def _pass(a):\n    return real(b=a)\n",
    },
    "its name ends a computed path": {"a.py": REAL + FORWARD + 'load(f"{package}._pass")\n'},
}


@pytest.mark.parametrize("files", REPORTED.values(), ids=REPORTED)
def test_reported(bare, files):
    assert graded(bare.judge(files), "wrapper") == [("_pass", "likely")]


@pytest.mark.parametrize("files", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(bare, files):
    result = bare.judge({**files, "control.py": CONTROL})
    assert graded(result, "wrapper") == [("_control", "likely")]
    assert result.skipped == ()


HIDDEN = "def _run(a):\n    print(a)\n"
FRONT = "def run(a):\n    return _run(a)\n"
ADVICE = {
    "the only caller of a private function": (
        {"a.py": HIDDEN + FRONT},
        "Rename `_run` to `run`, and delete this definition.",
    ),
    "it has another caller": (
        {"a.py": HIDDEN + FRONT + "_run(1)\n"},
        "Call `_run` directly, and delete `run`.",
    ),
    "it is in another module": (
        {"a.py": "from b import _run\n" + FRONT, "b.py": HIDDEN},
        "Call `_run` directly, and delete `run`.",
    ),
    "both are public": (
        {"a.py": (HIDDEN + FRONT).replace("_run", "go")},
        "Call `go` directly, and delete `run`.",
    ),
    "both are private": (
        {"a.py": HIDDEN + FRONT.replace("def run", "def _go")},
        "Call `_run` directly, and delete `_go`.",
    ),
    "a method with the callee's name": (
        {"a.py": "import b\nclass A:\n    def _run(self, a): b._run(a)\n", "b.py": HIDDEN},
        "Call `b._run` directly, and delete `_run`.",
    ),
}


@pytest.mark.parametrize(("files", "advice"), ADVICE.values(), ids=ADVICE)
def test_advice(bare, files, advice):
    result = bare.judge(files)
    assert [f.advice for f in result.findings if f.tag == "wrapper"] == [advice]
