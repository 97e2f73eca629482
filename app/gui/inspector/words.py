"""What can be done with a word on show: see it in context, remove it, or merge it with another."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from portwire.engine.line_text import shortened
from portwire.engine.messages import Message
from portwire.engine.views import Details
from portwire.gui.inspector.details_pane import DetailsPane
from portwire.gui.session import Session
from portwire.gui.widgets import caption
from portwire.gui.worker_link import Call
from portwire.ports.errors import PortwireError
from portwire.process import curating
from portwire.process.lineage import nearest
from portwire.process.model import Outlet, Process


class Words(QObject):
    edited = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self.contexts, self._parent = session, DetailsPane(), parent
        self.holder: str | None = None
        """The Process Documents that made the words on show."""
        self._call: Call | None = None

    def follow(self, outlet: Outlet | None) -> None:
        self.holder = outlet and nearest(self.session.document.process, outlet, "process_documents")
        self.session.link.cancel(self._call)
        self.contexts.hide()

    def choose(self, word: str, menu_at: QPoint | None) -> None:
        if menu_at is None:
            self.show_contexts(word)
        elif self.holder:
            self.add_actions(menu := QMenu(self._parent), word)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(menu_at)

    def add_actions(self, menu: QMenu, word: str) -> None:
        if self.holder:
            named = caption(shortened(word, 30))
            menu.addAction(f"Show '{named}' in context", partial(self.show_contexts, word))
            menu.addAction(
                "Add it to the stop list",
                partial(self._edit, "Add a stop word", curating.with_stop_word, word),
            )
            menu.addAction("Merge it with…", partial(self._merge, word))

    def show_contexts(self, word: str) -> None:
        if self.holder:
            self.session.link.cancel(self._call)
            self.contexts.show_details(Details(f"Looking for '{word}'…"))
            self._call = self.session.evaluate(
                "contexts",
                self.holder,
                word,
                on_answer=self.contexts.show_details,
                on_end=self._give_up,
            )

    def _give_up(self, message: Message) -> None:
        self.contexts.hide()
        self.session.tell_failure(message)

    def _merge(self, word: str) -> None:
        other, _ = QInputDialog.getText(self._parent, "Merge", "Count it as the word:")
        if other.strip() and other.strip() != word:
            self._edit("Merge words", curating.with_merged, word, other.strip())

    def _edit(self, label: str, edit: Callable[..., Process], *words: str) -> None:
        document, holder = self.session.document, self.holder

        def apply(tokens: list[str]) -> None:
            try:
                if holder in document.process.nodes:
                    document.edit(label, edit(document.process, holder, *tokens))
                    self.edited.emit()
            except PortwireError as error:
                self.session.said.emit(str(error))

        self.session.evaluate(
            "tokens", holder, words, on_answer=apply, on_end=self.session.tell_failure
        )
