"""A form, generated from the parameters' descriptions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from portwire.engine.problem import Problem
from portwire.gui import OBJECT
from portwire.gui.forms.fields import Field, Surroundings, Typed
from portwire.gui.forms.lists import Rows, field_for
from portwire.gui.icons import icon
from portwire.gui.problems import ProblemCards
from portwire.gui.widgets import STRETCH, button, column, follow_in_tab_order, label, tip
from portwire.operators.parameters import Kind, Spec, applies
from portwire.ports.errors import Fix
from portwire.ports.schema import Schema

_LISTS = (Kind.COLUMNS, Kind.WORDS, Kind.ROWS)
_LEADING = (Kind.CHOICE, Kind.COLUMNS)
"""A list that opens a form, or follows just one such field, is what its box is there for."""


class Entry(QWidget):
    """One parameter: its label, its editor, its help and its problems."""

    edited = Signal(OBJECT)

    def __init__(
        self, spec: Spec, around: Surroundings, on_fix: Callable[[Problem, Fix], None]
    ) -> None:
        super().__init__()
        self.spec, self.around = spec, around
        self.field: Field = field_for(spec, around)
        self.field.edited.connect(self.edited)
        self.as_text: Typed | None = None
        """Stands in where a switch, a choice or a list is given by a macro."""
        self.title = label(spec.label, wrap=True)
        self.cards = ProblemCards(on_fix)
        hint = label(spec.help, "hint", wrap=True)
        hint.setContentsMargins(24 * (spec.kind is Kind.SWITCH), 0, 0, 0)
        self._layout = column(self.title, self.field, self.cards, hint, gap=3)
        self.setLayout(self._layout)
        hint.setVisible(bool(spec.help) and not around.is_cramped)
        self.setToolTip(tip(spec.help * around.is_cramped))
        if spec.kind in (Kind.SWITCH, Kind.CHOICE, *_LISTS):
            self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            self.customContextMenuRequested.connect(self._offer_macro)

    @property
    def awaits_input(self) -> bool:
        return not self.cards.isHidden() or bool(isinstance(self.field, Rows) and self.field.blank)

    def show_value(self, value: Any) -> None:
        kind = self.spec.kind
        is_text = (
            (kind is Kind.SWITCH and not isinstance(value, bool))
            or (kind is Kind.CHOICE and "%{" in str(value))
            or (kind in _LISTS and not isinstance(value, list))
        )
        if is_text and not self.as_text:
            self.as_text = Typed(self.spec, self.around)
            self.as_text.edited.connect(self.edited)
            self._layout.insertWidget(1, self.as_text)
        (self.as_text if is_text and self.as_text else self.field).show_value(value)
        if self.as_text:
            self.as_text.setVisible(is_text)
        self.field.setVisible(not is_text)
        self.title.setVisible(is_text or kind is not Kind.SWITCH)

    def _offer_macro(self, position: QPoint) -> None:
        def use(value: object) -> None:
            self.show_value(value)
            self.edited.emit(value)

        menu = QMenu(self)
        menu.addAction("Set by a macro", lambda: use(f"%{{{self.spec.name}}}"))
        menu.addAction("Reset to the default", lambda: use(self.spec.default))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.mapToGlobal(position))


class Form(QFrame):
    edited = Signal(str, OBJECT)

    def __init__(
        self,
        specs: Mapping[str, Spec],
        around: Surroundings,
        on_fix: Callable[[Problem, Fix], None] = lambda *_: None,
    ) -> None:
        super().__init__(objectName="form")
        self.specs, self.around = specs, around
        self.values: dict[str, Any] = {}
        self._guesses: Mapping[str, object] = {}
        self.is_unfolded = False
        self.cards = ProblemCards(on_fix)
        self.entries: dict[str, Entry] = {}
        """Made when first shown, which keeps long forms quick."""
        self._on_fix = on_fix
        self.more = button("", self._toggle_rare, "link")
        self._order = sorted(specs, key=lambda name: specs[name].rare)
        self._layout = column(self.cards, self.more, STRETCH, margins=(12, 10, 12, 12), gap=11)
        self.setLayout(self._layout)

    def show_values(self, values: Mapping[str, Any]) -> None:
        """A value that the form itself reported is not written back into its editor."""
        earlier = self.values
        self.values = {name: values.get(name, spec.default) for name, spec in self.specs.items()}
        for name, entry in self.entries.items():
            if self.values[name] != earlier[name]:
                entry.show_value(self.values[name])
        self._arrange()

    def show_schema(self, schema: Schema, second: Schema) -> None:
        if (schema, second) != (self.around.schema, self.around.second_schema):
            self.around.schema, self.around.second_schema = schema, second
            for entry in self.entries.values():
                entry.field.show_columns()

    def show_guesses(self, guesses: Mapping[str, object]) -> None:
        """Once a file is found to be Parquet, say, the parameters for CSV go."""
        if guesses != self._guesses:
            self._guesses = guesses
            self._arrange()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        """Each beside its field, where that is on show; the others at the top."""
        rare = {name for name, spec in self.specs.items() if spec.rare}
        if any(p.severity == "error" and p.parameter in rare for p in problems):
            self.is_unfolded = True
            self._arrange()
        beside = {name for name, entry in self.entries.items() if not entry.isHidden()}
        for name, entry in self.entries.items():
            entry.field.show_problems(problems)
            entry.cards.show_problems(
                [p for p in problems if p.parameter == name and name in beside]
            )
        self.cards.show_problems([p for p in problems if p.parameter not in beside])

    def focus_first(self) -> None:
        """Of the fields that wait for the user, or else of all."""
        made = (self.entries[name] for name in self._order if name in self.entries)
        shown = (entry for entry in made if not entry.isHidden())
        if entry := max(shown, key=lambda entry: entry.awaits_input, default=None):
            entry.field.setFocus(Qt.FocusReason.TabFocusReason)  # which selects its text

    def _on_edit(self, name: str, value: object) -> None:
        self.values[name] = value
        self._arrange()
        self.edited.emit(name, value)

    def _toggle_rare(self) -> None:
        self.is_unfolded = not self.is_unfolded
        self._arrange()

    def _arrange(self) -> None:
        applying = [name for name in self._order if self._applies(name)]
        rare = [name for name in applying if self.specs[name].rare]
        made = len(self.entries)
        for name in self._order:
            is_shown = name in applying and (self.is_unfolded or name not in rare)
            if is_shown and name not in self.entries:
                self._make(name)
            if name in self.entries:
                self.entries[name].setVisible(is_shown)
        if len(self.entries) > made:
            follow_in_tab_order(self)
        changed = sum(self.values[name] != self.specs[name].default for name in rare)
        self.more.setText("More parameters" + f" ({changed} changed)" * bool(changed))
        self.more.setIcon(icon("down" if self.is_unfolded else "right", "accent"))
        self.more.setVisible(bool(rare))

    def _applies(self, name: str) -> bool:
        """Where a macro decides, all that it might call for is shown."""
        by_macro = any("%{" in str(self.values[other]) for other in self.specs[name].when)
        untouched = {n for n, spec in self.specs.items() if self.values[n] == spec.default}
        guessed = {n: guess for n, guess in self._guesses.items() if n in untouched}
        return by_macro or (
            applies(self.specs[name], self.values, self.specs)
            and (
                name not in untouched
                or applies(self.specs[name], self.values | guessed, self.specs)
            )
        )

    def _make(self, name: str) -> None:
        entry = self.entries[name] = Entry(self.specs[name], self.around, self._on_fix)
        before = [
            self.entries[other]
            for other in self._order[: self._order.index(name)]
            if other in self.entries
        ]
        self._layout.insertWidget(1 + len(before) + self.specs[name].rare, entry)
        if isinstance(entry.field, Rows) and not entry.spec.rare:
            ahead = [other.spec for other in before if not other.isHidden()]
            entry.field.is_the_point = len(ahead) < 2 and all(s.kind in _LEADING for s in ahead)
        entry.show_value(self.values[name])
        entry.edited.connect(partial(self._on_edit, name))
