import re

import pytest
from scratch import VALIDATOR, found

OPEN = r'r"\w+@\w+\.\w+"'
CLOSED = r'r"^\w+@\w+\.\w+$"'

REPORTED = {
    "match": (f"def ok(x):\n    return re.match({CLOSED}, x)\n", "3 ok"),
    "fullmatch": (f"def ok(x):\n    return re.fullmatch({OPEN}, x)\n", "3 ok"),
    "anchored search": (f"def ok(x):\n    return re.compile({CLOSED}).search(x)\n", "3 ok"),
    "match as a condition": (
        f"def ok(x):\n    if not re.match({OPEN}, x):\n        fail()\n",
        "3 ok",
    ),
    "local variable": (f"def ok(x):\n    rule = {CLOSED}\n    return re.match(rule, x)\n", "3 ok"),
    "text, then compiled": (
        f"TEXT = {OPEN}\nRULE = re.compile(TEXT)\nRULE.fullmatch(x)\n",
        "2 TEXT",
    ),
    "on a later line": (
        f"RULE = re.compile(\n    {CLOSED},\n    re.I,\n)\nRULE.match(x)\n",
        "3 RULE",
    ),
    "class attribute": (
        f"class A:\n    R = re.compile({CLOSED})\n    def ok(self, x):\n        self.R.match(x)\n",
        "3 A.R",
    ),
    "instance attribute": (
        (
            "class A:\n"
            "    def setup(self):\n"
            f"        self.r = re.compile({CLOSED})\n"
            "    def ok(self): self.r.match(x)\n"
        ),
        "4 A.setup",
    ),
    "variable used again": (
        f"def ok(x):\n    p = {CLOSED}\n    re.match(p, x)\n    p = 'a'\n    re.match(p, x)\n",
        "3 ok",
    ),
    "returned by a predicate": (f"def is_ok(x):\n    return re.match({OPEN}, x)\n", "3 is_ok"),
    "in pieces": ('R = re.compile(r"^\\w+" "@" + r"\\w+\\.\\w+$")\nR.match(x)\n', "2 R"),
    "verbose": (
        'R = re.compile(r"""^\\w+  # user\n @ \\w+ \\. \\w+ $""", re.X | re.I)\nR.match(x)\n',
        "2 R",
    ),
    "imported function": (f"from re import fullmatch as whole\nwhole({OPEN}, x)\n", "3 <module>"),
    "declared on a field": (
        f"class User:\n    address: str = Field(pattern={CLOSED})\n",
        "3 User.address",
    ),
    "takes a host without a dot": (
        'def is_email(x):\n    return re.match(r"^[^@]+@[^@]+$", x)\n',
        "3 is_email",
    ),
}
LEFT_ALONE = {
    "search": f"re.search({OPEN}, x)\n",
    "half-anchored search": 're.search(r"[^ ]+@\\w+\\.\\w+$", x)\n',
    "substitution": f"re.sub({CLOSED}, '', x)\n",
    "substitution by keyword": f"frame.replace(regex={CLOSED}, value='')\n",
    "findall": f"R = re.compile({CLOSED}, re.M)\nR.findall(x)\n",
    "takes a prefix": f"head = re.match({OPEN}, x).group()\n",
    "never used": f"R = re.compile({CLOSED})\n",
    "mention": 're.match(r"^@\\w+$", x)\n',
    "login": 're.match(r"^(\\w+)@([\\w.]+)$", x)\n',
    "optional user": 're.fullmatch(r"(\\w+@)?\\w+\\.\\w+", x)\n',
    "another match": f"router.match({CLOSED}, x)\n",
    "the subject is an address": 're.fullmatch(rule, "ab@ex.com")\n',
    "a namesake is matched": (
        f"R = re.compile({CLOSED})\ndef ok(x):\n    R = other()\n    return R.match(x)\n"
    ),
    "gets every sample right": r"""re.fullmatch(r"[\w+'-]+(\.[\w+'-]+)*@[\w-]+(\.[\w-]+)+", x)"""
    + "\n",
}


@pytest.mark.parametrize(("code", "place"), REPORTED.values(), ids=REPORTED)
def test_reported(project, code, place):
    assert found(project.judge({"shop/a.py": "import re\n" + code})) == [
        f"validation shop/a.py:{place}"
    ]


@pytest.mark.parametrize("code", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(project, code):
    result = project.judge({"shop/a.py": "import re\n" + code, "shop/control.py": VALIDATOR})
    assert (found(result), result.skipped) == (["validation shop/control.py:3 ADDRESS"], ())


def test_pattern_is_followed_into_another_module(project):
    project.commit({"shop/forms.py": "from shop.rules import RULE as R\nR.match(x)\n"})
    [finding] = project.judge(
        {"shop/rules.py": f"import re\nRULE = re.compile({CLOSED})\n"}
    ).findings
    assert (finding.path, finding.related[0].path) == ("shop/rules.py", "shop/forms.py")


@pytest.mark.parametrize(
    ("pattern", "verdict", "address"),
    [
        (r"\w+@\w+\.\w+", "rejects", "a+b@ex.com"),
        (r"[^@ ]+@[\w.-]+\.\w{2,3}", "rejects", "ab@ex.museum"),
        (r"[^@]+@[^@]+\.[^@]+", "accepts", "a b@ex.com"),
    ],
)
def test_message_gives_an_address_that_the_pattern_gets_wrong(project, pattern, verdict, address):
    [finding] = project.judge({"shop/a.py": f"import re\nre.fullmatch({pattern!r}, x)\n"}).findings
    assert verdict in finding.message and address in finding.message
    assert bool(re.fullmatch(pattern, address)) == (verdict == "accepts")


@pytest.mark.parametrize(
    ("pattern", "reason"), [(r"(((((((.*)*)*)*)*)*)*)*@!", "backtracks"), ("(.+@", "compile")]
)
def test_pattern_that_cannot_be_tried_is_named(project, pattern, reason):
    result = project.judge({"shop/a.py": f"import re\nre.fullmatch({pattern!r}, x)\n"})
    assert not result.findings and reason in result.skipped[0].reason
