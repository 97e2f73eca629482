"""A value as a grid: with sorting, search, copying, and a closer look at one row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QInputDialog, QMenu, QProgressBar, QWidget

from portwire.engine.messages import Message
from portwire.engine.views import SheetInfo, View
from portwire.gui import OBJECT
from portwire.gui.inspector.details_pane import DetailsPane
from portwire.gui.inspector.grid import Grid
from portwire.gui.inspector.words import Words
from portwire.gui.session import Session
from portwire.gui.widgets import (
    STRETCH,
    ShortLabel,
    bar,
    button,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
    split,
)
from portwire.gui.worker_link import Call
from portwire.ports.port import PortType
from portwire.ports.schema import WORDS
from portwire.process.lineage import nearest
from portwire.process.model import End, Outlet

TABLES = (PortType.TABLE, PortType.WORD_LIST, PortType.MODEL, PortType.WEIGHTS)
WORD_COLUMNS = ("word", "attribute", "phrase")
HINTS = {
    PortType.DOCUMENTS: "Click a document to see what this box did to it.",
    PortType.PERFORMANCE: "Click a cell to see the rows behind it.",
}


class DataView(QWidget):
    gone = Signal()
    """The worker no longer holds the value."""
    counted = Signal(OBJECT)
    """The view of a large file with all its rows, or None if counting them failed."""

    def __init__(self, session: Session, words: Words | None = None) -> None:
        super().__init__()
        self.words = words
        self.session, self.link = session, session.link
        self.view = View("", PortType.TABLE, "")
        self.outlet = Outlet("", "")
        self.query = ""
        self.is_drilled = False
        """Showing the rows behind a cell of the confusion matrix."""
        self._base: SheetInfo | None = None
        self._shown_sort: tuple[int, bool] | None = None
        self._call: Call | None = None
        self._details_call: Call | None = None
        self.grid, self.details = Grid(self.link), DetailsPane()
        self._criteria = column(margins=(14, 10, 14, 10), gap=0)
        self.criteria = scrolling(frame(self._criteria, "panel"))
        self.criteria.setMinimumWidth(190)
        self.note = ShortLabel("hint")
        self.back = button(
            "‹ Back to the matrix", lambda: self.show_view(self.view, self.outlet), "link"
        )
        self.progress = QProgressBar(textVisible=False, maximumWidth=140)
        self.cancel = button("Cancel", session.stop, "link")
        self.resume = button("Count them", self._count, "link")
        self._footer = bar(
            row(
                self.back,
                self.note,
                self.resume,
                STRETCH,
                self.progress,
                self.cancel,
                margins=(10, 2, 10, 2),
                gap=10,
            ),
            "tabRow",
        )
        self._split = split(
            True, (self.criteria, 210, 0), (self.grid, 400, 2), (self.details, 600, 3)
        )
        self.setLayout(column(self._split, self._footer, gap=0))
        self.grid.heading_clicked.connect(self._sort)
        self.grid.moved.connect(lambda: self.show_row() if self.details.isVisible() else None)
        self.grid.clicked.connect(self._on_click)
        self.grid.activated.connect(self._on_activate)
        self.grid.copy_asked.connect(self.copy)
        self.grid.failed.connect(self._on_end)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        QShortcut(
            QKeySequence("Ctrl+J"),
            self.grid,
            self._go_to,
            context=Qt.ShortcutContext.WidgetShortcut,
        )

    @property
    def is_table(self) -> bool:
        return self.view.type in TABLES or self.is_drilled

    def show_view(self, view: View, outlet: Outlet) -> None:
        assert view.sheet
        is_update = (
            outlet == self.outlet and view.schema == self.view.schema and not self.is_drilled
        )
        row_in_full = (
            self.grid.cell
            if not self.details.isHidden() and view.type is self.view.type is PortType.DOCUMENTS
            else None
        )
        self.stop_scanning()
        self.link.cancel(self._details_call)
        self.view, self.outlet, self._base, self.is_drilled = view, outlet, view.sheet, False
        self.details.hide()
        clear(self._criteria)
        for place, (name, figure) in enumerate(view.criteria):
            self._criteria.addWidget(label(name, "hint"))
            figure, plus, deviation = figure.partition(" ± ")
            value, spread = (
                label(figure, "title" if place else "hero"),
                label(plus + deviation, "muted"),
            )
            self._criteria.addWidget(
                frame(row(value, spread, STRETCH, margins=(0, 0, 0, 7), gap=0))
            )
        self._criteria.addStretch(1)
        self.criteria.setVisible(bool(view.criteria))
        self._show_sheet(
            view.sheet, same_columns=is_update and view.type is not PortType.PERFORMANCE
        )
        if self.is_table and (self.query or self.grid.sort):
            self._arrange()
        elif not view.is_counted:
            self._count()
        if row_in_full or view.type is PortType.DOCUMENTS:  # the same document, from box to box
            self.grid.go_to(*(row_in_full or (0, 1)))
            self.show_row()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside a pinned port, a row in full needs most of the room."""
        self.details.setMinimumWidth(min(max(self.width() - 140, 200), 400))

    def search(self, query: str) -> None:
        if query != self.query:
            self.query = query
            if self.is_table and self._base:
                self._arrange()

    def copy(self, grid: Grid | None = None) -> None:
        grid, deliver = grid or self.grid, QGuiApplication.clipboard().setText
        self.link.call(
            "copy", grid.sheet.handle, *grid.selection(), on_answer=deliver, on_end=self._on_end
        )

    def show_row(self) -> None:
        if self.grid.cell is None or not (self.is_table or self.view.type is PortType.DOCUMENTS):
            return
        self.link.cancel(self._details_call)
        arguments = (
            self.grid.sheet.handle,
            self.grid.cell[0],
            self.session.process,
            self.outlet,
            self._input("doc"),
            self._model_key(),
        )
        self._details_call = self.link.call(
            "details", *arguments, on_answer=self.details.show_details, on_end=self._on_end
        )

    def scan(self, method: str, *arguments: object, on_answer: Callable[[Any], object]) -> None:
        """A request that may read every row: it shows its progress, and can be cancelled."""

        def finish(answer: object) -> None:
            self._show_footer()
            on_answer(answer)

        def show_progress(share: object) -> None:
            if isinstance(share, float) and self._call is call:
                self._show_footer(share)

        self.link.cancel(self._call)
        self._call = call = self.link.call(
            method, *arguments, on_answer=finish, on_end=self._on_end, on_news=show_progress
        )

    def stop_scanning(self) -> None:
        self.link.cancel(self._call)
        self._call = None

    def _count(self) -> None:
        self.scan("count", self.view.key, on_answer=self._show_counted)
        self._show_footer(0.0)

    def _show_counted(self, view: View) -> None:
        assert view.sheet
        self.view, self._base = view, view.sheet
        if not (self.query or self.grid.sort):
            self.grid.show_longer(view.sheet)
        self._show_footer()
        self.counted.emit(view)

    def _input(self, port: str) -> Outlet | None:
        """What feeds an input of the box whose output is shown."""
        process = self.session.document.process
        origin = self.session.origin(self.outlet)
        if origin is None or origin.inside or origin.node not in process.nodes:
            return None
        return self.session.outlet_at(
            process.levels[origin.node], End(origin.node, port), is_input=True
        )

    def _model_key(self) -> str:
        """Of the model that an Apply Model upstream used."""
        process = self.session.document.process
        name = nearest(process, self.outlet, "apply_model")
        if not name or process.levels[name] != process.levels[self.outlet.node]:
            return ""
        source = self.session.outlet_at(process.levels[name], End(name, "mod"), is_input=True)
        return forecast.key if (forecast := self.session.forecast(source)) else ""

    def _word_at(self, row: int, column: int, or_heading: bool = False) -> str | None:
        heading = self.grid.tiles.headings.get(column) if self.words and self.words.holder else None
        if heading and heading.name in WORD_COLUMNS and 0 <= row < self.grid.sheet.rows:
            return cell if isinstance(cell := self.grid.tiles.cell(row, column)[0], str) else None
        return heading.name if heading and or_heading and heading.type.startswith(WORDS) else None

    def _test_results(self) -> Outlet | None:
        origin = self.session.origin(self.outlet)
        node = origin and self.session.document.process.nodes.get(origin.node)
        return Outlet(node.name, "tes") if node and node.kind and node.kind.validates else None

    def _on_click(self) -> None:
        """A plain table's row opens on request only, since it would take the grid's room."""
        is_word = self.grid.cell and self._word_at(*self.grid.cell)
        if is_word or self.view.type not in TABLES or self.view.score_column is not None:
            self._on_activate()

    def _on_activate(self) -> None:
        if self.words and self.grid.cell and (word := self._word_at(*self.grid.cell)):
            self.words.show_contexts(word)
        elif not self.view.is_matrix or self.is_drilled:
            self.show_row()
        elif self.grid.cell and (labelled := self._input("lab") or self._test_results()):
            arguments = (
                self.session.process,
                labelled,
                self.grid.sheet.handle,
                *self.grid.cell,
            )
            self.scan("rows_behind", *arguments, on_answer=self._drill)

    def _drill(self, sheet: SheetInfo) -> None:
        self._base, self.is_drilled = sheet, True
        self.criteria.hide()
        self._show_sheet(sheet, same_columns=False)

    def _sort(self, column: int) -> None:
        """Ascending, descending, then as it was."""
        if self.is_table:
            after = {(column, False): (column, True), (column, True): None}
            self.grid.sort = after.get(self.grid.sort or (-1, False), (column, False))
            self._arrange()

    def _arrange(self) -> None:
        assert self._base
        if self.query or self.grid.sort:
            self.scan(
                "arrange", self._base.handle, self.query, self.grid.sort, on_answer=self._show_sheet
            )
        else:
            self.stop_scanning()
            self._show_sheet(self._base)
            if not self.view.is_counted:
                self._count()

    def _show_sheet(self, sheet: SheetInfo, same_columns: bool = True) -> None:
        self.details.hide()
        self.grid.show_sheet(sheet, same_columns)
        self._shown_sort = self.grid.sort if sheet is not self._base else None
        self._show_footer()

    def _show_footer(self, share: float | None = None) -> None:
        hint = (
            "Click a row to see why the two match."
            if self.view.score_column is not None
            else HINTS.get(self.view.type, "") * (self.view.is_matrix or not self.view.criteria)
        )
        if self.words and self.words.holder and set(WORD_COLUMNS) & set(self.view.schema.names):
            hint = "Click a word to see it in context. Right-click to remove or merge it."
        is_short = not self.view.is_counted and self.grid.sheet is self._base
        if is_short:
            hint = "These are the first rows. " + (
                "The rest are not counted." if share is None else "Reading the rest…"
            )
        self.resume.setVisible(is_short and share is None)
        self.note.setText(
            self.grid.sheet.note or (hint if self.grid.sheet.rows else "There are no rows.")
        )
        self.back.setVisible(self.is_drilled)
        self.progress.setValue(int(100 * (share or 0)))
        self.progress.setVisible(share is not None)
        self.cancel.setVisible(share is not None)
        self._footer.setVisible(bool(self.note.text()) or share is not None)

    def _on_end(self, message: Message) -> None:
        self.grid.sort = self._shown_sort
        self.grid.viewport().update()
        self._show_footer()
        self.session.tell_failure(message)
        if message.kind == "gone":
            self.gone.emit()
        elif message.kind == "failed" and not self.view.is_counted:
            self.counted.emit(None)

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        if self.words and (word := self._word_at(*self.grid.place_at(position), or_heading=True)):
            self.words.add_actions(menu, word)
            menu.addSeparator()
        menu.addAction("Copy", lambda: self.copy())
        if self.grid.cell:
            menu.addAction("Show the row in full", self.show_row)
        menu.addAction("Go to a row or column…", self._go_to)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.grid.viewport().mapToGlobal(position))

    def _go_to(self) -> None:
        typed, _ = QInputDialog.getText(self, "Go to", "A row number, or a column's name:")
        row, column = self.grid.cell or (self.grid.top, self.grid.left)
        if (number := typed.replace(",", "").strip()).isdecimal():
            self.grid.go_to(int(number[:19]) - 1, column)
        elif typed:

            def show(found: int | None) -> None:
                self.session.said.emit(
                    f"No column is called '{typed}'."
                ) if found is None else self.grid.go_to(row, found)

            self.link.call(
                "find_column",
                self.grid.sheet.handle,
                typed.strip(),
                on_answer=show,
                on_end=self._on_end,
            )
