"""Modules that nothing imports, and modules whose names may be looked up by other code."""

import ast
import re

from ratchet_gate import paths
from ratchet_gate.python.facts import loading
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.exposure import computed
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.model import (
    Module,
    Position,
    Role,
    Statement,
    Use,
    memoized,
    memoized_by_word,
    nodes,
)
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.search import folded

_LOADERS = "import_module __import__ iter_modules walk_packages spec_from_file_location"
_LOADED_BY_TOOLS = re.compile(
    r"(conf|config|settings)(/|\.py$)|/(benchmarks|features)/|"
    r"^/(\w+file|dodo|tasks|app|main|handler|[aw]sgi|\w+customize)\.py$"
)
_LOAD_PLUGINS = ("conf.py", "conftest.py", "setup.py")
_IMPORTED = re.compile(rb"import(?:[ \t]*\((?:#.*|[^)#])*|(?:\\\r?\n|.)*)")
_CHAIN = re.compile(rf"(?<!{NAME_CHARACTER})(?:{NAME_CHARACTER}+\s*\.\s*)+\Z")  # as `a.b.`
_LONGEST_CHAIN = 200
_STAR = re.compile(r"[\s\\]+import[\s\\]*\*")
_STRING_END = re.compile(r"""(\.py)?(\s|\\n)*["'{]""")


def may_be_looked_into(subject: Subject, facts: Facts) -> bool:
    """Whether some code takes names from its module without spelling them."""
    module = subject.line.module
    if not subject.owner and computed.reads_globals(module):
        return True
    if subject.is_private or (subject.owner and subject.owner.is_private):
        return False
    if is_handed_out(subject, facts):
        return True
    if _is_loaded_by_convention(module) and not is_imported(module, facts):
        return True
    if subject.kind == "constant" and "settings" in module.path.lower():
        return True  # a framework reads them, from whichever module a deployment chooses
    return is_named_in_settings(module, facts) or is_in_scanned_folder(module, facts)


def is_handed_out(subject: Subject, facts: Facts) -> bool:
    """Whether some source takes its module as a whole."""
    name = paths.module_name(subject.line.path)
    lines = map(facts.codebase.statement_at, _lines_naming_whole(facts.codebase, name, facts))
    return any(_hands_out(use, subject, facts) for line in lines for use in line.own_uses[name])


@memoized
def is_imported(module: Module, facts: Facts) -> bool:
    name = paths.module_name(module.path)
    lines = loading.imports_naming(name, facts.codebase)
    return any(_may_import(line, module, facts) for line in lines)


@memoized
def may_be_loaded_by_a_tool(module: Module, facts: Facts) -> bool:
    """As a handler, migration or plug-in is: nothing imports it, nor its like beside it."""
    is_in_package = facts.codebase.locations.top_package_file(module.path)
    if is_imported(module, facts):
        return not (is_in_package or module.is_script)
    if not is_in_package:
        return True
    names = [unit.name for unit in module.units if unit.name and not unit.parent]
    return any(_has_unimported_sibling_defining(name, module, facts) for name in names)


def _has_unimported_sibling_defining(name: str, module: Module, facts: Facts) -> bool:
    files = [] if name.startswith("_") else facts.codebase.sources_mentioning(name)
    near = (path for path in files if path != module.path and _is_beside(path, module.path))
    for other in map(facts.codebase.module, near):
        defines_it = any(each.line.name for each in other.scope.bindings(name))
        if defines_it and not is_imported(other, facts):
            return True
    return False


def _is_beside(path: str, other: str) -> bool:
    """In one folder, or under one name in neighbouring folders."""
    if paths.name(path) == paths.name(other):
        return paths.parent(paths.parent(path)) == paths.parent(paths.parent(other))
    return paths.parent(path) == paths.parent(other)


def is_whole(use: Use) -> bool:
    """Whether a module is taken as a value here, and not just one name from it."""
    parent = use.parent
    return not isinstance(parent, ast.Attribute) or parent.attr == "__dict__"


def may_name_as_value(path: str, name: str, codebase: Codebase) -> bool:
    """Whether a file is worth parsing: a string, a star import or an imported name may end so."""
    text = codebase.content(path).decode(errors="replace")
    word = re.escape(name)
    # Not `name.member`, `name = 1`, `name(...)`, `import name` or `from name import member`.
    whole = (
        rf"{word}(?<!\w{word})(?!\w|\.(?!__dict__|py\b)|\s*=| import [\w(]|\()(?<!^import {word})"
    )
    for match in re.finditer(whole, text, re.MULTILINE):
        start, end = match.span()
        has_dot = text[start - 1 : start] == "."
        is_path = has_dot or text.startswith(".py", end) or codebase.locations.called(name)
        if (is_path and _STRING_END.match(text, end)) or _STAR.match(text, end):
            return True
        chain = has_dot and _CHAIN.search(text, max(start - _LONGEST_CHAIN, 0), start)
        root = chain[0].partition(".")[0].strip() if chain else name
        if any(codebase.has_in(_IMPORTED, each, path) for each in (root, "*")):
            return True
    return not name.isascii()


@memoized_by_word
def _lines_naming_whole(codebase: Codebase, name: str, facts: Facts) -> list[Position]:
    """Many modules can have one name, so these are sifted once for all of them."""
    files = dict.fromkeys([*codebase.sources_mentioning(name), *_plugin_hosts(codebase)])
    files_to_read = [path for path in files if may_name_as_value(path, name, codebase)]
    uses = [use for use in codebase.uses(name, files_to_read) if _may_be_module(use, facts)]
    return list(dict.fromkeys(use.line.position for use in uses))


