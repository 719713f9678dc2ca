"""How much a check needs of a file in the working tree, which holds data as well as code.

The aim is the result that the same files would give if they were staged.
"""

from pathlib import Path

from ratchet_gate import paths
from ratchet_gate.errors import MAX_FILE_BYTES
from ratchet_gate.git.worktree import Need
from ratchet_gate.manifests.formats import has_manifest_name
from ratchet_gate.sources import SCRIPT_PROBE_BYTES, is_script

_LISTS_OF_PACKAGES = (".txt", ".in", ".lock")  # a manifest may include one of any name


def need_of(root: Path, path: str) -> Need:
    if paths.is_installed(path):
        return Need.NOTHING
    if paths.is_code(path) or has_manifest_name(path) or _holds_rules(path):
        return Need.CONTENT
    file = root / path
    if paths.may_be_code(path) and _starts_like_a_script(file):
        return Need.CONTENT
    if file.stat().st_size <= _most_useful_bytes(path):
        return Need.EVIDENCE
    return Need.NAME


def need_in_review(root: Path, path: str) -> Need:
    """A reviewer is shown changed data too."""
    need = need_of(root, path)
    if need is Need.NAME and (root / path).stat().st_size <= MAX_FILE_BYTES:
        return Need.EVIDENCE
    return need


def _holds_rules(path: str) -> bool:
    return path.startswith(".ratchet/") or paths.name(path) == ".gitattributes"


def _starts_like_a_script(file: Path) -> bool:
    with file.open("rb") as stream:
        return is_script(stream.read(SCRIPT_PROBE_BYTES))


def _most_useful_bytes(path: str) -> int:
    if paths.is_manual(path) or path.lower().endswith(_LISTS_OF_PACKAGES):
        return MAX_FILE_BYTES
    if paths.is_data(path):
        return 0
    return paths.most_evidence_bytes(path)
