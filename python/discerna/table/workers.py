"""Threads and a progress bar, both living no longer than one search."""

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from numbers import Integral
from typing import Any, Self, TypeVar

from discerna.table.lazy import lazy
from discerna.table.options import flag, whole

Task = TypeVar("Task")
Result = TypeVar("Result")

_LEAST_PARALLEL_SECONDS = 1e-3
_LONGEST_DEAF_SECONDS = 0.03
_LEAST_POOLED_SECONDS = 0.012
_SLICE_SECONDS = 0.005
_QUIET_SECONDS = 2.0


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return max(1, min(cores or 1, int(limit)) if limit.isdecimal() else cores or 1)


def _awaited(future: Any) -> Any:
    # On Windows, only a wait with a time limit lets Ctrl-C through.
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_LONGEST_DEAF_SECONDS)
    return future.result()


class Workers:
    """Runs `nogil` tasks. A pool per search survives a fork, which a global one does not.

    A kernel hears no Ctrl-C, so long tasks go to the pool even on one thread, and the caller only
    waits. When it stops waiting, running tasks end at their next `check()`.
    """

    def __init__(self, n_jobs: int | None, progress: bool | None, label: str) -> None:
        self._spare_cores = 0
        if isinstance(n_jobs, Integral) and int(n_jobs) < 0:
            self._spare_cores = -1 - int(n_jobs)
        elif n_jobs is not None:
            self.threads = whole("n_jobs", n_jobs)
        self._progress = None if progress is None else flag("progress", progress)
        self._label = label
        self._started = time.monotonic()
        self._pool: Any = None
        self._bar: Any = None
        self._done = self._expected = 0
        self.stopped = False

    @lazy
    def threads(self) -> int:
        return max(1, usable_cores() - self._spare_cores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.stopped = True
        if self._pool is not None:
            # After an error the tasks must give back their memory; only Ctrl-C cannot wait.
            self._pool.shutdown(error is None or issubclass(error, Exception), cancel_futures=True)
        if self._bar is not None:
            self._bar.close()

    def threads_for(self, seconds: float) -> int:
        """How many threads pay for work of about this length."""
        return self.threads if seconds > _LEAST_PARALLEL_SECONDS else 1

    def map(
        self, run: Callable[[Task], Result], tasks: Iterable[Task], count: int, seconds: float
    ) -> Iterator[Result]:
        """The results of `count` tasks in order. Together they take roughly `seconds`."""
        self._expected += count
        shared = count > 1 and self.threads_for(seconds) > 1
        pooled = shared or seconds > max(_LONGEST_DEAF_SECONDS, count * _LEAST_POOLED_SECONDS)
        for result in self._in_pool(run, tasks) if pooled else map(run, tasks):
            self.tick()
            yield result

    def each(
        self, run: Callable[[Task], Result], tasks: Sequence[Task], seconds: float
    ) -> list[Result]:
        if seconds >= _LEAST_PARALLEL_SECONDS or self._progress:
            return list(self.map(run, tasks, len(tasks), seconds))
        self.tick()
        return list(map(run, tasks))

    def each_slice(
        self, run: Callable[[int, int], Result], count: int, seconds_each: float
    ) -> list[Result]:
        """`run(start, stop)` on even slices of `count` items: few, and as many for each thread."""
        seconds = count * seconds_each
        if seconds < _LEAST_PARALLEL_SECONDS or not count:
            self.tick()
            return [run(0, count)]
        pieces = min(math.ceil(seconds / _SLICE_SECONDS / self.threads) * self.threads, count)
        ends = [count * piece // pieces for piece in range(pieces + 1)]
        return self.each(lambda bounds: run(*bounds), list(pairwise(ends)), seconds)

    def check(self) -> None:
        """End a task whose search is over."""
        if self.stopped:
            raise InterruptedError

    def _in_pool(self, run: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        if self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self.threads, "discerna")
        pending: deque[Any] = deque()
        for task in tasks:
            try:
                pending.append(self._pool.submit(run, task))
            except RuntimeError as error:
                if "can't start new thread" not in str(error):
                    raise
                raise MemoryError("there is no room for another thread") from error
            if len(pending) > 4 * self.threads:
                yield _awaited(pending.popleft())
        while pending:
            yield _awaited(pending.popleft())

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


class InlineWorkers(Workers):
    """For code that runs within another scheduler's task."""

    threads = 1

    def __init__(self) -> None:
        super().__init__(None, False, "")

    def _in_pool(self, run: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        return map(run, tasks)
