"""Pair what a change leaves with what it started from, one to one."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class Pairing(Generic[T]):
    def __init__(self, olds: Iterable[T], news: Iterable[T]) -> None:
        # Those that are left, as sets that keep their order.
        self.olds = dict.fromkeys(olds)
        self.news = dict.fromkeys(news)
        self.pairs: dict[T, T] = {}  # the old one of each new one

    def pair_by(
        self, key: Callable[[T], Hashable], is_same: Callable[[T, T], bool] | None = None
    ) -> None:
        """Pair those whose keys are equal, and not None. `is_same` takes the new one first."""
        if not self.olds or not self.news:
            return
        waiting: defaultdict[Hashable, deque[T]] = defaultdict(deque)
        for old in self.olds:
            waiting[key(old)].append(old)
        waiting.pop(None, None)
        for new in list(self.news):
            candidates = waiting[key(new)]
            for old in candidates:
                if not is_same or is_same(new, old):
                    candidates.remove(old)
                    self.pairs[new] = old
                    del self.olds[old]
                    del self.news[new]
                    break
