"""Running the same work in this process, in worker processes or on a Dask cluster."""

import gc
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from itertools import chain, islice
from numbers import Integral
from typing import Any, TypeVar

from attrs import frozen

from nlgkit.errors import InputError, NlgkitError

T = TypeVar("T")
R = TypeVar("R")

# joblib runs ahead of a slow reader without limit, so tasks are handed over this many at a time.
_WINDOW = 64
# How long a scheduler has to answer, and then to find a worker.
_PATIENCE_SECONDS = 10


@frozen
class Workers:
    """`jobs` processes here, or the cluster whose scheduler has this address."""

    jobs: int = 1
    scheduler: str | None = None

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.jobs, Integral) or self.jobs == 0:
            raise InputError(f"jobs must be 1 or more, or -1 for every core, not {self.jobs!r}.")

    @property
    def local(self) -> bool:
        """Whether the work stays in this process."""
        return self.jobs == 1 and not self.scheduler

    def map(self, function: Callable[[T], R], tasks: Iterable[T]) -> Iterator[R]:
        """The results in order. Tasks are drawn only a little ahead of the results."""
        if self.local:
            yield from map(function, tasks)
            return
        from joblib import delayed

        calls = map(delayed(function), tasks)
        with _cluster(self.scheduler) if self.scheduler else _processes(self.jobs) as pool:
            for first in calls:
                results = pool(chain([first], islice(calls, _WINDOW - 1)))
                try:
                    for result in results:  # noqa: UP028
                        yield result
                finally:
                    # A reader may stop early, as `head` does, and joblib would warn of that.
                    with warnings.catch_warnings(action="ignore"):
                        del results


@contextmanager
def _processes(jobs: int) -> Iterator[Any]:
    from joblib import Parallel

    # Workers collect garbage as seldom as this process does.
    tuned = {"initializer": gc.set_threshold, "initargs": gc.get_threshold()}
    try:
        yield Parallel(jobs, return_as="generator", batch_size=1, **tuned)
    except BrokenExecutor:
        raise NlgkitError(
            "A worker process was killed, perhaps for lack of memory. Try fewer jobs."
        ) from None


@contextmanager
def _cluster(address: str) -> Iterator[Any]:
    from joblib import Parallel, parallel_config

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("A cluster needs Dask: install nlgkit's extra `cluster`.") from None
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client, parallel_config("dask", client=client, wait_for_workers_timeout=_PATIENCE_SECONDS):
        try:
            yield Parallel(-1, batch_size=1)
        except TimeoutError:
            raise InputError(
                f"The Dask scheduler at {address} has no workers. "
                f"Start one with `dask worker {address}`."
            ) from None
        except (CancelledError, KilledWorker) as error:
            raise NlgkitError(f"The Dask cluster at {address} lost the work: {error}") from None
