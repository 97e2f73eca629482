"""Opening and saving, with the questions that keep work from being lost."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

from portwire.gui.document import Document
from portwire.gui.forms.fields import ask_for_path
from portwire.gui.widgets import ask, ask_where_to_save
from portwire.gui.workbench import Workbench
from portwire.ports.errors import PortwireError
from portwire.process.file_format import SUFFIX
from portwire.process.model import Process

if TYPE_CHECKING:
    from portwire.gui.window import Window


def is_process(path: Path) -> bool:
    """An .xml file may hold rows or a RapidMiner process."""
    if path.suffix.lower() != ".xml":
        return path.suffix.lower() in (SUFFIX, ".rmp")
    try:
        with path.open("rb") as file:
            return re.search(rb"<operator\b[^>]*\bclass=", file.read(1 << 16)) is not None
    except OSError:
        return False  # Retrieve says why


class Files:
    def __init__(self, window: Window) -> None:
        self.window = window

    def new(self) -> Workbench:
        return self.window.add_document(Document(Process()))

    def choose_and_open(self) -> None:
        folder = self.window.bench.document.process.folder if self.window.bench else Path.cwd()
        kinds = "Processes (*.portwire *.rmp *.xml);;All files (*)"
        if path := QFileDialog.getOpenFileName(self.window, "Open a process", str(folder), kinds)[
            0
        ]:
            self.open(Path(path))

    def choose_data(self) -> None:
        if path := ask_for_path(self.window, Path.cwd()):
            self.take([Path(path)])

    def open(self, path: Path, run: bool = False) -> Workbench | None:
        bench = next((b for b in self.window.benches if b.document.origin == path.absolute()), None)
        try:
            bench = bench or self.window.add_document(Document.open(path))
        except PortwireError as error:
            ask(self.window, "The process cannot be opened.", str(error), "OK")
            return None
        self.window.show_bench(bench)
        if run:
            bench.session.run()
        return bench

    def take(self, paths: Sequence[Path], on_screen: QPoint | None = None) -> None:
        """A process is opened; a data file becomes a Retrieve, whose table is shown."""
        if data := [path.absolute() for path in paths if not is_process(path)]:
            on_screen = on_screen if self.window.bench else None
            bench = self.window.bench or self.new()
            bench.builder.add_files(data, on_screen)
            bench.inspect_next_port()
        for path in paths:
            if is_process(path):
                self.open(path)

    def save(self, bench: Workbench) -> bool:
        document = bench.document
        if document.path is None:
            return self.save_as(bench)
        if document.changed_on_disk:
            question = f"'{document.path.name}' was changed by someone else since you opened it."
            detail = "Overwrite loses their changes. After Reload, Undo brings yours back."
            match ask(self.window, question, detail, "Save As…", "Overwrite", "Reload", "Cancel"):
                case "Save As…":
                    return self.save_as(bench)
                case "Reload":
                    self._attempt("The process cannot be reloaded.", document.reload)
                    return False
                case "Cancel":
                    return False
        return self._write(bench, document.path)

    def save_as(self, bench: Workbench) -> bool:
        document = bench.document
        folder = Path.cwd() if document.is_example else document.process.folder
        path = ask_where_to_save(
            self.window,
            "Save the process",
            folder / document.title,
            {"Portwire process (*.portwire)": SUFFIX},
        )
        if path and path.suffix != SUFFIX:
            path = path.with_name(path.name + SUFFIX)
            if (
                path.exists()
                and ask(self.window, f"'{path.name}' exists.", "Replace it?", "Replace", "Cancel")
                == "Cancel"
            ):
                return False
        return path is not None and self._write(bench, path)

    def may_close(self, bench: Workbench) -> bool:
        if not bench.document.is_modified:
            return True
        self.window.show_bench(bench)
        question = f"Save the changes to '{bench.document.title}'?"
        answer = ask(
            self.window, question, "Otherwise they are lost.", "Save", "Don't Save", "Cancel"
        )
        return self.save(bench) if answer == "Save" else answer == "Don't Save"

    def _write(self, bench: Workbench, path: Path) -> bool:
        if saved := self._attempt("The process was not saved.", lambda: bench.document.save(path)):
            self.window.say(f"Saved {path.name}")
        return saved

    def _attempt(self, failure: str, action: Callable[[], None]) -> bool:
        try:
            action()
        except PortwireError as error:
            ask(self.window, failure, str(error), "OK")
            return False
        return True
