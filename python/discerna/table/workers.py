"""Threads and a progress bar, both living no longer than one search."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, TypeVar

from discerna.table.options import whole

Task = TypeVar("Task")
Result = TypeVar("Result")

_LEAST_PARALLEL_SECONDS = 1e-3
_QUIET_SECONDS = 2.0


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return max(1, min(cores or 1, int(limit)) if limit.isdecimal() else cores or 1)


class Workers:
    """Runs short `nogil` tasks. A pool per search survives a fork, which a global one does not."""

    def __init__(self, n_jobs: int | None, progress: bool | None, label: str) -> None:
        self.threads = usable_cores() if n_jobs in (None, -1) else whole("n_jobs", n_jobs)
        if progress not in (None, True, False):
            raise TypeError(f"progress must be True, False or None, not {progress!r}")
        self._progress, self._label = progress, label
        self._started = time.monotonic()
        self._pool: Any = None
        self._bar: Any = None
        self._done = self._expected = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
        if self._bar is not None:
            self._bar.close()

    def map(
        self, run: Callable[[Task], Result], tasks: Iterable[Task], count: int, seconds: float
    ) -> Iterator[Result]:
        """The results of `count` tasks in order. Together they take roughly `seconds`."""
        self._expected += count
        parallel = self.threads > 1 and count > 1 and seconds > _LEAST_PARALLEL_SECONDS
        for result in self._in_parallel(run, tasks) if parallel else map(run, tasks):
            self.tick()
            yield result

    def each(
        self, run: Callable[[Task], Result], tasks: Sequence[Task], seconds: float
    ) -> list[Result]:
        return list(self.map(run, tasks, len(tasks), seconds))

    def _in_parallel(
        self, run: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        if self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self.threads, "discerna")
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(self._pool.submit(run, task))
            if len(pending) > 4 * self.threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def tick(self) -> None:
        """Count one step towards the progress bar."""
        self._done += 1
        if self._progress is None and time.monotonic() - self._started > _QUIET_SECONDS:
            self._progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if not self._progress:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc=self._label, total=self._expected, unit="step", leave=False)
        self._bar.total = max(self._expected, self._done)
        self._bar.update(self._done - self._bar.n)
