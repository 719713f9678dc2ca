"""Whether a declared package may provide a module. Only their names can tell."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from ratchet_gate import paths
from ratchet_gate.errors import UnreadableError
from ratchet_gate.git.change import Change
from ratchet_gate.manifests import script_block
from ratchet_gate.manifests.discovery import read_manifests
from ratchet_gate.manifests.formats import PYTHON, SCRIPT
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.manifests.parsing import parse
from ratchet_gate.manifests.required import is_at_run_time
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode

_LOCK = re.compile(
    r"(uv|poetry|pdm|pixi|Pipfile|requirements.*)\.lock|pylock.*\.toml|conda-lock\.yml"
)
_IN_LOCK = re.compile(r"""(?m)(?:^ *-? *name ?[=:] ?"?|^ {8}"(?=[^"]*": \{)|^(?=\S+==))([\w.-]+)""")
_EXTRAS = re.compile(r"\w\[([\w, -]+)\]")
_AROUND_NAME = re.compile(r"^py(thon)?|py(thon)?$|\d+$")
_SHORTEST_PART = 3


class Provided:
    """By all the manifests and lock files of a snapshot."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        manifests = read_manifests(sources, scripts=())
        self._read = {
            path: each for path, each in manifests.read.items() if each.ecosystem == PYTHON
        }
        self.is_known = bool(self._read)
        self.is_partly_read = any(map(manifests.faults_in, [*manifests.malformed, *self._read]))
        self.is_partly_read |= any(each.unchecked for each in self._read.values())
        names = {name for manifest in self._read.values() for name in _names_in(manifest)}
        locks = [path for path in sources.snapshot.files if _LOCK.fullmatch(paths.name(path))]
        for _, data in sources.snapshot.stream(path for path in locks if not paths.is_test(path)):
            names.update(_IN_LOCK.findall(decode(data)))
        self.own_packages = {each.package for each in self._read.values() if each.package}
        self._names = names - self.own_packages - {"python"}

    def has(self, module: str, importer: str) -> bool:
        """A script may declare its own."""
        names = set(self._names)
        data = self._sources.snapshot.read(importer)
        if script_block.may_have_one(data):
            try:
                names.update(_names_in(parse(data, SCRIPT)))
            except UnreadableError:  # it is named as malformed
                return True
        return any(resembles(name, module) for name in names)

    def has_namesake(self, module: str) -> bool:
        """Whether a package has just this name, so that a folder of that name may not be it."""
        whole = {_spellings(name)[0] for name in self._names}
        return module.lower().replace("_", "") in whole | {_AROUND_NAME.sub("", w) for w in whole}

    def unimported(self, imported: Collection[str], importer: str, change: Change) -> list[str]:
        """The dependencies, at run time or new, that none of these modules resembles."""
        found = []
        for path, manifest in self._read.items():
            old = decode(change.before.read(path))
            is_aside = paths.docs_folder(path) is not None or paths.is_test(path)
            is_aside |= paths.is_example(path) and not paths.is_example(importer)
            for each in manifest.dependencies:
                is_new = (
                    manifest.lines[each.line - 1].strip() not in old
                    and each.name not in old.lower()
                )
                is_needed = not is_aside and is_at_run_time(each, manifest, path)
                may_be_it = each.name in self._names and (is_new or is_needed)
                if may_be_it and not any(resembles(each.name, module) for module in imported):
                    found.append(each.name)
        return found


def _names_in(manifest: Manifest) -> Iterator[str]:
    """With those of extras, since `celery[redis]` brings redis."""
    for dependency in (*manifest.dependencies, *manifest.exported):
        yield from (dependency.name, *dependency.other_names)
        for extras in _EXTRAS.findall(manifest.lines[dependency.line - 1]):
            yield from map(str.strip, extras.split(","))


def resembles(package: str, module: str) -> bool:
    """As PyYAML does `yaml`, Pillow `PIL`, scikit-learn `sklearn`, and google-auth `google`."""
    name = module.lower().replace("_", "")
    whole, spellings = _spellings(package)
    if name in spellings or _AROUND_NAME.sub("", name) in spellings - {""}:
        return True
    if len(name) < _SHORTEST_PART or package.startswith("types-"):
        return False
    is_short_for_it = re.fullmatch(".*".join(map(re.escape, name)), whole)
    return bool(is_short_for_it) or whole.startswith(name) or whole.endswith(name)


@cache
def _spellings(package: str) -> tuple[str, set[str]]:
    """Its letters; and its initials and each row of its words, with and without a `py`."""
    words = re.split("[-_.]", package.lower())
    ends = range(1, len(words) + 1)
    rows = {"".join(words[start:end]) for end in ends for start in range(end)}
    if len(words) >= _SHORTEST_PART:
        rows.add("".join(word[:1] for word in words))
    if words[0] == "types":  # only the stubs of another
        rows = set()
    return "".join(words), rows | {_AROUND_NAME.sub("", row) for row in rows}
