"""A chart's picture, and the tab in which one is tried out on any table."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from portwire.engine.messages import Message
from portwire.engine.views import Canvas, Drawing, View
from portwire.gui import OBJECT
from portwire.gui.forms.fields import Surroundings
from portwire.gui.forms.form import Form
from portwire.gui.theme import colour, theme
from portwire.gui.widgets import button, column, frame, row, scrolling, split
from portwire.gui.worker_link import Call, WorkerLink
from portwire.operators.catalogue import catalogue
from portwire.operators.parameters import defaults, specs
from portwire.ports.schema import ColumnType, Schema


class Picture(QWidget):
    """Drawn by the worker, anew for each size and theme."""

    word_chosen = Signal(str, OBJECT)
    """With the place for its menu, after a right click."""

    def __init__(self, link: WorkerLink) -> None:
        super().__init__(minimumWidth=160, minimumHeight=100, mouseTracking=True)
        self.words: list[tuple[str, QRectF]] = []
        self.link = link
        self.key, self.message = "", ""
        self.pixmap = QPixmap()
        self._call: Call | None = None
        self.timer = QTimer(self, singleShot=True, interval=80)
        self.timer.timeout.connect(self._ask)
        theme.changed.connect(self.timer.start)

    def show_chart(self, key: str) -> None:
        self.key, self.message = key, "Drawing…"
        self._ask()

    def show_message(self, message: str) -> None:
        self.link.cancel(self._call)
        self.key, self.message, self.pixmap = "", message, QPixmap()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("panel"))
            painter.setPen(colour("muted"))
            if self.pixmap.isNull():
                painter.drawText(
                    self.rect().adjusted(20, 0, -20, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    self.message,
                )
            else:
                painter.drawPixmap(4, 4, self.pixmap)

    def _ask(self) -> None:
        if not self.key:
            return
        colours = (colour(name).name() for name in ("panel", "ink", "rule"))
        canvas = Canvas(
            self.width() - 8, self.height() - 8, self.devicePixelRatioF(), "png", *colours
        )
        self.link.cancel(self._call)
        self._call = self.link.call(
            "picture", self.key, canvas, on_answer=self._show, on_end=self.show_failure
        )
        self.update()

    def show_failure(self, message: Message) -> None:
        self.show_message(
            message.content.message
            if message.kind == "failed"
            else "Click the port again to draw it."
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_word = self._word_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_word else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if word := self._word_at(event.position()):
            is_right = event.button() == Qt.MouseButton.RightButton
            self.word_chosen.emit(word, event.globalPosition().toPoint() if is_right else None)

    def _word_at(self, point: QPointF) -> str | None:
        """In a cloud, a small word may lie within a large one's frame."""
        hits = [
            (area.width() * area.height(), word)
            for word, area in self.words
            if area.contains(point)
        ]
        return min(hits)[1] if hits and not self.pixmap.isNull() else None

    def _show(self, drawing: Drawing) -> None:
        self.words = [(word, QRectF(*area).translated(4, 4)) for word, area in drawing.words]
        self.pixmap.loadFromData(drawing.data)
        self.pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        self.update()


class ChartTab(QWidget):
    kept = Signal(OBJECT)
    """With the parameters of the Chart box to be added."""

    def __init__(self, link: WorkerLink) -> None:
        super().__init__()
        self.link = link
        self.picture = Picture(link)
        self.form = Form(specs(catalogue()["chart"]), Surroundings(is_cramped=True))
        self.keep = button(
            "Keep this chart", lambda: self.kept.emit(dict(self.form.values)), "primary"
        )
        self.keep.setToolTip("Adds it to the process as a Chart box")
        self._handle = ""
        self.wanted: dict[str, Any] = {}
        """The chart to show of the next table, in place of the usual one."""
        self._call: Call | None = None
        self.timer = QTimer(self, singleShot=True, interval=200)
        self.timer.timeout.connect(self._make)
        self.form.edited.connect(lambda *_: self.timer.start())
        settings = frame(
            column(scrolling(self.form), row(self.keep, margins=(12, 6, 12, 8)), gap=0), "panel"
        )
        settings.setMinimumWidth(200)
        self.setLayout(row(split(True, (settings, 230, 0), (self.picture, 700, 1))))

    def show_view(self, view: View) -> None:
        assert view.sheet
        if view.sheet.handle == self._handle:
            return
        wanted, self.wanted = self.wanted, {}
        if wanted or view.schema != self.form.around.schema or not self.form.values:
            self.form.show_schema(view.schema, Schema())
            self.form.show_values(defaults(catalogue()["chart"]) | (wanted or first_chart(view)))
        self._handle = view.sheet.handle
        self.picture.show_message("Drawing…")
        self._make()

    def _make(self) -> None:
        self.link.cancel(self._call)
        self.keep.setEnabled(False)

        def show(key: str) -> None:
            self.keep.setEnabled(True)
            self.picture.show_chart(key)

        self._call = self.link.call(
            "make_chart",
            self._handle,
            dict(self.form.values),
            on_answer=show,
            on_end=self.picture.show_failure,
        )


def first_chart(view: View) -> dict[str, Any]:
    """The chart that says most about a table, before the user chooses."""
    schema = view.schema
    if view.score_column:
        return {"x": view.score_column, "logarithmic": True, "bins": 40}
    if schema.blocks:
        return {"chart_type": "word cloud"}
    if view.type == "word list":
        return {"chart_type": "bar", "x": "word", "y": ["total"], "aggregation": "sum"}
    if view.type == "weights":
        return {"chart_type": "bar", "x": "attribute", "y": ["weight"]}
    label = schema.with_role("label")
    ranks = [
        ColumnType.LABEL_SET,
        ColumnType.REAL,
        ColumnType.NOMINAL,
        ColumnType.DATE_TIME,
        ColumnType.INTEGER,
        ColumnType.TEXT,
    ]
    best = label or min(
        schema.regular or schema.columns, key=lambda c: ranks.index(c.type), default=None
    )
    if best is None:
        return {}
    kinds = {ColumnType.NOMINAL: "bar", ColumnType.LABEL_SET: "bar", ColumnType.TEXT: "word cloud"}
    return {"chart_type": kinds.get(best.type, "histogram"), "x": best.name}