def _may_be_module(use: Use, facts: Facts) -> bool:
    if use.role is Role.READ:
        return is_whole(use) and isinstance(facts.resolver.meaning(use.node, use.line), str)
    if use.role is Role.QUOTED:
        return _path_in(use).endswith((use.name, f"{use.name}.py"))
    return use.role is Role.IMPORTED and use.node.name == "*"


@memoized
def _plugin_hosts(codebase: Codebase) -> list[str]:
    """Free files that hand modules to a tool."""
    hosts = [path for path in codebase.files if paths.name(path) in _LOAD_PLUGINS]
    codebase.snapshot.load(hosts)  # one request to git for all of them
    return hosts


def _may_import(line: Statement, module: Module, facts: Facts) -> bool:
    name = paths.module_name(module.path)
    for imported in line.imports:
        if name not in imported.path:
            continue
        path_to_it = imported.path[: imported.path.index(name) + 1]
        target, *_ = facts.resolver.imported(imported._replace(target=path_to_it), line.module)
        is_another = facts.resolver.file_of(target) not in (None, module.path) and path_to_it[1:]
        if not isinstance(target, Statement) and not is_another:
            return True
    return False


def _hands_out(use: Use, subject: Subject, facts: Facts) -> bool:
    module = subject.line.module
    if not _may_be_module(use, facts):
        return False
    if use.role is Role.READ:
        return facts.resolver.file_of(facts.resolver.meaning(use.node, use.line)) == module.path
    if use.role is Role.IMPORTED:
        # Settings are layered with star imports, and so are alternatives for each platform.
        takes_all = subject.kind == "constant" or use.line.parent is not None
        return takes_all and _may_import(use.line, module, facts)
    path = _path_in(use)
    if path.endswith(f"{use.name}.py"):
        return True
    if path.endswith(f".{use.name}"):
        package = path.split(".")[-2]  # empty if it is relative, or is filled in
        folder = paths.parent(module.path)
        may_be_renamed = not facts.codebase.locations.is_package(paths.parent(folder))  # by a build
        return may_be_renamed or package in paths.name(folder)
    is_item = isinstance(use.parent, ast.Call | ast.keyword | ast.List | ast.Tuple | ast.Set)
    return is_item and path == facts.codebase.locations.dotted_name(module.path)


def _path_in(string: Use) -> str:
    """An entry point has its name in front."""
    text = nodes.text_around_fields(string.node, "").rpartition("=")[2].strip()
    return "" if " " in text else text


@memoized
def _is_loaded_by_convention(module: Module) -> bool:
    """Tools load such files as `fabfile.py` and `gunicorn.conf.py`, and settings of any name."""
    if module.is_script:
        return False
    name = paths.module_name(module.path)
    if not name.isidentifier() or _LOADED_BY_TOOLS.search("/" + module.path):
        return True
    return not any(line.name for line in module.statements)


@memoized
def is_named_in_settings(module: Module, facts: Facts) -> bool:
    """A script that is run by its path gives nothing of its own to anyone."""
    if module.is_script:
        return False
    last_two = facts.codebase.locations.dotted_name(module.path).split(".")[-2:]
    if not _is_in_settings("[./]".join(map(re.escape, last_two)), last_two[-1], facts):
        return False
    if not is_imported(module, facts):
        return True
    # What names the file of a module that is also imported is most often a linter.
    dotted = re.escape(".".join(last_two))
    return len(last_two) == 2 and _is_in_settings(dotted, last_two[-1], facts)


def _is_in_settings(path: str, name: str, facts: Facts) -> bool:
    whole_path = re.compile(rf"(?<!\w){path}(\.py)?(?![\w/]|[.:]\w)".encode(errors="replace"))
    return any(map(whole_path.search, facts.codebase.other_files.settings_with(name)))


@memoized
def is_in_scanned_folder(module: Module, facts: Facts) -> bool:
    """Whether code beside it, or code that names its folder, loads modules by computed names."""
    codebase = facts.codebase
    folder = paths.parent(module.path.removesuffix("/__init__.py"))
    name = paths.name(folder)
    for loader in _LOADERS.split():
        files = codebase.sources_mentioning(loader)
        near = [
            path
            for path in files
            if paths.parent(path) == folder or folded(name) in codebase.searchable[path]
        ]
        for use in codebase.uses(loader, near):
            if not use.call or any(nodes.text_of(first) is not None for first in use.call.args[:1]):
                continue
            unit = use.line.unit
            is_beside = paths.parent(unit.path) == folder and _knows_its_place(unit)
            if is_beside or _names_folder(unit, name):
                return True
    return False


def _knows_its_place(unit: Statement) -> bool:
    names = [use for use in unit.uses("__name__") if not isinstance(use.parent, ast.Compare)]
    return bool(names) or unit.names_any("__path__", "__package__", "__file__")


def _names_folder(unit: Statement, name: str) -> bool:
    """As a part of a path in a string, or as a package whose place is asked for."""
    for node in unit.walk() if name else ():
        if name in re.split(r"[./]", nodes.text_around_fields(node, "*")):
            return True
        if nodes.dotted(node)[-2:-1] == (name,) and nodes.last_name(node).startswith("__"):
            return True
    return False
