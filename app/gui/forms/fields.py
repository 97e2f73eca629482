"""The editors for single values. Each reports what the user does, and nothing else."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QStyledItemDelegate,
    QWidget,
)

from portwire.engine.problem import Problem
from portwire.engine.views import Trial
from portwire.gui import OBJECT
from portwire.gui.widgets import row, tool
from portwire.operators.access.formats import COMPRESSIONS, SUFFIXES
from portwire.operators.parameters import PATHS, Kind, Spec
from portwire.ports.errors import Fix
from portwire.ports.schema import Schema
from portwire.process.labels import option_label

_PATTERNS = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ".txt", ".zip", *COMPRESSIONS))
DATA_FILES = f"Data files ({_PATTERNS});;All files (*)"
COLUMN_KINDS = (Kind.COLUMN, Kind.SECOND_COLUMN)
Formulas = list[tuple[str, str]]
"""The names and expressions of new columns."""


@dataclass
class Surroundings:
    """What a form's editors know of the process around them."""

    schema: Schema = field(default_factory=Schema)
    second_schema: Schema = field(default_factory=Schema)
    inner_parameters: Sequence[str] = ()
    is_cramped: bool = False
    """Help then shows as tooltips."""
    choose_file: Callable[[Kind, Sequence[str]], str] = lambda kind, patterns: ""
    suggest: Callable[[str, Callable[[list[str]], None]], None] = lambda column, deliver: None
    try_expression: Callable[[str, Formulas, Callable[[Trial], None]], None] = lambda *_: None
    fix: Callable[[Problem, Fix], None] = lambda *_: None
    run: Callable[[], None] = lambda: None
    stop: Callable[[], None] = lambda: None


def ask_for_path(
    parent: QWidget, folder: Path, kind: Kind = Kind.FILE, patterns: Sequence[str] = ()
) -> str:
    """Without `patterns` such as `*.py`, it lists data files."""
    if kind is Kind.FOLDER:
        return QFileDialog.getExistingDirectory(parent, "Choose a folder", str(folder))
    ask = QFileDialog.getOpenFileName if kind is Kind.FILE else QFileDialog.getSaveFileName
    hide_patterns = QFileDialog.Option.HideNameFilterDetails
    kinds = f"Matching files ({' '.join(patterns)});;All files (*)" if patterns else DATA_FILES
    return ask(parent, "Choose a file", str(folder), kinds, options=hide_patterns)[0]


class Field(QWidget):
    edited = Signal(OBJECT)

    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__()
        self.spec, self.around = spec, around

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_columns(self) -> None:
        """The schema changed."""

    def show_problems(self, problems: Sequence[Problem]) -> None:
        """All of the operator's. Their cards are the form's business."""

    def hold(self, main: QWidget, *others: QWidget) -> None:
        self.setLayout(row(main, *others, gap=4))
        self.take_input_from(main)

    def take_input_from(self, widget: QWidget) -> None:
        self.setFocusProxy(widget)
        widget.setAccessibleName(self.spec.label)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QComboBox):
            event.ignore()  # scrolling the form must not change a value
            return True
        # Undo belongs to the process, not to the text in one field.
        undoing = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        is_override = event.type() == QEvent.Type.ShortcutOverride
        return is_override and isinstance(event, QKeyEvent) and any(map(event.matches, undoing))


class Switch(Field):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.box = QCheckBox(spec.label)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.hold(self.box)

    def show_value(self, value: Any) -> None:
        self.box.setChecked(value is True)


class Typed(Field):
    """Text or a number. What is no number is kept as typed: it may be a macro, or get an error."""

    def __init__(self, spec: Spec, around: Surroundings, *beside: QWidget) -> None:
        super().__init__(spec, around)
        self.line = QLineEdit(maxLength=2**30)
        self.line.textEdited.connect(lambda text: self.edited.emit(self._parsed(text)))
        self.hold(self.line, *beside)

    def show_value(self, value: Any) -> None:
        if self._parsed(self.line.text()) != value:
            self.line.setText(f"{value:.15g}" if isinstance(value, float) else str(value))
            if self.spec.kind not in PATHS:  # of a path, the end says most
                self.line.setCursorPosition(0)

    def _parsed(self, text: str) -> object:
        with suppress(ValueError):
            if self.spec.kind is Kind.INTEGER:
                return int(text)
            if self.spec.kind is Kind.NUMBER and math.isfinite(float(text)):
                return float(text)
        return text


