"""Every use of a definition, for certain. A fix that missed one would break it."""

import re
from collections.abc import Iterator

import libcst as cst

from ratchet_gate import paths
from ratchet_gate.detectors.planning.steps import DoubtError, place
from ratchet_gate.detectors.unused import computed, modules
from ratchet_gate.detectors.unused.subjects import Subject, subject_on
from ratchet_gate.detectors.unused.uses import may_quote
from ratchet_gate.python.cst import strings, syntax
from ratchet_gate.python.cst.bindings import binds, star_imports
from ratchet_gate.python.cst.mentions import How, Reference
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.facts.resolver import Target
from ratchet_gate.python.facts.values import receiver_class
from ratchet_gate.python.text.memo import memoized_by_word
from ratchet_gate.python.text.outline import Module
from ratchet_gate.python.text.prose import without_prose
from ratchet_gate.python.text.statement import Statement
from ratchet_gate.text import decode

_MOST_FILES = 100  # that mention a name; so that many copies cost each no more than a few do
_BINDS = (How.DEFINED, How.ASSIGNED, How.DECLARED, How.IMPORTED)
_COMPUTED_LOOK_UP = re.compile(
    r"""\b(getattr|hasattr)\([^,]+, ?(?!["']\w+["'][,)])|\b(dir|getmembers|methodcaller)\("""
)
OUTSIDE_USERS = "make sure that no code outside this repository uses `{}`"


def subject_of(definition: Statement) -> Subject:
    subject = subject_on(definition)
    if not subject:
        name = definition.name or definition.assigned_name
        raise DoubtError(f"give the other definition of `{name}` in {definition.path} a new name")
    return subject


def is_ours_to_remove(subject: Subject, facts: Facts) -> bool:
    """Whether no code that is out of sight can have come to rely on it."""
    if subject.is_private:
        return True
    return not facts.is_audit and facts.lineage.novelty(subject.line) is Novelty.ADDED


def certain_uses(subject: Subject, facts: Facts) -> list[Reference]:
    """Its imports too, and its uses in its own body."""
    _require_no_hidden_use(subject, facts)
    found = []
    for word, reference in _mentions(subject, facts):
        if reference.line is subject.line and reference.how in (How.DEFINED, How.ASSIGNED):
            continue
        means_it = _means_it(reference, word, subject, facts)
        if means_it is None and reference.how is How.EXPORTED:
            raise DoubtError(OUTSIDE_USERS.format(subject.name))
        if means_it is None:
            raise _may_be_used_at(place(reference.line), subject)
        if means_it:
            found.append(reference)
    return found


def require_unpatched(name: str, home: Module, facts: Facts) -> None:
    """No code may replace what this name means in a module."""
    _require_unpatched(home, name, facts)


@memoized_by_word
def _require_unpatched(home: Module, name: str, facts: Facts) -> None:
    module_name = paths.module_name(home.path)
    # Whatever replaces it names the module too.
    files = set(facts.codebase.files_mentioning(name))
    files &= {home.path, *facts.codebase.files_mentioning(module_name)}
    if len(files) > _MOST_FILES:
        raise DoubtError
    modules_of_it = map(facts.codebase.module, sorted(files))
    for reference in (x for each in modules_of_it for x in facts.references.in_module(each, name)):
        if reference.how is How.DECLARED:
            is_patch = reference.line.module is home
        elif reference.how is How.QUOTED:
            text = strings.text_around_fields(reference.node, "")
            is_path = re.search(rf"(^|[.:]){re.escape(name)}(\.|$)", text) and " " not in text
            is_patch = bool(is_path) and _is_argument(reference)
        else:
            is_patch = _sets_attribute(reference)
        if is_patch:
            raise DoubtError(f"see what {place(reference.line)} needs, which may replace `{name}`")


def require_no_namesake(method: Statement, facts: Facts) -> None:
    assert method.owner
    for relative in facts.classes.family(method.owner):
        if set(facts.classes.declarations(relative, method.name)) - {method}:
            raise DoubtError(f"see to `{relative.name}`, which has a `{method.name}` too")


