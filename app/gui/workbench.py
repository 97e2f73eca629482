"""One open process: palette, canvas, inspector and sidebar, and how they work together."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from portwire.engine.import_coverage import coverage_of
from portwire.gui.building import Builder
from portwire.gui.canvas.view import Canvas
from portwire.gui.chooser import Chooser
from portwire.gui.crumbs import Crumbs
from portwire.gui.document import Document
from portwire.gui.editor import Editor
from portwire.gui.inspector.hover_card import HoverCard
from portwire.gui.inspector.inspector import Inspector
from portwire.gui.palette import Palette
from portwire.gui.review_dialog import ReviewDialog, missing_files, summary
from portwire.gui.run_clock import RunClock
from portwire.gui.session import Session
from portwire.gui.sidebar import Sidebar
from portwire.gui.widgets import (
    STRETCH,
    ShortLabel,
    bar,
    button,
    column,
    frame,
    row,
    split,
    tool,
)
from portwire.process.gestures import add_result
from portwire.process.layout import fitting_columns
from portwire.process.model import EDGE, End, Outlet
from portwire.process.wiring import visible_ports


class Workbench(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.editor = Editor(document, self)
        self.session = Session(document, self)
        self.operators = Palette()
        self.canvas = Canvas(self.editor, self.session)
        self.inspector = Inspector(self.session)
        self.sidebar = Sidebar(self.editor, self.session)
        self.crumbs = Crumbs(self.editor, self.session)
        self.crumbs.round_shown.connect(self.inspector.pane.load)
        self.crumbs.left.connect(self.canvas.setFocus)
        tools = (
            tool("note", "Add a note", lambda: self.add_note(is_frame=False)),
            tool("tidy", "Tidy the layout", self.tidy),
            tool("fit", "Zoom to fit", self.canvas.fit),
        )
        self.clock = RunClock(self.session)
        self.clock.label.setContentsMargins(0, 0, 8, 0)
        heading = bar(
            row(self.crumbs, STRETCH, self.clock.label, *tools, margins=(12, 0, 6, 0), gap=2)
        )
        heading.setFixedHeight(33)
        self._summary = ShortLabel()
        self._is_reviewed = False
        self.notice = bar(
            row(
                self._summary,
                button("Review…", self.review, "link"),
                STRETCH,
                tool("close", "Dismiss", self._dismiss),
                margins=(12, 0, 6, 0),
            ),
            "banner",
        )
        self.notice.hide()
        self.session.checked.connect(self._show_notice)
        self.canvas.setMinimumSize(320, 120)
        self._upper = split(
            True,
            (self.operators, 208, 0),
            (frame(column(heading, self.notice, self.canvas, gap=0)), 850, 1),
        )
        self._rows = split(False, (self._upper, 400, 3), (self.inspector, 290, 2))
        self.setLayout(row(split(True, (self._rows, 1060, 1), (self.sidebar, 300, 0))))
        self.chooser = Chooser(self, self.canvas)
        self.hover_card = HoverCard(self.canvas, self)
        self.builder = Builder(self.canvas, self.chooser)
        self.setFocusProxy(self.canvas)
        self.operators.list.dragged.connect(self.builder.aim)
        self.operators.list.dropped.connect(self.builder.drop)
        self.operators.list.chosen.connect(self.builder.add_next)
        self.canvas.port_clicked.connect(
            lambda end, is_input: self.inspector.show_port(self.editor.level, end, is_input)
        )
        self.canvas.activated.connect(self.activate)
        self.inspector.shown_changed.connect(self.canvas.mark_shown)
        self.inspector.chart_kept.connect(self._keep_chart)
        self.inspector.fix_asked.connect(self.sidebar.fix)
        self.inspector.visit_asked.connect(self.editor.go_to)
        self.inspector.visit_asked.connect(lambda _: self.canvas.setFocus())
        self.inspector.enlarge_asked.connect(self.toggle_enlarged)
        self.sidebar.name.returnPressed.connect(self.canvas.setFocus)
        self.sidebar.fixed.connect(self.canvas.keep_in_view)
        self.sidebar.fixed.connect(self.canvas.setFocus)
        self.editor.changed.connect(self._show_level)
        self._show_level()

    def close_down(self) -> None:
        self.session.link.close()
        self.document.close()

    def review(self) -> None:
        process = self.editor.process
        files = missing_files(process, self.session.problems)
        dialog = ReviewDialog(self, self.session.link, process, files, self.sidebar.choose_file)
        if dialog.exec():
            self.editor.apply("Relink files", lambda _: dialog.draft)
            self._dismiss()
        dialog.deleteLater()

    def activate(self) -> None:
        """Enter the selected box if it holds a sub-process; else go to its form."""
        node = self.editor.node
        if node and node.subprocesses:
            self.editor.enter(node.name)
        elif self.editor.selection:
            self.sidebar.start_editing()

    def inspect_next_port(self) -> None:
        """The selected box's outputs in turn; with no box selected, the right edge's ports."""
        node, level = self.editor.node, self.editor.level
        inputs, outputs = visible_ports(self.editor.process, level, node.name if node else EDGE)
        ends = [
            End(node.name if node else EDGE, port.name) for port in (outputs if node else inputs)
        ]
        outlets = [
            outlet for end in ends if (outlet := self.session.outlet_at(level, end, node is None))
        ]
        if outlets:
            shown = self.inspector.pane.outlet
            self.inspector.pane.show_port(
                outlets[(outlets.index(shown) + 1) % len(outlets) if shown in outlets else 0]
            )

    def toggle_enlarged(self) -> None:
        self._upper.setVisible(self._upper.isHidden())

    def focus_next_panel(self) -> None:
        pane = self.inspector.pane
        stops: list[tuple[QWidget, QWidget]] = [
            (self.canvas, self.canvas),
            (self.sidebar, self.sidebar.tabs),
            (
                self.inspector,
                pane.data.grid
                if pane.data.isVisible()
                else pane.tabs
                if pane.tabs.isVisible()
                else self.inspector.pin,
            ),
            (self.operators, self.operators.search),
        ]
        focused = self.focusWidget() or self.canvas
        place = next((i for i, (panel, _) in enumerate(stops) if panel.isAncestorOf(focused)), -1)
        stops[(place + 1) % len(stops)][1].setFocus()

    def tidy(self) -> None:
        room = self.canvas.width() - 100, self.canvas.height()
        self.editor.tidy(fitting_columns(self.editor.graph, *room))
        self.canvas.fit()

    def add_note(self, is_frame: bool) -> None:
        self.builder.add_note(is_frame)
        self.sidebar.start_editing()
        if isinstance(text := self.focusWidget(), QPlainTextEdit):
            text.selectAll()

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.editor.as_text())

    def cut(self) -> None:
        self.copy()
        self.editor.delete()

    def paste(self, text: str | None = None) -> None:
        self.editor.paste(
            QGuiApplication.clipboard().text() if text is None else text, self.builder.free_place()
        )
        self.canvas.keep_in_view()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:  # from any panel
            self._upper.show()
            self.canvas.setFocus()

    def _keep_chart(self, outlet: Outlet, parameters: dict[str, Any]) -> None:
        level = outlet.node if outlet.inside else self.editor.process.levels[outlet.node]
        source = End(EDGE if outlet.inside else outlet.node, outlet.port)
        self._upper.show()
        self.editor.enter(level)
        self.editor.apply_and_select(
            "Keep chart",
            partial(add_result, level=level, source=source, key="chart", parameters=parameters),
        )
        self.canvas.keep_in_view()

    def _show_notice(self) -> None:
        """For a process that came from RapidMiner, or that has lost several files."""
        process = self.editor.process
        files, coverage = missing_files(process, self.session.problems), coverage_of(process)
        is_imported = self.document.path is None and any(n.imported_as for n in coverage.operators)
        has_news = files or coverage.unsupported or coverage.approximate
        self._summary.setText("From RapidMiner: " * is_imported + summary(coverage, len(files)))
        self.notice.setVisible(
            not self._is_reviewed and bool((is_imported and has_news) or len(files) > 1)
        )

    def _dismiss(self) -> None:
        self._is_reviewed = True
        self.notice.hide()

    def _show_level(self) -> None:
        process = self.editor.process
        kinds = (
            process.nodes[holder].kind for holder in reversed(process.path_to(self.editor.level))
        )
        holder = next((kind for kind in kinds if kind and not kind.inlined), None)
        self.operators.put_first(holder.usual_group if holder else "")
