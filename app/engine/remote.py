"""What runs on a cluster's workers."""

from __future__ import annotations

import threading
import time
import traceback
from typing import Any, NamedTuple

from distributed import get_worker

from portwire.engine.cluster import require_same
from portwire.engine.installation import installation
from portwire.engine.news_collector import NewsCollector
from portwire.engine.parallel import as_pool_thread
from portwire.engine.parcels import packed, unpacked, unpacked_shared
from portwire.engine.status import Stopped
from portwire.ports.table import Array


class Parcel:
    """The function and the shared input of one `map`. A worker gets it once, and opens it once."""

    def __init__(self, data: Array, sender: dict[str, str]) -> None:
        self._data, self._sender = data, sender
        self._lock = threading.Lock()
        self._content: tuple[Any, list[object]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self._data, self._sender)

    def __sizeof__(self) -> int:
        return 2 * self._data.nbytes

    def opened(self) -> tuple[Any, list[object]]:
        # This worker may have joined after the versions were compared.
        require_same(
            self._sender, installation(), f"The cluster's worker at {get_worker().address}"
        )
        with self._lock:
            self._content = self._content or unpacked_shared(self._data, _CANCELLED)
        return self._content


class Answer(NamedTuple):
    results: list[Any]
    """Up to the chunk that failed."""
    error: Exception | None
    news: list[tuple[NewsCollector, Any]]
    seconds: float


class _Cancelled(threading.Event):
    """Set for a thread whose task nobody waits for: after Stop, or when the caller is gone."""

    def is_set(self) -> bool:
        worker = get_worker()
        task = worker.state.tasks.get(worker.get_current_task())
        return task is None or task.state == "cancelled"


_CANCELLED = _Cancelled()


def work(parcel: Parcel, chunks: Array) -> Array:
    """A packed `Answer` for some packed chunks."""
    (function, shared), known = parcel.opened()
    results, error, started = [], None, time.perf_counter()
    try:
        with as_pool_thread():
            for chunk in unpacked(chunks, known, _CANCELLED):
                if _CANCELLED.is_set():
                    raise Stopped
                results.append(function(chunk, shared))
    except Exception as raised:
        raised.add_note("On the cluster:\n" + "".join(traceback.format_tb(raised.__traceback__)))
        error = raised
    news = [(own, own.news()) for own in known if isinstance(own, NewsCollector)]
    return packed(Answer(results, error, news, time.perf_counter() - started), known)
