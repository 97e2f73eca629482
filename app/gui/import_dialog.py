"""Retrieve's settings beside a live preview of the table that they give."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from portwire.engine.problem import Problem
from portwire.engine.views import FilePreview
from portwire.gui.forms.fields import Choice, Suggesting, Surroundings
from portwire.gui.forms.form import Form
from portwire.gui.inspector.grid import Grid
from portwire.gui.problems import ProblemCards
from portwire.gui.widgets import (
    STRETCH,
    ShortLabel,
    bar,
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    split,
)
from portwire.gui.worker_link import Call, WorkerLink
from portwire.operators.access.retrieve import ColumnSetting, Retrieve
from portwire.operators.parameters import defaults, specs
from portwire.ports.errors import Fix, counted
from portwire.ports.schema import Column, Schema
from portwire.process import edits
from portwire.process.gestures import apply_fix
from portwire.process.model import Process

PREVIEW_DELAY_MS = 150
_FIRST = ("format", "sheet_name", "imported_cell_range", "encoding", "column_separators")
_RARE = ("archive_member", "column_paths", "use_quotes")
SETTINGS = {
    name: replace(specs(Retrieve)[name], rare=name in _RARE)
    for name in (*_FIRST, *specs(Retrieve))
    if name not in ("file", "columns")
}


class ImportDialog(QDialog):
    """Edits a draft. Guesses are shown in the fields, but only what the user sets is kept."""

    def __init__(self, parent: QWidget, link: WorkerLink, process: Process, name: str) -> None:
        super().__init__(parent)
        self.link, self.draft, self.name = link, process, name
        self._touched: set[str] = set()
        self._schema, self._place = Schema(), 0
        self._call: Call | None = None
        self._timer = QTimer(self, singleShot=True, interval=PREVIEW_DELAY_MS)
        self._timer.timeout.connect(self._ask)
        self.form = Form(SETTINGS, Surroundings(is_cramped=True))
        self.form.show_values(self.parameters)
        self.form.edited.connect(self._set)
        self.cards = ProblemCards(self._fix)
        self.grid = Grid(link)
        self.grid.heading_clicked.connect(lambda place: self.grid.go_to(self.grid.top, place))
        self.grid.heading_clicked.connect(self._choose_column)
        self.grid.moved.connect(lambda: self._choose_column((self.grid.cell or (0, 0))[1]))
        self.column_name, self.summary = ShortLabel("strong"), label("", "muted")
        self.type = Choice(specs(ColumnSetting)["type"], Surroundings())
        self.role = Suggesting(specs(ColumnSetting)["role"], Surroundings())
        for field in (self.type, self.role):
            field.setFixedWidth(140)
            field.edited.connect(partial(self._set_for_column, field.spec.name))
        self._lay_out()
        self.form.more.setAutoDefault(False)  # Enter means Apply
        self.form.focus_first()
        self._ask()

    @property
    def parameters(self) -> dict[str, Any]:
        return {**defaults(Retrieve), **self.draft.nodes[self.name].parameters}

    @property
    def is_settled(self) -> bool:
        return not self._timer.isActive() and self.link.is_idle

    def done(self, result: int) -> None:
        self._timer.stop()
        self.link.cancel(self._call)
        self.grid.tiles.close()
        super().done(result)

    def _lay_out(self) -> None:
        self.setWindowTitle(f"Import {PurePath(str(self.parameters['file'])).name}")
        self.resize(1060, 640)
        choices = label("Type", "muted"), self.type, label("Role", "muted"), self.role
        self._column_bar = bar(
            row(label("Column", "muted"), self.column_name, STRETCH, *choices, margins=8, gap=8)
        )
        self._blank = label("Reading…", "muted")
        self._blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._blank)
        self._pages.addWidget(frame(column(self._column_bar, self.grid, gap=0)))
        self.cards.setContentsMargins(8, 8, 8, 8)
        preview = column(self.cards, self._pages, gap=0)
        preview.setStretch(1, 1)
        apply, cancel = button("Apply", self.accept, "primary"), button("Cancel", self.reject)
        apply.setDefault(True)
        body = split(True, (scrolling(self.form), 270, 0), (frame(preview, "panel"), 790, 1))
        footer = bar(row(self.summary, STRETCH, cancel, apply, margins=10), "footer")
        self.setLayout(column(body, footer, gap=0))

    def _set(self, name: str, value: object) -> None:
        self._touched.add(name)
        self.draft = edits.set_parameters(self.draft, self.name, {name: value})
        self._timer.start()

    def _fix(self, problem: Problem, fix: Fix) -> None:
        self.draft = apply_fix(self.draft, self.name, fix)
        self._timer.start()

    def _chosen(self) -> Column | None:
        columns = self._schema.columns
        return columns[self._place] if self._place < len(columns) else None

    def _listed(self) -> dict[str, dict[str, Any]]:
        rows = self.parameters["columns"]
        return {row.get("column", ""): row for row in rows} if isinstance(rows, list) else {}

    def _choose_column(self, place: int) -> None:
        self._place = place
        self._column_bar.setVisible(bool(chosen := self._chosen()))
        if chosen:
            setting = self._listed().get(chosen.name, {})
            self.column_name.setText(chosen.name)
            self.type.show_value(setting.get("type", "automatic"))
            self.role.show_value(setting.get("role", chosen.role))

    def _set_for_column(self, name: str, value: object) -> None:
        if chosen := self._chosen():
            rows = self._listed()
            usual = {**defaults(ColumnSetting), "column": chosen.name, "role": chosen.role}
            rows[chosen.name] = {**rows.get(chosen.name, usual), name: value}
            self._set("columns", list(rows.values()))

    def _ask(self) -> None:
        self.link.cancel(self._call)
        self._call = self.link.call(
            "preview_file",
            self.draft,
            self.name,
            on_answer=self._show,
            on_end=lambda _: self._show(FilePreview()),
        )

    def _show(self, preview: FilePreview) -> None:
        values = self.parameters
        for name, guess in preview.guesses.items():
            if name not in self._touched and values[name] == SETTINGS[name].default:
                values[name] = guess
        self.form.show_values(values)
        self.cards.show_problems(
            [
                replace(problem, fixes=tuple(fix for fix in problem.fixes if not fix.choose_file))
                for problem in preview.problems
            ]
        )
        if preview.sheet:
            left = self.grid.left
            self.grid.show_sheet(preview.sheet)
            self.grid.scroll_to(0, left)
            self._schema = preview.schema
            self._choose_column(self._place if self._chosen() else 0)
            self.summary.setText(
                f"The first {counted(preview.sheet.rows, 'row')}. "
                "Click a column to set its type and role."
            )
        elif not self._schema.columns:  # else the last table stays, so that its type can be reset
            self._blank.setText("No table to show")
        self._pages.setCurrentIndex(bool(self._schema.columns or preview.sheet))
        if not preview.sheet:
            self.summary.setText("These settings give no table.")