def require_unnamed(module: Module, facts: Facts) -> None:
    """No string, setting or page may hold a module's name or path."""
    name = paths.module_name(module.path)
    last_two = facts.codebase.locations.dotted_name(module.path).split(".")[-2:]
    pattern = rf"(?<!\w)({'[./]'.join(map(re.escape, last_two))}|{re.escape(name)}\.py)(?!\w)"
    elsewhere = facts.codebase.elsewhere
    texts = [decode(data) for data in (*elsewhere.settings_with(name), *elsewhere.pages_with(name))]
    for reference in facts.references.named(name):
        if reference.how is How.QUOTED and reference.line.module is not module:
            texts.append(reference.line.line_text)
    if any(re.search(pattern, text) for text in texts):
        raise DoubtError(f"update the code, settings or docs that name {module.path}")


def bindings_of(name: str, module: Module, scope: Statement | None = None) -> list[Statement]:
    """The lines of a scope that give a name a value."""
    found = []
    for line in module.mentioning(name):
        if line.scope is scope and binds(line, name):
            found.append(line)
    return found


def is_bound_plainly(name: str, module: Module, scope: Statement | None = None) -> bool:
    """Whether it has one value at most, whichever way the code runs."""
    lines = bindings_of(name, module, scope)
    are_imports_of_it = all(
        line.first_word == "import" and " as " not in line.code for line in lines
    )
    is_single = len(lines) <= 1 or are_imports_of_it  # as `import a.b` and `import a.c` are
    return is_single and all(line.parent is scope for line in lines)


def is_shadowed(name: str, line: Statement, facts: Facts, own: Statement | None = None) -> bool:
    """Whether any scope around a line may bind a name, other than on the line `own`."""
    holder = line
    while holder.scope:
        holder = holder.scope
    if holder.keyword:
        references = facts.references.within(holder, name)
    else:
        references = facts.references.on_lines([line], name)
    for reference in references:
        is_global = reference.line is own or (reference.line is holder and holder.name == name)
        is_local = reference.how in _BINDS and reference.names == (name,) and not is_global
        is_member = reference.line.owner is not None and reference.line.name == name
        if is_local and not (is_member and line.scope is not reference.line.scope):
            return True
    return False


def _is_argument(string: Reference) -> bool:
    """Or a dotted path, which may be handed to a patch later."""
    is_path = "." in strings.text_around_fields(string.node, "")
    return is_path or bool(re.search(r"patch|attr|mock|__dict__|globals", string.line.code))


def _sets_attribute(reference: Reference) -> bool:
    if reference.how is How.KEYWORD:
        return "multiple" in reference.line.code  # as in `patch.multiple(views, load=fake)`
    is_set = reference.how is How.ASSIGNED and isinstance(reference.node, cst.Attribute)
    return is_set and reference.names[:1] != ("self",)


def _mentions(subject: Subject, facts: Facts) -> Iterator[tuple[str, Reference]]:
    scope = subject.line.scope
    if scope and not subject.owner:
        return ((subject.name, each) for each in facts.references.within(scope, subject.name))
    return facts.references.named_or_aliased(subject.line, subject.name)


def _require_few_files(name: str, facts: Facts) -> None:
    for number, _ in enumerate(facts.codebase.files_mentioning(name)):
        if number == _MOST_FILES:
            raise DoubtError


def _require_no_hidden_use(subject: Subject, facts: Facts) -> None:
    name = subject.name
    module = subject.line.module
    if subject.line.scope and not subject.owner:
        return
    _require_few_files(name, facts)
    elsewhere = facts.codebase.elsewhere
    if any(elsewhere.settings_with(name)) or any(elsewhere.pages_with(name)):
        raise DoubtError(f"update the settings, templates or docs that name `{name}`")
    if facts.references.is_in_unreadable_code(name):
        raise _may_be_used_at("a file that cannot be parsed", subject)
    for path in facts.codebase.files_mentioning(name):
        for line in facts.codebase.module(path).mentioning(name):
            if line.is_docstring and ">>>" in line.line_text and not subject.holds(line):
                raise _may_be_used_at(f"the example at {place(line)}", subject)
    if subject.owner:
        is_looked_up = _looks_up_members(subject.owner, facts)
    else:
        is_looked_up = module.has_match(computed.OWN_NAMES) or modules.is_handed_out(subject, facts)
    if is_looked_up or computed.may_be_spelt(name, facts):
        raise DoubtError(f"make sure that no code looks `{name}` up by a computed name")


