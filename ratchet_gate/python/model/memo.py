"""Results that are kept on what they were computed from, and so live no longer than that."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar


class _Holder(Protocol):
    @property
    def memo(self) -> dict[object, Any]: ...


H = TypeVar("H", bound=_Holder)
P = ParamSpec("P")
T = TypeVar("T")
_MISSING = object()


def memoized(compute: Callable[Concatenate[H, P], T]) -> Callable[Concatenate[H, P], T]:
    """Once for each first argument. Any others, such as the facts, must follow from that one."""

    @wraps(compute)
    def remembered(holder: H, /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = holder.memo.get(compute, _MISSING)
        if result is _MISSING:
            result = holder.memo[compute] = compute(holder, *args, **kwargs)
        return result

    return remembered


def memoized_by_word(
    compute: Callable[Concatenate[H, str, P], T],
) -> Callable[Concatenate[H, str, P], T]:
    """Like `memoized`, but once for each second argument too."""

    @wraps(compute)
    def remembered(holder: H, word: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = holder.memo.get((compute, word), _MISSING)
        if result is _MISSING:
            result = holder.memo[compute, word] = compute(holder, word, *args, **kwargs)
        return result

    return remembered
