"""Long requests take turns, so that a short one never waits for them."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

T = TypeVar("T")
R = TypeVar("R")

_TURN_SECONDS = 0.01


class Turns:
    """One thread for all long work. Python runs a thread at a time, so more would only crowd."""

    def __init__(self) -> None:
        self._thread = CapacityLimiter(1)

    async def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        waiting = deque(items)
        results: list[R] = []

        def take_turn() -> None:
            end = time.monotonic() + _TURN_SECONDS
            results.append(function(waiting.popleft()))
            while waiting and time.monotonic() < end:
                results.append(function(waiting.popleft()))

        while waiting:
            await to_thread.run_sync(take_turn, limiter=self._thread)
        return results
