"""A grid that scrolls through any number of rows and columns. Qt's own stop at 2³¹ rows."""

from __future__ import annotations

from collections.abc import Iterator

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from portwire.engine.views import Heading, SheetInfo, Tile
from portwire.gui import OBJECT
from portwire.gui.inspector.grid_painting import (
    PADDING,
    WIDEST,
    fitting_width,
    paint_cell,
    paint_heading,
    paint_text,
)
from portwire.gui.inspector.tiles import Tiles
from portwire.gui.theme import colour, font
from portwire.gui.worker_link import WorkerLink

ROW, HEADER, USUAL_WIDTH = 24, 38, 90
LEAST_TEXT_WIDTH = 160
SCROLL_STEPS = 2**30
Key = Qt.Key


class Grid(QAbstractScrollArea):
    heading_clicked = Signal(int)
    moved = Signal()
    """The user chose another cell."""
    clicked = Signal()
    activated = Signal()
    copy_asked = Signal()
    failed = Signal(OBJECT)

    def __init__(self, link: WorkerLink) -> None:
        super().__init__(frameShape=QFrame.Shape.NoFrame, accessibleName="Table")
        self.link = link
        self.tiles = Tiles(link, SheetInfo("", 0, 0))
        self.top = self.left = 0
        self.cell: tuple[int, int] | None = None
        self.sort: tuple[int, bool] | None = None
        self._anchor = (0, 0)
        self._widths: dict[int, int] = {}
        self._label_width = USUAL_WIDTH
        self._resizing: tuple[int, int] | None = None
        self._wheel, self._pressed_at = QPoint(), QPoint()
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self._on_scroll_bar)
        self.horizontalScrollBar().valueChanged.connect(lambda left: self.scroll_to(self.top, left))

    @property
    def sheet(self) -> SheetInfo:
        return self.tiles.sheet

    def show_sheet(self, sheet: SheetInfo, same_columns: bool = False) -> None:
        self.tiles.close()
        headings, self.tiles = self.tiles.headings, Tiles(self.link, sheet)
        self.tiles.arrived.connect(self._on_tile)
        self.tiles.failed.connect(self.failed)
        if same_columns:
            self.tiles.headings = headings
        else:
            self.left, self.sort, self._widths = 0, None, {}
        self._label_width = fitting_width(Heading(sheet.corner), [f"{sheet.rows:,}0"])
        self.cell = None
        self.scroll_to(0, self.left)

    def show_longer(self, sheet: SheetInfo) -> None:
        """The same rows and more. What is on show stays where it is."""
        top, cell = self.top, self.cell
        self.show_sheet(sheet, same_columns=True)
        self.cell = cell
        self.scroll_to(top, self.left)

    def selection(self) -> tuple[range, range]:
        if self.cell is None:
            return range(self.sheet.rows), range(self.sheet.columns)
        rows, columns = (
            range(min(pair), max(pair) + 1) for pair in zip(self._anchor, self.cell, strict=True)
        )
        return rows, columns

    def go_to(self, row: int, column: int, extend: bool = False) -> None:
        if not (self.sheet.rows and self.sheet.columns):
            return
        row, column = (
            min(max(row, 0), self.sheet.rows - 1),
            min(max(column, 0), self.sheet.columns - 1),
        )
        self.cell = row, column
        self._anchor = self._anchor if extend else self.cell
        left = max(min(self.left, column), self._leftmost_showing(column))
        self.scroll_to(min(max(self.top, row - self._page() + 1), row), left)
        self.moved.emit()

    def scroll_to(self, top: int, left: int) -> None:
        last_top, last_left = (
            max(self.sheet.rows - self._page(), 0),
            self._leftmost_showing(self.sheet.columns - 1),
        )
        self.top, self.left = min(max(top, 0), last_top), min(max(left, 0), last_left)
        steps = min(last_top, SCROLL_STEPS)
        for bar, most, value, page in (
            (self.verticalScrollBar(), steps, self.top * steps // max(last_top, 1), self._page()),
            (
                self.horizontalScrollBar(),
                last_left,
                self.left,
                max(self.sheet.columns - last_left, 1),
            ),
        ):
            bar.setRange(0, most)
            bar.setPageStep(page)
            with QSignalBlocker(bar):
                bar.setValue(value)
        if self.sheet.handle:
            shown = [column for column, _, _ in self._columns()]
            self.tiles.want(self._rows(), range(self.left, self.left + len(shown)))
        self.viewport().update()

    def cell_area(self, row: int, column: int) -> QRect:
        """In the viewport; row -1 is the heading."""
        x, width = next((x, width) for shown, x, width in self._columns() if shown == column)
        return (
            QRect(x, 0, width, HEADER)
            if row < 0
            else QRect(x, HEADER + (row - self.top) * ROW, width, ROW)
        )

    def _page(self) -> int:
        return max((self.viewport().height() - HEADER) // ROW, 1)

    def _rows(self) -> range:
        return range(self.top, min(self.top + self._page() + 1, self.sheet.rows))

    def _columns(self) -> Iterator[tuple[int, int, int]]:
        """Those in view, with their left sides and widths. A last text takes the spare room."""
        x, room = self._label_width, self.viewport().width()
        for column in range(self.left, self.sheet.columns):
            width, heading = self._widths.get(column, USUAL_WIDTH), self.tiles.headings.get(column)
            if column == self.sheet.columns - 1 and heading and not heading.is_number:
                width = max(min(width, LEAST_TEXT_WIDTH), room - x)
            yield column, x, width
            if (x := x + width) >= room:
                return

    def _leftmost_showing(self, column: int) -> int:
        width = self._widths.get(column, USUAL_WIDTH)
        width = min(width, LEAST_TEXT_WIDTH) if column == self.sheet.columns - 1 else width
        room = self.viewport().width() - self._label_width - width
        while column > 0 and (room := room - self._widths.get(column - 1, USUAL_WIDTH)) >= 0:
            column -= 1
        return max(column, 0)

    def _on_scroll_bar(self, value: int) -> None:
        last_top = max(self.sheet.rows - self._page(), 0)
        self.scroll_to(value * last_top // max(min(last_top, SCROLL_STEPS), 1), self.left)

    def _on_tile(self, first: int, tile: Tile) -> None:
        for column, (heading, cells) in enumerate(
            zip(tile.headings, tile.columns, strict=True), first
        ):
            if column not in self._widths or heading.is_number:  # a number must never be cut
                self._widths[column] = max(
                    self._widths.get(column, 0), fitting_width(heading, cells)
                )
        labels = fitting_width(Heading(self.sheet.corner), [*tile.labels])
        self._label_width = max(self._label_width, min(labels, WIDEST // 2))
        self.scroll_to(self.top, self.left)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            whole, columns = self.viewport().rect(), list(self._columns())
            rows, chosen = self.selection() if self.cell else (range(0), range(0))
            painter.fillRect(whole, colour("panel"))
            painter.fillRect(QRect(0, 0, whole.width(), HEADER), colour("window"))
            painter.setFont(font(12))
            for row in self._rows():
                line = QRect(0, HEADER + (row - self.top) * ROW, whole.width(), ROW)
                painter.fillRect(
                    line,
                    colour("accent", 0.07)
                    if row in rows
                    else colour("stripe" if row % 2 else "panel"),
                )
                is_numbered = self.sheet.corner in ("Row No.", "Document")
                area = QRect(0, line.top(), self._label_width, ROW)
                painter.setFont(font(12))
                paint_text(
                    painter,
                    area,
                    self.tiles.label(row, self.left),
                    "muted" if is_numbered else "ink",
                    is_numbered,
                )
                for column, x, width in columns:
                    area, heading = (
                        QRect(x, line.top(), width, ROW),
                        self.tiles.headings.get(column),
                    )
                    if row in rows and column in chosen:
                        painter.fillRect(area, colour("accent", 0.16))
                    paint_cell(
                        painter,
                        area,
                        *self.tiles.cell(row, column),
                        heading or Heading(""),
                    )
            paint_heading(
                painter, QRect(0, 0, self._label_width, HEADER), Heading(self.sheet.corner)
            )
            bottom = HEADER + len(self._rows()) * ROW
            painter.fillRect(QRect(self._label_width - 1, 0, 1, bottom), colour("rule"))
            for column, x, width in columns:
                arrow = "▲▼"[self.sort[1]] if self.sort and self.sort[0] == column else ""
                paint_heading(
                    painter,
                    QRect(x, 0, width, HEADER),
                    self.tiles.headings.get(column, Heading("")),
                    arrow,
                )
                painter.fillRect(QRect(x + width - 1, 0, 1, bottom), colour("rule", 0.7))
            painter.fillRect(QRect(0, HEADER - 1, whole.width(), 1), colour("rule"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scroll_to(self.top, self.left)

    def wheelEvent(self, event: QWheelEvent) -> None:
        sideways = (
            event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not event.angleDelta().x()
        )
        self._wheel += event.angleDelta().transposed() if sideways else event.angleDelta()
        rows, columns = int(self._wheel.y() / 40), int(self._wheel.x() / 120)
        self._wheel -= QPoint(columns * 120, rows * 40)
        self.scroll_to(self.top - rows, self.left - columns)

    def place_at(self, point: QPoint) -> tuple[int, int]:
        column = next(
            (c for c, x, width in self._columns() if point.x() < x + width), self.sheet.columns - 1
        )
        return self.top + (point.y() - HEADER) // ROW, column

    def _border_at(self, point: QPoint) -> tuple[int, int] | None:
        near = (
            (column, x) for column, x, width in self._columns() if abs(x + width - point.x()) < 5
        )
        return next(near, None) if point.y() < HEADER else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row, column = self.place_at(point)
        self._resizing = self._border_at(point)
        if event.button() != Qt.MouseButton.LeftButton or self._resizing:
            return
        if point.y() < HEADER and point.x() >= self._label_width:
            self.heading_clicked.emit(column)
        elif point.y() >= HEADER and row < self.sheet.rows:
            self.go_to(row, column, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            if point.x() < self._label_width:
                self._anchor, self.cell = (self._anchor[0], self.sheet.columns - 1), (row, 0)
            self._pressed_at = point
            self.clicked.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self.viewport().setCursor(
                Qt.CursorShape.SplitHCursor
                if self._border_at(point)
                else Qt.CursorShape.ArrowCursor
            )
        elif self._resizing:
            self._widths[self._resizing[0]] = max(point.x() - self._resizing[1], 4 * PADDING)
            self.scroll_to(self.top, self.left)
        elif (
            self.cell
            and self.place_at(point) != self.cell
            and (point - self._pressed_at).manhattanLength() > 6
        ):
            self.go_to(*self.place_at(point), extend=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < HEADER:
            self.mousePressEvent(event)
        elif self.cell:
            self.activated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, column = self.cell or (self.top - 1, self.left)
        far = 10**18 if event.modifiers() & Qt.KeyboardModifier.ControlModifier else 1
        steps = {
            Key.Key_Up: (-far, 0),
            Key.Key_Down: (far, 0),
            Key.Key_Left: (0, -far),
            Key.Key_Right: (0, far),
            Key.Key_PageUp: (-self._page(), 0),
            Key.Key_PageDown: (self._page(), 0),
            Key.Key_Home: (-row, 0),
            Key.Key_End: (self.sheet.rows, 0),
        }
        if step := steps.get(Key(event.key())):
            self.go_to(
                row + step[0],
                column + step[1],
                bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll) and self.sheet.rows:
            self._anchor, self.cell = (self.sheet.rows - 1, self.sheet.columns - 1), (0, 0)
            self.viewport().update()
        elif event.key() in (Key.Key_Return, Key.Key_Enter) and self.cell:
            self.activated.emit()
        elif event.key() == Key.Key_S and self.cell:
            self.heading_clicked.emit(column)
        else:
            event.ignore()
