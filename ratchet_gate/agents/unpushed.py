"""The work that no remote has yet. An agent that commits would otherwise leave nothing to tell."""

from ratchet_gate.git.change import Change, Snapshot
from ratchet_gate.git.repository import Repository

MOST_COMMITS = 20


def with_unpushed_commits(checked: Change) -> Change | None:
    """Gives the same files, counted from before those commits, unless `checked` covers them."""
    repository = checked.after.repository
    if not repository.remotes() or not repository.commit("HEAD"):
        return None
    commits = repository.first_parents(MOST_COMMITS, only_unpushed=True)
    if commits and not commits[0].parent and repository.is_shallow():
        del commits[0]  # it would seem to add everything
    if not commits:
        return None
    start = commits[0].parent
    if start and _is_ancestor(repository, checked.before.tree, start):  # by the setting `base`
        return None

    merged_in = []  # what these bring is someone else's
    for commit in repository.newest_pushed():
        if not start or not _is_ancestor(repository, commit, start):
            merged_in.append(Change(checked.scope, Snapshot(repository, commit), checked.after))
    before = Snapshot(repository, start or repository.empty_tree())
    others = (*merged_in, *checked.from_other_parents)
    return Change(checked.scope, before, checked.after, from_other_parents=others)


def _is_ancestor(repository: Repository, older: str, newer: str) -> bool:
    return repository.merge_base(older, newer) == older
