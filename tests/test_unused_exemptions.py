"""The ways in which a name is used with no call in sight."""

import pytest
from scratch import graded

pytestmark = pytest.mark.usefixtures("every_tag")

HOOK = "def on_paid(order):\n    return order\n"
METHOD = "class Job:\n    def perform(self):\n        return 1\n"
RECORD = "from dataclasses import *\n@dataclass\nclass Row:\n    cents: int\n"

IN_ONE_FILE = {
    "Flask route": "import flask\napp = flask.Flask('')\n@app.get('/')\ndef home(page): ...",
    "doctest": "'>>> _sample()'\ndef _sample(): ...\nprint()",
    "mixed case": "class _Index:\n    def getIds(self): ...\n_Index()",
    "Click command": "import click\n@click.command()\ndef main(verbose):\n    print()",
    "Celery task": "from celery import shared_task\n@shared_task\ndef _send(): ...",
    "own registering decorator": "def job(f):\n    return f\n@job\ndef _nightly(): ...",
    "Django model": "from django.db import models\nclass Order(models.Model):\n"
    "    cents = 0\n    def clean(self): ...\n    class Meta:\n        ordering = ['id']",
    "Django settings in lower case": "urlpatterns = []\napp_name = 'shop'",
    "pydantic validator": "import pydantic\nclass Row(pydantic.BaseModel):\n    cents: int\n"
    "    @pydantic.field_validator('x')\n    def _check(cls, value): ...\nRow()",
    "SQLAlchemy model": "from sqlalchemy.orm import DeclarativeBase\n"
    "class Base(DeclarativeBase): ...\nclass Order(Base):\n    __tablename__ = 'orders'",
    "visitor": "import ast\nclass V(ast.NodeVisitor):\n    def visit_Name(self, node): ...\nV()",
    "method of a builtin": "class Rows(dict):\n    def get(self, key): ...\nRows()",
    "metaclass method": "class Meta(type):\n    def mro(cls): ...\n    def _tag(cls): ...\nMeta",
    "dunder": "class Row:\n    def __exit__(self, kind, error, trace):\n        print()\nRow()",
    "sunder": "class Row:\n    def _repr_html_(self): ...\nRow()",
    "module hooks": "__version__ = '1'\ndef __getattr__(name): ...",
    "TypedDict": "from typing import TypedDict\nclass Row(TypedDict):\n    cents: int\nRow()",
    "NamedTuple": "import typing\nclass Row(typing.NamedTuple):\n    cents: int\nprint(*Row(1))",
    "enum": "import enum\nclass Size(enum.Enum):\n    SMALL = 1\nprint(list(Size))",
    "serialised": RECORD + "print(asdict(Row(1)))",
    "compared": RECORD.replace("@dataclass", "@dataclass(order=True)") + "Row(1) < Row(2)",
    "matched": RECORD + "match Row(1):\n    case Row(cents=1):\n        pass",
    "handed to outside code": METHOD + "import jobs\njobs.run(Job())",
    "handed on from a variable": METHOD + "import jobs\njob = Job()\njobs.run([job])",
    "returned by a helper": METHOD + "import x\ndef _make():\n    return Job()\nx.run(_make())",
    "through a parameter": METHOD + "import x\ndef _start(job):\n    x.run(job)\n_start(Job())",
    "loaded from data": RECORD + "Row(**eval)",
    "application factory": "def create_app():\n    return _views()\ndef _views(): ...",
    "function as a service": "def handle(event, context):\n    print(event)",
    "registered metric": "from x import Counter\n_HITS = Counter('hits', 'all of them')",
    "in a query": "_LIMIT = 3\ninput().query('size > @_LIMIT and a in b')",
    "put in an outside list": METHOD + "import sys\nsys.meta_path.append(Job())",
    "put in place of a stream": METHOD + "import sys\nsys.stdout = Job()",
    "callback": METHOD + "    def __call__(self): ...\nJob()",
    "says that it stands in": METHOD.replace(":\n", ':\n    "A drop-in for Task."\n', 1) + "Job()",
    "through a chain": METHOD + "def run(shop):\n    shop.jobs[0].perform()\nrun(Job())",
    "through a protocol": METHOD + "from typing import Protocol\nclass Work(Protocol):\n"
    "    def perform(self): ...\ndef run(work: Work):\n    work.perform()\nrun(Job())",
    "through a mixin": METHOD + "class Runs:\n    def perform(self): ...\n"
    "    def run(self):\n        self.perform()\nclass Both(Job, Runs): ...\nBoth().run()",
    "computed on self": METHOD + "    def run(self, n):\n        getattr(self, n)()\nJob().run('')",
    "computed with a prefix": HOOK + "import sys\ngetattr(sys.modules['x'], f'on_{input()}')",
    "computed with a suffix": HOOK + "import x\ngetattr(x, '%s_paid' % input())",
    "globals": HOOK + "globals()[input()]",
    "string": HOOK + "print({'hook': 'on_paid'})",
    "field of an f-string": "LIMIT = 3\nprint(f'at most {LIMIT} rows')",
    "quoted annotation": "class _Row: ...\ndef show(row: 'list[_Row]'):\n    print(row)\nshow([])",
    "mangled": "class Row:\n    def __load(self): ...\n    def __new__(cls):\n"
    "        cls.__load(cls)\nRow()",
    "class body": "class Row:\n    def _get(self): ...\n    size = property(_get)\nRow().size",
    "returned by a factory": "def wrap():\n    def inner(f):\n        return f\n"
    "    return inner\nwrap()",
    "found by its base": "class Base:\n    def __init_subclass__(cls): ...\nclass Csv(Base): ...",
    "found among subclasses": "class Base: ...\nclass Csv(Base): ...\nBase.__subclasses__()",
    "kept alive": "import tempfile\n_FOLDER = tempfile.TemporaryDirectory()",
    "one of two alternatives": "try:\n    from x import _f\nexcept ImportError:\n    def _f(): ...",
    "deprecated": "import warnings\ndef _old():\n    warnings.warn('_old is obsolete')",
    "named in a docstring": '"""Pass `shop.a.ROUND`."""\nROUND = 1',
    "with a reason": "def _step(): ...\n# ratchet-ignore: next week\ndef _run():\n    _step()",
    "parameter of a closure": "def _f(n):\n    return lambda: n\n_f(1)",
    "parameter that is deleted": "def _f(n):\n    del n\n    print()\n_f(1)",
    "parameter read by locals": "def _f(n):\n    return '{n}'.format(**locals())\n_f(1)",
    "parameter with a noqa": "def _f(n):  # noqa: ARG001\n    print()\n_f(1)",
    "parameter of a placeholder": "def _f(n):\n    raise NotImplementedError\n_f(1)",
    "signal handler": "import signal\ndef _f(n, frame):\n    print(n)\nsignal.signal(2, _f)",
    "parameter of a family": "def _a(n):\n    print()\ndef _b(n):\n    return n\n"
    "def _c(n):\n    return -n\n_a(1), _b(1), _c(1)",
    "parameter of an override": "class A:\n    def f(self, n):\n        print()\n"
    "class B(A):\n    def f(self, n):\n        return n\nA().f(1), B().f(1)",
    "own decorator that marks it": "def mark(function):\n    function.is_job = True\n"
    "    return function\n@mark\ndef _job(): ...",
    "own decorator that registers its wrapper": "import atexit\ndef job(function):\n"
    "    def run():\n        function()\n    atexit.register(run)\n    return run\n"
    "@job\ndef _f(): ...",
    "tasks that are kept alive": "_TASKS = set()\n_TASKS.add(start())",
    "a yield that makes a generator": "def _f():\n    return\n    yield\n_f()",
    "after a with": "def _f():\n    with g():\n        return g()\n    g()\n_f()",
    "number that only tunes": "def _f(timeout=30):\n    print(timeout)\n_f()",
}
FROM_ANOTHER_FILE = {
    "entry point": {"pyproject.toml": '[project.scripts]\nshop = "shop.a:on_paid"'},
    "pytest plugin": {"pyproject.toml": '[project.entry-points.pytest11]\nshop = "shop.a"'},
    "entry point in setup.py": {"setup.py": "print({'pytest11': ['shop = shop.a']})"},
    "plug-in of conftest.py": {"conftest.py": "pytest_plugins = 'shop.a'"},
    "notebook with plots": {"sales.ipynb": '"on_paid(1)"' + " " * 300_000},
    "code that does not parse": {"old.py": "print 'paid', on_paid(1)"},
    "module that the package offers": {"shop/__init__.py": "from . import a"},
    "template": {"templates/order.html": "{{ on_paid(order) }}"},
    "YAML": {"deploy.yml": "handler: shop.a.on_paid"},
    "settings": {"shop/settings.py": "hooks = ['shop.a.on_paid']"},
    "README": {"README.md": "Call `on_paid`."},
    "generated manual": {"docs/api.rst": ".. automodule:: shop.a\n   :members:"},
    "top-level export": {"shop/__init__.py": "from .a import on_paid"},
    "top-level export by a star": {"shop/__init__.py": "from .a import *"},
    "alias": {"run.py": "from shop.a import on_paid as paid\npaid(1)"},
    "star import": {"run.py": "from shop.a import *\non_paid(1)"},
    "conditional import": {"run.py": "if input():\n    from shop.a import on_paid"},
    "module handed on": {"run.py": "import x\nfrom shop import a\nx.register(a)"},
    "folder that is scanned": {
        "shop/__init__.py": "import pkgutil\nprint(pkgutil.iter_modules(__path__))"
    },
    "test of what an inner package offers": {
        "tests/test_a.py": "from shop.a import on_paid",
        "shop/hooks/__init__.py": "from shop.a import on_paid",
    },
}
ELSEWHERE = ["examples/a.py", "shop/testing.py", "gunicorn.conf.py", "fabfile.py", "web_config.py"]
CONTROL = "\ndef _control():\n    return 0\nprint()\n"
EXPECTED = [("_control", "likely")]


