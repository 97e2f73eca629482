"""Whether a kernel is being compiled, so that nobody waits for that without being told."""

import logging
import time
from collections.abc import Callable

NOTICE = "Compiling for this computer, which is needed only once…"


class Compiling:
    """Numba compiles one kernel at a time, and within that the kernels that it calls."""

    def __init__(self) -> None:
        self.announce: Callable[[bool], None] = self._log_the_first
        """Called with True at a start, and with False at its end."""
        self._depth = 0
        self._seconds = 0.0
        self._stopped_at: float | None = None

    def clock(self) -> float:
        """Seconds that stand still during compilation, which no later run will need."""
        return self._stopped_at or time.perf_counter() - self._seconds

    def start(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._stopped_at = self.clock()
            self.announce(True)

    def end(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._seconds, self._stopped_at = time.perf_counter() - self.clock(), None
            self.announce(False)

    def _log_the_first(self, has_started: bool) -> None:
        if has_started and not self._seconds:
            logging.getLogger("portwire").warning(NOTICE)


compiling = Compiling()
