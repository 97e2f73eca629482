"""Choosing a Dask cluster. The choice is the user's, and no process file holds it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton

from portwire.engine.messages import Message
from portwire.gui.icons import icon
from portwire.gui.storage import settings
from portwire.gui.widgets import STRETCH, breakable, button, column, label, row, tip
from portwire.gui.worker_link import WorkerLink
from portwire.ports.errors import counted

if TYPE_CHECKING:
    from portwire.gui.window import Window

ABOUT = (
    "Text batches, pairs, folds, trials and tags can be computed by the workers of a Dask "
    "cluster. They get your data, so name only one that you trust."
)


def cluster_address() -> str:
    return str(settings().value("cluster", ""))


def choose_cluster(window: Window) -> None:
    ClusterDialog(window).open()


class ClusterBadge(QPushButton):
    """Shows that work leaves this machine."""

    def __init__(self, window: Window) -> None:
        super().__init__("On the cluster", window, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setIcon(icon("cluster"))
        self.clicked.connect(lambda: choose_cluster(window))
        self.refresh()

    def refresh(self) -> None:
        self.setToolTip(tip(address := cluster_address()))
        self.setVisible(bool(address))


class ClusterDialog(QDialog):
    """It takes an address only once the cluster has answered."""

    def __init__(self, window: Window) -> None:
        super().__init__(window, windowTitle="Cluster")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._link = window, WorkerLink(self)
        self.finished.connect(self._link.close)
        self.address = QLineEdit(cluster_address(), placeholderText="tcp://host:8786")
        self.state = label(style="muted", wrap=True)
        self.connect_button = button("Connect", self._connect, "primary")
        self.local_button = button("Use this machine only", lambda: self._choose(""))
        self.local_button.setVisible(bool(cluster_address()))
        buttons = row(
            self.local_button, STRETCH, button("Cancel", self.reject), self.connect_button
        )
        field = column(label("SCHEDULER'S ADDRESS", "section"), self.address, self.state)
        self.setLayout(column(label(ABOUT, wrap=True), field, buttons, margins=20, gap=14))
        self.setFixedWidth(480)
        self.connect_button.setDefault(True)
        self.address.textChanged.connect(lambda: self._say(""))
        self._say("")

    def _connect(self) -> None:
        address = self.address.text().strip()
        self._say("Connecting…")
        self._link.call(
            "reach_cluster",
            address,
            on_answer=lambda size: self._choose(address, *size),
            on_end=self._refuse,
        )

    def _refuse(self, end: Message) -> None:
        self._say(end.content.message if end.content else "It did not connect. Try again.")

    def _say(self, text: str) -> None:
        is_busy = text.endswith("…")
        self.state.setText(breakable(text))
        self.state.setVisible(bool(text))
        self.address.setReadOnly(is_busy)
        self.connect_button.setEnabled(bool(self.address.text().strip()) and not is_busy)
        self.setFixedHeight(self.heightForWidth(self.width()))

    def _choose(self, address: str, workers: int = 0, threads: int = 0) -> None:
        settings().setValue("cluster", address)
        for badge in self._window.findChildren(ClusterBadge):
            badge.refresh()
        size = f"{counted(workers, 'worker')} with {counted(threads, 'thread')} in all"
        self._window.say(f"Connected to {size}." if address else "All work stays on this machine.")
        self.accept()
