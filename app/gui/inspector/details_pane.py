"""One row in full. The text is put in as text, never as HTML."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QMouseEvent,
    QTextCharFormat,
    QTextCursor,
    QTextLength,
    QTextTableFormat,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from portwire.engine.views import Details, Passage, Style
from portwire.gui import OBJECT
from portwire.gui.theme import colour, font, theme
from portwire.gui.widgets import STRETCH, ShortLabel, column, row, tool

# The colours of the text and behind it.
_LOOKS: dict[Style, tuple[str, str | None]] = {
    "plain": ("ink", None),
    "muted": ("muted", None),
    "heading": ("ink", None),
    "token": ("ink", "rule"),
    "marked": ("ink", "marked"),
    "removed": ("error", "error_soft"),
    "added": ("ink", "good_soft"),
    "word": ("accent", "accent_soft"),
}


class _Text(QTextEdit):
    word_chosen = Signal(str, OBJECT)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_word = self.anchorAt(event.position().toPoint())
        shape = Qt.CursorShape.PointingHandCursor if is_word else Qt.CursorShape.IBeamCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        word = self.anchorAt(event.position().toPoint())
        if word and event.button() == Qt.MouseButton.LeftButton:
            self.word_chosen.emit(word, None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if word := self.anchorAt(event.pos()):
            self.word_chosen.emit(word, event.globalPos())
        else:
            super().contextMenuEvent(event)


class DetailsPane(QFrame):
    def __init__(self, can_close: bool = True) -> None:
        super().__init__(objectName="panel")
        self.details = Details("")
        self.title = ShortLabel("strong")
        self.text = _Text(readOnly=True, accessibleName="Row in full", mouseTracking=True)
        self.word_chosen = self.text.word_chosen
        """With the place for its menu, after a right click."""
        closer = [tool("close", "Close", self.hide)] if can_close else []
        heading = row(self.title, STRETCH, *closer, margins=(10, 4 if can_close else 8, 4, 0))
        self.setLayout(column(heading, self.text, gap=0))
        theme.changed.connect(self._repaint)
        self.hide()

    def show_details(self, details: Details) -> None:
        self.details = details
        self.title.setText(details.title)
        self._repaint()
        self.show()

    def _repaint(self) -> None:
        details, document = self.details, self.text.document()
        document.clear()
        document.setDocumentMargin(8)
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        spaced = cursor.blockFormat()
        spaced.setLineHeight(4, spaced.LineHeightTypes.LineDistanceHeight.value)
        cursor.setBlockFormat(spaced)
        _write(cursor, details.lead)
        if details.lines:
            shape = QTextTableFormat()
            shape.setBorder(0)
            shape.setCellPadding(3)
            shape.setColumnWidthConstraints(
                [QTextLength(QTextLength.Type.PercentageLength, w) for w in details.widths]
            )
            table = cursor.insertTable(len(details.lines), len(details.widths), shape)
            for down, line in enumerate(details.lines):
                for across, passage in enumerate(line):
                    _write(table.cellAt(down, across).firstCursorPosition(), passage)
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)


def _write(cursor: QTextCursor, passage: Passage) -> None:
    looks = {style: _look(style) for style in {style for _, style in passage}}
    for text, style in passage:
        if style == "word":
            looks[style].setAnchor(True)
            looks[style].setAnchorHref(text.strip())
        cursor.insertText(text, looks[style])


def _look(style: Style) -> QTextCharFormat:
    look, (ink, behind) = QTextCharFormat(), _LOOKS[style]
    look.setFont(font(12, bold=style == "heading"))
    look.setForeground(colour(ink))
    look.setFontStrikeOut(style == "removed")
    if behind:
        look.setBackground(colour(behind))
    return look
