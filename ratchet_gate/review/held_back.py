"""The files of which no reviewer may see a line."""

import re
from collections.abc import Collection
from pathlib import PurePath

from ratchet_gate import paths
from ratchet_gate.pipeline.job import Job

# Searched for in "/" + path, in lower case.
_SECRET_NAME = re.compile(
    r"""(?x)
    /( \.ssh | \.aws | \.azure | \.gnupg | \.kube | \.docker | \.?secrets? | \.?credentials
       | \.envs? ) /
    | [/._-] ( env | envrc | flaskenv | dotenv | renviron | dev\.vars | id_(rsa|dsa|ecdsa|ed25519)
       | netrc | npmrc | yarnrc | pypirc | pgpass | my\.cnf | dockercfg | s3cfg | boto | authinfo
       | kubeconfig | tfvars | tfstate | pem | p8 | p12 | pfx | pkcs\d+ | ppk | jks | keystore
       | keytab | kdbx | gpg | asc | ovpn | creds | vault | cookies | auth\.(json|toml)
       | service.?account\w* | adminsdk | [a-z]*(key|token)s? ) ( [._~-][^/]* )? $
    | (secret|credential|passw(or)?d) [^/]* $"""
)
_DOTENV = re.compile(r"/\.env(\.[^/]*)?$")  # in whichever language it is written
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY")


def held_back(job: Job, candidates: Collection[str]) -> set[str]:
    """Those that are filtered, that seem to be secrets, or that may not be meant for git."""
    filtered = _filtered(job, candidates)
    held = filtered | _perhaps_renamed(filtered, job) | _untracked_data(job, candidates)
    for sources in (job.before, job.after):
        code = sources.among(candidates)
        for path, data in sources.snapshot.stream(candidates):
            if _has_secret_name(path, is_source=path in code) or _PRIVATE_KEY.search(data):
                held.add(path)
    return held


def _has_secret_name(path: str, *, is_source: bool) -> bool:
    """Code and its tests are named for their subject."""
    is_code = is_source or (paths.is_code(path) and paths.is_test(paths.name(path)))
    pattern = _DOTENV if is_code else _SECRET_NAME
    return bool(pattern.search("/" + path.lower()))


def _perhaps_renamed(filtered: set[str], job: Job) -> set[str]:
    """Git sees no rename when a file leaves its filter, since the old version is encrypted."""
    change = job.change
    suffixes = {PurePath(path).suffix for path in filtered - change.after.files.keys()}
    added = [path for path, old_path in change.written.items() if old_path is None]
    return {path for path in added if PurePath(path).suffix in suffixes}


def _filtered(job: Job, candidates: Collection[str]) -> set[str]:
    """A filter may encrypt a file. A change that takes the filter away lays it bare."""
    repository = job.repository
    in_force = repository.attributes_in_force(candidates)
    filtered = {path for path, attributes in in_force.items() if "filter" in attributes}
    for snapshot in (job.change.before, job.change.after):
        git = repository.with_index_of(snapshot.tree)
        for path, value in git.attributes(["--cached", "filter"], candidates):
            if value not in ("unspecified", "unset"):
                filtered.add(path)
    return filtered


def _untracked_data(job: Job, candidates: Collection[str]) -> set[str]:
    if job.change.scope != "worktree":
        return set()
    snapshot = job.change.after
    untracked = (snapshot.files.keys() & candidates) - job.repository.staged_blobs.keys()
    others = untracked.difference(job.after.among(untracked, with_tests=True))
    return {path for path in others if not job.after.is_manifest(path, snapshot)}
