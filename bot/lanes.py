"""Bounded queues that keep slow work off the event loop."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from core.errors import RefusedError

T = TypeVar("T")


class BusyError(RefusedError):
    pass


class Lane:
    """One kind of work, so that a queue of /bars never holds up a /rhyme."""

    def __init__(self, name: str, *, depth: int, per_user: int, threads: int = 1) -> None:
        self.name = name
        self._depth, self._per_user = depth, per_user
        self._pool = ThreadPoolExecutor(threads, name)
        self._users: Counter[int] = Counter()
        self.waiting = 0

    def submit(self, user: int, work: Callable[[], T]) -> asyncio.Future[T]:
        if self._users[user] >= self._per_user:
            raise BusyError(
                "I'm still busy with your last few; send this again once they are answered."
            )
        if self.waiting >= self._depth:
            raise BusyError("I'm too busy right now; try again in a few seconds.")
        self._count(user, 1)
        future = asyncio.get_running_loop().run_in_executor(self._pool, work)
        future.add_done_callback(lambda _: self._count(user, -1))
        return future

    def _count(self, user: int, change: int) -> None:
        self.waiting += change
        self._users[user] += change
        if not self._users[user]:
            del self._users[user]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class Lanes:
    def __init__(self) -> None:
        self.rhyme = Lane("rhyme", depth=200, per_user=8)
        self.scheme = Lane("scheme", depth=60, per_user=4)
        self.bars = Lane("bars", depth=20, per_user=3)
        self.corpus = Lane("corpus", depth=100, per_user=4, threads=2)
        self.all = (self.rhyme, self.scheme, self.bars, self.corpus)
