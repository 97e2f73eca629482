"""The list of keyboard shortcuts."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from portwire.gui.commands import MENUS, OTHER_KEYS
from portwire.gui.widgets import STRETCH, column, label, row

LINES_IN_A_COLUMN = 23
MAC_SIGNS = {"Ctrl+Shift+": "⇧⌘", "Ctrl+": "⌘", "Shift+": "⇧", "Alt+": "⌥"}


def shortcut_groups() -> dict[str, dict[str, str]]:
    native = QKeySequence.SequenceFormat.NativeText
    groups = {
        menu.lstrip("&"): {
            c.title.rstrip("…"): c.shortcuts()[0].toString(native)
            for c in commands
            if c and c.shortcuts()
        }
        for menu, commands in MENUS.items()
    }
    return groups | {g: {t: _native(k) for t, k in keys.items()} for g, keys in OTHER_KEYS.items()}


def _native(keys: str) -> str:
    """For what Qt cannot spell, such as Shift+Arrows."""
    for name, sign in MAC_SIGNS.items() if sys.platform == "darwin" else ():
        keys = keys.replace(name, sign)
    return keys


class ShortcutList(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, windowTitle="Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grids: list[QGridLayout] = []
        for group, keys in shortcut_groups().items():
            if not grids or grids[-1].rowCount() + len(keys) > LINES_IN_A_COLUMN:
                grids.append(QGridLayout())
                grids[-1].setSpacing(5)
            grid = grids[-1]
            grid.addWidget(heading := label(group.upper(), "section"), grid.rowCount(), 0)
            heading.setContentsMargins(0, 10, 0, 0)
            for title, key in keys.items():
                grid.addWidget(label(title), line := grid.rowCount(), 0)
                grid.addWidget(label(key, "muted"), line, 1, Qt.AlignmentFlag.AlignRight)
        self.setLayout(
            row(*(column(grid, STRETCH) for grid in grids), margins=(24, 10, 24, 20), gap=40)
        )
