"""What an import made of a process, and one place to relink all the files that it misses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from portwire.engine.import_coverage import Coverage, coverage_of
from portwire.engine.problem import Problem
from portwire.gui.import_dialog import ImportDialog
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
    tip,
)
from portwire.gui.worker_link import WorkerLink
from portwire.ports.errors import counted
from portwire.process import edits
from portwire.process.model import Node, Process

MOST_LISTED = 30


@dataclass
class MissingFile:
    written: str
    readers: list[tuple[str, str]]
    """Each operator that names it, with the parameter."""
    proposals: list[str]


def missing_files(process: Process, problems: Sequence[Problem]) -> list[MissingFile]:
    found: dict[str, MissingFile] = {}
    for problem in problems:
        parameter = next((fix.choose_file for fix in problem.fixes if fix.choose_file), None)
        node = process.nodes.get(problem.operator)
        if node and parameter and (written := node.parameters.get(parameter)):
            proposals = [
                fix.parameters[parameter] for fix in problem.fixes if parameter in fix.parameters
            ]
            file = found.setdefault(written, MissingFile(written, [], proposals))
            file.readers += [(node.name, parameter)] * ((node.name, parameter) not in file.readers)
    return list(found.values())


def summary(coverage: Coverage, files: int) -> str:
    counts = {
        "not supported": len(coverage.unsupported),
        "with another algorithm": len(coverage.approximate),
    }
    parts = [
        counted(len(coverage.operators), "operator"),
        *(f"{n} {what}" for what, n in counts.items() if n),
    ]
    return " · ".join([*parts, *[f"{counted(files, 'file')} missing"] * bool(files)])


class ReviewDialog(QDialog):
    """Edits a draft."""

    def __init__(
        self,
        parent: QWidget,
        link: WorkerLink,
        process: Process,
        files: list[MissingFile],
        choose_file: Callable[[], str],
    ) -> None:
        super().__init__(parent)
        self.link, self.draft, self._choose_file = link, process, choose_file
        self.choices: list[QComboBox] = []
        coverage, parts = coverage_of(process), list[QWidget]()
        if files:
            parts += [label("MISSING FILES", "section"), *map(self._file_row, files)]
        if any(
            process.nodes[name].imported_as == "retrieve"
            for file in files
            for name, _ in file.readers
        ):
            hint = (
                "RapidMiner keeps types and roles, such as the label, in its repository: set "
                "them here."
            )
            parts.append(label(hint, "hint", wrap=True))
        parts += _listed(
            "NOT SUPPORTED", coverage.unsupported, lambda n: n.obstacle or "It is not installed."
        )
        parts += _listed("RESULTS MAY DIFFER", coverage.approximate, lambda node: node.caveat)
        content = frame(
            column(
                label(summary(coverage, len(files)), "title"), *parts, STRETCH, margins=16, gap=8
            ),
            "panel",
        )
        buttons = [button("Relink" if files else "Close", self.accept, "primary")]
        buttons[0].setDefault(True)
        buttons[:0] = [button("Cancel", self.reject)] if files else []
        self.setLayout(
            column(scrolling(content), bar(row(STRETCH, *buttons, margins=10), "tabRow"), gap=0)
        )
        self.setWindowTitle("Review the process")
        self.resize(800, min(content.heightForWidth(780) + 64, 620) if parts else 130)

    def _file_row(self, file: MissingFile) -> QWidget:
        name = ShortLabel("strong")
        name.setText(PurePosixPath(file.written.replace("\\", "/")).name)
        name.setFixedWidth(200)
        name.setToolTip(tip("\n".join([file.written, *(operator for operator, _ in file.readers)])))
        choice = QComboBox(
            placeholderText="Not found nearby", accessibleName="File", minimumWidth=280
        )
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        adjust = button("Types and roles…", partial(self._adjust, file))
        adjust.setEnabled(False)
        is_table = self.draft.nodes[file.readers[0][0]].operator == "retrieve"
        choice.currentTextChanged.connect(partial(self._relink, file))
        choice.currentTextChanged.connect(lambda _: adjust.setEnabled(is_table))
        choice.addItems(file.proposals)
        choice.setCurrentIndex(0 if file.proposals else -1)
        self.choices.append(choice)
        line = row(name, choice, button("Choose…", partial(self._choose, choice)), adjust)
        line.setStretch(1, 1)
        return frame(line)

    def _choose(self, choice: QComboBox) -> None:
        if path := self._choose_file():
            choice.addItem(path)
            choice.setCurrentIndex(choice.count() - 1)

    def _relink(self, file: MissingFile, path: str) -> None:
        for operator, parameter in file.readers:
            self.draft = edits.set_parameters(self.draft, operator, {parameter: path})

    def _adjust(self, file: MissingFile) -> None:
        """What is set for one box holds for all that read the file."""
        first = file.readers[0][0]
        dialog = ImportDialog(self, self.link, self.draft, first)
        if dialog.exec():
            before, after = (
                process.nodes[first].parameters for process in (self.draft, dialog.draft)
            )
            changes = {name: value for name, value in after.items() if before.get(name) != value}
            for operator, _ in file.readers:
                if self.draft.nodes[operator].operator == "retrieve":
                    self.draft = edits.set_parameters(self.draft, operator, changes)
        dialog.deleteLater()


def _listed(heading: str, nodes: list[Node], reason: Callable[[Node], str]) -> list[QWidget]:
    """A line for each reason, with the first box that has it."""
    counts, names = (
        Counter(map(reason, nodes)),
        {reason(node): node.name for node in reversed(nodes)},
    )
    lines: list[QWidget] = [label(heading, "section")] if nodes else []
    for text, count in counts.most_common(MOST_LISTED):
        name = ShortLabel("strong")
        name.setText(names[text] + f" and {count - 1} more" * (count > 1))
        name.setFixedWidth(200)
        line = row(column(name, STRETCH), label(text, wrap=True))
        line.setStretch(1, 1)
        lines.append(frame(line))
    return lines
