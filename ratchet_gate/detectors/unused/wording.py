"""What is said of an unused definition, and how sure that is."""

from collections.abc import Callable, Iterator, Sequence

from ratchet_gate import paths
from ratchet_gate.detectors.model import Hit
from ratchet_gate.detectors.unused.filling import only_fills
from ratchet_gate.detectors.unused.liveness import leads_to_root, needs_it, verdicts_on
from ratchet_gate.python import cst
from ratchet_gate.python.facts.exposure import whole_modules
from ratchet_gate.python.facts.exposure.decorators import has_active_decorator
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.lineage import Novelty
from ratchet_gate.python.facts.subjects import Subject, holder_of
from ratchet_gate.python.model import Role, Use, memoized
from ratchet_gate.python.model.justifications import comment_in
from ratchet_gate.result import digest

_HIDES = ("copy", "defensive")  # in private code; what is public may be about to be used


def on_definition(subject: Subject, facts: Facts) -> Hit:
    line = subject.line
    users = _users(subject, facts)
    leftovers = _leftovers(subject, facts)
    is_filled = any(use.is_read for use in leftovers)
    verb = "reads" if subject.kind == "attribute" or is_filled else "uses"
    message = f"Nothing {verb} the {subject.kind} `{subject.symbol}`."
    advice = f"Delete `{subject.name}`"
    if users:
        first = users[0].symbol
        message = (
            f"Only unused code, such as `{first}`, {verb} the {subject.kind} `{subject.symbol}`."
        )
        advice += ", together with that code"
    if is_filled:
        advice += ", with the lines that fill it"
    elif leftovers:
        what = "set" if subject.owner else "import or export"
        advice += f", and take it out of the lines that {what} it"
    places = [user.line.place for user in users] + [each.line.place for each in leftovers]
    is_function = line.kind == "def"
    return Hit(
        grade="heuristic" if _holds_for_it_or_a_user(_is_in_doubt, subject, facts) else "likely",
        message=message,
        advice=f"{advice}.",
        shape=cst.digests.of_body(line) if is_function else digest(subject.kind, subject.name),
        related=list(dict.fromkeys(places)),
        at=line,
        symbol=subject.symbol,
        has_loose_shape=is_function,
        hides=_HIDES if subject.is_private else (),
        is_groundwork=_is_groundwork(subject, facts),
    )


def with_choice(hit: Hit, subject: Subject, facts: Facts) -> Hit:
    """What is new, or is only waiting to be mounted, may as well be put to use."""
    if subject.kind != "registry" and not _is_new_and_public(subject, facts):
        return hit
    return hit._replace(advice=f"Use it, or else {hit.advice[0].lower()}{hit.advice[1:]}")


def on_tested(subject: Subject, facts: Facts) -> Hit:
    tests = [use.line.place for use in uses_in_order(subject, facts)]
    return on_definition(subject, facts)._replace(
        grade="heuristic",
        message=f"Only tests use the {subject.kind} `{subject.symbol}`.",
        advice=f"Use `{subject.name}` where it was meant to be used, or delete it with its tests.",
        related=list(dict.fromkeys(tests)),
        hides=(),
    )


def on_module(everything: Sequence[Subject], facts: Facts) -> Hit:
    first = everything[0]
    module = first.line.module
    advice = f"Delete the file {module.path}."
    if len(everything) == 1:
        return on_definition(first, facts)._replace(advice=advice)
    is_in_doubt = any(_is_in_doubt(each, facts) for each in everything)
    whole_file = range(1, module.statements[-1].end + 1)
    return Hit(
        grade="heuristic" if is_in_doubt else "likely",
        message=f"Nothing imports this module, or uses any of its {len(everything)} definitions.",
        advice=advice,
        shape=digest("module", paths.module_name(module.path)),
        span=range(first.line.line, whole_file.stop),
        saves=len(whole_file),
        symbol="<module>",
        has_loose_shape=True,
        hides=_HIDES if all(each.is_private for each in everything) else (),
        is_groundwork=any(_is_groundwork(each, facts) for each in everything),
    )


def uses_in_order(subject: Subject, facts: Facts) -> list[Use]:
    return [use for use in _mentions(subject, facts) if needs_it(use, subject, facts)]


@memoized
def _mentions(subject: Subject, facts: Facts) -> list[Use]:
    return [use for use in facts.uses.in_order(subject) if not subject.line.holds(use.line)]


def _leftovers(subject: Subject, facts: Facts) -> list[Use]:
    """The lines that do not use it, but would break without it."""
    if not subject.owner:
        roles = [Role.IMPORTED, Role.EXPORTED]
    else:
        roles = [Role.ASSIGNED, Role.DELETED, Role.KEYWORD] if subject.kind == "attribute" else []
    mentions = _mentions(subject, facts)
    return [
        use for use in mentions if use.role in roles or (use.is_read and only_fills(use, subject))
    ]


def _is_offered_on_purpose(use: Use) -> bool:
    is_spelt_twice = use.role is Role.IMPORTED and use.node.name == use.node.asname
    return is_spelt_twice or bool(comment_in(use.line, use.line.end, "noqa"))


@memoized
def _users(subject: Subject, facts: Facts) -> list[Subject]:
    holders = dict.fromkeys(holder_of(use.line) for use in uses_in_order(subject, facts))
    return [holder for holder in holders if holder]


def _holds_for_it_or_a_user(
    test: Callable[[Subject, Facts], bool], subject: Subject, facts: Facts
) -> bool:
    """If a user of it may be needed after all, so may it."""

    def users_of(link: Subject) -> Iterator[Subject | None]:
        if test(link, facts):
            yield None
        yield from _users(link, facts)

    return leads_to_root(subject, users_of, verdicts_on(facts.codebase, test.__name__))


def _is_groundwork(subject: Subject, facts: Facts) -> bool:
    """Whether it is new and public, or such code needs it. Its caller may be yet to come."""
    return not facts.is_audit and _holds_for_it_or_a_user(_is_new_and_public, subject, facts)


def _is_new_and_public(subject: Subject, facts: Facts) -> bool:
    if facts.is_audit or subject.is_private:
        return False
    is_member = subject.line.unit is not subject.line  # an attribute that a method sets
    least = Novelty.EDITED if is_member else Novelty.ADDED
    return facts.lineage.novelty(subject.line.unit) >= least


def _is_in_doubt(subject: Subject, facts: Facts) -> bool:
    """Code that is out of sight may use what is public, above all if it is offered or loose."""
    line = subject.line
    if subject.kind in ("attribute", "registry") or has_active_decorator(line, facts):
        return True
    if subject.owner:
        return not subject.is_private
    leftovers = _leftovers(subject, facts)
    if any(use.is_read or _is_offered_on_purpose(use) for use in leftovers):
        return True
    if subject.is_private:
        return False
    for use in leftovers:
        if use.role is Role.EXPORTED or paths.name(use.line.path) == "__init__.py":
            return True
    return whole_modules.may_be_loaded_by_a_tool(line.module, facts)
