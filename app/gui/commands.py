"""Every command, once. All menus and the list of shortcuts come from here."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from portwire.gui import exports
from portwire.gui.cluster_dialog import choose_cluster
from portwire.gui.sidebar import HELP, PROBLEMS
from portwire.gui.workbench import Workbench

if TYPE_CHECKING:
    from portwire.gui.window import Window

Standard = QKeySequence.StandardKey
# On macOS, Qt's Ctrl is ⌘, with which Tab switches programs.
PREVIOUS_TAB = "Meta+Shift+Tab" if sys.platform == "darwin" else "Ctrl+Shift+Tab"


@dataclass(frozen=True)
class Command:
    title: str
    keys: tuple[str | QKeySequence.StandardKey, ...]
    on_bench: Callable[[Workbench], object] | None = None
    on_window: Callable[[Window], object] | None = None
    applies: Callable[[Workbench], object] = lambda bench: True
    needs_process: bool = True
    canvas_only: bool = False
    """Its keys mean something else in a text field or a table."""

    def shortcuts(self) -> list[QKeySequence]:
        found = (
            k
            for key in self.keys
            for k in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        )
        return list({key.toString(): key for key in found}.values())


def _selected(bench: Workbench) -> object:
    return bench.editor.selection


def _one_box(bench: Workbench) -> object:
    return bench.editor.node


def _boxes(bench: Workbench) -> object:
    return bench.editor.selection.names


def _several(bench: Workbench) -> object:
    return len(bench.editor.selection.names) > 1


def _subprocess(bench: Workbench) -> object:
    return (node := bench.editor.node) and node.kind and node.kind.inlined


def _find(bench: Workbench) -> None:
    field = (
        bench.inspector.pane.search
        if bench.inspector.pane.search.isVisible()
        else bench.operators.search
    )
    field.setFocus()
    field.selectAll()


LINE = None
MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("New", (Standard.New,), on_window=lambda w: w.files.new(), needs_process=False),
        Command(
            "Open…",
            (Standard.Open,),
            on_window=lambda w: w.files.choose_and_open(),
            needs_process=False,
        ),
        Command(
            "Start Page", ("Ctrl+Shift+H",), on_window=lambda w: w.show_start(), needs_process=False
        ),
        LINE,
        Command("Save", (Standard.Save,), on_window=lambda w: w.bench and w.files.save(w.bench)),
        Command(
            "Save As…", ("Ctrl+Shift+S",), on_window=lambda w: w.bench and w.files.save_as(w.bench)
        ),
        Command("Review and Relink Files…", ("Ctrl+Shift+O",), Workbench.review),
        LINE,
        Command("Export Report…", ("Ctrl+Shift+P",), exports.export_report),
        Command("Export Canvas…", ("Ctrl+Shift+C",), exports.export_canvas),
        Command("Export as Python…", ("Ctrl+Shift+Y",), exports.export_script),
        LINE,
        Command(
            "Close", ("Ctrl+W",), on_window=lambda w: w.close_bench(w.bench) if w.bench else None
        ),
        Command("Quit", ("Ctrl+Q",), on_window=lambda w: w.close(), needs_process=False),
    ],
    "&Edit": [
        Command(
            "Undo",
            (Standard.Undo,),
            lambda b: b.document.undo(),
            applies=lambda b: b.document.history.undo_label,
        ),
        Command(
            "Redo",
            (Standard.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            lambda b: b.document.redo(),
            applies=lambda b: b.document.history.redo_label,
        ),
        LINE,
        Command("Cut", (Standard.Cut,), Workbench.cut, applies=_selected, canvas_only=True),
        Command("Copy", (Standard.Copy,), Workbench.copy, applies=_selected, canvas_only=True),
        Command("Paste", (Standard.Paste,), Workbench.paste, canvas_only=True),
        Command(
            "Duplicate",
            ("Ctrl+D",),
            lambda b: b.paste(b.editor.as_text()),
            applies=_selected,
            canvas_only=True,
        ),
        Command(
            "Delete",
            ("Del", "Backspace"),
            lambda b: b.editor.delete(),
            applies=_selected,
            canvas_only=True,
        ),
        Command(
            "Select All", (Standard.SelectAll,), lambda b: b.editor.select_all(), canvas_only=True
        ),
        LINE,
        Command("Rename", ("F2",), lambda b: b.sidebar.start_renaming(), applies=_one_box),
        Command(
            "Disable or Enable", ("Ctrl+E",), lambda b: b.editor.toggle_disabled(), applies=_boxes
        ),
        Command(
            "Connect or Disconnect…",
            ("Ctrl+L",),
            lambda b: b.builder.choose_wire(),
            applies=_one_box,
        ),
        Command("Wrap in Subprocess", ("Ctrl+G",), lambda b: b.editor.wrap(), applies=_boxes),
        Command(
            "Unwrap Subprocess", ("Ctrl+Shift+G",), lambda b: b.editor.unwrap(), applies=_subprocess
        ),
    ],
    "&Canvas": [
        Command("Add Operator…", ("Ctrl+K",), lambda b: b.builder.quick_add()),
        Command("Add Note", ("Ctrl+Shift+N",), lambda b: b.add_note(is_frame=False)),
        Command("Add Frame", ("Ctrl+Shift+F",), lambda b: b.add_note(is_frame=True)),
        LINE,
        Command(
            "Align in a Row", ("Ctrl+Shift+R",), lambda b: b.editor.align("row"), applies=_several
        ),
        Command(
            "Align in a Column",
            ("Ctrl+Shift+L",),
            lambda b: b.editor.align("column"),
            applies=_several,
        ),
        Command("Tidy Layout", ("Ctrl+T",), Workbench.tidy),
        LINE,
        Command("Zoom In", (Standard.ZoomIn, "Ctrl+="), lambda b: b.canvas.zoom_by(1.2)),
        Command("Zoom Out", (Standard.ZoomOut,), lambda b: b.canvas.zoom_by(1 / 1.2)),
        Command("Zoom to Fit", ("Ctrl+0",), lambda b: b.canvas.fit()),
    ],
    "&Run": [
        Command(
            "Run",
            ("Ctrl+R", "F5"),
            lambda b: b.session.run(),
            applies=lambda b: not b.session.run_call,
        ),
        Command(
            "Stop",
            ("Ctrl+.",),
            lambda b: b.session.stop(),
            applies=lambda b: b.session.link.is_working,
        ),
        Command("Cluster…", ("Ctrl+Shift+K",), on_window=choose_cluster, needs_process=False),
        LINE,
        Command("Show Next Port", ("Ctrl+I",), Workbench.inspect_next_port),
        Command("Pin or Unpin Port", ("Ctrl+P",), lambda b: b.inspector.toggle_pin()),
        Command("Problems", ("Ctrl+Shift+M",), lambda b: b.sidebar.show_tab(PROBLEMS)),
    ],
    "&View": [
        Command("Find", (Standard.Find,), _find),
        Command("Enlarge Data Panel", ("Ctrl+Shift+E",), Workbench.toggle_enlarged),
        Command("Next Panel", ("F6",), Workbench.focus_next_panel),
        Command(
            "Next Tab",
            (Standard.NextChild,),
            on_window=lambda w: w.step_tab(1),
            needs_process=False,
        ),
        Command(
            "Previous Tab",
            (PREVIOUS_TAB, Standard.PreviousChild),
            on_window=lambda w: w.step_tab(-1),
            needs_process=False,
        ),
        LINE,
    ],
    "&Help": [
        Command("Help for the Operator", ("F1",), lambda b: b.sidebar.show_tab(HELP)),
        Command(
            "Keyboard Shortcuts",
            ("Ctrl+/",),
            on_window=lambda w: w.show_shortcuts(),
            needs_process=False,
        ),
    ],
}
ON_SELECTION = (
    "Cut",
    "Copy",
    "Duplicate",
    "Delete",
    "",
    "Rename",
    "Disable or Enable",
    "Connect or Disconnect…",
    "",
    "Wrap in Subprocess",
    "Unwrap Subprocess",
    "Add Frame",
    "Align in a Row",
    "Align in a Column",
)
ON_EMPTY = (
    "Add Operator…",
    "Add Note",
    "Add Frame",
    "Paste",
    "",
    "Select All",
    "Tidy Layout",
    "Zoom to Fit",
)
OTHER_KEYS = {
    "On the canvas": {
        "Search for an operator to add": "any letter",
        "Select the next box": "Arrows",
        "Add it to the selection": "Shift+Arrows",
        "Move the selection": "Ctrl+Arrows",
        "Resize a note or frame": "Ctrl+Shift+Arrows",
        "Pan": "Alt+Arrows",
        "Enter a box, or go to its form": "Enter",
        "Deselect, or leave a sub-process": "Esc",
    },
    "In a table": {
        "Show the row in full": "Enter",
        "Sort by this column": "S",
        "Go to a row or column": "Ctrl+J",
        "First or last row": "Home, End",
        "Back to the canvas": "Esc",
    },
}