class Paragraph(Field):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setFixedHeight(130)
        self.text.textChanged.connect(lambda: self.edited.emit(self.value()))
        self.lay_out()

    def lay_out(self) -> None:
        self.hold(self.text)

    def value(self) -> object:
        return self.text.toPlainText()

    def spelled(self, value: Any) -> str:
        return str(value)

    def show_value(self, value: Any) -> None:
        if value != self.value():
            with QSignalBlocker(self.text):
                self.text.setPlainText(self.spelled(value))


class FilePath(Typed):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        self.browse = tool(
            "open", "Choose a folder" if spec.kind is Kind.FOLDER else "Choose a file", self._choose
        )
        super().__init__(spec, around, self.browse)

    def _choose(self) -> None:
        if path := self.around.choose_file(self.spec.kind, self.spec.choices):
            self.show_value(path)
            self.edited.emit(path)


class Choice(Field):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.combo = _combo()
        self.offer(spec.choices)
        self.combo.activated.connect(lambda _: self.edited.emit(self.combo.currentData()))
        self.hold(self.combo)

    def offer(self, options: Sequence[str]) -> None:
        current = self.combo.currentData()
        self.combo.clear()
        for option in options:
            self.combo.addItem(option_label(option), option)
        if current is not None:
            self.show_value(current)

    def show_value(self, value: Any) -> None:
        if self.combo.findData(str(value)) < 0:
            self.combo.addItem(str(value), str(value))
        self.combo.setCurrentIndex(self.combo.findData(str(value)))


class Suggesting(Field):
    """Any text, with a list to pick from: columns, a column's values, or the parameter's own."""

    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.combo = _combo()
        self.combo.setEditable(True)
        self.combo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        completer, line = self.combo.completer(), self.combo.lineEdit()
        assert completer and line
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        line.setPlaceholderText(
            {
                **dict.fromkeys(COLUMN_KINDS, "column"),
                Kind.CELL: "value",
                Kind.INNER_PARAMETER: "parameter",
            }.get(spec.kind, "automatic" * (not spec.default))
        )
        line.textEdited.connect(self.edited.emit)
        self.combo.textActivated.connect(self.edited.emit)
        self.hold(self.combo)
        self.offer(spec.choices)
        self.show_columns()

    def offer(self, options: Sequence[str]) -> None:
        line = self.combo.lineEdit()
        if line and list(options) != [self.combo.itemText(i) for i in range(self.combo.count())]:
            # They may arrive while the user types, who must not lose their place or selection.
            text, cursor = line.text(), line.cursorPosition()
            ends = (line.selectionStart(), line.selectionEnd())
            anchor = sum(ends) - cursor if line.hasSelectedText() else cursor
            self.combo.clear()
            self.combo.addItems(list(options))
            self.combo.setCurrentIndex(self.combo.findText(text))
            line.setText(text)
            line.setCursorPosition(anchor)
            line.setSelection(anchor, cursor - anchor)

    def show_columns(self) -> None:
        if self.spec.kind is Kind.COLUMN:
            self.offer(self.around.schema.names)
        elif self.spec.kind is Kind.SECOND_COLUMN:
            self.offer(self.around.second_schema.names)
        elif self.spec.kind is Kind.INNER_PARAMETER:
            self.offer(self.around.inner_parameters)

    def show_value(self, value: Any) -> None:
        if self.combo.currentText() != str(value) and (line := self.combo.lineEdit()):
            self.combo.setCurrentIndex(self.combo.findText(str(value)))
            line.setText(str(value))
            line.setCursorPosition(0)


def _combo() -> QComboBox:
    combo = QComboBox(maxVisibleItems=16, minimumContentsLength=3)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    combo.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    combo.setItemDelegate(QStyledItemDelegate(combo))  # the one that follows the style sheet
    return combo


def single_field(spec: Spec, around: Surroundings) -> Field:
    if spec.kind in (*COLUMN_KINDS, Kind.CELL, Kind.INNER_PARAMETER) or (
        spec.kind is Kind.TEXT and spec.choices
    ):
        return Suggesting(spec, around)
    kinds: dict[Kind, type[Field]] = {
        Kind.SWITCH: Switch,
        Kind.CHOICE: Choice,
        **dict.fromkeys(PATHS, FilePath),
        Kind.LINES: Paragraph,
    }
    return kinds.get(spec.kind, Typed)(spec, around)
