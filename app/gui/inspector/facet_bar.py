"""Chooses among the ways to look at a value: as tabs, or from a list if there are many."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QTabBar

from portwire.gui.widgets import STRETCH, caption, row

MOST_TABBED_CHARACTERS = 56


class FacetBar(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(objectName="tabRow")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.titles: Sequence[str] = ()
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.list = QComboBox(accessibleName="View", maximumWidth=360)
        self.setLayout(row(self.tabs, self.list, STRETCH, margins=(6, 0, 6, 0)))
        for signal in (self.tabs.currentChanged, self.list.currentIndexChanged):
            signal.connect(lambda place: self.chosen.emit(self.titles[place]))
        self.hide()

    def show_facets(self, titles: Sequence[str], shown: str) -> None:
        is_tabbed = sum(map(len, titles)) <= MOST_TABBED_CHARACTERS
        with QSignalBlocker(self.tabs), QSignalBlocker(self.list):
            if titles != self.titles:
                self.titles = titles
                self.list.clear()
                self.list.addItems(list(titles))
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in titles if is_tabbed else ():
                    self.tabs.addTab(caption(title))
            if titles:
                self.tabs.setCurrentIndex(titles.index(shown))
                self.list.setCurrentIndex(titles.index(shown))
        self.tabs.setVisible(is_tabbed)
        self.list.setVisible(not is_tabbed)
        self.setVisible(len(titles) > 1)
