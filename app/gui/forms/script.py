"""The editor for a script, in the form and in its own window. What is typed here is trusted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QPushButton

from portwire.engine.problem import Problem
from portwire.gui.forms.code import CodeEditor
from portwire.gui.forms.fields import Field, Surroundings
from portwire.gui.problems import ProblemCards
from portwire.gui.widgets import STRETCH, button, column, label, row
from portwire.operators.parameters import Spec
from portwire.operators.scripting.trust import is_trusted, trust
from portwire.ports.errors import PortwireError

KEYS = "Tab and Shift+Tab indent. Ctrl+/ turns lines into comments, and back."


class ScriptField(Field):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.editor = CodeEditor()
        self.editor.setFixedHeight(210)
        self.large: ScriptWindow | None = None
        self._text = self._shown = ""
        """As the process has it, and as the editor spells that."""
        self._is_loading = False
        self._foreign: set[int] = set()
        """The untrusted texts that stood here. Undo may bring one back, and that is no typing."""
        self._problems: Sequence[Problem] = ()
        self._failure = label("", "hint", wrap=True)
        self.editor.textChanged.connect(self._on_typing)
        enlarge = button("Open in a larger window", self.enlarge, "link")
        self.setLayout(column(self.editor, enlarge, self._failure, gap=2))
        self._failure.hide()
        self.take_input_from(self.editor)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Unlike other fields, it undoes its own typing, step by step."""
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        text = self.editor.document()
        has_steps = text.isUndoAvailable() or text.isRedoAvailable()
        return not has_steps and super().eventFilter(watched, event)

    def show_value(self, value: Any) -> None:
        if str(value) != self._text:
            self._is_loading = True
            self.editor.setPlainText(str(value))
            self._text, self._shown = str(value), self.editor.code
            if self.large:
                self.large.editor.setPlainText(self._shown)
            self._is_loading = False

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self._problems = problems
        line = next((p.line for p in problems if p.line and p.parameter == self.spec.name), None)
        self.editor.mark(line)
        if self.large:
            self.large.editor.mark(line)
            self.large.cards.show_problems(problems)

    def enlarge(self) -> None:
        self.large = window = ScriptWindow(self)
        window.editor.setPlainText(self._shown)
        window.editor.go_to(self.editor.textCursor().blockNumber() + 1)
        window.editor.textChanged.connect(self._on_typing_in_window)
        window.finished.connect(self._on_closed)
        window.open()
        self.show_problems(self._problems)

    def _on_closed(self) -> None:
        if self.large:
            self.editor.go_to(self.large.editor.textCursor().blockNumber() + 1)
            self.editor.mark(self.large.editor.marked_line)
            self.large.deleteLater()
        self.large = None

    def _on_typing_in_window(self) -> None:
        if self.large and not self._is_loading and (new := self.large.editor.code) != self._shown:
            self._is_loading = True
            self.editor.setPlainText(new)
            self._is_loading = False
            self._on_typing()

    def _on_typing(self) -> None:
        if self._is_loading or (new := self.editor.code) == self._shown:  # or only colours changed
            return
        if not (is_own := is_trusted(self._text)):
            self._foreign.add(hash(self._shown))
        self._text = self._shown = new
        self._failure.hide()
        try:
            starts_afresh = len(new.strip()) <= 1
            if starts_afresh or (is_own and hash(new) not in self._foreign):
                trust(new)
        except PortwireError as error:
            self._failure.setText(str(error))
            self._failure.show()
        self.edited.emit(new)


class ScriptWindow(QDialog):
    def __init__(self, field: ScriptField) -> None:
        super().__init__(field)
        self.setWindowTitle(field.spec.label)
        self.editor = CodeEditor()
        self.editor.setAccessibleName(field.spec.label)
        self.cards = ProblemCards(field.around.fix)
        run, stop = field.around.run, field.around.stop
        buttons = button("Run", run, "primary"), button("Stop", stop), button("Close", self.accept)
        footer = row(label(KEYS, "hint"), STRETCH, *buttons)
        layout = column(self.editor, self.cards, footer, margins=14, gap=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for part in self.findChildren(QPushButton):
            part.setAutoDefault(False)
        QShortcut(QKeySequence(Qt.Key.Key_F5), self).activated.connect(run)
        self.resize(field.window().size() * 0.8)
        self.editor.setFocus()
