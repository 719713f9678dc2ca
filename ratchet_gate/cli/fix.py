"""`ratchet-gate --fix` and `ratchet-gate --diff`."""

import shlex
import sys
from dataclasses import replace

from ratchet_gate.errors import GateError
from ratchet_gate.fix import undo
from ratchet_gate.fix.rounds import Fixer, is_in_git
from ratchet_gate.fix.writing import write_together
from ratchet_gate.formats.verdict import on_unsafe_fixes
from ratchet_gate.git.patches import patch_between
from ratchet_gate.pipeline.job import Job
from ratchet_gate.result import Result
from ratchet_gate.text import printable


def apply_fixes(job: Job, *, takes_risks: bool) -> Result:
    fixer = Fixer(job, takes_risks=takes_risks)
    result = fixer.fix_all()
    draft = fixer.draft
    if not draft.files:
        return result
    repository = job.repository
    try:
        patch = undo.save(repository, patch_between(repository, draft.files, draft.originals))
    except OSError as error:
        raise GateError(f"Nothing was fixed, since its undo could not be saved: {error}") from None
    result = replace(result, undo=str(patch), undo_command=undo.command(repository, patch))
    try:
        write_together(repository.root, draft.originals, draft.files)
    except OSError as error:
        raise GateError(f"Nothing was fixed, since a file could not be written: {error}") from None
    undo.forget_oldest(patch)
    if is_in_git(job):
        files = shlex.join(sorted(draft.files))
        note = f"The fixes are only in the working tree. From its root, run `git add -- {files}`."
        return replace(result, notes=(*result.notes, note))
    return result


def print_patch(job: Job, *, takes_risks: bool) -> Result:
    """Gives the result of the plain check, since nothing is fixed yet."""
    fixer = Fixer(job, takes_risks=takes_risks)
    result = fixer.fix_all()
    sys.stdout.buffer.write(patch_between(job.repository, fixer.draft.originals, fixer.draft.files))
    remarks = [note for note in result.notes if note not in fixer.plain.notes]
    remarks += on_unsafe_fixes(result)
    is_hiding = any(each.by == "baseline" and each.has_fix for each in fixer.plain.waived)
    if is_hiding and not fixer.draft.files:
        remarks.append("The baseline hides findings that have a fix. `--no-baseline` shows them.")
    remarks += [f"skipped {each.path}: {each.reason}" for each in fixer.plain.skipped]
    for remark in remarks:
        print(f"ratchet-gate: {printable(remark)}", file=sys.stderr)
    return fixer.plain
