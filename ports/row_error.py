"""An error that names a row, whose number can be put right if the table was only a batch."""

from __future__ import annotations

from portwire.ports.errors import PortwireError


class RowError(PortwireError):
    def __init__(self, before: str, row: int, after: str) -> None:
        """The message has the row, counted from 1, between two texts."""
        super().__init__(f"{before}{row + 1:,}{after}")
        self.before, self.row, self.after = before, row, after

    def shifted(self, rows: int) -> RowError:
        return RowError(self.before, self.row + rows, self.after)

    def __reduce__(self) -> tuple[type[RowError], tuple[str, int, str]]:
        return RowError, (self.before, self.row, self.after)
