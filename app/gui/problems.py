"""Problems as cards, each with its one-click fixes."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from portwire.engine.problem import Problem
from portwire.gui.widgets import (
    STRETCH,
    button,
    clear,
    column,
    fixed_font,
    frame,
    label,
    picture,
    row,
    tip,
)
from portwire.ports.errors import Fix

MOST_CARDS = 30
LONGEST_LINK = 34
MOST_PRINTED_LINES = 10
"""That are seen without scrolling."""


class ProblemCards(QWidget):
    def __init__(
        self, on_fix: Callable[[Problem, Fix], None], on_visit: Callable[[str], None] | None = None
    ) -> None:
        """With `on_visit`, each card names its operator and leads to it."""
        super().__init__()
        self._on_fix, self._on_visit = on_fix, on_visit
        self._shown: list[tuple[Problem, tuple[Fix, ...]]] = []
        self._layout = column(gap=6)
        self.setLayout(self._layout)
        self.hide()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        shown = [(problem, problem.fixes) for problem in problems]
        if shown == self._shown:
            return
        self._shown = shown
        clear(self._layout)
        for problem in problems[:MOST_CARDS]:
            self._layout.addWidget(self._card(problem))
        if len(problems) > MOST_CARDS:
            self._layout.addWidget(label(f"and {len(problems) - MOST_CARDS:,} more", "muted"))
        self.setVisible(bool(problems))

    def _card(self, problem: Problem) -> QWidget:
        message = label(problem.message, wrap=True)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts: list[QWidget] = [message]
        if problem.printed:
            parts += [label("Until then it printed:", "muted")] * (problem.severity == "error")
            parts.append(_printed(problem.printed))
        if self._on_visit and problem.operator:
            parts.insert(0, _link(problem.operator, partial(self._on_visit, problem.operator)))
        parts += [_link(fix.label, partial(self._on_fix, problem, fix)) for fix in problem.fixes]
        sign = column(
            picture(problem.severity, problem.severity, 16),
            STRETCH,
            margins=(0, 2 * bool(self._on_visit), 0, 0),
        )
        return frame(row(sign, column(*parts, gap=2), margins=8, gap=7), problem.severity)


def _printed(text: str) -> QPlainTextEdit:
    box = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
    box.setAccessibleName("What the script printed")
    box.setFont(fixed_font())
    box.setPlainText(text)
    lines = min(box.blockCount(), MOST_PRINTED_LINES)
    box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 30)
    return box


def _link(text: str, on_click: Callable[[], object]) -> QPushButton:
    is_long = len(text) > LONGEST_LINK
    link = button(text[:14] + "…" + text[-19:] if is_long else text, on_click, "link")
    link.setToolTip(tip(text * is_long))
    link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return link
