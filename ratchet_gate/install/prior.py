"""What the user had set up before `init`, and `uninstall` must therefore leave.

Their own entry or git hook can look exactly like ours, so `init` lists it in the clone's settings.
"""

from collections.abc import Sequence

from ratchet_gate.git.repository import Repository

GIT_HOOK = "git hook"  # any other name is a file's path
_KEY = "ratchet-gate.predatesInit"
_EMPTY_PARTS_KEY = "ratchet-gate.wasEmpty"  # each value is a file's path, and parts of that file


def names(repository: Repository) -> list[str]:
    listing = repository.line("config", "--local", "--get-all", _KEY, may_find_nothing=True)
    return listing.splitlines()


def record(repository: Repository, name: str, is_prior: bool) -> None:
    is_listed = name in names(repository)
    if is_prior and not is_listed:
        repository.run("config", "--local", "--add", _KEY, name)
    elif is_listed and not is_prior:
        repository.run("config", "--local", "--fixed-value", "--unset-all", _KEY, name)


def empty_parts(repository: Repository, path: str) -> list[str]:
    options = ("--local", "--get", _EMPTY_PARTS_KEY, _starting_with(path))
    return repository.line("config", *options, may_find_nothing=True).split()[1:]


def record_empty_parts(repository: Repository, path: str, parts: Sequence[str]) -> None:
    if parts or empty_parts(repository, path):
        value = " ".join([path, *parts])
        repository.run("config", "--local", _EMPTY_PARTS_KEY, value, _starting_with(path))


def _starting_with(path: str) -> str:
    return f"^{path}( |$)"