def _looks_up_members(owner: Statement, facts: Facts) -> bool:
    for relative in facts.classes.family(owner):
        for path in facts.codebase.sources_mentioning(relative.name):
            lines = facts.codebase.module(path).statements
            suspects = [line for line in lines if re.search("attr|dir|members|caller", line.code)]
            if any(_COMPUTED_LOOK_UP.search(without_prose(line)) for line in suspects):
                return True
    return False


def _may_be_used_at(where: str, subject: Subject) -> DoubtError:
    return DoubtError(f"see to {where}, which may reach `{subject.name}` in another way")


def _means_it(reference: Reference, word: str, subject: Subject, facts: Facts) -> bool | None:
    """None stands for a doubt."""
    if reference.how is How.KEYWORD:
        return None if _sets_attribute(reference) else False
    if isinstance(reference.node, strings.STRINGS):
        return _quotes_it(reference, word, subject, facts)
    if subject.owner:
        return _means_member(reference, subject.owner, facts)
    line = reference.line
    if reference.how is How.DEFINED:
        return False
    if reference.how is How.IMPORTED:
        verdicts = [_is_it(each, subject) for each in facts.references.imported_by(line, word)]
        return None if None in verdicts else any(verdicts)
    target = facts.resolver.resolve(reference.names, line)
    if target is subject.line:
        return None if reference.how in _BINDS else True
    if isinstance(reference.node, cst.Attribute):
        is_object = facts.values.class_of(reference.node.value, line) is not None
        return False if is_object or word != subject.name else _is_it(target, subject)
    # Another binding of the name may hold on only some paths.
    is_at_hand = line.module is subject.line.module or subject.line in facts.references.imported_in(
        line.module, word
    )
    if is_at_hand or (target is None and star_imports(line.module)):
        return None
    return target is not None and _is_it(target, subject)


def _is_it(target: Target, subject: Subject) -> bool | None:
    """`sys.path` can be changed, so a name that leads to a module of the same name may be it."""
    home = paths.module_name(subject.line.path)
    if target is subject.line:
        return True
    if isinstance(target, str):
        return None if home in target.split(".") else False
    if target is None or paths.module_name(target.path) == home:
        return None
    return False


def _quotes_it(reference: Reference, word: str, subject: Subject, facts: Facts) -> bool | None:
    line = reference.line
    if subject.holds(line) or not may_quote(reference, word):
        return False
    text = strings.text_of(reference.node) or ""
    names = tuple(text.replace(":", ".").split("."))
    if reference.how is How.EXPORTED:
        target = facts.resolver.resolve(names, line)
    else:
        target = facts.resolver.resolve_absolute(names, line.module)
    return False if isinstance(target, Statement) and _is_it(target, subject) is False else None


def _means_member(reference: Reference, owner: Statement, facts: Facts) -> bool | None:
    line = reference.line
    family = facts.classes.family(owner)
    if not isinstance(reference.node, cst.Attribute):
        return None if line.scope in family else False
    holder = reference.node.value
    named = facts.resolver.resolve(syntax.dotted(holder), line)
    known = receiver_class(holder, line) or named
    if isinstance(known, str) and known in facts.codebase.locations:
        return False  # a function of that module
    if not isinstance(known, Statement) or known.keyword != "class":
        return None
    if known not in family:
        return False
    is_heir = owner in facts.classes.line_of(known)
    return True if is_heir and reference.how not in _BINDS else None
