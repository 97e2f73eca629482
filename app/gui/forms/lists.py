"""The editors for lists: of columns, of words, and of rows such as conditions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from itertools import takewhile
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
)
from shiboken6 import isValid

from portwire.gui.forms.expression import ExpressionField
from portwire.gui.forms.fields import (
    Choice,
    Field,
    Formulas,
    Paragraph,
    Suggesting,
    Surroundings,
    Typed,
    single_field,
)
from portwire.gui.forms.script import ScriptField
from portwire.gui.widgets import (
    STRETCH,
    button,
    column,
    follow_in_tab_order,
    row,
    search_field,
    styled,
    tip,
    tool,
)
from portwire.operators.parameters import Kind, Spec, applies

MOST_LISTED = 500
TICK_HEIGHT = 20
FOR_STRINGS = ("contains", "does_not_contain", "starts_with", "ends_with", "matches")
FOR_NUMBERS = ("lt", "le", "gt", "ge")


class Columns(Field):
    """Ticks. A name that the table lacks, such as a word, can be typed and added with Enter."""

    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.chosen: list[str] = []
        self.search = search_field("Find, or add a name")
        self.search.textChanged.connect(self.show_columns)
        self.search.returnPressed.connect(self._add_typed)
        self.list = styled(QListWidget(), "choices")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemPressed.connect(lambda item: self._toggle(item.text()))
        self.setLayout(column(self.search, self.list, gap=4))
        self.take_input_from(self.list)

    def show_value(self, value: Any) -> None:
        self.chosen = list(map(str, value))
        self.show_columns()

    def show_columns(self) -> None:
        schema, wanted = self.around.schema, self.search.text().lower()
        known = list(dict.fromkeys([*schema.names, *self.chosen]))
        names = [name for name in known if wanted in name.lower()][:MOST_LISTED]
        if names != [self.list.item(place).text() for place in range(self.list.count())]:
            self.list.clear()
            for name in names:
                item = QListWidgetItem(name, self.list)
                item.setSizeHint(QSize(0, TICK_HEIGHT))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        for place, name in enumerate(names):
            item, found = self.list.item(place), schema.find(name)
            item.setCheckState(
                Qt.CheckState.Checked if name in self.chosen else Qt.CheckState.Unchecked
            )
            item.setToolTip(tip(f"{name}: {found.type}, {found.role}" if found else name))
        self.search.setVisible(len(known) > 8 or bool(schema.blocks) or not schema.columns)
        self.setFocusProxy(self.list if self.search.isHidden() else self.search)
        self.list.setVisible(bool(known))
        self.list.setFixedHeight(min(len(known), 9) * TICK_HEIGHT + 12)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if is_space and event.type() == QEvent.Type.KeyPress and (item := self.list.currentItem()):
            self._toggle(item.text())
            return True
        return super().eventFilter(watched, event)

    def _add_typed(self) -> None:
        typed = self.search.text()
        is_clear = self.list.count() == 1 and not self.around.schema.blocks
        if typed:
            self._toggle(self.list.item(0).text() if is_clear else typed)
        self.search.clear()

    def _toggle(self, name: str) -> None:
        self.show_value(
            [n for n in self.chosen if n != name] if name in self.chosen else [*self.chosen, name]
        )
        self.edited.emit(self.chosen)


class WordList(Paragraph):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.text.setPlaceholderText("Words, separated by commas or lines")
        self.text.setFixedHeight(58)

    def value(self) -> object:
        parts = re.split(r"[,\n]", self.text.toPlainText())
        return [word for part in parts if (word := part.strip())]

    def spelled(self, value: Any) -> str:
        return ", ".join(map(str, value))


class Row(QFrame):
    """One entry of a list of rows. Its first field has a line to itself where room is short."""

    edited = Signal()
    removed = Signal()

    def __init__(
        self, specs: tuple[Spec, ...], around: Surroundings, values: Mapping[str, Any]
    ) -> None:
        super().__init__(objectName="row")
        self.around = around
        self.values = {spec.name: values.get(spec.name, spec.default) for spec in specs}
        self.fields = {spec.name: field_for(spec, around) for spec in specs}
        self._suggested_for: str | None = None
        for name, field in self.fields.items():
            field.show_value(self.values[name])
            field.edited.connect(partial(self._on_edit, name))
            if field.spec.kind is Kind.CELL and (entry := field.focusProxy()):
                entry.installEventFilter(self)
        first, *others = self.fields.values()
        remove = tool("close", "Remove", self.removed.emit)
        lines = (
            [row(first, remove, gap=4), row(*others, gap=4)]
            if len(others) > 1
            or specs[-1].kind in (Kind.FILE, Kind.EXPRESSION)
            or specs[0].kind is Kind.INNER_PARAMETER
            else [row(first, *others, remove, gap=4)]
        )
        for field in self.fields.values():
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            for line in lines:  # or a line of text would take all the room from a list beside it
                line.setStretchFactor(field, 1)
            if isinstance(field, Typed):
                field.line.setPlaceholderText(field.spec.label.lower())
        self.setLayout(column(*lines, margins=5, gap=4))
        self._fit_comparisons()
        self._show_applying()

    def show_columns(self) -> None:
        for field in self.fields.values():
            field.show_columns()
        self._fit_comparisons()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Values are fetched only for someone who is about to type one."""
        name = self.values.get("column")
        if (
            event.type() in (QEvent.Type.FocusIn, QEvent.Type.Enter)
            and name
            and name != self._suggested_for
        ):
            self._suggested_for = name
            self.around.suggest(name, self._offer)
        return False

    def _offer(self, values: list[str]) -> None:
        for field in self.fields.values() if isValid(self) else ():
            if isinstance(field, Suggesting) and field.spec.kind is Kind.CELL:
                field.offer(values)

    def _on_edit(self, name: str, value: object) -> None:
        self.values[name] = value
        if name == "column":
            self._fit_comparisons()
        self._show_applying()
        self.edited.emit()

    def _show_applying(self) -> None:
        specs = {name: field.spec for name, field in self.fields.items()}
        for field in (field for field in self.fields.values() if field.spec.when):
            field.setVisible(applies(field.spec, self.values, specs))

    def _fit_comparisons(self) -> None:
        if isinstance(comparator := self.fields.get("comparator"), Choice):
            found = self.around.schema.find(str(self.values["column"]))
            unfit = () if found is None else FOR_NUMBERS if found.type.is_string else FOR_STRINGS
            comparator.offer([option for option in comparator.spec.choices if option not in unfit])


