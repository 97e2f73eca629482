"""The editor for an expression: it completes names, previews values and marks the error."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel, QTextCharFormat
from PySide6.QtWidgets import QCompleter, QStyledItemDelegate, QTextEdit
from shiboken6 import isValid

from portwire.engine.views import Trial
from portwire.gui.forms.fields import Formulas, Paragraph, Surroundings
from portwire.gui.forms.highlighting import in_utf16
from portwire.gui.theme import colour
from portwire.gui.widgets import breakable, column, label, styled, tip
from portwire.operators.expressions.vocabulary import CONSTANTS, FUNCTIONS, column_reference
from portwire.operators.parameters import Spec

TRIAL_DELAY_MS = 200
INSERTED = Qt.ItemDataRole.UserRole
_BEING_TYPED = re.compile(r"\[[^\[\]\n]*$|(?<![\w.{])[^\W\d]\w*$")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_ACCEPTING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class ExpressionField(Paragraph):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        self.outcome = label("", "hint", wrap=True)
        super().__init__(spec, around)
        self.earlier: Callable[[], Formulas] = list
        """In a list of formulas, those above, whose columns this one may use."""
        self.text.setFixedHeight(66)
        self.text.setPlaceholderText("Expression. Ctrl+Space lists columns and functions.")
        self._names = QStandardItemModel(self)
        self.completer = QCompleter(self._names, self, maxVisibleItems=10)
        self.completer.setWidget(self.text)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        popup = self.completer.popup()
        assert popup
        self.popup = styled(popup, "completions")
        self.popup.setItemDelegate(QStyledItemDelegate(self))
        self.popup.installEventFilter(self)
        self.popup.clicked.connect(self._insert)
        self._timer = QTimer(self, singleShot=True, interval=TRIAL_DELAY_MS)
        self._timer.timeout.connect(self._try)
        self.text.document().contentsChanged.connect(self._timer.start)
        self.text.textChanged.connect(self._offer)
        self.outcome.hide()

    def lay_out(self) -> None:
        self.setLayout(column(self.text, self.outcome, gap=3))
        self.take_input_from(self.text)

    def show_columns(self) -> None:
        self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _ACCEPTING and self.popup.isVisible():
                self._insert(self.popup.currentIndex())
                return True
            if event.key() == Qt.Key.Key_Space and event.modifiers() & (
                # Meta is the Ctrl key of a Mac, whose ⌘Space belongs to the system.
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
            ):
                self._offer(asked=True)
                return True
        return super().eventFilter(watched, event)

    def _being_typed(self) -> str | None:
        """The start of a name just before the cursor. None inside quotes."""
        cursor = self.text.textCursor()
        cursor.setPosition(0, cursor.MoveMode.KeepAnchor)
        before = _QUOTED.sub(" ", cursor.selectedText())
        found = _BEING_TYPED.search(before[-200:])
        return None if '"' in before else found[0] if found else ""

    def _offer(self, asked: bool = False) -> None:
        typed = self._being_typed()
        self._names.clear()
        if typed or (asked and typed is not None):
            for shown, inserted, about in self._completions(typed):
                item = QStandardItem(shown)
                item.setData(inserted, INSERTED)
                item.setToolTip(tip(about))
                self._names.appendRow(item)
        if not self._names.rowCount():
            self.popup.hide()
            return
        self.completer.complete()
        self.popup.setCurrentIndex(self.popup.model().index(0, 0))

    def _completions(self, typed: str) -> list[tuple[str, str, str]]:
        """What is shown, what is inserted and its help; columns first."""
        wanted = typed.removeprefix("[").lower()
        found = [
            (c.name, column_reference(c.name), f"A column: {c.type}")
            for c in self.around.schema.columns
            if re.search(rf"(?<![^\W_]){re.escape(wanted)}", c.name.lower())
        ]
        if not typed.startswith("["):
            calls = [(form, form.partition("(")[0] + "(", does) for form, does in FUNCTIONS.items()]
            constants = [(name, name, "A constant") for name in CONSTANTS]
            found += [entry for entry in calls + constants if entry[1].lower().startswith(wanted)]
        return [] if any(inserted == typed for _, inserted, _ in found) else found

    def _insert(self, chosen: QModelIndex) -> None:
        inserted, cursor = chosen.data(INSERTED), self.text.textCursor()
        cursor.movePosition(
            cursor.MoveOperation.PreviousCharacter,
            cursor.MoveMode.KeepAnchor,
            len(self._being_typed() or ""),
        )
        cursor.insertText(inserted or cursor.selectedText())
        self.popup.hide()

    def _try(self) -> None:
        text = self.text.toPlainText()
        if text.strip():
            self.around.try_expression(text, self.earlier(), partial(self._show_trial, text))
        else:
            self._show_trial(text, Trial(""))

    def _show_trial(self, text: str, trial: Trial) -> None:
        if not isValid(self) or text != self.text.toPlainText():
            return
        self.outcome.setText(breakable(trial.said))
        self.outcome.setVisible(bool(trial.said) and trial.error_at is None)
        self.text.setToolTip(tip(trial.said * (trial.error_at is not None)))
        self.text.setExtraSelections(
            [] if trial.error_at is None else [self._mark(text, trial.error_at)]
        )

    def _mark(self, text: str, place: int) -> QTextEdit.ExtraSelection:
        """The word at that place. Where the text ends too soon, its last character."""
        start = min(place, len(text.rstrip()) - 1)
        word = re.match(r"\[[^\]]*\]|\w+|.", text[start:], re.DOTALL)
        cursor, style = self.text.textCursor(), QTextCharFormat()
        cursor.setPosition(in_utf16(text[:start]))
        cursor.setPosition(
            in_utf16(text[:start] + (word[0] if word else "")), cursor.MoveMode.KeepAnchor
        )
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(colour("error"))
        style.setBackground(colour("error", 0.18))
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, style
        return mark
