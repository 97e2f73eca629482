"""The one place where work is spread over threads, or handed to a cluster."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from portwire.engine.status import Stopped
from portwire.operators.threads import one_blas_thread
from portwire.ports.runner import Chunk, Result, Shared, StaysHere

AHEAD = 3
"""The chunks that are started for each thread. Results that wait for their turn take memory."""
_pool_thread = threading.local()


def thread_count() -> int:
    """One inside a pool's thread, where a further `map` runs inline."""
    if hasattr(_pool_thread, "inside"):
        return 1
    if (asked := os.environ.get("PORTWIRE_THREADS", "")).isdigit() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def throttled(report: Callable[[float], None]) -> Callable[[float], None]:
    """Passes on at most twenty reports a second."""
    last = 0.0

    def now_and_then(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.05:
            last = time.monotonic()
            report(share)

    return now_and_then


def _mark_pool_thread() -> None:
    _pool_thread.inside = True


@contextmanager
def as_pool_thread() -> Iterator[None]:
    """For a thread of someone else's pool."""
    _mark_pool_thread()
    with one_blas_thread:  # the pool's threads fill the cores already
        yield


@dataclass
class ThreadRunner:
    stop: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[float], None] = lambda share: None
    threads: int = field(default_factory=thread_count)
    cluster: str = ""
    """A Dask scheduler's address. `threads` then counts those of its workers."""

    def __post_init__(self) -> None:
        if self.cluster:
            from portwire.engine.cluster import threads_at

            self.threads = threads_at(self.cluster) or self.threads

    @property
    def cores(self) -> int:
        return thread_count() if self.cluster else self.threads

    @property
    def here(self) -> "ThreadRunner":
        return ThreadRunner(self.stop, self.on_progress, self.cores)

    def progress(self, share: float) -> None:
        if self.stop.is_set():
            raise Stopped
        self.on_progress(share)

    def map(
        self, function: Callable[[Chunk, Shared], Result], chunks: Sequence[Chunk], shared: Shared
    ) -> Iterator[Result]:
        for done, result in enumerate(self._results(function, chunks, shared), 1):
            self.progress(done / len(chunks))
            yield result

    def _results(
        self, function: Callable[[Chunk, Shared], Result], chunks: Sequence[Chunk], shared: Shared
    ) -> Iterator[Result]:
        done = 0
        if self.cluster and len(chunks) and not hasattr(function, "stays_here"):
            from portwire.engine.dispatch import dispatched

            with suppress(StaysHere):
                for result in dispatched(self.cluster, function, chunks, shared, self.stop):
                    done += 1
                    yield result
        rest = (chunks[place] for place in range(done, len(chunks)))
        if min(self.cores, len(chunks) - done) < 2 or hasattr(_pool_thread, "inside"):
            yield from (function(chunk, shared) for chunk in rest)
            return
        pool = ThreadPoolExecutor(self.cores, initializer=_mark_pool_thread)
        ahead: deque[Future[Result]] = deque()
        with one_blas_thread:  # the pool's threads fill the cores already
            try:
                for chunk in rest:
                    ahead.append(pool.submit(function, chunk, shared))
                    if len(ahead) > AHEAD * self.cores:
                        yield ahead.popleft().result()
                while ahead:
                    yield ahead.popleft().result()
            finally:
                pool.shutdown(cancel_futures=True)
