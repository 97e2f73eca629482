"""Requests to the worker process, with their answers delivered in the window's thread."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from portwire.engine.client import Client
from portwire.engine.messages import LANES, Cancel, Message, Request
from portwire.gui import OBJECT

PATIENCE_MS = 500
"""How long Stop waits for the worker before it ends it."""
CRASHED = (
    "The worker process ended unexpectedly, perhaps for lack of memory. Your process is "
    "unchanged; run it again to get the results back."
)


def _ignore(*_: object) -> None:
    pass


@dataclass
class Call:
    id: int
    method: str
    on_answer: Callable[[Any], object]
    on_end: Callable[[Message], object]
    """For any end but an answer."""
    on_news: Callable[[Any], object]


class WorkerLink(QObject):
    busy_changed = Signal()
    lost = Signal(bool)
    """The worker, and the results that it held, are gone. True if it crashed."""
    _arrived = Signal(OBJECT)
    _exited = Signal(OBJECT)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.client: Client | None = None
        self._calls: dict[int, Call] = {}
        self._ids = count(1)
        self._is_closed = False
        self._in_compiler = False
        # Bridges the gaps between kernels.
        self._compiled = QTimer(self, singleShot=True, interval=300)
        self._compiled.timeout.connect(self.busy_changed)
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._exited.connect(self._on_exit, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._calls

    @property
    def is_compiling(self) -> bool:
        return bool(self._calls) and (self._in_compiler or self._compiled.isActive())

    @property
    def is_working(self) -> bool:
        """Whether there is something for Stop to stop."""
        return bool(self._stoppable())

    def call(
        self,
        method: str,
        *arguments: object,
        on_answer: Callable[[Any], object] = _ignore,
        on_end: Callable[[Message], object] = _ignore,
        on_news: Callable[[Any], object] = _ignore,
    ) -> Call:
        call = Call(next(self._ids), method, on_answer, on_end, on_news)
        if not self._is_closed:
            self.client = self.client or Client(
                self._from_thread("_arrived"), self._from_thread("_exited")
            )
            self._calls[call.id] = call
            self.client.send(Request(call.id, method, arguments))
            self.busy_changed.emit()
        return call

    def is_pending(self, call: Call) -> bool:
        return call.id in self._calls

    def interrupt(self, call: Call) -> None:
        """Ask the worker to give it up. Its caller still hears how it ends."""
        if self.is_pending(call) and self.client:
            self.client.send(Cancel(call.id))

    def cancel(self, call: Call | None) -> None:
        """Its caller hears no more of its outcome."""
        if call:
            call.on_answer = call.on_end = _ignore
            self.interrupt(call)

    def stop(self) -> None:
        calls = self._stoppable()
        for call in calls:
            self.interrupt(call)

        def insist() -> None:
            if any(map(self.is_pending, calls)):
                self._lose(crashed=False)

        QTimer.singleShot(PATIENCE_MS, self, insist)

    def close(self) -> None:
        self._is_closed = True
        self._calls.clear()
        if self.client:
            self.client.kill()
        self.client = None

    def _stoppable(self) -> list[Call]:
        return [call for call in self._calls.values() if LANES[call.method] in ("run", "scan")]

    def _from_thread(self, signal: str) -> Callable[[object], None]:
        def emit(content: object) -> None:
            with suppress(RuntimeError):  # the window is gone
                getattr(self, signal).emit(content)

        return emit

    def _deliver(self, message: Message) -> None:
        if message.kind == "compiling":
            self._in_compiler = message.content
            self._compiled.start()
            self.busy_changed.emit()
        if message.id not in self._calls:
            return
        if message.kind == "news":
            self._calls[message.id].on_news(message.content)
            return
        call = self._calls.pop(message.id)
        if message.kind == "answer":
            call.on_answer(message.content)
        else:
            call.on_end(message)
        self.busy_changed.emit()

    def _on_exit(self, client: Client) -> None:
        if client is self.client:
            self._lose(crashed=True)

    def _lose(self, crashed: bool) -> None:
        if self.client:
            self.client.kill()
        calls, self._calls, self.client = self._calls, {}, None
        self._in_compiler = False
        self.lost.emit(crashed)
        for call in calls.values():
            call.on_end(Message(call.id, "stopped", None))
        self.busy_changed.emit()
