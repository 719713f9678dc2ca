"""Whether a program could tell that an import has gone, or has come."""

import re
import sys
from collections.abc import Collection, Iterable

from ratchet_gate import paths
from ratchet_gate.detectors.planning import old_imports, routes
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.detectors.unused import modules
from ratchet_gate.manifests import script_block
from ratchet_gate.python.cst.bindings import imports_of, whole_imports_of
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.memo import memoized
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

# The standard library's submodules that are not loaded with their packages.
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


def require_not_missed(line: Statement, name: str, leaving: Collection[str], facts: Facts) -> None:
    """`name` is one of those that leave the line. That our own modules do no work is known."""
    if old_imports.is_for_types(line):
        return
    codebase = facts.codebase
    imports = list(zip(imports_of(line), whole_imports_of(line), strict=True))
    staying = [whole for bound, whole in imports if bound.name not in leaving]
    staying_files = {loading.file_of(each, line.module, codebase) for each in staying}
    lost = set()
    for imported in (whole for bound, whole in imports if bound.name == name):
        path = loading.file_of(imported, line.module, codebase)
        if not path:
            lost.add("." * imported.level + ".".join(imported.target))
        elif path not in staying_files:
            lost |= loading.loaded_by([path], line.path, codebase).outside
    above = [each for each in routes.imports_up_to(line) if each is not line]
    lost -= loading.surely_loaded_by(above, line.path, codebase).outside
    _require_standard(lost, f"{place(line)} need not import")
    if lost and _takes_modules_for_granted(codebase):
        raise DoubtError("import each module of the standard library wherever it is used")


def require_harmless(user: Statement, home: str, facts: Facts) -> None:
    """Of a new import of the file `home`, above `user` or beside it."""
    codebase = facts.codebase
    at_hand = loading.surely_loaded_by([*routes.imports_up_to(user), user], user.path, codebase)
    package = codebase.locations.top_package_file(home)
    top = paths.parent(package) if package else home
    needs_it_anyway = any(paths.is_within(path, top) for path in at_hand.files)
    if not needs_it_anyway and _may_stand_alone(user.module, facts):
        raise DoubtError(f"make sure that {user.path} never runs without the rest of the project")
    if home in at_hand.files:
        return
    gained = loading.loaded_by([home], user.path, codebase).outside - at_hand.outside
    _require_standard(gained, f"{user.path} may load")
    if gained:
        require_declared_python(user.path, facts)


def require_declared_python(path: str, facts: Facts) -> None:
    if not facts.declared_python(path):
        raise DoubtError("declare the lowest Python that it must run on, as in `requires-python`")


def _require_standard(dotted_names: Iterable[str], clause: str) -> None:
    """There is no telling what any other module does when it is loaded."""
    for dotted in sorted(dotted_names):
        top = dotted.partition(".")[0]
        if top not in sys.stdlib_module_names or top in loading.ACTIVE_STANDARD_MODULES:
            raise DoubtError(f"make sure that {clause} `{dotted}`, which may have an effect")


def _may_stand_alone(module: Module, facts: Facts) -> bool:
    """A file that nothing imports, or that does work at its top level, is a script in effect."""
    if not facts.codebase.locations.top_package_file(module.path):
        return True
    if module.is_script or module.text.startswith("#!") or script_block.lines_of(module.text):
        return True
    if paths.name(module.path) == "__main__.py" or loading.work_on_import(module, facts):
        return True
    return not modules.is_imported(module, facts)


@memoized
def _takes_modules_for_granted(codebase: Codebase) -> bool:
    """As `logging.handlers` is after `import logging`. Any other import may be what loads it."""
    for package, submodules in _SUBMODULES.items():
        use = re.compile(rf"(?<![\w.])(?<!from )(?<!import ){package}\.(?:{submodules})\b")
        plain_import = rf"import[^\n]*\b{package}\b"
        for path in codebase.matching(plain_import, package, codebase.files_mentioning(package)):
            module = codebase.module(path)
            used = set(use.findall(module.text))
            if used and _lacks_import(used, package, module):
                return True
    return False


def _lacks_import(used: set[str], package: str, module: Module) -> bool:
    """Only a plain import at the top counts: one under another name may be about to go."""
    lines = [line for line in module.mentioning(package) if imports_of(line)]
    if not any(each.target == (package,) for line in lines for each in imports_of(line)):
        return False
    plain = [line.code for line in lines if not line.parent and " as " not in line.code]
    return any(not any(f"import {dotted}" in code for code in plain) for dotted in used)
