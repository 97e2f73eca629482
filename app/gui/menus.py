"""The window's actions, made from the commands."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from portwire.gui.commands import MENUS, ON_EMPTY, ON_SELECTION, Command
from portwire.gui.storage import settings
from portwire.gui.theme import CHOICES, theme
from portwire.gui.widgets import caption
from portwire.gui.workbench import Workbench

if TYPE_CHECKING:
    from portwire.gui.window import Window


class Menus:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.commands = {c.title: c for commands in MENUS.values() for c in commands if c}
        self.actions: dict[str, QAction] = {}
        for title, commands in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for command in commands:
                menu.addAction(self._action(command)) if command else menu.addSeparator()
            if title == "&View":
                self._add_themes(menu)

    def serve(self, bench: Workbench) -> None:
        bench.canvas.addActions(
            [self.actions[c.title] for c in self.commands.values() if c.canvas_only]
        )
        bench.canvas.menu_asked.connect(self._show_canvas_menu)

    def update(self) -> None:
        bench = self.window.bench
        for title, command in self.commands.items():
            self.actions[title].setEnabled(
                not command.needs_process or bool(bench and command.applies(bench))
            )
        history = bench.document.history if bench else None
        for title, step in (
            ("Undo", history and history.undo_label),
            ("Redo", history and history.redo_label),
        ):
            self.actions[title].setText(caption(f"{title} {step or ''}"[:50].strip()))

    def _action(self, command: Command) -> QAction:
        action = self.actions[command.title] = QAction(command.title, self.window)
        action.setShortcuts(command.shortcuts())
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.title} ({keys})")
        if command.canvas_only:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self._perform(command))
        return action

    def _perform(self, command: Command) -> None:
        if command.on_window:
            command.on_window(self.window)
        elif command.on_bench and self.window.bench:
            command.on_bench(self.window.bench)

    def _add_themes(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for choice in CHOICES:
            action = menu.addAction(
                "Follow the System's Theme" if choice == "system" else f"{choice.title()} Theme"
            )
            action.setCheckable(True)
            action.setChecked(choice == theme.choice)
            action.triggered.connect(partial(_choose_theme, choice))
            group.addAction(action)

    def _show_canvas_menu(self, on_screen: QPoint) -> None:
        assert self.window.bench
        menu = QMenu(self.window)
        for title in ON_SELECTION if self.window.bench.editor.selection else ON_EMPTY:
            if not title:
                menu.addSeparator()
            elif self.actions[title].isEnabled():
                menu.addAction(self.actions[title])
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(on_screen)


def _choose_theme(choice: str, _: bool = True) -> None:
    settings().setValue("theme", choice)
    theme.choose(choice)
