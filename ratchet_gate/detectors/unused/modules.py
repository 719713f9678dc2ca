"""Modules that nothing imports, and modules whose names may be looked up by other code."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.unused import computed
from ratchet_gate.detectors.unused.subjects import Subject, subject_on
from ratchet_gate.python.cst import fragments, strings, syntax
from ratchet_gate.python.cst.bindings import imports_of, whole_imports_of
from ratchet_gate.python.cst.effects import is_inert
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.text.lexer import NAME_CHARACTER
from ratchet_gate.python.text.memo import memoized, memoized_by_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.search import folded
from ratchet_gate.python.text.statement import Position, Statement

_LOADERS = (
    "import_module",
    "__import__",
    "iter_modules",
    "walk_packages",
    "spec_from_file_location",
)
_LOADED_BY_TOOLS = re.compile(
    r"(conf|config|settings)(/|\.py$)|/(benchmarks|features)/|"
    r"^/(\w+file|dodo|tasks|app|main|handler|[aw]sgi|\w+customize)\.py$"
)
_LOAD_PLUGINS = ("conf.py", "conftest.py", "setup.py")
_CHAIN = re.compile(rf"(?<!{NAME_CHARACTER})(?:{NAME_CHARACTER}+\s*\.\s*)+\Z")  # as `a.b.`
_LONGEST_CHAIN = 200
_STAR = re.compile(r"[\s\\]+import[\s\\]*\*")
_STRING_END = re.compile(r"""(\.py)?(\s|\\n)*["'{]""")
_OWN_PLACE = re.compile(r"__(path|package|name|file)__(?! ?==)")


def definitions_of_lone(module: Module, facts: Facts) -> list[Subject]:
    """All that a module defines, if it does nothing else and nothing imports it. Else nothing."""
    if paths.name(module.path).startswith("__") or module.text.startswith("#!"):
        return []
    if is_imported(module, facts):
        return []
    found = []
    for line in module.units:
        subject = subject_on(line) if line.parent is None else None
        if subject:
            found.append(subject)
        elif not line.scope and not _is_preamble(line):
            return []
    return found


def may_be_looked_into(subject: Subject, facts: Facts) -> bool:
    """Whether some code takes names from its module without spelling them."""
    module = subject.line.module
    if not subject.owner and module.has_match(computed.OWN_NAMES):
        return True
    if subject.is_private or (subject.owner and subject.owner.is_private):
        return False
    if is_handed_out(subject, facts):
        return True
    if _is_loaded_by_convention(module) and not is_imported(module, facts):
        return True
    if subject.kind == "constant" and "settings" in module.path.lower():
        return True  # a framework reads them, from whichever module a deployment chooses
    return _is_named_in_settings(module, facts) or is_in_scanned_folder(module, facts)


def is_handed_out(subject: Subject, facts: Facts) -> bool:
    """Whether some code takes its module as a whole."""
    mentions = _mentions_in_source(subject.line.module, facts)
    return any(_hands_out(each, subject, facts) for each in mentions)


def _is_preamble(line: Statement) -> bool:
    if line.is_docstring or line.code.startswith("@") or imports_of(line):
        return True
    assignment = fragments.assignment_of(line)
    if assignment:
        is_bookkeeping = line.assigned_name == "__all__" or "getLogger" in line.code
        return is_bookkeeping and is_inert(assignment.value)
    return line.first_word == "if" and "TYPE_CHECKING" in line.code


@memoized
def is_imported(module: Module, facts: Facts) -> bool:
    name = paths.module_name(module.path)
    codebase = facts.codebase
    files = (
        path for path in codebase.files_mentioning(name) if _may_import_name(path, name, codebase)
    )
    for reference in facts.references.in_files(files, name, lambda line: "import" in line.code):
        if reference.how is How.IMPORTED and _may_import(reference.line, module, facts):
            return True
    return False


def _may_import_name(path: str, name: str, codebase: Codebase) -> bool:
    if not name.isascii() or name in codebase.imported_names(path):
        return True
    return bool(codebase.matching(r"from[ \t\\.][\w\s\\.\x80-\xff]*?WORD", name, [path]))


@memoized
def _mentions_in_source(module: Module, facts: Facts) -> list[Reference]:
    """Those of its last name that may stand for the module as a whole."""
    name = paths.module_name(module.path)
    lines = map(facts.codebase.statement_at, _lines_naming_whole(facts.codebase, name, facts))
    return list(facts.references.on_lines(lines, name))


@memoized_by_word
def _lines_naming_whole(codebase: Codebase, name: str, facts: Facts) -> list[Position]:
    """Many modules can have one name, so these are sifted once for all of them."""
    is_top_level = codebase.locations.is_top_level(name)
    found = []
    for path in dict.fromkeys([*codebase.sources_mentioning(name), *_plugin_hosts(codebase)]):
        if not may_name_as_value(path, name, codebase):
            continue
        imported = codebase.imported_names(path)
        for line in codebase.module(path).mentioning(name):
            if _may_name_whole(line.line_text, name, imported, is_top_level):
                references = facts.references.on_lines([line], name)
                if any(_may_be_module(each, facts) for each in references):
                    found.append(line.position)
    return found


def may_name_as_value(path: str, name: str, codebase: Codebase) -> bool:
    """Whether a file may name a module as a whole, by its text."""
    text = codebase.texts.content(codebase.snapshot.files[path]).decode(errors="replace")
    is_top_level = codebase.locations.is_top_level(name)
    imported = codebase.imported_names(path)
    return not name.isascii() or _may_name_whole(text, name, imported, is_top_level)


