"""`ratchet-gate --fix` and `ratchet-gate --diff`."""

import shlex
import sys
from dataclasses import replace

from ratchet_gate.errors import GateError
from ratchet_gate.fix.rounds import fix_all, is_in_git
from ratchet_gate.fix.writing import write_together
from ratchet_gate.git.patches import patch_between, with_files
from ratchet_gate.pipeline.job import Job
from ratchet_gate.result import Result
from ratchet_gate.text import printable


def apply_fixes(job: Job) -> Result:
    _, result, draft = fix_all(job)
    try:
        write_together(job.repository.root, draft.originals, draft.files)
    except OSError as error:
        raise GateError(f"Nothing was fixed, since a file could not be written: {error}") from None
    if draft.files and is_in_git(job):
        files = shlex.join(sorted(draft.files))
        note = f"The fixes are only in the working tree. From its root, run `git add -- {files}`."
        return replace(result, notes=(*result.notes, note))
    return result


def print_patch(job: Job) -> Result:
    """Gives the result of the plain check, since nothing is fixed yet."""
    plain, result, draft = fix_all(job)
    repository = job.repository
    before = with_files(repository, job.change.after.tree, draft.originals)
    sys.stdout.buffer.write(patch_between(repository, before, draft.job.change.after.tree))
    for note in result.notes:
        if note not in plain.notes:
            print(f"ratchet-gate: {printable(note)}", file=sys.stderr)
    for skipped in plain.skipped:
        print(printable(f"ratchet-gate: skipped {skipped.path}: {skipped.reason}"), file=sys.stderr)
    return plain
