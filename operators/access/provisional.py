"""The types that a large file's head shows, and holding its later rows to them.

Those rows are guessed together with the head, by the very rules of a whole read. Where that would
change what the head has given, they contradict it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pyarrow as pa

from portwire.operators.access.guessing import GuessOptions, guess_columns, still_open
from portwire.operators.access.overruling import as_set
from portwire.operators.access.python_cells import spelled
from portwire.operators.access.said import Said
from portwire.operators.contract import Notes
from portwire.operators.tables.conversion import convert, from_arrow
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.row_error import RowError
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import REGULAR, Column, ColumnType
from portwire.ports.table import Table

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve


class Types:
    def __init__(
        self, head: pa.Table, settings: Retrieve, options: GuessOptions, notes: Notes
    ) -> None:
        table, decimal = guess_columns(head, options, notes, INLINE)
        table = as_set(table, settings, decimal)
        self.schema, self._settings = table.schema, settings
        names, proven = still_open(head, options)
        self._options = replace(options, proven=proven)
        set_types = {row.column: row.type for row in settings.columns if row.type != "automatic"}
        self.open = frozenset(
            names | {n for n, t in set_types.items() if t not in ("text", "nominal")}
        )
        """The columns that later rows may contradict."""
        self._head = head.select([name for name in head.column_names if name in self.open])
        self._given = table.with_schema(table.schema.only(self.open))
        has_reals = any(column.type is ColumnType.REAL for column in table.schema.columns)
        self._go_together = has_reals and options.decimal == "automatic" and not proven
        """Any column may yet show that 1.234 means thousands."""

    def needed_for(self, columns: Collection[str] | None) -> list[str]:
        if columns is None:
            return self.schema.names
        more = self.open if self._go_together and not self.open.isdisjoint(columns) else ()
        return self.schema.only({*columns, *more}).names

    def table(self, cells: pa.Table, names: Sequence[str]) -> Table | None:
        """None if the cells contradict the head."""
        if not set(cells.column_names) <= set(self.schema.names):
            return None
        try:
            guessed = self._with_head(cells, [name for name in names if name in self.open], Said())
        except PortwireError:
            return None
        if self._changed(guessed):
            return None
        later = guessed.page(len(self._head), len(guessed))
        values = {
            column: later.frame[column.name]
            if column.name in self.open
            else convert(from_arrow(_as_strings(_column(cells, column.name))), column)
            for column in self.schema.only(set(names)).columns
        }
        return Table.of(values, len(cells))

    def whole(
        self, parts: list[pa.Table], names: Sequence[str], notes: Notes, runner: Runner
    ) -> Table:
        """With the types that all these cells show."""
        return self._guessed(below_each_other(parts, names), notes, runner)

    def contradiction(self, cells: pa.Table, names: Sequence[str]) -> tuple[int, PortwireError]:
        """The row at fault, and the rest of a sentence about it."""
        if new := [name for name in cells.column_names if not self.schema.find(name)]:
            row = max(cells[new[0]].is_valid().index(True).as_py(), 0)
            remedy = "Add it to the file's first line, with the value null."
            return row, PortwireError(
                f"has {quoted(new[:1])}, unlike the first rows. {remedy}", "file"
            )
        row = bisect_left(
            range(len(cells)), True, key=lambda at: not self.table(cells[: at + 1], names)
        )
        cells, names = cells[: row + 1], [name for name in names if name in self.open]
        try:
            guessed = self._with_head(cells, names, Said())
        except PortwireError as error:
            cause = (
                f"holds{error.after.removeprefix(' holds')}"
                if isinstance(error, RowError)
                else f"does not fit. {error}"
            )
            subject = (
                f"({error.before.removesuffix(': row ')}) " if isinstance(error, RowError) else ""
            )
            fix = Fix("Take it as missing", {"unreadable_as_missing": True})
            return row, PortwireError(subject + cause, "columns", [fix])
        old, new_column = self._changed(guessed)[0]
        return row, self._other_type(old, new_column, cells)

    def _other_type(self, old: Column, new: Column, cells: pa.Table) -> PortwireError:
        said, value = Said(), quoted(_column(cells, old.name)[-1:])
        for part in (cells[:0], cells):
            self._with_head(part, [old.name], said)
        start = f"holds {value} in '{old.name}', which the first rows showed to be {old.type}."
        if old.type is new.type is ColumnType.LABEL_SET:
            remedy = (
                "Its labels are parted otherwise. Set its type to text in Retrieve, and name the "
                "delimiter in a Change Type."
            )
            return PortwireError(f"{start} {remedy}", "columns", [self._fix(old, "text")])
        if old.type is new.type or said.fixes:
            is_date = any("date_format" in fix.parameters for fix in said.fixes)
            parameter = (
                "date_format"
                if is_date or old.type is ColumnType.DATE_TIME
                else "decimal_character"
            )
            fixes = {fix.label: fix for fix in said.fixes}.values()
            remedy = f"Set the {parameter.replace('_', ' ')} in Retrieve."
            cause = f"changes how the values of '{old.name}' in the first rows are to be read."
            return PortwireError(f"{cause} {remedy}", parameter, fixes)
        remedy = f"Set its type to {new.type} in Retrieve, under 'Types and roles'."
        return PortwireError(f"{start} {remedy}", "columns", [self._fix(old, new.type)])

    def _fix(self, column: Column, kind: str) -> Fix:
        others = [row.model_dump() for row in self._settings.columns if row.column != column.name]
        own = {"column": column.name, "type": str(kind), "role": column.role}
        return Fix(f"Read '{column.name}' as {kind}", {"columns": [*others, own]})

    def _with_head(self, cells: pa.Table, names: Sequence[str], notes: Notes) -> Table:
        return self._guessed(below_each_other([self._head, cells], names), notes, INLINE)

    def _guessed(self, cells: pa.Table, notes: Notes, runner: Runner) -> Table:
        table, decimal = guess_columns(cells, self._options, notes, runner)
        rows = [row for row in self._settings.columns if row.column in cells.column_names]
        return as_set(table, self._settings.model_copy(update={"columns": rows}), decimal)

    def _changed(self, guessed: Table) -> list[tuple[Column, Column]]:
        """Each as it was and as it would be."""
        olds = self.schema.only(set(guessed.schema.names)).columns
        return [
            (old, new)
            for old, new in zip(olds, guessed.schema.columns, strict=True)
            if replace(old, role=REGULAR) != replace(new, role=REGULAR)
            or not (
                old.type.is_string
                or self._given.array(old.name).equals(guessed.array(old.name)[: len(self._head)])
            )
        ]


def below_each_other(parts: Sequence[pa.Table], names: Sequence[str]) -> pa.Table:
    """In JSON, a part may lack a column, or have other types in it."""
    return pa.table({name: _joined([_column(part, name) for part in parts]) for name in names})


def _column(cells: pa.Table, name: str) -> pa.ChunkedArray:
    if cells.schema.get_field_index(name) < 0:
        return pa.chunked_array([pa.nulls(len(cells), pa.large_string())])
    return cells[name]


def _joined(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    kinds = {part.type for part in parts if part.null_count < len(part)} or {parts[0].type}
    if len(kinds) > 1 and kinds != {pa.int64(), pa.float64()}:
        parts, kinds = list(map(_as_strings, parts)), {pa.large_string()}
    kind = pa.float64() if len(kinds) > 1 else kinds.pop()
    chunks = (
        chunk.cast(kind, safe=False)
        if chunk.null_count < len(chunk)
        else pa.nulls(len(chunk), kind)
        for part in parts
        for chunk in part.chunks
    )
    return pa.chunked_array(list(chunks), kind)


def _as_strings(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if cells.type == pa.large_string():
        return cells
    return pa.chunked_array([pa.array(map(spelled, cells.to_pylist()), pa.large_string())])
