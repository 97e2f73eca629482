"""A text field for Python: line numbers, indentation, and a mark on the line that failed."""

from __future__ import annotations

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from portwire.gui.forms.highlighting import PythonColours
from portwire.gui.theme import colour, theme
from portwire.gui.widgets import fixed_font

INDENT = "    "
_ENDS_BLOCK = re.compile(r"\s*(return|raise|pass|break|continue)\b[^(\[{]*$")
_OWN_KEYS = (Qt.Key.Key_Slash, Qt.Key.Key_Escape)
"""The window has shortcuts with these too."""
Move, Mode = QTextCursor.MoveOperation, QTextCursor.MoveMode


class CodeEditor(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.marked_line: int | None = None
        self._numbers = _LineNumbers(self)
        self.setFont(fixed_font())
        self._colours = PythonColours(self.document())
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(INDENT))
        self.blockCountChanged.connect(self._make_room)
        self.updateRequest.connect(self._repaint_numbers)
        theme.changed.connect(self._paint_mark)
        self._make_room()

    @property
    def code(self) -> str:
        """Not `toPlainText`, which would change the no-break spaces in a string."""
        return self.document().toRawText().replace("\u2029", "\n")

    def mark(self, line: int | None) -> None:
        """It scrolls there, unless the user is typing."""
        is_new, self.marked_line = line != self.marked_line, line
        self._paint_mark()
        if line and is_new and not self.hasFocus():
            self.go_to(line)

    def go_to(self, line: int) -> None:
        self.setTextCursor(self._cursor_at(line))
        self.centerCursor()

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() in _OWN_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        start = QTextCursor(cursor)
        start.setPosition(cursor.selectionStart())
        start.movePosition(Move.StartOfBlock, Mode.KeepAnchor)
        before = start.selectedText()
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Escape and self.window().windowType() != Qt.WindowType.Dialog:
            self.focusNextChild()  # since Tab indents
        elif key == Qt.Key.Key_Backtab or (key == Qt.Key.Key_Tab and has_shift):
            self._change_lines(lambda line: re.sub(r"^( {1,4}|\t)", "", line))
        elif key == Qt.Key.Key_Tab and cursor.hasSelection():
            self._change_lines(lambda line: line and INDENT + line)
        elif key == Qt.Key.Key_Tab:
            self.insertPlainText("\t" if "\t" in before else INDENT[len(before) % len(INDENT) :])
        elif key == Qt.Key.Key_Slash and has_control:
            self._toggle_comment()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.insertPlainText("\n" + _indent_after(before))
            self.ensureCursorVisible()
        elif key == Qt.Key.Key_Backspace and set(before) == {" "} and not cursor.hasSelection():
            cursor.movePosition(Move.Left, Mode.KeepAnchor, (len(before) - 1) % len(INDENT) + 1)
            cursor.removeSelectedText()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def _selected_lines(self) -> QTextCursor:
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        cursor.setPosition(self.document().findBlock(start).position())
        cursor.setPosition(max(end - 1, start), Mode.KeepAnchor)
        cursor.movePosition(Move.EndOfBlock, Mode.KeepAnchor)
        return cursor

    def _change_lines(self, change: Callable[[str], str]) -> None:
        cursor, had_selection = self._selected_lines(), self.textCursor().hasSelection()
        start = cursor.selectionStart()
        cursor.insertText("\n".join(map(change, cursor.selectedText().split("\u2029"))))
        if had_selection:
            cursor.setPosition(start, Mode.KeepAnchor)
        self.setTextCursor(cursor)

    def _toggle_comment(self) -> None:
        lines = [line.strip() for line in self._selected_lines().selectedText().split("\u2029")]
        is_comment = all(line.startswith("#") for line in lines if line)
        pattern, new = (r"^(\s*)# ?", r"\1") if is_comment else (r"^(\s*)(?=\S)", r"\1# ")
        self._change_lines(lambda line: re.sub(pattern, new, line))

    def _cursor_at(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(min(line, self.blockCount()) - 1))

    def _paint_mark(self) -> None:
        marks = []
        if self.marked_line:
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = self._cursor_at(self.marked_line)
            mark.format.setBackground(colour("error", 0.16))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections(marks)
        self._repaint_numbers()

    def _repaint_numbers(self, *_: object) -> None:
        self._numbers.update()

    def _make_room(self, *_: object) -> None:
        width = self.fontMetrics().horizontalAdvance(str(max(self.blockCount(), 10))) + 6
        self.setViewportMargins(width, 0, 0, 0)
        area = self.viewport().geometry()
        self._numbers.setGeometry(QRect(area.left() - width, area.top(), width, area.height()))


class _LineNumbers(QWidget):
    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, block = self._editor, self._editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(editor.font())
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                number = block.blockNumber() + 1
                painter.setPen(colour("error" if number == editor.marked_line else "faint"))
                area = QRectF(0, top, self.width() - 5, editor.fontMetrics().height() + 1)
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(number))
                block = block.next()


def _indent_after(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    step = "\t" if "\t" in indent else INDENT
    if line.rstrip().endswith((":", "(", "[", "{")) and not line.lstrip().startswith("#"):
        return indent + step
    return indent.removesuffix(step) if _ENDS_BLOCK.match(line) else indent