@pytest.mark.parametrize("case", IN_ONE_FILE)
def test_in_one_file(project, case):
    result = project.judge({"shop/a.py": IN_ONE_FILE[case] + "\nprint()", "shop/b.py": CONTROL})
    assert graded(result, "unused") == EXPECTED


@pytest.mark.parametrize("case", FROM_ANOTHER_FILE)
def test_from_another_file(project, case):
    result = project.judge({"shop/a.py": HOOK + CONTROL, **FROM_ANOTHER_FILE[case]})
    assert graded(result, "unused") == EXPECTED


@pytest.mark.parametrize("path", ELSEWHERE)
def test_a_file_that_is_there_for_others(project, path):
    assert graded(project.judge({path: HOOK, "shop/b.py": CONTROL}), "unused") == EXPECTED


def test_settings_with_a_helper(project):
    code = "def _hosts():\n    return []\nALLOWED_HOSTS = []\nprint(_hosts())"
    files = {"shop/settings/base.py": code, "run.py": "import shop.settings.base"}
    assert graded(project.judge({**files, "shop/b.py": CONTROL}), "unused") == EXPECTED


@pytest.mark.parametrize(
    "files",
    [
        {"CHANGELOG.md": "Added on_paid."},
        {"data.json": '"on_paid"' + " " * 200_000},
        {"tests/case.yml": "on_paid"},
        {"ruff.toml": 'exclude = ["shop/a.py"]', "run.py": "import shop.a"},
    ],
    ids=["changelog", "large data", "a test's data", "a linter's settings"],
)
def test_what_is_no_use(project, files):
    result = project.judge({"shop/a.py": HOOK + "print()", **files})
    assert graded(result, "unused") == [("on_paid", "likely")]