class Rows(Field):
    def __init__(self, spec: Spec, around: Surroundings) -> None:
        super().__init__(spec, around)
        self.rows: list[Row] = []
        self.is_the_point = False
        """Then an empty list shows a blank row, which counts once it is edited."""
        self.blank: Row | None = None
        self.add = button("+ Add", self._add_new, "link")
        self._list = column(gap=4)
        self.setLayout(column(self._list, row(self.add, STRETCH), gap=2))
        self.setFocusProxy(self.add)

    def show_value(self, value: Any) -> None:
        if value != self._value():
            for old in list(self.rows):
                self._drop(old)
            for values in value:
                self._append(values if isinstance(values, Mapping) else {})
        if self.is_the_point and not self.rows:
            self._append({})
            self.blank = self.rows[0]
            self.setFocusProxy(next(iter(self.blank.fields.values())))

    def show_columns(self) -> None:
        for entry in self.rows:
            entry.show_columns()

    def _value(self) -> list[dict[str, Any]]:
        return [dict(entry.values) for entry in self.rows if entry is not self.blank]

    def _append(self, values: Mapping[str, Any]) -> None:
        self.rows.append(entry := Row(self.spec.fields, self.around, values))
        entry.edited.connect(self._on_edit)
        entry.removed.connect(partial(self._drop, entry))
        entry.removed.connect(entry.edited)
        for field in entry.fields.values():
            if isinstance(field, ExpressionField):
                field.earlier = partial(self._formulas_above, entry, field.spec.name)
        self._list.addWidget(entry)

    def _formulas_above(self, entry: Row, expression: str) -> Formulas:
        """A row's first field names the column that its expression makes."""
        name = self.spec.fields[0].name
        above = takewhile(lambda other: other is not entry, self.rows)
        return [(str(other.values[name]), str(other.values[expression])) for other in above]

    def _on_edit(self) -> None:
        self.blank = None
        self.edited.emit(self._value())

    def _add_new(self) -> None:
        if not self.blank:
            self._append({})
        follow_in_tab_order(self)
        next(iter(self.rows[-1].fields.values())).setFocus()
        self._on_edit()

    def _drop(self, entry: Row) -> None:
        self.setFocusProxy(self.add)
        self.blank = None
        self.rows.remove(entry)
        self._list.removeWidget(entry)
        entry.hide()
        entry.deleteLater()


def field_for(spec: Spec, around: Surroundings) -> Field:
    lists: dict[Kind, type[Field]] = {
        Kind.COLUMNS: Columns,
        Kind.WORDS: WordList,
        Kind.ROWS: Rows,
        Kind.EXPRESSION: ExpressionField,
        Kind.SCRIPT: ScriptField,
    }
    return lists[spec.kind](spec, around) if spec.kind in lists else single_field(spec, around)
