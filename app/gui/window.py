"""The window: a start page, and a tab for each open process."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QStackedWidget, QTabBar, QToolButton

from portwire.gui.cluster_dialog import ClusterBadge
from portwire.gui.document import Document
from portwire.gui.files import Files
from portwire.gui.icons import icon
from portwire.gui.menus import Menus
from portwire.gui.recovery import abandoned_drafts
from portwire.gui.shortcut_list import ShortcutList
from portwire.gui.start_page import StartPage
from portwire.gui.widgets import (
    STRETCH,
    ShortLabel,
    bar,
    button,
    caption,
    column,
    frame,
    label,
    row,
    tip,
    tool,
)
from portwire.gui.workbench import Workbench
from portwire.operators.compiling import NOTICE
from portwire.ports.errors import quoted

LONG_MESSAGE = 60


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__(acceptDrops=True)
        self.setWindowIcon(icon("logo"))
        self.setMinimumSize(1000, 620)
        self.benches: list[Workbench] = []
        self.files: Files = Files(self)
        self.menus = Menus(self)
        self.start = StartPage()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start)
        self.tabs = QTabBar(
            objectName="documents", expanding=False, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.tabs.addTab(icon("home"), "Start ")
        self.tabs.currentChanged.connect(self._on_tab)
        self.run_button = button("Run", self.menus.actions["Run"].trigger, "primary")
        self.run_button.setIcon(icon("run", "white"))
        self.stop_button = button("Stop", self.menus.actions["Stop"].trigger)
        self.stop_button.setIcon(icon("stop", "error"))
        for each in (self.run_button, self.stop_button):  # disabled, it would pass the focus on
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tools = [self._tool(title) for title in ("New", "Open…", "Save", "Undo", "Redo")]
        self.status = ShortLabel("muted")
        top = row(
            self.tabs,
            STRETCH,
            *tools,
            row(ClusterBadge(self), self.stop_button, self.run_button, margins=(8, 0, 0, 3)),
            margins=(4, 0, 8, 0),
            gap=2,
        )
        self.drafts = abandoned_drafts()
        self.offer = self._recovery_offer()
        self.setCentralWidget(frame(column(bar(top, "tabRow"), self.offer, self.pages, gap=0)))
        self.offer.setVisible(bool(self.drafts))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(10, 0, 10, 0)
        self.compile_notice = label(NOTICE, "strong")
        self.statusBar().addWidget(self.compile_notice)
        self.statusBar().addWidget(self.status, 1)
        self.start.new_asked.connect(self.files.new)
        self.start.open_asked.connect(self.files.choose_and_open)
        self.start.data_asked.connect(self.files.choose_data)
        self.start.file_chosen.connect(self.files.open)
        self._update()

    @property
    def bench(self) -> Workbench | None:
        page = self.pages.currentWidget()
        return page if isinstance(page, Workbench) else None

    def add_document(self, document: Document) -> Workbench:
        self.benches.append(bench := Workbench(document))
        self.pages.addWidget(bench)
        place = self.tabs.addTab("")
        close = tool("close", "Close", partial(self.close_bench, bench))
        close.setIconSize(QSize(12, 12))
        self.tabs.setTabButton(place, QTabBar.ButtonPosition.RightSide, close)
        self.menus.serve(bench)
        for signal in (
            document.changed,
            bench.editor.selection_changed,
            bench.session.link.busy_changed,
        ):
            signal.connect(self._update)
        document.changed.connect(self.status.clear)
        bench.session.said.connect(self.say)
        bench.sidebar.copy_asked.connect(lambda process: self.add_document(Document(process)))
        document.draft_failed.connect(self.say)
        bench.session.ran.connect(partial(self._after_run, bench))
        self.show_bench(bench)
        return bench

    def show_bench(self, bench: Workbench) -> None:
        self.tabs.setCurrentIndex(self.benches.index(bench) + 1)

    def show_start(self) -> None:
        self.tabs.setCurrentIndex(0)

    def step_tab(self, step: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + step) % self.tabs.count())

    def close_bench(self, bench: Workbench) -> None:
        if self.files.may_close(bench):
            place = self.benches.index(bench) + 1
            self.benches.remove(bench)
            bench.close_down()
            self.pages.removeWidget(bench)
            self.tabs.removeTab(place)
            bench.deleteLater()
            self._on_tab()

    def show_shortcuts(self) -> None:
        ShortcutList(self).show()

    def say(self, text: str) -> None:
        self.status.setText(text)
        if len(text) > LONG_MESSAGE and self.bench:
            self.bench.canvas.toast.say(text)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(map(self.files.may_close, self.benches)):
            event.ignore()
            return
        for bench in self.benches:
            bench.close_down()
        for draft, _ in self.drafts:  # not answered, so the next start offers them again
            draft.release()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.files.take(paths, self.mapToGlobal(event.position().toPoint()))

    def _tool(self, title: str) -> QToolButton:
        made = QToolButton(iconSize=QSize(18, 18), focusPolicy=Qt.FocusPolicy.NoFocus)
        action = self.menus.actions[title]
        action.setIcon(icon(title.rstrip("…").lower()))
        action.setIconVisibleInMenu(False)
        made.setDefaultAction(action)
        return made

    def _recovery_offer(self) -> QFrame:
        text = ShortLabel()
        titles = quoted(unsaved.title for _, unsaved in self.drafts)
        text.setText(f"Portwire ended before {titles} could be saved.")
        answers = button("Restore", self._restore, "primary"), button("Discard", self._discard)
        return bar(row(text, *answers, STRETCH, margins=(12, 5, 12, 5), gap=10), "banner")

    def _restore(self) -> None:
        for draft, unsaved in self.drafts:
            self.add_document(Document.recovered(draft, unsaved))
        self.drafts = []
        self.offer.hide()

    def _discard(self) -> None:
        for draft, _ in self.drafts:
            draft.discard()
        self.drafts = []
        self.offer.hide()

    def _after_run(self, bench: Workbench) -> None:
        if any(problem.severity == "error" for problem in bench.session.problems):
            bench.sidebar.show_failures()

    def _on_tab(self) -> None:
        self.pages.setCurrentIndex(self.tabs.currentIndex())
        (self.bench or self.start).setFocus()
        self._share_memory()
        self.status.setText("")
        self._update()

    def _share_memory(self) -> None:
        """The tabs behind get half as much together as the one in front."""
        for bench in self.benches if self.bench else ():
            share = 1 if bench is self.bench else 0.5 / max(len(self.benches) - 1, 1)
            bench.session.share_memory(share)

    def _update(self) -> None:
        for place, bench in enumerate(self.benches, 1):
            document = bench.document
            if self.tabs.tabText(place) != (
                text := caption(document.title[:32]) + " •" * document.is_modified
            ):
                self.tabs.setTabText(place, text)
                self.tabs.setTabToolTip(place, tip(str(document.origin or "")))
        self.setWindowTitle(f"{self.bench.document.title} – Portwire" if self.bench else "Portwire")
        self.compile_notice.setVisible(bool(self.bench and self.bench.session.link.is_compiling))
        self.menus.update()
        self.run_button.setEnabled(self.menus.actions["Run"].isEnabled())
        self.stop_button.setEnabled(self.menus.actions["Stop"].isEnabled())
