"""Name the new code in tests, docs or vendored folders that source imports. No budget counts it."""

import os
import re
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.git.change import Change
from ratchet_gate.policy.counting import lines_of
from ratchet_gate.python.facts.locations import Locations
from ratchet_gate.python.model import Module
from ratchet_gate.sources import Sources
from ratchet_gate.text import decode, listed

_MOST_NAMED = 20


def on_free_imports(change: Change, after: Sources) -> Iterator[str]:
    grown = _grown_free_files(change, after)
    if not grown:
        return
    reached = sorted(_reached_from(_possible_importers(grown, change, after), grown, after))
    if reached:
        files = listed([f"{path} (+{grown[path]})" for path in reached], _MOST_NAMED)
        yield f"Source imports new lines that are neither checked nor counted: {files}."


def _grown_free_files(change: Change, after: Sources) -> dict[str, int]:
    """Each with the number of lines that it gains."""
    free = [path for path in change.written if paths.is_python(path) and _free_name(path)]
    new = after.snapshot.load(set(free).difference(after.among(free)))
    change.before.load(filter(None, map(change.written.get, new)))  # in one request to git
    grown = {}
    for path, data in new.items():
        gain = len(lines_of(data)) - len(lines_of(change.old_content(path)))
        if gain > 0 and not change.takes_from_other_parent([path]):
            grown[path] = gain
    return grown


def _free_name(path: str) -> str:
    """The name of the folder or module that frees a path, which an import of it must spell."""
    if paths.is_installed(path):
        return ""
    parts = path.split("/")
    for number, part in enumerate(parts, 1):
        start = "/".join(parts[:number]) + ("/" if number < len(parts) else "")
        is_foreign = paths.is_generated_or_vendored(start)
        if is_foreign or paths.is_test(start) or paths.docs_folder(start):
            return part.removesuffix(".py")
    return ""


def _possible_importers(grown: dict[str, int], change: Change, after: Sources) -> list[str]:
    """Most changes add only to test cases. Those must not cost a search of all the source."""
    files = after.snapshot.python_without_tests
    if all(paths.is_test(paths.name(path)) for path in grown):
        files = [path for path in files if path in change.written]
    names = "|".join({re.escape(_free_name(path)) for path in grown})
    sign = re.compile(os.fsencode(rf"(?:{names})\b"))
    naming = [path for path, data in after.snapshot.stream(files) if sign.search(data)]
    return list(after.among(naming))


def _reached_from(importers: list[str], grown: dict[str, int], after: Sources) -> set[str]:
    """Also by way of other free files."""
    locations = Locations(after)
    seen = set(importers)
    for importer in importers:
        text = decode(after.snapshot.read(importer))
        found = set()
        imports = [each for line in Module(importer, text).import_lines for each in line.imports]
        for _, level, _, names, _ in imports:
            for length in range(len(names) + 1):  # each package on the way is loaded too
                found.add(locations.file_of(level, names[:length], importer))
            if "sys.path" in text and not level and not locations.importable(names[0], importer):
                found.update(path for path in grown if names[0] in _names_below_root(path))
        if "import_module" in text:
            found.update(path for path in grown if _dotted(path) in text)
        for path in filter(None, found - seen):
            seen.add(path)
            if _free_name(path):
                importers.append(path)
    return seen.intersection(grown)


def _dotted(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def _names_below_root(path: str) -> list[str]:
    return path.removesuffix(".py").split("/")[1:]
