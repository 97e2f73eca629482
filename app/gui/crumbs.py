"""The way from the process down to the level on show, with a choice of round at each loop."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from portwire.gui.editor import Editor
from portwire.gui.session import Session
from portwire.gui.widgets import ShortLabel, button, clear, label, row
from portwire.process.model import ROOT

MOST_CRUMBS = 3


class Crumbs(QWidget):
    round_shown = Signal()
    left = Signal()

    def __init__(self, editor: Editor, session: Session) -> None:
        super().__init__()
        self.editor, self.session = editor, session
        self.rounds: dict[str, QComboBox] = {}
        self._row = row(gap=4)
        self.setLayout(self._row)
        self._shown: object = None
        self._asked: object = None
        self._awaits_check = False
        editor.changed.connect(self._show)
        session.checked.connect(self._on_check)
        self._show()

    def _on_check(self) -> None:
        self._show()
        if self._awaits_check:
            self._awaits_check = False
            self.round_shown.emit()

    def _show(self) -> None:
        path = [ROOT, *self.editor.process.path_to(self.editor.level)][-MOST_CRUMBS - 1 :]
        titles = [self.session.report.rounds.get(holder, []) for holder in path]
        if None in titles:
            self._ask_for_rounds()
        if (path, titles) == self._shown:
            return
        self._shown, self.rounds = (path, titles), {}
        clear(self._row)
        for holder, below, rounds in zip(path, [*path[1:], ROOT], titles, strict=True):
            if holder == self.editor.level:
                self._row.addWidget(here := ShortLabel("strong"))
                here.setText(holder or "Process")
            else:
                self._row.addWidget(
                    button(holder[:24] or "Process", partial(self._leave, below), "link")
                )
            if rounds and len(rounds) > 1:
                self._row.addWidget(self._chooser(holder, rounds))
            if holder != self.editor.level:
                self._row.addWidget(label("›", "muted"))

    def _leave(self, holder: str) -> None:
        """It is then selected, so that typing goes on after it."""
        self.left.emit()
        self.editor.go_to(holder)

    def _ask_for_rounds(self) -> None:
        """Once for each state of the process, as it may fail."""
        asked = self.editor.process, self.editor.level, self.session.shown_rounds
        if self.session.is_checked and asked != self._asked:
            self._asked = asked
            self.session.evaluate(
                "enter", self.editor.level, on_answer=_ignore, on_end=_ignore, unasked=True
            )

    def _chooser(self, holder: str, titles: list[str]) -> QComboBox:
        chooser = self.rounds[holder] = QComboBox(
            objectName="round", accessibleName=f"Round of {holder}"
        )
        chooser.setToolTip("The round that the ports inside show")
        chooser.setMaximumWidth(190)
        chooser.addItems(titles)
        chooser.view().setMinimumWidth(min(chooser.view().sizeHintForColumn(0) + 32, 520))
        chooser.setCurrentIndex(min(self.session.shown_rounds.get(holder, 0), len(titles) - 1))
        chooser.currentIndexChanged.connect(partial(self._choose, holder))
        return chooser

    def _choose(self, holder: str, place: int) -> None:
        self._awaits_check = True
        self.session.show_round(holder, place)


def _ignore(_: object) -> None:
    pass
