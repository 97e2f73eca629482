"""One `map` on a Dask cluster."""

from __future__ import annotations

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple
from uuid import uuid4

from distributed import Client, Future, KilledWorker

from portwire.engine.cluster import (
    Cluster,
    blaming_the_connection,
    cluster_at,
    running_workers,
    unreachable,
)
from portwire.engine.installation import installation
from portwire.engine.parallel import AHEAD
from portwire.engine.parcels import packed, packed_shared, unpacked
from portwire.engine.remote import Answer, Parcel, work
from portwire.engine.status import Stopped
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Chunk, Result, Shared

TASK_SECONDS = 0.4
TASK_BYTES = 16 << 20
"""Quick, small chunks are bundled up to these, as Dask spends milliseconds on each task."""
ATTEMPTS = 4
POLL_SECONDS = 0.05
LOOKS_FOR_WORKERS = 40


def dispatched(
    address: str,
    function: Callable[[Chunk, Shared], Result],
    chunks: Sequence[Chunk],
    shared: Shared,
    stop: threading.Event,
) -> Iterator[Result]:
    """In order. Dask reruns a lost worker's tasks; if the shared input is lost, it is sent anew."""
    data, known = packed_shared((function, shared))
    parcel, done = Parcel(data, installation()), 0
    name = getattr(function, "__name__", "chunk").strip("_")
    for _ in range(ATTEMPTS):
        attempt = _Attempt(address, cluster_at(address, stop), name, known, stop)
        try:
            for result in attempt.results(parcel, chunks, done):
                done += 1
                yield result
            return
        except _Lost:
            continue
        except KilledWorker:
            break
    raise PortwireError(
        "The cluster's workers died again and again on this work, perhaps for lack of memory. "
        "Give each worker more, or fewer threads."
    )


class _Lost(Exception):
    """The workers that held the shared input are gone."""


class _Task(NamedTuple):
    future: Future[Any]
    fetched: futures.Future[Any]
    chunks: int
    sent_bytes: int


@dataclass
class _Attempt:
    address: str
    cluster: Cluster
    name: str
    known: list[object]
    stop: threading.Event
    bundle: int = 1
    group: str = field(default_factory=lambda: uuid4().hex)

    def results(self, parcel: Parcel, chunks: Sequence[Any], start: int) -> Iterator[Any]:
        threads = max(self.cluster.threads, 1)
        shared, *holds = self._scattered(parcel, len(chunks) - start)
        tasks: deque[_Task] = deque()
        try:
            while tasks or start < len(chunks):
                while start < len(chunks) and len(tasks) < AHEAD * threads:
                    # Bundles shrink towards the end, so that all threads finish together.
                    size = max(1, min(self.bundle, (len(chunks) - start) // (AHEAD * threads)))
                    tasks.append(self._submitted(shared, chunks, range(start, start + size)))
                    start += size
                answer = self._answer(tasks[0])
                tasks.popleft().future.release()
                for collector, news in answer.news:
                    collector.hear(news)
                yield from answer.results
                if answer.error:  # a Stop that we did not ask for comes from a worker that leaves
                    raise _Lost if isinstance(answer.error, Stopped) else answer.error
        finally:
            for task in tasks:
                task.fetched.cancel()
                task.future.release()  # which cancels it
            for future in (*holds, shared):
                future.release()

    def _scattered(self, parcel: Parcel, chunks: int) -> list[Future[Any]]:
        client = self._client()
        with blaming_the_connection(self.address):
            copies = min(chunks, len(running_workers(client, self.address, self.stop)))
        try:
            shared = client.scatter(parcel, hash=False)
            # Dask drops a copy for which no task waits, and would send it again. These never run.
            holds = client.map(id, [shared] * copies, resources={"portwire hold": 1}, pure=False)
            client.replicate(shared, copies)
        except (OSError, futures.CancelledError):
            raise _Lost from None
        return [shared, *holds]

    def _submitted(self, shared: Future[Any], chunks: Sequence[Any], places: range) -> _Task:
        data = packed([chunks[place] for place in places], self.known)
        key = f"{self.name}-{self.group}", places.start
        client = self._client()
        try:
            future = client.submit(work, shared, data, key=key, priority=-places.start)
        except futures.CancelledError:
            raise _Lost from None
        fetched = asyncio.run_coroutine_threadsafe(_fetched(future), client.loop.asyncio_loop)
        return _Task(future, fetched, len(places), data.nbytes)

    def _answer(self, task: _Task) -> Answer:
        for look in count(1):
            if self.stop.is_set():
                raise Stopped
            if futures.wait([task.fetched], POLL_SECONDS).done:
                break
            client = self._client()
            if look % LOOKS_FOR_WORKERS == 0:
                with blaming_the_connection(self.address):
                    running_workers(client, self.address, self.stop)
        if (data := task.fetched.result()) is None:
            raise _Lost
        answer: Answer = unpacked(data, self.known, self.stop)
        load = max(answer.seconds / TASK_SECONDS, (task.sent_bytes + data.nbytes) / TASK_BYTES)
        self.bundle = max(1, min(int(task.chunks / load), 8 * task.chunks))
        return answer

    def _client(self) -> Client:
        if self.cluster.client.status != "running":
            raise unreachable(self.address)
        return self.cluster.client


async def _fetched(future: Future[Any]) -> Any:
    """As soon as it is done, while earlier tasks may still run. None if it was lost."""
    try:
        result = await future
    except (futures.CancelledError, OSError):
        return None
    return result
