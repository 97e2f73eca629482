"""On-demand tables whose batches are dear: those of a large file, and what is made of them."""

from __future__ import annotations

import time
from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from portwire.ports.any_table import AnyTable
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.on_demand import OnDemandTable, Reader, itself
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Schema
from portwire.ports.table import Array, Table

KEPT_BYTES = 32 << 20
"""How much of what a filter has found is kept, so that a page need not search for it again."""
PAGE_ROWS = 100
PATIENT_SECONDS = 0.2


class Contradiction(PortwireError):
    """A file's later rows do not fit what was guessed from its head.

    Any operator may come upon it, so its remedy is for the one that made `table`.
    """

    def __init__(
        self, message: str, table: object, parameter: str | None, fixes: Iterable[Fix]
    ) -> None:
        super().__init__(message)
        self.table, self.remedy = table, PortwireError(message, parameter, fixes)


class StreamedTable(OnDemandTable):
    """A subclass gives its chunks and their reader."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._whole: Table | None = None
        self._kept: dict[int, Table] = {}
        self._kept_bytes = 0
        self._recent: tuple[int, Table] | None = None
        self._fault: PortwireError | None = None

    @abstractmethod
    def reader(self, columns: Collection[str] | None) -> Reader: ...

    @property
    def nbytes(self) -> int:
        held = (self._whole, self._recent and self._recent[1])
        return self._kept_bytes + sum(table.nbytes for table in held if table is not None)

    def batch(self, index: int, columns: Collection[str] | None = None) -> Table:
        return next(self.scan([index], itself, None, INLINE, columns))

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        if (batch := self._kept.get(index)) is None:
            if (recent := self._recent) is None or recent[0] != index:
                recent = self._recent = index, self.batch(index)
            batch = recent[1]
        rows = batch.take(np.arange(start, min(stop, len(batch))))  # a slice would hold it all
        return rows.compacted() if self.is_from_file else rows

    def count(self, runner: Runner = INLINE) -> int:
        try:
            return super().count(runner)
        except PortwireError as error:
            self._fault = error
            raise

    def find_first_page(self, runner: Runner) -> None:
        """Raises what an earlier count came upon."""
        if self._fault:
            raise self._fault
        started = time.monotonic()
        while (
            self.known_rows is None and self.count_until(self.leading_rows + 1, runner) < PAGE_ROWS
        ):
            if time.monotonic() > started + PATIENT_SECONDS:
                break
        self.page(0, min(self.leading_rows, 1), runner)

    def whole(self, runner: Runner = INLINE) -> Table:
        if not self.is_from_file:
            return super().whole(runner)
        if self._whole is None:
            try:
                self._whole = _with_two_values(super().whole(runner))
            except Contradiction:
                if (widened := self.widened(None, runner)) is None:
                    raise
                self._whole = widened
        return self._whole

    def picked(self, rows: Array, runner: Runner = INLINE) -> AnyTable:
        from portwire.ports.derived import PickedTable

        return PickedTable(self, rows) if self.is_from_file else self.take(rows, runner)

    def _count(self, indices: Sequence[int], runner: Runner) -> None:
        if self.is_filtered and self.is_from_file and self._kept_bytes < KEPT_BYTES:
            found = self.scan(indices, _compacted, None, runner)
            for index, rows in zip(indices, found, strict=True):
                self._kept[index] = rows
                self._kept_bytes += rows.nbytes
                if self._kept_bytes >= KEPT_BYTES:
                    break
            del found  # ends the scan
        super()._count([index for index in indices if self.sizes[index] < 0], runner)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_whole": None, "_kept": {}, "_recent": None, "_fault": None}


def _with_two_values(table: Table) -> Table:
    """Each batch may have had two in a binominal column, but not the same two."""
    for column in table.schema.columns:
        if column.two_valued and len(found := table.frame[column.name].dropna().unique()) > 2:
            raise PortwireError(
                f"Column '{column.name}' has more than two values ({quoted(found)}), so it cannot "
                "be binominal. Choose nominal."
            )
    return table


def _compacted(batch: Table, _: None) -> Table:
    return batch.compacted()
