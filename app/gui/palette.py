"""The list of operators to drag from."""

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from portwire.gui import OBJECT
from portwire.gui.icons import icon
from portwire.gui.offers import Offer, offers, search
from portwire.gui.theme import font
from portwire.gui.widgets import column, frame, label, picture, row, search_field, tip
from portwire.operators.catalogue import GROUPS
from portwire.report.look import look_of


class OfferList(QListWidget):
    """It tracks a drag itself, so that the canvas can show at once where the box would land."""

    dragged = Signal(OBJECT, QPoint)
    dropped = Signal(OBJECT, QPoint)
    chosen = Signal(OBJECT)

    def __init__(self) -> None:
        super().__init__(iconSize=QSize(18, 18), accessibleName="Operators")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.entries: list[Offer | None] = []
        self._ghost: QWidget | None = None
        self._start = QPoint()
        self.itemDoubleClicked.connect(self.choose_current)

    @property
    def offer(self) -> Offer | None:
        return self.entries[self.currentRow()] if self.currentRow() >= 0 else None

    def choose_current(self) -> None:
        if offer := self.offer or next(filter(None, self.entries), None):
            self.chosen.emit(offer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.choose_current()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setCurrentRow(-1)
        super().mousePressEvent(event)
        self._start = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (event.buttons() & Qt.MouseButton.LeftButton and self.offer):
            super().mouseMoveEvent(event)
        elif self._ghost or (event.position().toPoint() - self._start).manhattanLength() > 6:
            if self._ghost is None:
                self._ghost = frame(
                    row(picture(*look_of(self.offer.kind), 18), label(self.offer.title), margins=7),
                    "popup",
                )
                self._ghost.setParent(self.window())
                self._ghost.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
                self._ghost.show()
            self._ghost.move(event.scenePosition().toPoint() + QPoint(10, 10))
            self.dragged.emit(self.offer, event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        ghost, self._ghost = self._ghost, None
        if ghost:
            ghost.hide()
            ghost.deleteLater()
            self.dropped.emit(self.offer, event.globalPosition().toPoint())
        super().mouseReleaseEvent(event)


class Palette(QFrame):
    def __init__(self) -> None:
        super().__init__(objectName="panel", minimumWidth=170)
        self.search = search_field("Find an operator")
        self.list = OfferList()
        self._first_group = ""
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self.list.choose_current)
        self.setLayout(column(self.search, self.list, margins=(8, 8, 3, 0), gap=4))
        self.search.setContentsMargins(0, 0, 5, 0)
        self._fill()

    def put_first(self, group: str) -> None:
        """The group that belongs on the level that is shown."""
        if group != self._first_group:
            self._first_group = group
            self._fill()

    def _fill(self) -> None:
        self.list.clear()
        self.list.entries = []
        if query := self.search.text().strip():
            for offer in search(offers(), query):
                self._add(offer)
            if not self.list.entries:
                self._add_heading("Nothing by that name")
            return
        groups = dict.fromkeys(offer.kind.group() for offer in offers())
        for group in sorted(groups, key=lambda group: group != self._first_group):
            self._add_heading(GROUPS.get(group, group))
            for offer in offers():
                if offer.kind.group() == group and not offer.is_preset:
                    self._add(offer)

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text.upper(), self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(font(10, bold=True))
        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(QSize(0, 24))
        self.list.entries.append(None)

    def _add(self, offer: Offer) -> None:
        item = QListWidgetItem(icon(*look_of(offer.kind)), offer.title, self.list)
        item.setToolTip(tip(f"{offer.title}\n{offer.kind.help()[0]}"))
        self.list.entries.append(offer)
