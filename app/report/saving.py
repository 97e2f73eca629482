"""Writing a report. The editor names this to its worker, so it loads nothing heavy at the top."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from portwire.operators.access.atomic import replacing
from portwire.ports.errors import PortwireError
from portwire.process.overrides import CallError

if TYPE_CHECKING:
    from portwire.engine.parallel import ThreadRunner
    from portwire.engine.record import Record

SUFFIXES = (".html", ".htm")


def require_place(path: Path) -> None:
    """It can be asked ahead of a long run."""
    if path.suffix.lower() not in SUFFIXES:
        raise CallError(f"The report '{path.name}' must end in .html.")
    if not path.parent.is_dir():
        raise CallError(f"There is no folder '{path.parent}' for the report. Check the path.")


def save_report(
    record: Record,
    path: Path,
    title: str = "",
    runner: ThreadRunner | None = None,
) -> int:
    """Returns how many errors it tells of."""
    from portwire.report.page import report_html

    require_place(path)
    read = (Path(reading.place) for own in record.read.values() for reading in own if reading.stamp)
    if path.exists() and any(own.exists() and own.samefile(path) for own in read):
        raise PortwireError(
            f"The process reads '{path.name}', so the report cannot replace it. Choose another "
            "name."
        )
    page = report_html(
        record, title or path.stem, runner.progress if runner else lambda share: None
    )
    with replacing(path) as stream:
        stream.write(page.encode())
    return sum(problem.severity == "error" for problem in record.problems)
