"""Follow the users of a definition, and theirs in turn, until one of them is surely used."""

import re
from collections.abc import Callable, Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.unused.filling import only_fills
from ratchet_gate.python.facts import exposure, purity
from ratchet_gate.python.facts.codebase import Codebase
from ratchet_gate.python.facts.exposure import exports
from ratchet_gate.python.facts.exposure.justifications import justification_for
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.facts.subjects import Subject, holder_of, subject_on
from ratchet_gate.python.model import Position, Role, Statement, Use, memoized_by_word

TAG = "unused"
_PRIVATE_MODULE = re.compile(r"/_[^_]")
_MOST_QUOTES = 50  # a string may mean any definition of its name, so each would follow them all
_FOR_TESTS = re.compile(r"test|mock|fake|reset|clear", re.IGNORECASE)


def uses_of(subject: Subject, facts: Facts) -> Iterator[Use]:
    return (use for use in facts.uses.of(subject) if needs_it(use, subject, facts))


def needs_it(use: Use, subject: Subject, facts: Facts) -> bool:
    """As against only setting it, passing it on, or being a part of it."""
    if subject.line.holds(use.line):
        return False
    if use.role is Role.IMPORTED:
        # A test may import a fixture, and a fallback import binds a name with two meanings.
        parent = use.line.parent
        is_plain = not parent or parent.name or purity.is_for_types(parent)
        return not (is_plain and facts.codebase.is_source(use.line.path))
    # Code that replaces a method or a constant relies on its being there.
    is_replaced = use.is_set and use.is_attribute and subject.kind != "attribute"
    if use.is_read:
        return bool(subject.line.name) or not only_fills(use, subject)
    return use.role is Role.QUOTED or is_replaced


def is_used(subject: Subject, facts: Facts) -> bool:
    def users_of(link: Subject) -> Iterator[Subject | None]:
        users = []
        for user in _users(link, facts):
            yield user
            users.append(user)
        if any(user and _is_kept_on_purpose(user, subject, facts) for user in users):
            yield None

    return leads_to_root(subject, users_of, verdicts_on(facts.codebase, "is_used"))


def leads_to_root(
    subject: Subject,
    users_of: Callable[[Subject], Iterator[Subject | None]],
    verdicts: dict[Position, bool],
) -> bool:
    """Whether its users, or theirs, include None. `verdicts` keeps what is learnt on the way."""
    if subject.line.position in verdicts:
        return verdicts[subject.line.position]
    seen = {subject}
    chain = [(subject, users_of(subject))]  # each is used by the next
    while chain:
        _, users = chain[-1]
        for user in users:
            verdict = verdicts.get(user.line.position) if user else True
            if verdict:
                for link, _ in chain:
                    verdicts[link.line.position] = True
                return True
            if user and user not in seen and verdict is None:
                seen.add(user)
                chain.append((user, users_of(user)))
                break
        else:
            chain.pop()
    for link in seen:
        verdicts[link.line.position] = False
    return False


@memoized_by_word
def verdicts_on(_: Codebase, _question: str) -> dict[Position, bool]:
    """The answer for each subject, once that is known."""
    return {}


def is_only_tested(subject: Subject, facts: Facts) -> bool:
    """Of one that is used: whether tests alone do that, though it is not there for them."""
    is_for_tests = _FOR_TESTS.search(subject.symbol) or "testing" in subject.line.path
    if is_for_tests or subject.kind == "attribute" or exports.is_in_manual(subject, facts):
        return False
    if exposure.is_registered(subject, facts) or exposure.is_hook(subject, facts):
        return False
    if any(facts.codebase.is_source(use.line.path) for use in uses_of(subject, facts)):
        return False
    if exposure.is_reached_through_object(subject, facts) or is_for_users(subject, facts):
        return False
    return not exposure.is_reached_by_name(subject, facts)


def is_for_users(subject: Subject, facts: Facts) -> bool:
    """Only tests use much of a library, and rightly."""
    if subject.is_private or _PRIVATE_MODULE.search("/" + subject.line.path):
        return False
    offered = subject_on(subject.owner) if subject.owner else subject
    if not offered or paths.name(subject.line.path) == "__init__.py":
        return True
    for use in facts.uses.of(offered):
        if use.role is Role.EXPORTED:
            return True
        if use.role is Role.IMPORTED and paths.name(use.line.path) == "__init__.py":
            return True
    return False


def _is_kept_on_purpose(user: Subject, subject: Subject, facts: Facts) -> bool:
    """What is waived stays, and so must all that it needs."""
    if user is subject:
        return False
    return facts.has_reason(user.line, TAG, user.line.line) or bool(justification_for(user, facts))


def _users(subject: Subject, facts: Facts) -> Iterator[Subject | None]:
    """None stands for a user that needs no user itself. What is cheap to ask comes first."""
    if exposure.is_registered(subject, facts) or exports.is_in_manual(subject, facts):
        yield None
    is_hook = exposure.is_hook(subject, facts)
    if not is_hook:
        quotes = 0
        for use in uses_of(subject, facts):
            quotes += use.role is Role.QUOTED
            yield None if quotes > _MOST_QUOTES else user_on(use.line, facts)
    if is_hook or exposure.is_reached_through_object(subject, facts):
        yield subject_on(subject.owner) if subject.owner else None
    if not exposure.has_protocol_name(subject) and exposure.is_reached_by_name(subject, facts):
        yield None


def user_on(line: Statement, facts: Facts) -> Subject | None:
    return holder_of(line) if facts.codebase.is_source(line.path) else None
