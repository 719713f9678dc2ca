"""The two ways in which input can be bad."""

_MAX_FILE_MEGABYTES = 2
MAX_FILE_BYTES = _MAX_FILE_MEGABYTES * 1_000_000


class GateError(Exception):
    """Nothing could be checked. The message names the cause and the cure."""


class UnreadableError(Exception):
    """One file or definition cannot be read. It is named as skipped and the rest is judged."""


def failure_message(error: Exception) -> str:
    if isinstance(error, GateError | OSError):
        return str(error)
    return f"Internal error, so nothing was checked. Please report it: {error!r}"


def require_readable_size(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {_MAX_FILE_MEGABYTES} MB")
