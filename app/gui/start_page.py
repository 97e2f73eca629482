"""What an empty window shows: ways to begin."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton, QWidget

from portwire import api
from portwire.engine.line_text import shortened
from portwire.examples import EXAMPLES, FOLDER, RUN_ONLY_WHEN_ASKED
from portwire.gui import OBJECT
from portwire.gui.canvas.thumbnail import thumbnail
from portwire.gui.storage import recent_files
from portwire.gui.theme import theme
from portwire.gui.widgets import (
    STRETCH,
    button,
    clear,
    column,
    frame,
    label,
    picture,
    row,
    tip,
)

PICTURE = QSize(300, 136)


class StartPage(QFrame):
    new_asked = Signal()
    open_asked = Signal()
    data_asked = Signal()
    file_chosen = Signal(OBJECT, bool)
    """With whether to run it at once."""

    def __init__(self) -> None:
        super().__init__(objectName="start")
        self.recent = column(gap=0)
        self.cards: dict[str, QPushButton] = {}
        self._pictures: dict[Path, QLabel] = {}
        self.new = button("New process", self.new_asked.emit, "primary")
        name = column(
            label("Portwire", "hero"),
            label("Wire operators together to mine text and find what is alike.", "muted"),
            gap=0,
        )
        heading = row(
            picture("logo", "ink", 52),
            name,
            STRETCH,
            button("Open…", self.open_asked.emit),
            self.new,
            gap=12,
        )
        invitation = column(
            STRETCH,
            row(STRETCH, picture("retrieve", "access", 34), STRETCH),
            row(STRETCH, label("Drop a data file here", "title"), STRETCH),
            row(
                STRETCH,
                label("CSV, Excel, JSON and more, or", "muted"),
                button("choose one", self.data_asked.emit, "link"),
                STRETCH,
                gap=2,
            ),
            STRETCH,
            margins=16,
        )
        drop = frame(invitation, "drop")
        drop.setMinimumHeight(150)
        recent = frame(column(label("RECENT", "section"), self.recent, STRETCH))
        recent.setFixedWidth(PICTURE.width() + 2)
        examples = row(*(self._card(*example) for example in EXAMPLES[:3]), gap=16)
        more = QGridLayout()
        more.setVerticalSpacing(0)
        more.setHorizontalSpacing(16)
        for place, (file, title, about) in enumerate(EXAMPLES[3:]):
            link = self.cards[title] = button(
                title,
                partial(
                    self.file_chosen.emit, FOLDER / file, Path(file).stem not in RUN_ONLY_WHEN_ASKED
                ),
                "link",
            )
            link.setToolTip(tip(about))
            link.setFixedWidth(PICTURE.width() + 2)
            more.addWidget(link, *divmod(place, 3))
        page = frame(
            column(
                heading,
                row(drop, recent, gap=16),
                column(label("EXAMPLES", "section"), examples, more),
                gap=18,
            )
        )
        page.setFixedWidth(3 * (PICTURE.width() + 2) + 32)
        self.setLayout(column(STRETCH, row(STRETCH, page, STRETCH), STRETCH, margins=16))
        self.setFocusProxy(self.new)
        theme.changed.connect(self._paint_pictures)

    def showEvent(self, event: QShowEvent) -> None:
        clear(self.recent)
        for path in recent_files()[:7]:
            link = button(
                shortened(path.name, 37),
                partial(self.file_chosen.emit, path, False),
                "link",
            )
            link.setToolTip(tip(str(path)))
            self.recent.addWidget(link)
        if not self.recent.count():
            self.recent.addWidget(
                label(
                    "The processes that you open or save will be listed here.", "muted", wrap=True
                )
            )
        self._paint_pictures()

    def _card(self, name: str, title: str, about: str) -> QWidget:
        path = FOLDER / name
        card = self.cards[title] = button("", partial(self.file_chosen.emit, path, True), "card")
        card.setAccessibleName(title)
        self._pictures[path] = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        words = column(
            label(title, "strong"),
            label(about, "hint", wrap=True),
            STRETCH,
            margins=(12, 4, 12, 8),
            gap=3,
        )
        card.setLayout(column(self._pictures[path], words, margins=(1, 8, 1, 1), gap=4))
        card.setFixedSize(PICTURE.width() + 2, PICTURE.height() + 82)
        return card

    def _paint_pictures(self) -> None:
        for path, place in self._pictures.items() if self.isVisible() else ():
            place.setPixmap(thumbnail(api.load(path), PICTURE, self.devicePixelRatioF()))
