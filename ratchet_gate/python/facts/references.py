"""Where is this name used, and how? Every detector asks here."""

import re
from collections.abc import Callable, Iterable, Iterator

from ratchet_gate import paths
from ratchet_gate.python.cst import strings
from ratchet_gate.python.cst.bindings import imports_of
from ratchet_gate.python.cst.mentions import How, Reference, references_on
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.resolver import Resolver, Target
from ratchet_gate.python.text.lexer import PROSE
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.statement import Statement

_BETWEEN_PATHS = re.compile(r"""[][\s(){},|'"=*/<>@#$%&+;!?~^`\\-]+""")
_RENAMES = re.compile(r"\bas\b")

Worthwhile = Callable[[Statement], bool]  # whether a line is worth parsing, by its text


class References:
    def __init__(self, codebase: Codebase, resolver: Resolver) -> None:
        self._codebase = codebase
        self._resolver = resolver

    def named(self, word: str, where: Worthwhile = bool) -> Iterator[Reference]:
        """Every place where a name stands, whatever it means there. Tests count too."""
        return self.in_files(self._codebase.files_mentioning(word), word, where)

    def in_files(
        self, files: Iterable[str], word: str, where: Worthwhile = bool
    ) -> Iterator[Reference]:
        for path in files:
            lines = self._codebase.module(path).mentioning(word)
            yield from self.on_lines(filter(where, lines), word)

    def in_sources(self, word: str) -> Iterator[Reference]:
        return self.in_files(self._codebase.sources_mentioning(word), word)

    def in_module(self, module: Module, word: str) -> Iterator[Reference]:
        return self.on_lines(module.mentioning(word), word)

    def within(self, holder: Statement, word: str) -> Iterator[Reference]:
        """In a statement, with its decorators and its block."""
        return self.on_lines(holder.mentioning(word), word)

    def beside(self, line: Statement, word: str) -> Iterator[Reference]:
        """In the function, class or module that a line stands in."""
        if line.scope:
            return self.within(line.scope, word)
        return self.in_module(line.module, word)

    def named_or_aliased(self, binder: Statement, name: str) -> Iterator[tuple[str, Reference]]:
        """Like `named`, and under each alias that an import gives it. Each comes with its word."""
        return self._with_aliases(binder, name, self.named)

    def beyond_definitions(
        self, binder: Statement, name: str, where: Worthwhile
    ) -> Iterator[tuple[str, Reference]]:
        """Like `named_or_aliased`, but it passes over the lines that only define a namesake."""

        def search(word: str) -> Iterator[Reference]:
            return self.named(word, lambda line: where(line) and not line.only_defines(word))

        return self._with_aliases(binder, name, search)

    def _in_class_headers(self, word: str) -> Iterator[Reference]:
        """And in the imports that rename it."""
        for path in self._codebase.files_mentioning(word):
            if self._codebase.may_subclass_or_rename(path, word):
                lines = self._codebase.module(path).mentioning(word)
                yield from self.on_lines(filter(_may_lead_to_subclass, lines), word)

    def _with_aliases(
        self, binder: Statement, name: str, search: Callable[[str], Iterable[Reference]]
    ) -> Iterator[tuple[str, Reference]]:
        words = [name]
        for word in words:
            for reference in search(word):
                yield word, reference
                if reference.how is How.IMPORTED:
                    aliases = self._aliases(reference.line, word, binder)
                    words += [alias for alias in aliases if alias not in words]

    def to(self, definition: Statement, where: Worthwhile = bool) -> Iterator[Reference]:
        """Those that may mean this function or class. Where that is in doubt, they do."""
        for word, reference in self.beyond_definitions(definition, definition.name, where):
            if self._may_mean(reference, word, definition):
                yield reference

    def subclasses(self, definition: Statement) -> Iterator[Statement]:
        """At any depth, tests included."""
        found = [definition]
        seen = {definition}
        for base in found:
            for word, reference in self._with_aliases(base, base.name, self._in_class_headers):
                is_new = reference.how is How.INHERITED and reference.line not in seen
                if is_new and self._may_mean(reference, word, base):
                    found.append(reference.line)
                    seen.add(reference.line)
                    yield reference.line

    def definitions(self, name: str) -> Iterator[Statement]:
        """Every function and class of this name. The outlines show them, so nothing is parsed."""
        for path in self._codebase.files_mentioning(name):
            for line in self._codebase.module(path).mentioning(name):
                if line.name == name:
                    yield line

    def is_public(self, definition: Statement) -> bool:
        """Whether a package's `__init__.py`, the manual or an entry point offers it to others."""
        if self._is_re_exported(definition):
            return True
        return self._codebase.elsewhere.is_published(definition.name)

    def is_in_unreadable_code(self, word: str) -> bool:
        return _is_in_unreadable_code(self._codebase, word)

    def on_lines(self, lines: Iterable[Statement], word: str) -> Iterator[Reference]:
        for line in lines:
            if not line.is_docstring and self._codebase.can_parse(line, whole=False):
                yield from references_on(line).get(word, ())

    def _aliases(self, line: Statement, word: str, binder: Statement) -> Iterator[str]:
        for imported in imports_of(line):
            is_renamed = imported.target[-1:] == (word,) and imported.name not in ("*", word)
            if is_renamed and self._resolver.resolve_import(imported, line.module) is binder:
                yield imported.name

    def _may_mean(self, reference: Reference, word: str, definition: Statement) -> bool:
        if reference.how in (How.DEFINED, How.KEYWORD):
            return False
        if isinstance(reference.node, strings.STRINGS):
            return self._may_quote(reference, word, definition)
        if not reference.names:  # an attribute of something that is computed
            return word == definition.name
        return self._resolver.may_mean(reference.names, reference.line, definition)

    def _may_quote(self, reference: Reference, word: str, definition: Statement) -> bool:
        """Quoted annotations and dotted paths count, unless they plainly lead elsewhere."""
        text = strings.text_of(reference.node) or ""
        if PROSE.search(text):
            return False
        for path in _BETWEEN_PATHS.split(text):
            names = tuple(path.replace(":", ".").split("."))
            if names[-1] != word:
                continue
            target = self._resolver.resolve(names, reference.line)
            if not target:
                target = self._resolver.resolve_absolute(names, reference.line.module)
            if target is definition or not isinstance(target, Statement):
                return True
        return False

    def _is_re_exported(self, definition: Statement) -> bool:
        for path in self._codebase.sources_mentioning(definition.name):
            is_package = paths.name(path) == "__init__.py"
            if is_package and self.imports(self._codebase.module(path), definition):
                return True
        for folder in paths.ancestors(definition.path):  # they may get it by a star import
            path_above = self._codebase.locations.file_at(folder)
            if path_above and path_above != definition.path:
                module = self._codebase.module(path_above)
                if self._resolver.resolve_in((definition.name,), module, None) is definition:
                    return True
        return False

    def imports(self, module: Module, definition: Statement) -> bool:
        """Whether a module imports a definition by its name."""
        return definition in self.imported_in(module, definition.name)

    def imported_in(self, module: Module, name: str) -> Iterator[Target]:
        for line in module.mentioning(name):
            yield from self.imported_by(line, name)

    def imported_by(self, line: Statement, name: str) -> Iterator[Target]:
        """What a line imports by this name, or under it."""
        for imported in imports_of(line):
            if name == imported.name or name in imported.target[-1:]:
                yield self._resolver.resolve_import(imported, line.module)


@memoized_by_word
def _is_in_unreadable_code(codebase: Codebase, word: str) -> bool:
    for path in codebase.files_mentioning(word):
        module = codebase.module(path)
        readable = [codebase.can_parse(line, whole=False) for line in module.mentioning(word)]
        if not module.text or not all(readable):
            return True
    return False


def _may_lead_to_subclass(line: Statement) -> bool:
    return line.keyword == "class" or ("import" in line.code and bool(_RENAMES.search(line.code)))
