"""A table that stays in its file, and is read piece by piece whenever its rows are needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NoReturn, Protocol

import pyarrow as pa

from portwire.operators.access.provisional import Types
from portwire.operators.access.said import Said
from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.on_demand import Batch, BatchFault, Reader
from portwire.ports.runner import Runner, StaysHere, stays_here
from portwire.ports.streamed import Contradiction, StreamedTable
from portwire.ports.table import Array, Table

CellReader = Callable[[Any, Collection[str] | None], pa.Table]


class Pieces(Protocol):
    """How a file of some format falls into pieces."""

    sizes: Array
    remarks: list[str]
    """Warnings that reading has come upon."""

    @property
    def read(self) -> CellReader:
        """From a chunk to at least the named columns. Raises `ValueError` if it is malformed."""

    def chunk(self, index: int) -> Any: ...

    def complaint(self, index: int) -> PortwireError:
        """Why a piece is malformed."""

    def place(self, index: int, row: int) -> str:
        """Such as `line 12`."""


class FileTable(StreamedTable):
    is_from_file = True
    way_out = "Put a Filter Examples, a Sample or a Select Attributes before it."

    def __init__(
        self,
        name: str,
        pieces: Pieces,
        types: Types,
        likely_rows: int,
        read_whole: Callable[[Notes, Runner], Any],
    ) -> None:
        super().__init__(types.schema)
        self._name, self._pieces, self._types = name, pieces, types
        self._likely_rows, self._read_whole = likely_rows, read_whole
        self.unproven, self.remarks = types.open, pieces.remarks

    @property
    def sizes(self) -> Array:
        return self._pieces.sizes

    @property
    def most_rows(self) -> int:
        return self._likely_rows if self.known_rows is None else self.known_rows

    def chunk(self, index: int) -> Any:
        return self._pieces.chunk(index)

    def reader(self, columns: Collection[str] | None) -> Reader:
        return partial(_batch, self._pieces.read, self._types, self._types.needed_for(columns))

    def explained(self, cause: Any, index: int) -> PortwireError:
        if isinstance(cause, PortwireError):
            return super().explained(cause, index)
        try:
            cells = self._pieces.read(self.chunk(index), cause)
        except ValueError:
            error = self._pieces.complaint(index)
            message = f"In '{self._name}': {error}"
        else:
            row, error = self._types.contradiction(cells, cause)
            message = f"In '{self._name}', {self._pieces.place(index, row)} {error}"
        return Contradiction(message, self, error.parameter, error.fixes)

    def widened(self, columns: Collection[str] | None, runner: Runner) -> Table | None:
        names, said = self._types.needed_for(columns), Said()
        try:
            if names == self.schema.names:
                table: Table = self._read_whole(said, runner)
            else:
                parts = self._cells(names, runner)
                table = self._types.whole(parts, names, said, runner)
        except (PortwireError, ValueError):
            return None
        self._pieces.remarks += [
            warning for warning in said.warnings if warning not in self.remarks
        ]
        return table

    def _cells(self, names: Sequence[str], runner: Runner) -> list[pa.Table]:
        first = self._pieces.read(self.chunk(0), names)
        row_bytes = first.nbytes / max(len(first), 1)
        require_memory(4 * row_bytes * self.most_rows, "These columns take", "")
        return list(runner.map(_cells, range(len(self.sizes)), (self._pieces, names)))

    def __reduce__(self) -> NoReturn:
        raise StaysHere


def _batch(read: CellReader, types: Types, names: list[str], chunk: Any) -> Batch:
    try:
        cells = read(chunk, names)
    except ValueError:
        raise BatchFault(0, names) from None
    if (table := types.table(cells, names)) is None:
        raise BatchFault(0, names)
    return Batch(table, (len(table),))


@stays_here
def _cells(index: int, job: tuple[Pieces, Sequence[str]]) -> pa.Table:
    pieces, names = job
    return pieces.read(pieces.chunk(index), names)
