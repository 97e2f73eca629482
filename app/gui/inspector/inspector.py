"""The panel below the canvas: one port's value, and beside it a pinned one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from portwire.gui import OBJECT
from portwire.gui.inspector.pane import Pane
from portwire.gui.session import Session
from portwire.gui.widgets import button, clear, frame, row, tool
from portwire.process.model import EDGE, ROOT, End, Outlet, Process
from portwire.process.wiring import ancestors, port_number, visible_ports

MOST_RESULT_BUTTONS = 6


class Inspector(QSplitter):
    shown_changed = Signal(OBJECT)
    chart_kept = Signal(OBJECT, OBJECT)
    fix_asked = Signal(OBJECT, OBJECT)
    visit_asked = Signal(str)
    enlarge_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False, minimumHeight=150)
        self.session = session
        self._results = row(gap=4)
        self.pin = tool("pin", "Pin this port, to compare it with another", self.toggle_pin)
        enlarge = tool("enlarge", "Enlarge or restore this panel", self.enlarge_asked.emit)
        self.pane = self._add(Pane(session, frame(self._results), self.pin, enlarge))
        self.pinned: Pane | None = None
        session.ran.connect(self._show_results)

    def show_port(self, level: str, end: End, is_input: bool) -> None:
        if outlet := self.session.outlet_at(level, end, is_input):
            self.pane.show_port(outlet)
        else:
            self.pane.show_message(f"Nothing is wired to {end.port}.")

    def toggle_pin(self) -> None:
        """Pin the port that is shown; if that is the pinned one already, or none, unpin."""
        outlet = self.pane.outlet
        if self.pinned is None:
            self.pinned = self._add(Pane(self.session, tool("close", "Unpin", self._unpin)))
        if outlet is None or outlet == self.pinned.outlet:
            self._unpin()
            return
        self.pinned.show()
        self.pinned.show_port(outlet)
        self.pinned.tabs.setCurrentIndex(self.pane.tabs.currentIndex())
        self.pane.show_message("Click another port to see it beside the pinned one.")
        self.setSizes([self.width() // 2] * 2)

    def _unpin(self) -> None:
        assert self.pinned
        self.pinned.show_message("")
        self.pinned.hide()

    def _add(self, pane: Pane) -> Pane:
        pane.shown_changed.connect(self._tell_shown)
        pane.chart_kept.connect(self.chart_kept)
        pane.fix_asked.connect(self.fix_asked)
        pane.visit_asked.connect(self.visit_asked)
        self.insertWidget(0, pane)
        return pane

    def _tell_shown(self) -> None:
        self.shown_changed.emit(
            {pane.outlet for pane in (self.pane, self.pinned) if pane and pane.outlet}
        )

    def _show_results(self) -> None:
        """After a run: the first result, unless another is on show; if none, the last box's."""
        sources = self.session.document.process.graph.sources
        ends = sorted(
            (end for end in sources if end.node == EDGE), key=lambda end: port_number(end.port)
        )
        clear(self._results)
        for end in ends[:MOST_RESULT_BUTTONS] if len(ends) > 1 else ():
            self._results.addWidget(
                button(end.port, partial(self.show_port, ROOT, end, True), "link")
            )
        if ends and self.pane.outlet not in [Outlet.of(sources[end], ROOT) for end in ends]:
            self.show_port(ROOT, ends[0], is_input=True)
        elif not ends and (last := _last_output(self.session.document.process)):
            self.pane.show_port(last)
        elif self.pane.outlet:
            self.pane.load()
        else:
            self.pane.show_message(
                "Nothing is wired to res on the right edge. Click any port to see what flows there."
            )
        if self.pinned:
            self.pinned.load()


def _last_output(process: Process) -> Outlet | None:
    """Of the box with the most work ahead of it."""
    graph = process.graph
    feeding = {wire.source.node for wire in graph.wires}
    ends = [
        Outlet(name, outputs[0].name)
        for name in reversed(graph.by_name)
        if name not in feeding and (outputs := visible_ports(process, ROOT, name).outputs)
    ]
    return max(ends, key=lambda end: len(ancestors(graph, end.node)), default=None)
