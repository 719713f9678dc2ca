"""What the user had set up before `init`, and `uninstall` must therefore leave.

Their own entry or git hook can look exactly like ours, so `init` lists it in the clone's settings.
"""

from ratchet_gate.git.repository import Repository

GIT_HOOK = "git hook"  # any other name is a file's path
_KEY = "ratchet-gate.predatesInit"


def names(repository: Repository) -> list[str]:
    listing = repository.line("config", "--local", "--get-all", _KEY, may_find_nothing=True)
    return listing.splitlines()


def record(repository: Repository, name: str, is_prior: bool) -> None:
    is_listed = name in names(repository)
    if is_prior and not is_listed:
        repository.run("config", "--local", "--add", _KEY, name)
    elif is_listed and not is_prior:
        repository.run("config", "--local", "--fixed-value", "--unset-all", _KEY, name)
