"""Says above the canvas what is running, and for how long."""

import time

from PySide6.QtCore import QTimer

from portwire.gui.session import Session
from portwire.gui.widgets import label

TICK_MS = 1000


class RunClock:
    """Work of under a tick is not announced."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.label = label("", "muted")
        self.label.hide()
        self._started = 0.0
        self._timer = QTimer(self.label, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        session.link.busy_changed.connect(self._follow)

    def _follow(self) -> None:
        if not self.session.link.is_working:
            self._timer.stop()
            self.label.hide()
        elif not self._timer.isActive():
            self._started = time.monotonic()
            self._timer.start()

    def _tick(self) -> None:
        names = self.session.document.process.graph.by_name
        running = (name for name in names if self.session.state(name).phase == "running")
        minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
        doing = next(running, "Working")[:32] + ", compiling once" * self.session.link.is_compiling
        self.label.setText(f"{doing} · {minutes}:{seconds:02}")
        self.label.show()
