"""A draft of each process with unsaved changes, which outlives a crash."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from portwire.operators.access.atomic import replacing
from portwire.operators.own_folders import state_folder
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.process.model import Process


@dataclass(frozen=True)
class Unsaved:
    process: Process
    title: str
    path: Path | None
    disk_digest: str


class Draft:
    """Its lock tells other editors that its owner is alive."""

    def __init__(self, file: Path | None = None) -> None:
        self.file = file or state_folder() / "unsaved" / f"{uuid.uuid4().hex}.json"
        self._lock = QLockFile(str(self.file.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only when its process is gone

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, unsaved: Unsaved) -> None:
        """Raises `PortwireError` if it cannot."""
        record = {
            "title": unsaved.title,
            "path": unsaved.path and str(unsaved.path),
            "folder": str(unsaved.process.folder),
            "disk_digest": unsaved.disk_digest,
            "process": file_format.dumps(unsaved.process),
        }
        with suppress(OSError):
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.claim()
        try:
            with replacing(self.file, durable=False) as stream:
                stream.write(json.dumps(record).encode())
        except PortwireError:
            raise PortwireError(
                f"'{self.file.parent}' is full or cannot be written, so save often."
            ) from None

    def read(self) -> Unsaved | None:
        try:
            record = json.loads(self.file.read_bytes())
            process = file_format.loads(record["process"], Path(record["folder"]))
            return Unsaved(
                process,
                record["title"],
                record["path"] and Path(record["path"]),
                record["disk_digest"],
            )
        except (OSError, ValueError, LookupError, TypeError, PortwireError):
            return None

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink(missing_ok=True)
        self.release()


def abandoned_drafts() -> list[tuple[Draft, Unsaved]]:
    """Those whose editor ended without saving or discarding them. They are now this one's."""
    drafts = (Draft(file) for file in sorted((state_folder() / "unsaved").glob("*.json")))
    return [(draft, unsaved) for draft in drafts if draft.claim() and (unsaved := draft.read())]
