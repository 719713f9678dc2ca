"""The two ways in which input can be bad."""

from collections.abc import Collection, Iterable

INTERRUPTED = 130  # the exit code after Ctrl-C
_MAX_FILE_MEGABYTES = 2
MAX_FILE_BYTES = _MAX_FILE_MEGABYTES * 1_000_000


class GateError(Exception):
    """Nothing could be checked. The message names the cause and the cure."""


class MissingExtraError(GateError):
    """A `code` rule needs ast-grep."""


class UnreadableError(Exception):
    """One file or definition cannot be read. It is named as skipped and the rest is judged."""


def failure_message(error: Exception) -> str:
    if isinstance(error, GateError | OSError):
        return str(error)
    return f"Internal error, so nothing was checked. Please report it: {error!r}"


def require_readable_size(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {_MAX_FILE_MEGABYTES} MB")


def require_known_keys(table: Iterable[str], known: Collection[str]) -> None:
    for key in table:
        if key in known:
            continue
        import difflib  # seldom needed

        similar = difflib.get_close_matches(key.lower(), known, n=1)
        if similar:
            raise GateError(f"unknown key {key!r}. Did you mean {similar[0]!r}?")
        raise GateError(f"unknown key {key!r}. The keys are: {', '.join(known)}.")
