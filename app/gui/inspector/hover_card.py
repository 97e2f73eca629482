"""What shows while the pointer rests on a port or on a box with a problem."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from portwire.engine.line_text import shortened
from portwire.engine.views import Tile, View
from portwire.gui.canvas.boxes import Box
from portwire.gui.canvas.sockets import Socket
from portwire.gui.canvas.view import Canvas
from portwire.gui.widgets import clear, column, frame, label
from portwire.gui.worker_link import Call
from portwire.ports.errors import quoted

ROWS, COLUMNS, CELL_LENGTH = 4, 5, 18


class HoverCard(QFrame):
    def __init__(self, canvas: Canvas, parent: QWidget) -> None:
        super().__init__(parent, objectName="popup")
        self.canvas, self.session = canvas, canvas.session
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._call: Call | None = None
        self._near = QPoint()
        self._layout = column(margins=10, gap=4)
        self.setLayout(self._layout)
        self.hide()
        canvas.hovered.connect(self._on_hover)

    def _on_hover(self, item: Socket | Box | None) -> None:
        self.session.link.cancel(self._call)
        self.hide()
        if item is None:
            return
        near = self.canvas.view_point(item.sceneBoundingRect().bottomLeft())
        self._near = self.canvas.mapTo(self.parentWidget(), near)
        if isinstance(item, Box):
            if problems := self.session.problems_of(item.node.name):
                self._show(
                    item.node.name, *(self._wrapped(problem.message) for problem in problems[:3])
                )
            return
        title = f"{item.port.name}: {item.port.title}"
        outlet = self.session.outlet_at(self.canvas.editor.level, item.end, item.is_input)
        if outlet is None:
            self._show(
                title,
                label(f"Takes {item.port.type.with_article}. Nothing is wired to it.", "muted"),
            )
        elif forecast := self.session.forecast(outlet):
            columns = f"Columns: {quoted(forecast.schema.names, 12)}" + ", and words" * bool(
                forecast.schema.blocks
            )
            waiting = label("Not computed yet. Click to compute it.", "muted")
            self._call = self.session.link.call(
                "preview",
                forecast.key,
                ROWS,
                COLUMNS,
                on_answer=lambda answer: self._show_preview(title, *answer),
                on_end=lambda _: self._show(
                    title, *[self._wrapped(columns)] * bool(forecast.schema.columns), waiting
                ),
            )
        else:
            self._show(
                title,
                self._wrapped(str(self.session.obstacle(outlet) or "Nothing reaches this port.")),
            )

    def _show_preview(self, title: str, view: View, tile: Tile | None) -> None:
        cells = QGridLayout()
        cells.setContentsMargins(0, 4, 0, 0)
        cells.setHorizontalSpacing(14)
        cells.setVerticalSpacing(2)
        columns = list(zip(*view.criteria[:8], strict=True))
        if tile and not columns:
            columns = [
                (h.name, *("?" if c is None else str(c) for c in cs))
                for h, cs in zip(tile.headings, tile.columns, strict=True)
            ]
        longest = max(CELL_LENGTH, 60 // max(len(columns), 1))
        for across, texts in enumerate(columns):
            for down, text in enumerate(texts):
                text = shortened(" ".join(text.split()), longest)
                style = "strong" if not down and not view.criteria else ""
                cells.addWidget(label(text, style), down, across)
        others = view.schema.names[COLUMNS:]
        more = [self._wrapped(f"Also {quoted(others)}", "hint")] if others else []
        self._show(title, label(view.summary, "muted"), frame(cells), *more)

    def _wrapped(self, text: str, style: str = "") -> QWidget:
        made = label(text, style, wrap=True)
        made.setFixedWidth(340)
        return made

    def _show(self, title: str, *parts: QWidget) -> None:
        clear(self._layout)
        for part in (label(title, "strong"), *parts):
            self._layout.addWidget(part)
            part.show()
        self.adjustSize()
        parent = self.parentWidget()
        assert parent
        self.move(
            max(4, min(self._near.x(), parent.width() - self.width() - 4)),
            min(self._near.y(), parent.height() - self.height()),
        )
        self.show()
        self.raise_()
