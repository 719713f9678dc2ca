"""The packages that a change takes out of places where the gate could not check them."""

import re
from collections.abc import Collection, Iterator

from packaging.utils import canonicalize_name

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests import loose_lists
from ratchet_gate.manifests.discovery import Manifests
from ratchet_gate.manifests.formats import format_of, has_manifest_name
from ratchet_gate.manifests.loose_lists import ANY_ECOSYSTEM, Mention
from ratchet_gate.manifests.parsing import parse
from ratchet_gate.text import decode

_LARGEST_LIST_BYTES = 200_000
# These name packages that the project did not choose.
_PINS_ONLY = re.compile(r"(?i)constraint|[.-]lock\b|shrinkwrap|\.sum$")


class Moves:
    """What the changed files list on one side of a change, and no longer on the other."""

    def __init__(self, changed: Collection[str], one: Manifests, other: Manifests) -> None:
        self._left = dict(_unread_mentions(changed, one))
        for mention, _ in _unread_mentions(changed, other):
            self._left.pop(mention, None)
        self._left.update(_unchecked_mentions(changed, one, other.sources.snapshot))

    def origin(self, ecosystem: str, name: str) -> str | None:
        """The file that a package comes from."""
        name = canonicalize_name(name)
        return self._left.get((ecosystem, name)) or self._left.get((ANY_ECOSYSTEM, name))


def _unread_mentions(
    changed: Collection[str], manifests: Manifests
) -> Iterator[tuple[Mention, str]]:
    snapshot = manifests.sources.snapshot
    unread = []
    for path in sorted(changed):
        is_read = path in manifests.read or path in manifests.malformed
        if path in snapshot.files and not is_read and _may_be_a_list(path):
            unread.append(path)
    small = snapshot.no_larger_than(lambda _path: _LARGEST_LIST_BYTES, unread)
    for path, data in snapshot.stream(small):
        for ecosystem, name in listed_in(path, data, snapshot):
            yield (ecosystem, canonicalize_name(name)), path


def _may_be_a_list(path: str) -> bool:
    return not paths.is_data(path) and not _PINS_ONLY.search(paths.name(path))


def listed_in(path: str, data: bytes, snapshot: Snapshot) -> list[Mention]:
    file_format = format_of(path, snapshot)
    if file_format:  # it is among tests, say
        try:
            dependencies = parse(data, file_format).dependencies
        except UnreadableError:
            return []
        return [(file_format.ecosystem, dependency.name) for dependency in dependencies]
    is_system_list = has_manifest_name(path) and path.lower().endswith((".txt", ".in"))
    if is_system_list:
        return []
    return loose_lists.mentions(path, decode(data))


def _unchecked_mentions(
    changed: Collection[str], manifests: Manifests, other: Snapshot
) -> Iterator[tuple[Mention, str]]:
    """Any word of a malformed manifest, and what the unreadable parts of the others may mean."""
    snapshot = manifests.sources.snapshot
    for path in sorted(changed):
        manifest = manifests.read.get(path)
        if path in manifests.malformed:
            for word in _words_in(snapshot.read(path)):
                yield (ANY_ECOSYSTEM, word), path
        elif manifest:
            words: set[str] = set(map(canonicalize_name, manifest.guesses))
            if manifest.unchecked or manifest.exported:
                words |= _words_in(snapshot.read(path)) - _words_in(other.read(path))
            for word in words:
                yield (manifest.ecosystem, word), path


def _words_in(data: bytes) -> set[str]:
    return set(map(canonicalize_name, loose_lists.words(decode(data))))
