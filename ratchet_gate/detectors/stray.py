"""`stray`: a file that was of use while the work was done, and was committed with it."""

import re
from collections.abc import Iterator

from ratchet_gate import paths
from ratchet_gate.detectors.model import FileDetector, FileHit
from ratchet_gate.git.change import Change

_BACKUP = re.compile(
    r"(?P<original>.+?)(~|\.(bak|backup|old|orig|rej|save|sw[op]|tmp)([\d._-]*\d)?)|(\.#|#).+"
    r"|.+[._](backup|base|local|remote)[._]\d+(\.\w+)?"
)
_LOG = re.compile(r"(?!change).*\.log(\.\d+)?|nohup\.out")
_LATER_OR_EARLIER = "old|new|orig|original|bak|backup|copy|fixed|final|updated|improved|enhanced"
_VERSION = re.compile(
    rf"[ ._-]({_LATER_OR_EARLIER}|refactored|te?mp|(?P<numbered>v\d+))([ _-]?\d+)?(?=\.\w+$)"
    rf"| \(?\d\)?(?=\.\w+$)|^({_LATER_OR_EARLIER})[_-]",
    re.IGNORECASE,
)
_THROW_AWAY = re.compile(
    r"_?(debug|te?mp|scratch|quick|try|repro|reproduce|verify|check|fix|test)([_-].+)?\.(py|sh|[jt]s)"
)
_REPORT = re.compile(
    r"(?!release|summary\.)(.+[_ -])?(summary|report|completed?|completion|implementation|fix(es)?"
    r"|status|progress|results|findings|analysis|handoff)([_ -].+)?\.(md|txt|rst)"
)
_KEEPS_SCRIPTS = re.compile(
    r"/(scripts?|tools|bin|ci|hack|dev|examples?|samples?|benchmarks?|\..+)/"
)
_KEEPS_DATA = re.compile(r"/(examples?|samples?|(\w+[_-])?data|docs?)/")
_IGNORE_IT = "Delete it. If a tool writes it, add it to .gitignore."


def find(path: str, change: Change) -> Iterator[FileHit]:
    name = paths.name(path).lower()
    if backup := _BACKUP.fullmatch(name):
        if paths.is_code(backup["original"] or name) or not _may_be_data(path, _BACKUP, change):
            yield FileHit("likely", "This is a backup, or is left over from a merge.", _IGNORE_IT)
    elif _LOG.fullmatch(name):
        if not _may_be_data(path, _LOG, change):
            yield FileHit("likely", "This is a log.", _IGNORE_IT)
    elif first := _first_version(path, change):
        message = f"This is a second version of {first}: most of its lines stand there too."
        yield FileHit(
            "likely", message, f"Make the change in {first}, and delete this file.", first
        )
    elif _THROW_AWAY.fullmatch(name):
        if not _is_among_scripts(path, change) and not _is_named(path, change):
            message = "This seems to be a throw-away script: nothing refers to it."
            yield FileHit("heuristic", message, "Delete it, or turn what it checks into a test.")
    elif (
        _REPORT.fullmatch(name)
        and not _is_among_pages(path, change)
        and not _is_named(path, change)
    ):
        message = "This seems to be a report of the work, and nothing links to it."
        yield FileHit(
            "heuristic", message, "Put it into the commit's message, and delete the file."
        )


def _neighbours(path: str, change: Change) -> list[str]:
    """The names of the files that its folder held before. The root is no place to keep things."""
    folder = paths.parent(path)
    beside = [each for each in change.before.files if folder and paths.parent(each) == folder]
    return [paths.name(each).lower() for each in beside]


def _may_be_data(path: str, kind: re.Pattern[str], change: Change) -> bool:
    if paths.is_test(f"{paths.parent(path)}/") or _KEEPS_DATA.search(f"/{path.lower()}"):
        return True
    return any(map(kind.fullmatch, _neighbours(path, change)))


def _first_version(path: str, change: Change) -> str:
    sign = _VERSION.search(paths.name(path))
    first = paths.join(paths.parent(path), _VERSION.sub("", paths.name(path), count=1))
    if not sign or first not in change.after.files:
        return ""
    # Formats and interfaces have numbered versions on purpose, and tests have data in two states.
    if not paths.is_code(path) and (sign["numbered"] or _may_be_data(path, _VERSION, change)):
        return ""
    if paths.is_test(path) and not paths.is_test(paths.name(path)):
        return ""
    if sign["numbered"] and _is_named(path, change):
        return ""
    own = _lines_in(change.after.read(path))
    shared = own & _lines_in(change.before.read(first) + b"\n" + change.after.read(first))
    return first if 2 * len(shared) > len(own) > 1 else ""


def _lines_in(data: bytes) -> set[bytes]:
    return set(map(bytes.strip, data.splitlines())) - {b""}


def _is_among_scripts(path: str, change: Change) -> bool:
    if paths.is_test(path):  # then it is astray only in the root, if all other tests are elsewhere
        folders = {paths.parent(each) for each in change.before.files if paths.is_test(each)}
        return "/" in path or not folders or "" in folders
    neighbours = _neighbours(path, change)
    has_scripts = "__init__.py" not in neighbours and any(map(paths.is_code, neighbours))
    is_in_package = paths.join(paths.parent(path), "__init__.py") in change.after.files
    if is_in_package and b"__main__" not in change.after.read(path):
        return True  # it is a module
    return has_scripts or bool(_KEEPS_SCRIPTS.search(f"/{path.lower()}"))


def _is_among_pages(path: str, change: Change) -> bool:
    if paths.is_test(path) or path.startswith(".") or paths.docs_folder(path) is not None:
        return True
    if _KEEPS_DATA.search(f"/{path.lower()}"):
        return True
    pages = [each for each in _neighbours(path, change) if each.endswith((".md", ".rst", ".txt"))]
    return any(not each.startswith("readme") for each in pages)


def _is_named(path: str, change: Change) -> bool:
    """Only what is written with a new file can refer to it."""
    word = re.escape(paths.module_name(path).encode(errors="replace"))
    others = change.after.stream(each for each in change.written if each != path)
    return any(re.search(rb"\b%b\b" % word, data) for _, data in others)


DETECTOR = FileDetector(tag="stray", rule=find)
