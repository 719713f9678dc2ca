"""Where a definition is used in the repository, and how sure each use is."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from ratchet_gate import paths
from ratchet_gate.python.facts.classes import Classes
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.resolver import Certainty, Resolver, certainty_of
from ratchet_gate.python.facts.subjects import Subject
from ratchet_gate.python.facts.values import Values, method_receiving
from ratchet_gate.python.model import Binding, Role, Statement, Use, nodes
from ratchet_gate.python.model.scopes import spellings
from ratchet_gate.python.text.lexer import NAME, NAME_CHARACTER, PROSE

_INTERFACES = {"typing.Protocol", "abc.ABC", "abc.ABCMeta"}
_TAKE_ATTRIBUTE_NAMES = ("getattr", "hasattr", "setattr", "object")  # the last is `patch.object`
_CODE_IN_SENTENCE = re.compile(
    rf"(?:(?<={NAME_CHARACTER})[.:]|[{{|\[]\s*|@){NAME.pattern}"
    rf"|(?<=import )(?:{NAME_CHARACTER}|[, ])+"
    rf"|(?<!{NAME_CHARACTER}){NAME.pattern}(?=[(\[])"
)
_ANY = "any definition"


class Uses:
    def __init__(
        self, codebase: Codebase, resolver: Resolver, classes: Classes, values: Values
    ) -> None:
        self._codebase = codebase
        self._resolver = resolver
        self._classes = classes
        self._values = values

    def of(self, subject: Subject, least: Certainty = Certainty.POSSIBLE) -> Iterator[Use]:
        """Its imports and its uses in its own body too. Files are read only as far as needed."""
        words = _spellings(subject)
        for word in words:
            for use in self._candidates(word, subject, least):
                is_itself = use.line is subject.line and not (use.is_read or use.is_string)
                if not is_itself and self.certainty(use, subject) >= least:
                    yield use
                    alias = getattr(use.node, "asname", None)
                    if alias and alias not in words:
                        words.append(alias)

    def in_order(self, subject: Subject) -> list[Use]:
        """All possible ones: those of its own file, then those of source, then the others."""

        def order(use: Use) -> tuple[bool, bool, tuple[str, int]]:
            is_abroad = use.line.module is not subject.line.module
            return is_abroad, not self._codebase.is_source(use.line.path), use.line.position

        return sorted(self.of(subject), key=order)

    def certainty(self, use: Use, subject: Subject) -> Certainty:
        if use.role is Role.QUOTED:
            return self._of_string(use, subject)
        if use.role is Role.KEYWORD:
            return _of_keyword(use, subject)
        if subject.owner:
            return self._of_member(use, subject.owner)
        if subject.is_local and not use.is_bare:
            return Certainty.NONE
        if use.role is Role.EXPORTED:
            targets = self._resolver.meanings((use.name,), use.scope)
        else:
            targets = self._resolver.meanings_of(use)
        certainty = certainty_of(targets, subject.line, subject.name)
        if use.is_attribute and subject.line not in targets:
            is_of_object = self._values.class_of(use.node.value, use.line)
            return Certainty.NONE if is_of_object or use.name != subject.name else certainty
        is_starred = use.line.module.star_imports and not subject.is_private
        if is_starred and use.is_bare and not use.scope.home_of(use.name).is_local:
            return max(certainty, Certainty.REMOTE)
        return certainty

    def may_mean_any(self, use: Use) -> bool:
        """Whether it is the name alone in a string, or an attribute of something unknown."""
        if use.role is Role.QUOTED:
            return nodes.text_of(use.node) == use.name and not _holder_beside(use)
        if not use.is_attribute or not use.is_read or self._class_behind(use)[0]:
            return False
        return not isinstance(self._resolver.meaning(use.node.value, use.line), str)

    def _of_string(self, use: Use, subject: Subject) -> Certainty:
        if not may_quote(use):
            return Certainty.NONE
        path = tuple((nodes.text_of(use.node) or "").replace(":", ".").split("."))
        if holder := _holder_beside(use):
            target = self._resolver.meaning_in((*holder, *path), use.scope)
        else:
            target = self._resolver.absolute(path, use.line.module)
        is_another = isinstance(target, Statement) and path[-1] == use.name and not subject.owner
        if is_another:
            return min(certainty_of([target], subject.line, subject.name), Certainty.POSSIBLE)
        return Certainty.POSSIBLE

    def _of_member(self, use: Use, owner: Statement) -> Certainty:
        if isinstance(use.node, ast.MatchClass):
            return Certainty.POSSIBLE
        if not use.is_attribute:
            home = use.scope.home_of(use.name).line if use.is_bare else None
            if home is owner:
                return Certainty.POSSIBLE
            is_relative = home and home.kind == "class" and self._classes.is_in_family(home, owner)
            return Certainty.REMOTE if is_relative else Certainty.NONE
        holder = self._resolver.meaning(use.node.value, use.line)
        if isinstance(holder, str) and holder in self._codebase.locations:
            return Certainty.NONE
        if holder in sys.stdlib_module_names or holder == "os.path":
            return Certainty.REMOTE
        taken_from, is_sure = self._class_behind(use)
        if not taken_from:
            return Certainty.POSSIBLE
        if owner in self._classes.lineage(taken_from):
            return Certainty.SURE if is_sure else Certainty.POSSIBLE
        if not self._has_its_own(taken_from, use.name) or self._are_related(taken_from, owner):
            return Certainty.POSSIBLE
        return Certainty.NONE if is_sure else Certainty.REMOTE

    def _are_related(self, other: Statement, owner: Statement) -> bool:
        """A subclass may inherit from both. To find all subclasses is slow, so that comes last."""
        return other in self._classes.lineage(owner) or self._classes.is_in_family(other, owner)

    def _class_behind(self, attribute: Use) -> tuple[Statement | None, bool]:
        """That which it is taken from, and whether more than an annotation says so."""
        holder = attribute.node.value
        match self._resolver.meanings(nodes.dotted(holder), attribute.scope):
            case [Statement(kind="class") as named]:
                return named, True
        instance = self._values.class_of(holder, attribute.line)
        is_receiver = method_receiving(holder, attribute.line) is not None
        return instance.definition if instance else None, is_receiver

    def _has_its_own(self, definition: Statement, name: str) -> bool:
        """Whether a class declares a member, and no other class may stand in for it."""
        if _INTERFACES & self._classes.outside_bases([definition]):
            return False
        return bool(self._classes.declarations(definition, name))

    def _candidates(self, word: str, subject: Subject, least: Certainty) -> Iterator[Use]:
        line = subject.line
        if line.enclosing and subject.is_local:
            yield from line.enclosing.uses(word)
        elif least < Certainty.POSSIBLE:
            yield from self._codebase.uses(word)
        elif subject.owner:
            index = self._index(word, self._class_meant)
            lineage = self._classes.lineage(subject.owner)
            yield from index.among([_ANY, *lineage], line.path)
            others = [each for each in index.classes() if each not in lineage]
            relatives = [each for each in others if self._classes.is_in_family(each, subject.owner)]
            yield from index.among(relatives, line.path)
        else:
            index = self._index(word, self._module_meant)
            yield from index.among([_ANY, paths.module_name(line.path)], line.path)

    def _index(self, word: str, meant: Callable[[Use], Hashable]) -> "_Index":
        indexes: dict[object, _Index] = self._codebase.modules.memo
        if (meant.__name__, word) not in indexes:
            indexes[meant.__name__, word] = _Index(word, meant, self._codebase)
        return indexes[meant.__name__, word]

    def _class_meant(self, use: Use) -> Hashable:
        """The class that declares the attribute, if that is plain."""
        if use.is_bare:
            return use.line.owner
        taken_from = self._class_behind(use)[0] if use.is_attribute else None
        if not taken_from or not self._has_its_own(taken_from, use.name):
            return _ANY
        declaration = self._classes.declarations(taken_from, use.name)[0]
        return declaration.owner or declaration.unit.owner

    def _module_meant(self, use: Use) -> Hashable:
        if use.role in (Role.KEYWORD, Role.PARAMETER):
            return None
        match self._resolver.meanings_of(use):
            case [Statement() as target]:
                return paths.module_name(target.path)
            case [Binding()]:
                return None
        return _ANY


class _Index:
    """The places of one word, by what they may mean. So many namesakes each read only theirs."""

    def __init__(self, word: str, meant: Callable[[Use], Hashable], codebase: Codebase) -> None:
        self._word = word
        self._meant = meant
        self._codebase = codebase
        self._unread = codebase.files_mentioning(word)
        self._read: set[str] = set()
        self._groups: dict[Hashable, list[Use]] = defaultdict(list)

    def among(self, keys: Sequence[Hashable], first_file: str) -> Iterator[Use]:
        given = dict.fromkeys(keys, 0)
        path: str | None = first_file
        while path:
            self._add(path)
            while behind := [key for key in keys if given[key] < len(self._groups.get(key, ()))]:
                for key in behind:
                    new = self._groups[key][given[key] :]
                    given[key] += len(new)
                    yield from new
            path = next(self._unread, None)

    def classes(self) -> list[Statement]:
        return [key for key in self._groups if isinstance(key, Statement)]

    def _add(self, path: str) -> None:
        if path not in self._read:
            self._read.add(path)
            for use in self._codebase.module(path).uses(self._word):
                if use.role is not Role.DEFINED:
                    self._groups[self._meant(use)].append(use)


def may_quote(use: Use) -> bool:
    """A sentence may hold any word. Templates, commands and code put a sign next to a name."""
    text = nodes.text_around_fields(use.node, "{}")
    if not PROSE.search(text):
        return True
    return use.name in _names_beside_signs(text) or use.is_in_annotation


@lru_cache(maxsize=100)
def _names_beside_signs(sentence: str) -> set[str]:
    return set(NAME.findall(" ".join(_CODE_IN_SENTENCE.findall(sentence))))


def _spellings(subject: Subject) -> list[str]:
    """In the class `Safe`, `__key` stands for `_Safe__key`."""
    mangled = subject.owner.inner_scope.mangled(subject.name) if subject.owner else subject.name
    return list(dict.fromkeys([subject.name, *spellings(mangled)]))


def _of_keyword(use: Use, subject: Subject) -> Certainty:
    called = nodes.called_name(use.parent)
    if subject.kind == "attribute" and subject.line.owner and called == subject.line.owner.name:
        return Certainty.POSSIBLE  # it sets a field
    is_patch = called == "multiple"  # as in `patch.multiple(views, load=fake)`
    return Certainty.REMOTE if is_patch else Certainty.NONE


def _holder_beside(string: Use) -> tuple[str, ...]:
    """`views` of `getattr(views, "show")`, and of `"show" in views.__all__`."""
    match string.parent:
        case ast.Call(function, [holder, name, *_]) if name is string.node:
            return (
                nodes.dotted(holder) if nodes.last_name(function) in _TAKE_ATTRIBUTE_NAMES else ()
            )
        case ast.Compare(_, [ast.In()], [ast.Attribute(holder, "__all__")]):
            return nodes.dotted(holder)
    return ()
