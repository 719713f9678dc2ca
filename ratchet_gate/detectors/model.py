"""What a detector is, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ratchet_gate.errors import UnreadableError
from ratchet_gate.plan import DoubtError, ObstacleError, Plan

if TYPE_CHECKING:  # every check imports this file, and few need all of these
    from ratchet_gate.git.change import Change
    from ratchet_gate.manifests.declarations import Declaration
    from ratchet_gate.manifests.model import Version
    from ratchet_gate.python.facts.facts import Facts
    from ratchet_gate.python.model import Statement
    from ratchet_gate.result import Justification, Place

_MOST_REMARKS = 4


class Hit(NamedTuple):
    """What a rule has to say of a unit. The runner makes a finding of it."""

    grade: str
    message: str
    advice: str
    shape: str  # the digest that a baseline entry matches; reformatting must not change it
    related: Sequence[Place] = ()
    at: Statement | None = None  # the statement to point at, if not the unit
    span: range | None = None  # the numbers of the lines to quote, if not all of that statement
    line: int | None = None  # if not the first of those
    saves: int | None = None  # about how many lines the advice removes, if not all of those
    symbol: str = ""  # if not that of the unit's outermost function
    is_copy: bool = False  # of what stands at the first related place
    original_symbol: str = ""  # of that, where its shape may differ from this one
    has_loose_shape: bool = False  # an edit to other code can change how far it reaches
    hides: Collection[str] = ()  # the tags that say nothing more on its lines, while it is shown
    is_groundwork: bool = False  # then it only warns in a commit, since a later one may settle it
    plan: Plan | None = None  # if it can be fixed
    is_safe: bool = False  # of that plan; only `safety` says so
    justification: Justification | None = None  # then it is waived, and named as such


def planned(hit: Hit, make_plan: Callable[[], Plan]) -> Hit:
    """The hit with its plan, or with advice on what stands in the way."""
    try:
        plan = make_plan()
    except UnreadableError:  # in other code, which must not cost the finding
        return hit
    except ObstacleError as obstacle:
        return hit._replace(advice=str(obstacle))
    except DoubtError as doubt:
        if not doubt.args:
            return hit
        then = hit.advice[0].lower() + hit.advice[1:]
        return hit._replace(advice=f"First {doubt}. Then {then}")
    advice = " ".join([plan.advice or hit.advice, *plan.remarks[:_MOST_REMARKS]])
    return hit._replace(plan=plan, advice=advice)


class CodeDetector(NamedTuple):
    tag: str
    rule: Callable[[Statement, Facts], Iterable[Hit]]
    # For a rule that compares units: a unit that shares none of its keys with another has no hit.
    # A large job indexes the keys of all units, so that the rule need not search. Its tag must
    # be among the `COMPARING_TAGS`.
    keys: Callable[[Statement], Iterable[Hashable]] | None = None
    hidden_by: Collection[str] = ()  # the tags whose findings say it better, on the same lines
    # For a rule without keys: the units on which a change can cause a hit without touching them.
    affected: Callable[[Facts], Iterable[Statement]] | None = None
    needs_finished_work: bool = False  # then an agent does not hear of it after each edit


class PackageHit(NamedTuple):
    """What a rule has to say of a package, and of each place that declares it."""

    declarations: Sequence[Declaration]
    message: str
    advice: str
    grade: str = "certain"


class Surroundings(NamedTuple):
    """What a rule on dependencies may ask of the repository."""

    lowest_python: Callable[[str], Version]  # of a manifest, by its path
    declared: Collection[tuple[str, str]]  # the ecosystem and name of each dependency
    python_mentions: Callable[[Collection[str]], bool]  # whether any of these words is in its code


class ManifestDetector(NamedTuple):
    tag: str
    rule: Callable[[Sequence[Declaration], Surroundings], Iterable[PackageHit]]  # of the new ones
    runs_in_audits: bool  # where every dependency counts as new


class FileHit(NamedTuple):
    """What a rule has to say of a whole file."""

    grade: str
    message: str
    advice: str
    related: str = ""  # the path of another


class FileDetector(NamedTuple):
    """It judges each path that a change adds, once the work is finished."""

    tag: str
    rule: Callable[[str, Change], Iterable[FileHit]]


class CheckHit(NamedTuple):
    """What a rule has to say of a test, setting, hook or step that was there before a change."""

    grade: str
    place: Place
    symbol: str
    loss: str  # a mark stores its hash, so its wording can never change
    message: str
    advice: str
    is_removed: bool = False  # then its place is the old one


class SuiteDetector(NamedTuple):
    """It compares the tests before and after a change. In both facts they are the source."""

    tag: str
    rule: Callable[[Change, Facts, Facts], Iterable[CheckHit]]


class SettingsDetector(NamedTuple):
    """It is given the changed files that set up tools, hooks or CI."""

    tag: str
    rule: Callable[[Sequence[str], Change], Iterable[CheckHit]]


class ChangeDetector(NamedTuple):
    """It judges source and tests at once, when the work is finished. Each hit has its `at`."""

    tag: str
    rule: Callable[[Change, Facts, Facts], Iterable[Hit]]
    # The tag whose finding at a hit's related place may be a mere effect of that hit.
    explains: str
