"""The view of one port. It computes the value if need be, and follows edits."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabBar, QWidget

from portwire.engine.messages import Message
from portwire.engine.problem import Problem
from portwire.engine.views import SheetInfo, View
from portwire.gui import OBJECT
from portwire.gui.inspector.chart_view import ChartTab, Picture
from portwire.gui.inspector.comparison_view import ComparisonView
from portwire.gui.inspector.data_view import TABLES, DataView
from portwire.gui.inspector.facet_bar import FacetBar
from portwire.gui.inspector.grid import Grid
from portwire.gui.inspector.neighbour_browser import NeighbourBrowser
from portwire.gui.inspector.topic_browser import TopicBrowser
from portwire.gui.inspector.words import Words
from portwire.gui.problems import ProblemCards
from portwire.gui.session import Session
from portwire.gui.widgets import (
    STRETCH,
    ShortLabel,
    ask_where_to_save,
    bar,
    button,
    column,
    frame,
    label,
    picture,
    row,
    scrolling,
    search_field,
    split,
    tool,
)
from portwire.gui.worker_link import Call
from portwire.ports.errors import Fix
from portwire.ports.port import PortType
from portwire.process.lineage import nearest
from portwire.process.model import Outlet, Process

TABLE, STATISTICS, CHART, BROWSER = range(4)
Browser = ComparisonView | NeighbourBrowser | TopicBrowser
NARROW = 760
CARD_WIDTH = 520
IDLE = "Click any port to see what flows there."


class Pane(QFrame):
    shown_changed = Signal()
    chart_kept = Signal(OBJECT, OBJECT)
    fix_asked = Signal(OBJECT, OBJECT)
    visit_asked = Signal(str)

    def __init__(self, session: Session, *tools: QWidget) -> None:
        super().__init__(objectName="panel", minimumWidth=380)
        self.session, self.link = session, session.link
        self.outlet: Outlet | None = None
        self.view: View | None = None
        self._call: Call | None = None
        self._computed_for: Process | None = None
        self._statistics_of = ""
        self._is_unasked = False
        self.facets = FacetBar()
        self._facet = ""
        """The one last chosen. It stays from port to port, where those have it too."""
        self.title, self.summary = ShortLabel("strong"), ShortLabel("muted")
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        for title in ("Table", "Statistics", "Chart", ""):
            self.tabs.addTab(title)
        self.search = search_field("Search")
        self.search.setMaximumWidth(170)
        self.export = tool("export", "Export to a file", self._export)
        self.message = label(IDLE, "muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.words = Words(session, self)
        self.words.edited.connect(self.load)
        self.data, self.statistics, self.picture = (
            DataView(session, self.words),
            Grid(self.link),
            Picture(self.link),
        )
        self._statistics_note = label("", "hint")
        self._statistics_note.setContentsMargins(10, 2, 10, 2)
        self._chart: ChartTab | None = None
        self.browser: Browser | None = None
        self._browsers: dict[type[Browser], Browser] = {}
        self._browsed: View | None = None
        self._pages = QStackedWidget()
        sign = row(STRETCH, picture("details", "outline", 36), STRETCH)
        self._failure: Problem | None = None
        self.failure = ProblemCards(self._fix, self.visit_asked.emit)
        self.failure.setMaximumWidth(CARD_WIDTH)
        card = row(STRETCH, self.failure, STRETCH)
        card.setStretchFactor(self.failure, 100)
        self._message_page = scrolling(
            frame(column(STRETCH, sign, self.message, card, STRETCH, margins=16), "panel")
        )
        self._statistics_page = frame(column(self.statistics, self._statistics_note, gap=0))
        for page in (self._message_page, self.data, self._statistics_page, self.picture):
            self._pages.addWidget(page)
        self.refresh = button("Refresh", self.load, "link")
        self.stale = bar(
            row(
                label("Out of date: the process has changed since."),
                self.refresh,
                STRETCH,
                margins=(12, 1, 8, 1),
            ),
            "banner",
        )
        self._controls = frame(row(self.tabs, STRETCH, self.search, margins=(0, 2, 0, 0)))
        self._first_line = row(
            self.title, self.summary, STRETCH, self._controls, self.export, *tools
        )
        self._first_line.addStrut(35)
        self._header = column(self._first_line, margins=(12, 0, 6, 0), gap=0)
        body = split(True, (self._pages, 600, 1), (self.words.contexts, 460, 1))
        self.setLayout(column(bar(self._header), self.stale, self.facets, body, gap=0))
        self.picture.word_chosen.connect(self.words.choose)
        self.facets.chosen.connect(self._show_facet)
        self.search_timer = QTimer(self, singleShot=True, interval=250)
        self.search_timer.timeout.connect(lambda: self.data.search(self.search.text().strip()))
        self.search.textChanged.connect(lambda _: self.search_timer.start())
        self.tabs.currentChanged.connect(self._show_page)
        self.data.gone.connect(self._on_gone)
        self.data.counted.connect(self._on_counted)
        self.statistics.copy_asked.connect(partial(self.data.copy, self.statistics))
        session.checked.connect(self._follow_rename)
        session.checked.connect(self._restart_if_outdated)
        session.refreshed.connect(self._follow_edit)
        self.show_message(IDLE)

    @property
    def chart(self) -> ChartTab:
        if self._chart is None:
            self._chart = ChartTab(self.link)
            self._chart.kept.connect(
                lambda parameters: self.chart_kept.emit(self.outlet, parameters)
            )
            self._chart.picture.word_chosen.connect(self.words.choose)
            self._pages.addWidget(self._chart)
        return self._chart

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow pane the tabs and the search get a line of their own."""
        is_narrow = self.width() < NARROW
        if is_narrow and self._header.indexOf(self._controls) < 0:
            self._first_line.removeWidget(self._controls)
            self._header.addWidget(self._controls)
        elif not is_narrow and self._first_line.indexOf(self._controls) < 0:
            self._header.removeWidget(self._controls)
            self._first_line.insertWidget(3, self._controls)

    def show_port(self, outlet: Outlet) -> None:
        if outlet != self.outlet:
            self.search.clear()
            self.data.query = ""
        self._set_outlet(outlet)
        self.load()

    def show_message(self, text: str, keep_port: bool = False) -> None:
        self.link.cancel(self._call)
        if not self.data.view.is_counted:
            self.data.stop_scanning()
        self.view = self._failure = None
        self.failure.show_problems([])
        self.message.setText(text)
        self.summary.setText("")
        self.stale.hide()
        if not keep_port:
            self._set_outlet(None)
        self._show_page()

    def load(self, unasked: bool = False) -> None:
        """What the worker has at hand comes at once, even while a run goes on."""
        if self._call and self.link.is_pending(self._call):  # a click is not to be given up
            unasked &= self._is_unasked
        self._is_unasked = unasked
        self.link.cancel(self._call)
        forecast = self.session.forecast(self.outlet) if self.session.is_checked else None
        if forecast:
            self._call = self.link.call(
                "view",
                forecast.key,
                self._facet,
                on_answer=self._show,
                on_end=lambda _: self._compute(unasked),
            )
        elif self.outlet:
            self._compute(unasked)

    def _compute(self, unasked: bool) -> None:
        if self.view is None or self.data.outlet != self.outlet:
            self.show_message("Computing…", keep_port=True)
        self._computed_for = self.session.document.process
        self._call = self.session.evaluate(
            "compute",
            self.outlet,
            self._facet,
            on_answer=self._show,
            on_end=self._on_end,
            unasked=unasked,
        )

    def _show_facet(self, facet: str) -> None:
        self._facet = facet
        self.tabs.setCurrentIndex(TABLE)
        if self.view:
            self.link.cancel(self._call)
            self._call = self.link.call(
                "view", self.view.key, facet, on_answer=self._show, on_end=lambda _: self.load()
            )

    def _set_outlet(self, outlet: Outlet | None) -> None:
        self.outlet = outlet
        self.words.follow(outlet)
        self.title.setText(f"{outlet.node or 'Process'} · {outlet.port}" if outlet else "Data")
        self.shown_changed.emit()

    def _on_end(self, message: Message) -> None:
        if message.kind == "stopped" and self.view:
            self.stale.show()
            return
        if message.kind != "failed":
            self.show_message("Stopped. Click the port to try again.", keep_port=True)
        elif not message.content.operator:
            self.show_message(message.content.message, keep_port=True)
        else:
            self.show_message("An error keeps the data from this port.", keep_port=True)
            self._failure = message.content
            self._show_failure()
            if self._failure not in self.session.problems:  # as when a file has gone since
                self.session.check()

    def _show_failure(self) -> None:
        """As the check tells it, which may know more fixes. Once it is mended, that shows."""
        if self._failure and self.session.is_checked:
            known = [problem for problem in self.session.problems if problem == self._failure]
            self.failure.show_problems(known or [self._failure])
            is_edited = self.session.document.process is not self._computed_for
            self.stale.setVisible(is_edited and not known)

    def _fix(self, problem: Problem, fix: Fix) -> None:
        before = self.session.process
        self.fix_asked.emit(problem, fix)
        if self.session.process != before:  # unless its dialog was cancelled
            self.load()

    def _show(self, view: View | None) -> None:
        assert self.outlet
        if view is None:
            self.show_message("Nothing reaches this port.", keep_port=True)
            return
        is_new = not (self.view and self.view.is_comparison)
        self.view, self._failure = view, None
        self.stale.hide()
        self._choose_browser(view, self.outlet, is_new)
        self.summary.setText(view.summary)
        if view.sheet:
            self.data.show_view(view, self.outlet)
        else:
            self.picture.show_chart(view.shown)
        self.tabs.setTabText(CHART, "Scores" if view.score_column else "Chart")
        self._show_page()

    def _choose_browser(self, view: View, outlet: Outlet, is_new: bool) -> None:
        """Some tables have a tab of their own. A comparison opens on it."""
        kind: type[Browser] | None = None
        if view.is_comparison:
            kind = ComparisonView
        elif view.score_column:
            kind = NeighbourBrowser
        elif nearest(self.session.document.process, outlet, "extract_topics"):
            kind = TopicBrowser
        with QSignalBlocker(self.tabs):
            if kind is not (type(self.browser) if self.browser else None):
                self._replace_browser(kind)
            self.tabs.setTabVisible(BROWSER, kind is not None)
            if view.is_comparison and is_new:
                self.tabs.setCurrentIndex(BROWSER)

    def _replace_browser(self, kind: type[Browser] | None) -> None:
        if self.tabs.currentIndex() == BROWSER:
            self.tabs.setCurrentIndex(TABLE)
        if kind and kind not in self._browsers:
            self._pages.addWidget(made := self._browsers.setdefault(kind, kind(self.session)))
            if isinstance(made, TopicBrowser):
                made.chart_asked.connect(self._show_chart_of)
                made.details.word_chosen.connect(self.words.choose)
        self.browser = self._browsers[kind] if kind else None
        self.tabs.setTabText(BROWSER, kind.title if kind else "")

    def _show_chart_of(self, outlet: Outlet, parameters: dict[str, Any]) -> None:
        self.chart.wanted = parameters
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(CHART)
        self.show_port(outlet)

    def _show_page(self) -> None:
        view = self.view
        is_table = view is not None and view.type in TABLES
        tab = self.tabs.currentIndex() if is_table else TABLE
        self.facets.show_facets(*((view.facets, view.facet) if view else ((), "")))
        self.tabs.setVisible(is_table)
        self.search.setVisible(is_table and tab == TABLE)
        self.export.setVisible(view is not None)
        page: QWidget = (
            self._message_page if view is None else self.data if view.sheet else self.picture
        )
        if view and view.sheet and tab == STATISTICS:
            page = self._statistics_page
            if self._statistics_of != view.sheet.handle:
                self._statistics_of = view.sheet.handle
                self._show_statistics(SheetInfo("", 0, 0, "Column", "Working it out…"))
                self.link.call(
                    "statistics",
                    view.sheet.handle,
                    on_answer=self._show_statistics,
                    on_end=self._on_end,
                )
        elif view and tab == CHART:
            page = self.chart
            self.chart.show_view(view)
        elif view and self.outlet and self.browser and tab == BROWSER:
            page = self.browser
            if view is not self._browsed:
                self._browsed = view
                self.browser.show_view(view, self.outlet)
        self._pages.setCurrentWidget(page)

    def _show_statistics(self, sheet: SheetInfo) -> None:
        self.statistics.show_sheet(sheet)
        self._statistics_note.setText(sheet.note)
        self._statistics_note.setVisible(bool(sheet.note))

    def _follow_rename(self) -> None:
        if (
            self.outlet
            and self.outlet.node
            and self.outlet.node not in self.session.document.process.nodes
        ):
            same = (
                at
                for at, forecast in self.session.report.forecasts.items()
                if self.view and forecast.key == self.view.key
            )
            if renamed := next(same, None):
                self._set_outlet(renamed)
                self.data.outlet = renamed
            else:
                self.show_message(IDLE)
        elif self.view:
            will_refresh = self._is_cheap() and not self.session.run_call
            self.stale.setVisible(self._is_stale() and not will_refresh)
        else:
            self._show_failure()

    def _restart_if_outdated(self) -> None:
        """Nobody should wait for a result that is out of date when it comes."""
        session = self.session
        is_waiting = self._call and self.link.is_pending(self._call) and not session.run_call
        is_edited = session.is_checked and session.document.process is not self._computed_for
        if self.outlet and is_waiting and is_edited and session.is_running_in_vain:
            self.load(self._is_unasked)

    def _is_stale(self) -> bool:
        forecast = self.session.forecast(self.outlet)
        return not (forecast and self.view and forecast.key == self.view.key)

    def _is_cheap(self) -> bool:
        return bool(
            self.outlet
            and self.session.forecast(self.outlet)
            and self.session.is_cheap(self.outlet)
        )

    def _follow_edit(self) -> None:
        if self._is_stale() and self._is_cheap() and not self.session.run_call:
            self.load(unasked=True)
        elif self.view:
            self.stale.setVisible(self._is_stale())

    def _on_counted(self, view: View | None) -> None:
        """Computing the port again takes no time, and puts the count or the fault on the boxes."""
        if view and self.view:
            self.view = view
            self.summary.setText(view.summary)
        if self.view and not self._is_stale():
            self._call = self.session.evaluate(
                "compute", self.outlet, on_answer=lambda _: None, on_end=self._on_end
            )

    def _on_gone(self) -> None:
        if self._is_cheap():
            self.load(unasked=True)
        else:
            self.stale.show()

    def _export(self) -> None:
        assert self.view and self.outlet
        page = self._pages.currentWidget()
        if page is self.picture or page is self._chart:
            what = (self.picture if page is self.picture else self.chart.picture).key
            kinds = {"PNG picture (*.png)": ".png", "SVG drawing (*.svg)": ".svg"}
        elif self.data.is_table:
            what, kinds = self.data.grid.sheet.handle, {"CSV table (*.csv)": ".csv"}
        else:
            is_performance = self.view.type is PortType.PERFORMANCE
            what, kinds = (
                self.view.shown,
                {"JSON (*.json)": ".json"} if is_performance else {"CSV table (*.csv)": ".csv"},
            )
        if what and (
            path := ask_where_to_save(
                self, "Export", self.session.document.process.folder / "export", kinds
            )
        ):
            self.data.scan(
                "export",
                what,
                path,
                on_answer=lambda _: self.session.said.emit(f"Exported to {path}"),
            )
