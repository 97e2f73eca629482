"""A small searchable list over the canvas: quick add, and wiring by keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QListWidget, QListWidgetItem, QWidget

from portwire.gui.offers import search
from portwire.gui.widgets import column, label, search_field

WIDTH = 340
MOST_SHOWN = 200


@dataclass(frozen=True)
class Option:
    title: str
    icon: QIcon
    act: Callable[[], object]
    about: str = ""
    keywords: Sequence[str] = ()
    only_if_searched: bool = False


class Chooser(QFrame):
    def __init__(self, parent: QWidget, returns_focus_to: QWidget) -> None:
        super().__init__(parent, objectName="popup")
        self._home = returns_focus_to
        self._options: Sequence[Option] = ()
        self.found: list[Option] = []
        self.search = search_field("")
        self.list = QListWidget(iconSize=QSize(18, 18), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.about = label("", "hint", wrap=True)
        self.about.setFixedHeight(30)
        self.setLayout(column(self.search, self.list, self.about, margins=8))
        self.search.textChanged.connect(self._fill)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(self._choose)
        self.list.currentRowChanged.connect(self._describe)
        self.hide()

    def open(self, prompt: str, options: Sequence[Option], near: QPoint, typed: str = "") -> None:
        """`near` is in its parent's coordinates."""
        self._options = options
        self.search.setPlaceholderText(prompt)
        self.search.setText(typed)
        self._fill()
        parent = self.parentWidget()
        assert parent
        self.move(
            max(4, min(near.x(), parent.width() - WIDTH - 4)),
            max(4, min(near.y(), parent.height() - 300)),
        )
        self.show()
        self.raise_()
        self.search.setFocus()
        self.search.deselect()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not self.underMouse():
            self.hide()
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self.list, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() == Qt.Key.Key_Escape:
            self._close()
        else:
            return False
        return True

    def _fill(self) -> None:
        query = self.search.text().strip()
        found = (
            search(self._options, query)
            if query
            else [o for o in self._options if not o.only_if_searched]
        )
        self.list.clear()
        self.found = found[:MOST_SHOWN]
        for option in self.found:
            QListWidgetItem(option.icon, option.title, self.list)
        self.list.setCurrentRow(0)
        self.list.setFixedHeight(min(len(found), 8) * max(self.list.sizeHintForRow(0), 0) + 2)
        self._describe()
        self.setFixedSize(WIDTH, self.list.height() + self.search.sizeHint().height() + 60)

    def _describe(self) -> None:
        row = self.list.currentRow()
        self.about.setText(
            self.found[row].about
            if 0 <= row < len(self.found)
            else "Nothing fits here by that name."
        )

    def _choose(self) -> None:
        if self.found:
            option = self.found[self.list.currentRow()]
            self._close()
            option.act()

    def _close(self) -> None:
        self._home.setFocus()
        self.hide()
