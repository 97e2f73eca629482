"""One request to the worker, as the code that serves it sees it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from portwire.engine.parallel import ThreadRunner, throttled


@dataclass
class Job:
    """One request's way to report, and to notice that it was cancelled."""

    stop: threading.Event
    tell: Callable[[object], None]
    afterwards: Callable[[], None] = lambda: None
    cluster: str = ""

    @property
    def runner(self) -> ThreadRunner:
        return ThreadRunner(self.stop, throttled(self.tell), cluster=self.cluster)
