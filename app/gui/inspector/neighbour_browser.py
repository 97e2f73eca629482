"""Pick an item of a pair table, and see its nearest ones with the reasons."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from portwire.engine.views import SheetInfo, View
from portwire.gui.inspector.data_view import DataView
from portwire.gui.inspector.grid import Grid
from portwire.gui.session import Session
from portwire.gui.widgets import column, frame, row, search_field, split
from portwire.gui.worker_link import Call
from portwire.process.model import Outlet


class NeighbourBrowser(QWidget):
    title = "Neighbours"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.link = session, session.link
        self.items, self.nearest = Grid(self.link), DataView(session)
        self.search = search_field("Find an item")
        self._key, self._outlet, self._all = "", Outlet("", ""), SheetInfo("", 0, 0)
        self._call: Call | None = None
        self.timer = QTimer(self, singleShot=True, interval=200)
        self.timer.timeout.connect(self._find)
        self.search.textChanged.connect(lambda _: self.timer.start())
        self.items.moved.connect(self._ask)
        left = frame(column(row(self.search, margins=4), self.items, gap=0), "panel")
        self.setLayout(row(split(True, (left, 330, 0), (self.nearest, 720, 1))))

    def show_view(self, view: View, outlet: Outlet) -> None:
        def keep(sheet: SheetInfo) -> None:
            self._all = sheet
            self._find()

        self._key, self._outlet = view.shown, outlet
        self._request("items", view.shown, then=keep)

    def _find(self) -> None:
        if query := self.search.text().strip():
            self._request("arrange", self._all.handle, query, None, then=self._show_items)
        else:
            self._show_items(self._all)

    def _show_items(self, sheet: SheetInfo) -> None:
        self.items.show_sheet(sheet)
        self.nearest.setVisible(bool(sheet.rows))
        if sheet.rows:
            self.items.go_to(0, 0)

    def _ask(self) -> None:
        if self.items.cell:
            arguments = self._key, self.items.sheet.handle, self.items.cell[0]
            self._request(
                "neighbours",
                *arguments,
                then=lambda view: self.nearest.show_view(view, self._outlet),
            )

    def _request(self, method: str, *arguments: object, then: Callable[[Any], object]) -> None:
        self.link.cancel(self._call)
        self._call = self.link.call(
            method, *arguments, on_answer=then, on_end=self.session.tell_failure
        )
