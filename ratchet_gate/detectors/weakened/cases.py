"""An old test that no longer runs, or that checks less."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.copy.whole_tests import equal_tests
from ratchet_gate.detectors.model import CheckHit, SuiteDetector
from ratchet_gate.detectors.weakened.losses import Losses
from ratchet_gate.detectors.weakened.subjects import Subjects
from ratchet_gate.detectors.weakened.successors import Successors, traits_of
from ratchet_gate.git.change import Change
from ratchet_gate.python.facts.facts import Facts
from ratchet_gate.python.model import Statement
from ratchet_gate.result import Place
from ratchet_gate.suite import assertions, collection, files, marks
from ratchet_gate.text import count

_ADVICE = "Put it back as it was, unless that is meant."


def find(change: Change, before: Facts, after: Facts) -> Iterator[CheckHit]:
    return _Comparison(change, before, after).hits()


class _Comparison:
    def __init__(self, change: Change, before: Facts, after: Facts) -> None:
        self._change = change
        self._before = before
        self._after = after
        self._subjects = Subjects(change, before, after)
        self._successors = Successors(change, after)
        self._losses = Losses(before, after, self._subjects)
        self._left_out_by: dict[tuple[str, Place], list[Statement]] = defaultdict(list)

    def hits(self) -> Iterator[CheckHit]:
        for path in self._before.codebase.sources_among(self._files_to_compare()):
            module = self._successors.module_of(path)
            if not module or not module.fault:  # or it is named as skipped
                units = self._before.codebase.module(path).units
                yield from filter(None, map(self._on_unit, units))
        for (key, place), tests in self._left_out_by.items():
            example = f"`{tests[0].name}` in {tests[0].path}"
            message = f"`{key}` now leaves out {count(len(tests), 'test')}, such as {example}."
            loss = " ".join(sorted({each.path for each in tests}))
            # A step that the change edits may run them by another command.
            has_steps = any(files.holds_steps(path, self._change) for path in self._change.written)
            grade = "heuristic" if has_steps else "likely"
            yield CheckHit(grade, place, key, loss, message, _ADVICE)

    def _files_to_compare(self) -> list[str]:
        """All, if the settings that choose them have changed."""
        for path in self._change.paths:
            if paths.name(path) in (*files.SETTINGS["pytest"], "conftest.py"):
                old = collection.choosing(path, self._before)
                if old != collection.choosing(path, self._after):
                    return self._before.codebase.files
        return sorted(self._change.paths)

    def _on_unit(self, old: Statement) -> CheckHit | None:
        """A helper may lose assertions too."""
        if not old.name or old.outermost is not old or collection.hidden_by(old):
            return None
        new = self._successors.of(old)
        if old.kind == "class":
            return self._on_inherited(old, new) if new and old.node.bases else None
        if new and new.text != old.text and (hit := self._on_fixture(old, new)):
            return hit
        if collection.is_test(old, self._before):
            skip = marks.skip_of(old, self._before)
            if skip and skip.is_always:
                return None
            hit = self._on_stopped(old, new) if new else self._on_deleted(old)
            if hit:
                return hit
        loss = self._losses.between(old, new) if new else ""
        return _hit("heuristic", new.place, old, "asserts less", loss) if new and loss else None

    def _on_inherited(self, old: Statement, new: Statement) -> CheckHit | None:
        """The tests that a class has from its bases."""
        inherited = collection.inherited_tests(old, self._before)
        kept = {each.name for each in collection.inherited_tests(new, self._after)}
        for test in inherited:
            is_lost = test.name not in kept and test.name not in new.members
            if is_lost and self._successors.of(test):
                fact = f"no longer inherits `{test.name}`"
                return _hit("heuristic", new.place, old, "gone", fact)
        has_own = any(collection.is_test(each, self._after) for each in new.members.values())
        return self._on_skipped(old, new) if inherited and not has_own else None

    def _on_fixture(self, old: Statement, new: Statement) -> CheckHit | None:
        """A skip in one skips each test that asks for it."""
        skip = marks.skip_by_fixture(new, self._after)
        if not skip or marks.skip_by_fixture(old, self._before):
            return None
        return _hit("likely", skip.line.place, old, skip.state, "now skips the tests that use it")

    def _on_stopped(self, old: Statement, new: Statement) -> CheckHit | None:
        cause = collection.why_left_out(new, self._after)
        if cause and _is_news(cause, collection.why_left_out(old, self._before)):
            return self._on_left_out(old, new, cause)
        return self._on_skipped(old, new)

    def _on_skipped(self, old: Statement, new: Statement) -> CheckHit | None:
        skip = marks.skip_of(new, self._after)
        earlier = marks.skip_of(old, self._before) if skip else None
        if not skip or (earlier and earlier.is_always >= skip.is_always):
            return None
        if skip.is_always:
            return _hit("likely", skip.line.place, old, skip.state, f"is now {skip.state}")
        fact = f"is now {skip.state} under a condition"
        return _hit("heuristic", skip.line.place, old, f"may be {skip.state}", fact)

    def _on_left_out(
        self, old: Statement, new: Statement, cause: collection.Cause
    ) -> CheckHit | None:
        is_hidden = cause.other and cause.other.kind == "def"  # `test` reports what hides it
        if is_hidden or collection.is_run_by_other_code(new, cause, self._after):
            return None
        setting = cause.setting or collection.settings_for(old.path, self._before).get(cause.key)
        is_unchanged = (old.path, old.symbol, old.text) == (new.path, new.symbol, new.text)
        if setting and is_unchanged and setting.place.path in self._change.paths:
            self._left_out_by[setting.key, setting.place].append(old)
            return None
        # A test that is marked as slow is mostly run by another command.
        grade = "heuristic" if cause.key == "_m" else "likely"
        return _hit(grade, new.place, old, "left out", f"is no longer collected: {cause.reason}")

    def _on_deleted(self, old: Statement) -> CheckHit | None:
        cause = collection.why_left_out(old, self._before)
        was_run = not cause or cause.is_of_file or cause.setting
        if cause and not was_run and not collection.is_run_by_other_code(old, cause, self._before):
            return None
        if self._is_no_loss(old):
            return None
        path = self._successors.path_of(old.path)
        module = self._successors.module_of(old.path)
        is_written = re.search(rb"def\s+%b\s*\(" % old.name.encode(), self._change.after.read(path))
        if is_written and not (module and module.names_any(old.name)):
            fact = "is commented out" if module else f"is no longer collected: it is in {path}"
            hit = _hit("likely", old.place, old, "left out", fact)
        else:
            subject = self._subjects.of(old)
            stays = f"`{subject}` is" if subject else "all that it names is"
            hit = _hit("heuristic", old.place, old, "gone", f"is gone, and {stays} still there")
        return hit._replace(is_removed=True)

    def _is_no_loss(self, old: Statement) -> bool:
        """It went with its subject, is merged into another, or proved nothing of its own."""
        every = assertions.assertions_of(old, self._before)
        is_idle = not assertions.live_assertions(old, self._before) if every else not traits_of(old)
        if is_idle or self._subjects.is_gone(old.lines()) or self._successors.is_merged(old):
            return True
        if self._losses.is_split(old):
            return True
        return any(map(self._successors.of, equal_tests(old, self._before)))


def _is_news(cause: collection.Cause, earlier: collection.Cause | None) -> bool:
    """A folder that the settings leave out is mostly run by its name, so names still count."""
    if not earlier:
        return True
    was_by_folder = earlier.is_of_file and earlier.key != "python_files"
    return was_by_folder and cause.key.startswith("python_")


def _hit(grade: str, place: Place, old: Statement, loss: str, fact: str) -> CheckHit:
    return CheckHit(grade, place, old.symbol, loss, f"`{old.name}` {fact}.", _ADVICE)


DETECTOR = SuiteDetector(tag="weakened", rule=find)