def _may_be_module(reference: Reference, facts: Facts) -> bool:
    if reference.how is How.READ:
        return isinstance(facts.resolver.resolve(reference.names, reference.line), str)
    return reference.how is How.QUOTED or reference.line.code.endswith("*")


@memoized
def _plugin_hosts(codebase: Codebase) -> list[str]:
    """Free files that hand modules to a tool."""
    hosts = [path for path in codebase.files if paths.name(path) in _LOAD_PLUGINS]
    codebase.snapshot.load(hosts)  # one request to git for all of them
    return hosts


def _may_name_whole(text: str, name: str, imported: set[str], is_top_level: bool) -> bool:
    """At the end of a path in a string, in a star import, or as a value that is imported."""
    # Not `name.member`, `name = 1`, `name(...)` or `from name import member`.
    word = re.escape(name)
    whole = rf"{word}(?<!\w{word})(?!\w|\.(?!__dict__|py\b)|\s*=| import [\w(]|\()"
    for match in re.finditer(whole, text):
        start, end = match.span()
        has_dot = text[start - 1 : start] == "."
        is_path = is_top_level or has_dot or text.startswith(".py", end)
        if (is_path and _STRING_END.match(text, end)) or _STAR.match(text, end):
            return True
        chain = has_dot and _CHAIN.search(text, max(start - _LONGEST_CHAIN, 0), start)
        root = chain[0].partition(".")[0].strip() if chain else name
        if root in imported or "*" in imported:
            return True
    return False


def _may_import(line: Statement, module: Module, facts: Facts) -> bool:
    name = paths.module_name(module.path)
    for imported in whole_imports_of(line):
        if name not in imported.target:
            continue
        path_to_it = imported.target[: imported.target.index(name) + 1]
        target = facts.resolver.resolve_import(imported._replace(target=path_to_it), line.module)
        if isinstance(target, Statement):
            continue
        other = facts.codebase.locations.file_at(target or "")
        if not other or other == module.path or len(path_to_it) == 1:
            return True
    return False


def _hands_out(reference: Reference, subject: Subject, facts: Facts) -> bool:
    line = reference.line
    module = subject.line.module
    if reference.how is How.QUOTED:
        return _is_path_to(module, reference, facts)
    if reference.how is How.IMPORTED:
        # Settings are layered with star imports, and so are alternatives for each platform.
        is_star = any(imported.name == "*" for imported in imports_of(line))
        takes_all = is_star and (subject.kind == "constant" or line.parent is not None)
        return takes_all and _may_import(line, module, facts)
    if reference.how is not How.READ:
        return False
    parent = reference.parent
    if isinstance(parent, cst.Attribute) and parent.attr.value != "__dict__":
        return False
    target = facts.resolver.resolve(reference.names, line)
    return isinstance(target, str) and facts.codebase.locations.file_at(target) == module.path


def _is_path_to(module: Module, reference: Reference, facts: Facts) -> bool:
    text = strings.text_around_fields(reference.node, "")
    text = text.rpartition("=")[2].strip()  # an entry point has its name in front
    name = paths.module_name(module.path)
    full_name = facts.codebase.locations.dotted_name(module.path)
    if " " in text:
        return False
    if text.endswith((f"{name}.py", f".{name}")):
        return True
    return text == full_name and isinstance(reference.parent, cst.Arg | cst.Element)


@memoized
def _is_loaded_by_convention(module: Module) -> bool:
    """Tools load such files as `fabfile.py` and `gunicorn.conf.py`, and settings of any name."""
    if module.is_script:
        return False
    name = paths.module_name(module.path)
    if not name.isidentifier() or _LOADED_BY_TOOLS.search("/" + module.path):
        return True
    return not any(unit.keyword for unit in module.units)


@memoized
def _is_named_in_settings(module: Module, facts: Facts) -> bool:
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
    return any(map(whole_path.search, facts.codebase.elsewhere.settings_with(name)))


@memoized
def is_in_scanned_folder(module: Module, facts: Facts) -> bool:
    """Whether code beside it, or code that names its folder, loads modules by computed names."""
    folder = paths.parent(module.path.removesuffix("/__init__.py"))
    names_folder = re.compile(rf"""["'./(]{re.escape(paths.name(folder) or "?")}["'./]""")
    for loader in _LOADERS:
        for reference in _mentions_near(loader, folder, facts):
            line = reference.line
            if reference.how is not How.CALLED:
                continue
            code = without_prose(line.unit)
            is_beside = paths.parent(line.path) == folder and _OWN_PLACE.search(code)
            is_for_folder = is_beside or names_folder.search(code)
            if is_for_folder and _is_computed(reference.parent):
                return True
    return False


def _mentions_near(word: str, folder: str, facts: Facts) -> Iterator[Reference]:
    """In the sources that stand in a folder, or hold its name."""
    codebase = facts.codebase
    name = folded(paths.name(folder))
    for path in codebase.sources_mentioning(word):
        if paths.parent(path) == folder or name in codebase.searchable[path]:
            yield from facts.references.in_module(codebase.module(path), word)


def _is_computed(call: cst.CSTNode) -> bool:
    arguments = [child for child in syntax.children(call) if isinstance(child, cst.Arg)]
    return not arguments or strings.text_of(arguments[0].value) is None
