"""The table of Compare Results as the grid that goes into a paper."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from portwire.engine.views import SheetInfo, View
from portwire.gui.inspector.grid import Grid
from portwire.gui.session import Session
from portwire.gui.widgets import STRETCH, ShortLabel, bar, button, column, label, row
from portwire.process.model import Outlet

FORMATS = ("Markdown", "LaTeX", "CSV")


class ComparisonView(QWidget):
    title = "Comparison"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.grid, self.note = session, Grid(session.link), ShortLabel("hint")
        self._texts: dict[str, str] = {}
        copies = (button(form, partial(self._copy, form), "link") for form in FORMATS)
        footer = row(self.note, STRETCH, label("Copy as", "hint"), *copies, margins=(10, 2, 10, 2))
        self.setLayout(column(self.grid, bar(footer, "tabRow"), gap=0))
        self.grid.copy_asked.connect(partial(self._copy, FORMATS[0]))

    def show_view(self, view: View, outlet: Outlet) -> None:
        assert view.sheet
        self._texts = {}
        self.grid.show_sheet(SheetInfo("", 0, 0, ""))
        self.session.link.call(
            "comparison", view.sheet.handle, on_answer=self._show, on_end=self.session.tell_failure
        )

    def _show(self, answer: tuple[SheetInfo, dict[str, str]]) -> None:
        sheet, self._texts = answer
        self.grid.show_sheet(sheet)
        self.note.setText(sheet.note)

    def _copy(self, form: str) -> None:
        if form in self._texts:
            QGuiApplication.clipboard().setText(self._texts[form])
            self.session.said.emit(f"Copied as {form}")
