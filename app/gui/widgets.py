"""Small widgets. Text that goes through these is never taken for markup."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFileDialog,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QWidget,
)

from portwire.gui.icons import icon

STRETCH = None
"""In a row or a column: the space that is left over."""
Margins = int | tuple[int, int, int, int]
AnyWidget = TypeVar("AnyWidget", bound=QWidget)


def styled(widget: AnyWidget, style: str) -> AnyWidget:
    """`style` is a name in the style sheet."""
    widget.setObjectName(style)
    return widget


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = styled(QLabel(), style)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(breakable(text) if wrap else text)
    if wrap:
        made.setMinimumWidth(40)
    return made


def fixed_font() -> QFont:
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    chosen.setPixelSize(12)
    return chosen


def breakable(text: str) -> str:
    """With places to wrap inside long words, such as paths."""
    return re.sub(r"\S{28,}", lambda word: "\u200b".join(re.findall(r".{1,12}", word[0])), text)


class ShortLabel(QLabel):
    """One line that ends in … where it does not fit."""

    def __init__(self, style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(
                self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
            )
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown
            )


def tip(text: str) -> str:
    """For `setToolTip`, which guesses whether its text is HTML."""
    return f'<p style="white-space:pre-wrap">{escape(text)}</p>' if text else ""


def caption(text: str) -> str:
    """For buttons, tabs and menus, where & would mark a shortcut."""
    return text.replace("&", "&&")


def button(text: str, on_click: Callable[[], object], style: str = "") -> QPushButton:
    made = styled(QPushButton(caption(text)), style)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: on_click())
    return made


def tool(icon_name: str, about: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setIconSize(QSize(17, 17))
    made.setToolTip(tip(about))
    made.setAccessibleName(about)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def picture(icon_name: str, tint: str, size: int) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(icon_name, tint))
    made.setIconSize(QSize(size, size))
    made.setFixedSize(size, size)
    made.setStyleSheet("padding: 0; border: none")
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return made


def search_field(placeholder: str) -> QLineEdit:
    made = QLineEdit(placeholderText=placeholder)
    made.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return made


def _box(
    direction: QBoxLayout.Direction,
    parts: tuple[QWidget | QLayout | None, ...],
    margins: Margins,
    gap: int,
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(gap)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: QWidget | QLayout | None, margins: Margins = 0, gap: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margins, gap)


def column(*parts: QWidget | QLayout | None, margins: Margins = 0, gap: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margins, gap)


def frame(layout: QLayout, style: str = "") -> QFrame:
    made = styled(QFrame(), style)
    made.setLayout(layout)
    return made


def bar(layout: QLayout, style: str = "bar") -> QFrame:
    made = frame(layout, style)
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def split(across: bool, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part with its first size and its share of any growth."""
    made = QSplitter(Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical)
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
    for place, (widget, _, stretch) in enumerate(parts):
        made.addWidget(widget)
        made.setStretchFactor(place, stretch)
    made.setSizes([size for _, size, _ in parts])
    return made


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def ask(parent: QWidget, question: str, detail: str, *answers: str) -> str:
    """The chosen answer. The first is the default, and Escape gives the last."""
    box = QMessageBox(parent)
    box.setWindowTitle("Portwire")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{breakable(detail)}")
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next(
        (a for a, made in zip(answers, buttons, strict=True) if made is box.clickedButton()),
        answers[-1],
    )


def follow_in_tab_order(inside: QWidget) -> None:
    """Make Tab follow the layout of the form around a widget. Qt goes by the time of making."""
    while inside.objectName() != "form" and (parent := inside.parentWidget()):
        inside = parent

    def in_order(layout: QLayout | None) -> Iterator[QWidget]:
        for item in filter(None, map(layout.itemAt, range(layout.count())) if layout else ()):
            widget = item.widget()
            if widget and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                yield widget
            else:
                yield from in_order(widget.layout() if widget else item.layout())

    for first, second in pairwise(in_order(inside.layout())):
        QWidget.setTabOrder(first, second)


def ask_where_to_save(
    parent: QWidget, title: str, proposal: Path, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` gives each filter's suffix, which the dialog adds before it checks the name."""
    dialog = QFileDialog(parent, title, str(proposal.parent), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix := next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    dialog.selectFile(proposal.name + suffix * ("." in proposal.name))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
