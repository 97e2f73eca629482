"""An open process: its history, its file, and whether the two differ."""

from __future__ import annotations

import hashlib
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from portwire import api
from portwire.examples import FOLDER
from portwire.gui.recovery import Draft, Unsaved
from portwire.gui.storage import remember_file
from portwire.ports.errors import PortwireError
from portwire.process import edits, file_format, layout
from portwire.process.history import History
from portwire.process.model import ROOT, Process


class Document(QObject):
    changed = Signal()
    draft_failed = Signal(str)

    def __init__(self, process: Process, title: str = "Untitled", path: Path | None = None) -> None:
        super().__init__()
        self.history = History(process)
        self.title = title
        self.path = path
        """None until it has a .portwire file of its own."""
        self.origin = path
        self._clean: Process | None = process
        self._disk_digest = _digest(path)
        self._draft = Draft()
        self._draft_timer = QTimer(self, singleShot=True, interval=0)
        self._draft_timer.timeout.connect(self._write_draft)
        self.changed.connect(self._draft_timer.start)

    @classmethod
    def open(cls, path: Path) -> Document:
        """Save never overwrites a RapidMiner file or a packaged example."""
        path = path.absolute()
        process = api.load(path)
        if path.suffix != file_format.SUFFIX:
            process = edits.move(process, ROOT, layout.folded(process.graph))
        document = cls(process, path.stem, path if path.suffix == file_format.SUFFIX else None)
        document.origin = path
        if document.is_example:
            document.path = None
        else:
            remember_file(path)
        return document

    @classmethod
    def recovered(cls, draft: Draft, unsaved: Unsaved) -> Document:
        document = cls(unsaved.process, unsaved.title, unsaved.path)
        document._clean, document._disk_digest, document._draft = None, unsaved.disk_digest, draft
        return document

    @property
    def process(self) -> Process:
        return self.history.process

    @property
    def is_example(self) -> bool:
        return self.origin is not None and self.origin.resolve().parent == FOLDER.resolve()

    @property
    def is_modified(self) -> bool:
        return self.process is not self._clean and self.process != self._clean

    @property
    def changed_on_disk(self) -> bool:
        return _digest(self.path) not in (self._disk_digest, "")

    def edit(self, label: str, process: Process, series: object = None) -> None:
        if self.history.record(process, label, series):
            self.changed.emit()

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()

    def save(self, path: Path) -> None:
        """Raises `PortwireError` if it cannot; then nothing has changed."""
        if self.is_modified or path != self.path or _digest(path) != self._disk_digest:
            self.history.rewrite(file_format.save(self.process, path))
        self.path = self.origin = path
        self.title = path.stem
        self._mark_clean()
        remember_file(path)

    def reload(self) -> None:
        """Take the file's version, as an edit that can be undone."""
        assert self.path
        self.history.record(api.load(self.path), "Reload")
        self._mark_clean()

    def close(self) -> None:
        self._draft_timer.stop()
        self._draft.discard()

    def _mark_clean(self) -> None:
        self._clean, self._disk_digest = self.process, _digest(self.path)
        self.changed.emit()

    def _write_draft(self) -> None:
        if not self.is_modified:
            self._draft.discard()
            return
        try:
            self._draft.write(Unsaved(self.process, self.title, self.path, self._disk_digest))
        except PortwireError as error:
            self.draft_failed.emit(f"Unsaved changes have no safety copy. {error}")


def _digest(path: Path | None) -> str:
    """Empty if there is no such file."""
    try:
        return hashlib.sha256(file_format.read_process_bytes(path)).hexdigest() if path else ""
    except PortwireError:
        return ""
