"""Looking at a long sequence in parts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def sample_evenly(items: Sequence[T], most: int = 500) -> Sequence[T]:
    """Up to `most` items at a fixed stride, since data is often sorted."""
    return items[:: 1 + len(items) // most]


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
