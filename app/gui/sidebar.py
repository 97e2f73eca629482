"""The panel beside the canvas: the selection's parameters, its help, and all problems."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QStackedWidget, QTabBar, QWidget

from portwire.engine.problem import Problem
from portwire.engine.views import Trial
from portwire.gui import OBJECT
from portwire.gui.editor import Editor
from portwire.gui.forms.fields import Formulas, Surroundings, ask_for_path
from portwire.gui.forms.form import Form
from portwire.gui.forms.subjects import (
    NOTE_SPECS,
    PROCESS_SPECS,
    process_values,
    with_process_value,
)
from portwire.gui.help_page import help_page
from portwire.gui.import_dialog import ImportDialog
from portwire.gui.problems import ProblemCards
from portwire.gui.session import Session
from portwire.gui.trust_dialog import TrustDialog
from portwire.gui.widgets import (
    STRETCH,
    bar,
    button,
    clear,
    column,
    frame,
    label,
    row,
    scrolling,
    styled,
)
from portwire.operators.parameters import Kind, specs
from portwire.operators.scripting.trust import trust
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.schema import Schema
from portwire.process import edits
from portwire.process.fragments import copied
from portwire.process.gestures import apply_fix
from portwire.process.model import ROOT, End, Graph, Outlet, inner_parameters
from portwire.process.paths import relative
from portwire.process.wiring import visible_ports

PARAMETERS, HELP, PROBLEMS = range(3)


class Sidebar(QFrame):
    fixed = Signal()
    copy_asked = Signal(OBJECT)
    """A process, for a tab of its own."""

    def __init__(self, editor: Editor, session: Session) -> None:
        super().__init__(objectName="panel", minimumWidth=290)
        self.editor, self.session = editor, session
        self.form = Form({}, Surroundings())
        self._subject: object = self
        self._shows_failures = False
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        for title in ("Parameters", "Help", "Problems"):
            self.tabs.addTab(title)
        self.name = styled(QLineEdit(accessibleName="Operator name"), "name")
        self.name.editingFinished.connect(self._rename)
        self.about = label("", "muted", wrap=True)
        self.about.setContentsMargins(6, 0, 0, 0)
        self._form_area, self._help_area = scrolling(self.form), scrolling(QWidget())
        self.problems = ProblemCards(self.fix, editor.go_to)
        self._all_clear = label(
            "No problems. The process is checked after every edit.", "muted", wrap=True
        )
        pages = QStackedWidget()
        self.import_button = button("Preview and adjust…", self.preview_import)
        self._import_row = frame(row(self.import_button, margins=(6, 8, 0, 0)))
        self._further = column(margins=(4, 0, 0, 0), gap=0)
        heading = column(
            self.name, self.about, self._import_row, self._further, margins=(6, 8, 12, 0), gap=0
        )
        pages.addWidget(frame(column(heading, self._form_area, gap=0)))
        pages.addWidget(self._help_area)
        pages.addWidget(
            scrolling(frame(column(self._all_clear, self.problems, STRETCH, margins=12), "panel"))
        )
        self.setLayout(column(bar(row(self.tabs, STRETCH, margins=(4, 2, 4, 0))), pages, gap=0))
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._on_tab)
        editor.changed.connect(self._show_selection)
        editor.selection_changed.connect(self._show_selection)
        session.changed.connect(self._show_findings)
        self._show_selection()

    def show_tab(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)
        self.tabs.setFocus()

    def show_failures(self) -> None:
        """Only until they are mended, or a box is chosen."""
        if self.tabs.currentIndex() != PROBLEMS:
            self.tabs.setCurrentIndex(PROBLEMS)
            self._shows_failures = True

    def _leave_failures(self) -> None:
        if self._shows_failures:
            self.tabs.setCurrentIndex(PARAMETERS)

    def _on_tab(self) -> None:
        self._shows_failures = False
        self._show_findings()

    def start_renaming(self) -> None:
        self.tabs.setCurrentIndex(PARAMETERS)
        self.name.setFocus()
        self.name.selectAll()

    def start_editing(self) -> None:
        self.tabs.setCurrentIndex(PARAMETERS)
        self.form.focus_first()

    def fix(self, problem: Problem, fix: Fix) -> None:
        if fix.script is not None:
            self._ask_for_trust(problem.operator, fix.script)
            return
        if fix.choose_file:
            kind = self.editor.process.nodes[problem.operator].kind
            patterns = spec.choices if (spec := kind and specs(kind).get(fix.choose_file)) else ()
            if not (path := self.choose_file(Kind.FILE, patterns)):
                return
            fix = Fix(fix.label, {fix.choose_file: path})
        self.editor.apply(
            fix.label.rstrip("…"), lambda process: apply_fix(process, problem.operator, fix)
        )
        self.fixed.emit()

    def _ask_for_trust(self, operator: str, script: str) -> None:
        dialog = TrustDialog(self, operator, script)
        try:
            if dialog.exec():
                trust(script)
                self.session.start_anew()
        except PortwireError as error:
            self.editor.refused.emit(str(error))
        dialog.deleteLater()

    def preview_import(self) -> None:
        if not (node := self.editor.node):
            return
        dialog = ImportDialog(self, self.session.link, self.editor.process, node.name)
        if dialog.exec():
            self.editor.apply("Change import settings", lambda _: dialog.draft)
        dialog.deleteLater()

    def choose_file(self, kind: Kind = Kind.FILE, patterns: Sequence[str] = ()) -> str:
        folder = self.editor.process.folder
        path = ask_for_path(self, folder, kind, patterns)
        return relative(path, folder) if path and self.editor.document.path else path

    def _show_selection(self) -> None:
        editor, node = self.editor, self.editor.node
        place = (
            min(editor.selection.notes)
            if editor.selection.notes and not editor.selection.names
            else None
        )
        subject = (node.name, node.operator) if node else place
        if subject != self._subject:
            self._subject = subject
            self._replace_form(place)
            if node:
                self._leave_failures()
        if node:
            self.form.show_values(node.parameters)
        elif place is not None:
            self.form.show_values(vars(editor.graph.notes[place]))
        else:
            self.form.show_values(process_values(editor.process))
        self._import_row.setVisible(bool(node and node.operator == "retrieve"))
        self.import_button.setEnabled(bool(node and node.parameters.get("file")))
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(node.name if node else "Process" if place is None else "Note")
            self.name.setCursorPosition(0)
        self._show_findings()

    def _replace_form(self, note: int | None) -> None:
        node = self.editor.node
        around = Surroundings(
            self._schema() or Schema(),
            self._schema(1) or Schema(),
            inner_parameters(node) if node else (),
            choose_file=self.choose_file,
            suggest=self._suggest,
            try_expression=self._try_expression,
            fix=self.fix,
            run=self.session.run,
            stop=self.session.stop,
        )
        if node:
            self.form = Form(specs(node.kind) if node.kind else {}, around, self.fix)
            self.form.edited.connect(partial(self._set_parameter, node.name))
            about = (
                node.kind.help()[0]
                if node.kind
                else "A placeholder. It keeps its ports and parameters."
            )
        elif note is not None:
            self.form = Form(NOTE_SPECS, around)
            self.form.edited.connect(
                lambda name, value: self.editor.change_notes(
                    f"Change {name}", partial(replace, **{name: value})
                )
            )
            about = "Drag its corner to resize it."
        else:
            self.form = Form(PROCESS_SPECS, around)
            self.form.edited.connect(self._set_process_value)
            about = "Select one box to see its parameters."
        clear(self._further)
        for number, graph in enumerate(node.subprocesses[1:] if node else (), 2):
            text = f"Open a copy of sub-process {number}"
            self._further.addWidget(button(text, partial(self._open_copy, graph), "link"))
        self.name.setEnabled(node is not None)
        self.about.setText(about)
        for area, page in ((self._form_area, self.form), (self._help_area, help_page(node))):
            if old := area.takeWidget():
                old.deleteLater()  # it may be the one whose signal led here
            area.setWidget(page)

    def _open_copy(self, graph: Graph) -> None:
        """The canvas enters a box's first sub-process. Only a placeholder can have more."""
        process = replace(self.editor.process, graph=graph)
        self.copy_asked.emit(copied(process, ROOT, graph.by_name, range(len(graph.notes))))

    def _show_findings(self) -> None:
        problems, node = self.session.problems, self.editor.node
        count = sum(problem.severity != "note" for problem in problems)
        self.tabs.setTabText(PROBLEMS, "Problems" + f" ({count})" * bool(count))
        if not count:
            self._leave_failures()
        if self.tabs.currentIndex() == PROBLEMS:
            self.problems.show_problems(problems)
            self._all_clear.setVisible(not problems)
        if node:
            if schema := self._schema():
                self.form.show_schema(schema, self._schema(1) or Schema())
            if (guesses := self.session.report.guesses.get(node.name)) is not None:
                self.form.show_guesses(guesses)
            found = self.session.problems_of(node.name)
            self.form.show_problems(
                [
                    p if p.operator == node.name else replace(p, message=str(p), parameter=None)
                    for p in found
                ]
            )

    def _columns_outlet(self, place: int = 0) -> Outlet | None:
        """Where the columns that a form offers come from: an input, or else the output."""
        if not (node := self.editor.node):
            return None
        inputs, outputs = visible_ports(self.editor.process, self.editor.level, node.name)
        ports = (inputs or outputs)[place:]
        return (
            self.session.outlet_at(self.editor.level, End(node.name, ports[0].name), bool(inputs))
            if ports
            else None
        )

    def _schema(self, place: int = 0) -> Schema | None:
        forecast = self.session.forecast(self._columns_outlet(place))
        return forecast.schema if forecast else None

    def _suggest(self, column_name: str, deliver: Callable[[list[str]], None]) -> None:
        if (outlet := self._columns_outlet()) and self.session.is_cheap(outlet):
            self.session.evaluate(
                "suggestions",
                outlet,
                column_name,
                on_answer=deliver,
                on_end=lambda _: None,
                unasked=True,
            )

    def _try_expression(
        self, text: str, earlier: Formulas, deliver: Callable[[Trial], None]
    ) -> None:
        outlet, schema = self._columns_outlet(), self._schema()
        if outlet is None or schema is None:
            return
        is_cheap = self.session.is_cheap(outlet)
        if schema.partial and not is_cheap:
            return
        self.session.evaluate(
            "try_expression",
            outlet if is_cheap else schema,
            text,
            earlier,
            on_answer=lambda trial: deliver(trial) if trial else None,
            on_end=lambda _: None,
            unasked=True,
        )

    def _set_parameter(self, operator: str, name: str, value: object) -> None:
        spec = self.form.specs[name]
        is_typing = spec.kind not in (Kind.SWITCH, Kind.CHOICE, Kind.COLUMNS)
        series = (
            operator,
            name,
            len(value) if spec.kind is Kind.ROWS and isinstance(value, list) else 0,
        )
        edit = partial(edits.set_parameters, name=operator, values={name: value})
        self.editor.apply(f"Change {spec.label}", edit, series if is_typing else None)

    def _set_process_value(self, name: str, value: object) -> None:
        self.editor.apply(
            f"Change {name}", partial(with_process_value, name=name, value=value), series=name
        )

    def _rename(self) -> None:
        if (node := self.editor.node) and self.name.isModified():
            self.name.setModified(False)
            self.editor.rename(node.name, self.name.text())
            self._show_selection()
