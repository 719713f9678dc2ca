import pytest
from scratch import INTERFACE, graded

ALONE = INTERFACE.partition("class DiskStore")[0]
PROTOCOL = "from typing import Protocol\nclass Store(Protocol):\n    def put(self, key): ...\n"
CHILD = "class DiskStore(Store):\n    def put(self, key):\n        print(key)\n"
USE = "def save(store: Store):\n    store.put(1)\n"

GRADED = {
    "one implementation": (INTERFACE, "likely"),
    "no implementation": (ALONE, "likely"),
    "metaclass": (
        INTERFACE.replace("from abc", "import abc\nfrom abc").replace(
            "(ABC)", "(metaclass=abc.ABCMeta)"
        ),
        "likely",
    ),
    "aliased base": (
        INTERFACE.replace("ABC,", "ABC as Root,").replace("(ABC)", "(Root)"),
        "likely",
    ),
    "unused protocol": (PROTOCOL, "likely"),
    "unused generic protocol": (PROTOCOL.replace("(Protocol)", "(Protocol[T])"), "likely"),
    "unused callback": (PROTOCOL.replace("put", "__call__"), "likely"),
    "named only in prose": (INTERFACE + 'print("the Store is full")  # Store\n', "likely"),
    "used as a type": (INTERFACE + USE, "heuristic"),
    "used as a quoted type": (INTERFACE + 'CURRENT: "Store | None" = None\n', "heuristic"),
    "shares behaviour": (
        INTERFACE.replace("key): ...", "key): ...\n    def log(self):\n        print(1)"),
        "heuristic",
    ),
    "protocol with one subclass": (PROTOCOL + CHILD + USE, "heuristic"),
}
LEFT_ALONE = {
    "two implementations": {"shop/store.py": INTERFACE + CHILD.replace("Disk", "Net")},
    "a grandchild": {"shop/store.py": INTERFACE + "class Fast(DiskStore): pass\n"},
    "second one behind aliases": {
        "shop/store.py": INTERFACE,
        "shop/names.py": "from .store import Store as Base\n",
        "shop/net.py": "from shop.names import Base\nclass Net(Base[int]): pass\n",
    },
    "test double inside a test": {
        "shop/store.py": ALONE,
        "tests/test_it.py": (
            "def test():\n    from shop.store import Store\n    class Fake(Store): pass\n"
        ),
    },
    "second one behind an import that cannot be followed": {
        "shop/store.py": INTERFACE,
        "tools/net.py": "from store import Store\nclass Net(Store): pass\n",
    },
    "second one of the same name": {
        "shop/store.py": INTERFACE,
        "shop/net.py": "from .store import *\nclass Store(Store): pass\n",
    },
    "aliased": {"shop/store.py": INTERFACE + "Base = Store\n"},
    "part of a larger protocol": {
        "shop/store.py": PROTOCOL + "class Big(Store, Protocol): ...\nx: Big\n"
    },
    "checkable at run time": {
        "shop/store.py": PROTOCOL.replace("class", "@runtime_checkable\nclass") + CHILD + USE
    },
    "in __all__": {"shop/store.py": INTERFACE + '__all__ = [\n    "Store",\n]\n'},
    "re-exported": {"shop/store.py": INTERFACE, "shop/__init__.py": "from .store import Store\n"},
    "documented": {"shop/store.py": INTERFACE, "docs/plugins.md": "Subclass `Store`.\n"},
    "isinstance": {
        "shop/store.py": INTERFACE
        + "if a:\n    pass\nelif isinstance(x, (int, Store)):\n    pass\n"
    },
    "register": {"shop/store.py": INTERFACE + "@Store.register\nclass Other: pass\n"},
    "cast": {"shop/store.py": PROTOCOL + CHILD + 'x = cast("Store", y)\n'},
    "instantiated": {"shop/store.py": INTERFACE + "x = Store()\n"},
    "registry": {
        "shop/store.py": INTERFACE.replace(
            "key): ...", "key): ...\n    def __init_subclass__(cls): ..."
        )
    },
    "structural": {"shop/store.py": PROTOCOL + USE},
    "type variable bound": {"shop/store.py": PROTOCOL + 'T = TypeVar("T", bound="Store")\n'},
    "generic argument": {"shop/store.py": PROTOCOL + "class Stores(list[Store]): pass\n"},
    "another class fits": {
        "shop/store.py": PROTOCOL + CHILD + USE + "class Log:\n    def put(self, k): pass\n"
    },
    "plain base class": {"shop/store.py": INTERFACE.replace("(ABC)", "")},
    "another ABC": {"shop/store.py": INTERFACE.replace("from abc", "from music")},
    "conditional": {
        "shop/store.py": (
            "from typing import Protocol\nif TYPE_CHECKING:\n    class Store(Protocol): ...\n"
        )
    },
}


@pytest.mark.parametrize(("code", "grade"), GRADED.values(), ids=GRADED)
def test_reported(project, code, grade):
    assert graded(project.judge({"shop/store.py": code}), "yagni") == [("Store", grade)]


@pytest.mark.parametrize("files", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_left_alone(project, files):
    result = project.judge(
        {**files, "shop/control.py": INTERFACE.replace("Store", "Queue").replace("put", "add")}
    )
    assert (graded(result, "yagni"), result.skipped) == ([("Queue", "likely")], ())


def test_a_namesake_elsewhere_is_no_evidence(project):
    other = "class Store: pass\nclass A(Store): pass\nclass B(Store): pass\nx = Store()\n"
    project.commit({"shop/other.py": other})
    [finding] = project.judge({"shop/store.py": INTERFACE}).findings
    assert (finding.grade, finding.related[0].line) == ("likely", 9)
