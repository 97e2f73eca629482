"""Several values on one wire, such as the models of a loop's rounds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table, nominal

if TYPE_CHECKING:
    from portwire.ports.values import Value


@dataclass(frozen=True, eq=False)
class Collection:
    names: tuple[str, ...]
    items: tuple[Value, ...]

    @property
    def nbytes(self) -> int:
        return sum(item.nbytes for item in self.items)

    def as_table(self) -> Table:
        return Table.of({Column("item", ColumnType.NOMINAL): nominal(list(self.names))})
