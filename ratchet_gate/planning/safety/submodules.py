"""Code that uses a standard submodule which it does not import.

`logging.handlers` works after `import logging` only if something else has loaded it, and that may
be any other import.
"""

import re
from collections import defaultdict

from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.model import Module, memoized, nodes
from ratchet_gate.text import decode

# Those that are not loaded with their packages.
_SUBMODULES = {
    "collections": "abc",
    "concurrent": r"\w+",
    "ctypes": "util|wintypes",
    "curses": "ascii|panel|textpad",
    "dbm": "dumb|gnu|ndbm|sqlite3",
    "email": r"(?!message_from)\w+(?:\.(?:text|multipart|base|image|application))?",
    "encodings": r"\w+",
    "html": "parser|entities",
    "http": "client|server|cookies|cookiejar",
    "importlib": "abc|util|machinery|metadata|resources",
    "logging": "config|handlers",
    "multiprocessing": "connection|dummy|managers|pool|queues|shared_memory|synchronize|util",
    "tkinter": r"ttk|font|\w*dialog|messagebox|colorchooser|scrolledtext",
    "unittest": "mock",
    "urllib": r"\w+",
    "wsgiref": r"\w+",
    "xml": r"\w+(?:\.(?:minidom|pulldom|ElementTree|expat|saxutils))?",
    "xmlrpc": r"\w+",
}


@memoized
def any_file_lacks_import(codebase: Codebase) -> bool:
    files = {path for package in _SUBMODULES for path in codebase.files_mentioning(package)}
    return any(lacks_import(data) for _, data in codebase.snapshot.stream(files))


def lacks_import(source: bytes) -> bool:
    for package, submodules in _SUBMODULES.items():
        rest = rf"(?<!from {package})\.(?:{submodules})| as |(?<=from {package}) import "
        if re.search(f"{package}(?:{rest})".encode(), source):  # spares parsing most files
            module = Module("", decode(source))
            if module.fault or _reaches_beyond_imports(package, module):
                return True
    return False


def _reaches_beyond_imports(package: str, module: Module) -> bool:
    """Whether a name reaches further than the imports that bind it."""
    loaded = defaultdict(list)
    for line in module.import_lines:
        for each in line.imports:
            if each.target[:1] == (package,) and not each.level:
                loaded[each.name, each.target].append(".".join(each.path) + ".")
    for (name, meaning), own in loaded.items():
        for use in module.uses(name):
            paths_taken = [nodes.dotted(node)[1:] for node in use.around() if use.is_bare]
            dotted = ".".join([*meaning, *max(paths_taken, key=len, default=())])
            needed = re.match(rf"{package}\.(?:{_SUBMODULES[package]})\b", dotted)
            if needed and not any(each.startswith(f"{needed[0]}.") for each in own):
                return True
    return False
