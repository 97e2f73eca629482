"""The table of Compare Results as a grid."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING

from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table

GRID_ROW, GRID_COLUMN = "grid row", "grid column"
FIGURES = (
    *(Column(name, ColumnType.REAL) for name in ("mean", "deviation", "p")),
    *(Column(name, ColumnType.NOMINAL, two_valued=True) for name in ("best", "like best")),
)
MOST_CELLS = 100_000


@dataclass(frozen=True)
class Cell:
    text: str = ""
    bold: bool = False
    underlined: bool = False


@dataclass(frozen=True)
class Grid:
    corner: str
    """The names of the columns that the titles come from."""
    row_titles: tuple[str, ...]
    column_titles: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]
    """Row by row. One that was not measured has no text."""


def is_comparison(schema: Schema) -> bool:
    return schema.with_role(GRID_COLUMN) is not None and set(FIGURES) <= set(schema.columns)


def grid_of(table: Table) -> Grid:
    sides = [table.schema.with_role(role) for role in (GRID_ROW, GRID_COLUMN)]
    down, across = (_titles(table, side) for side in sides)
    rows, columns = tuple(dict.fromkeys(down)), tuple(dict.fromkeys(across))
    if len(rows) * len(columns) > MOST_CELLS:
        raise PortwireError(
            f"A grid of {len(rows):,} × {len(columns):,} is too large to show. In Compare Results, "
            "choose columns with fewer values."
        )
    means, deviations, _, best, like_best = (table.frame[c.name].tolist() for c in FIGURES)
    decimals = _decimals(means, deviations)
    cells = {
        place: Cell(
            _text(means[at], deviations[at], decimals), best[at] == "true", like_best[at] == "true"
        )
        for at, place in enumerate(zip(down, across, strict=True))
    }
    return Grid(
        " / ".join(side.name for side in sides if side),
        rows,
        columns,
        tuple(tuple(cells.get((row, column), Cell()) for column in columns) for row in rows),
    )


def _titles(table: Table, column: Column | None) -> list[str]:
    from portwire.operators.tables.conversion import as_text

    if column is None:
        return [""] * len(table)
    return as_text(table.frame[column.name]).fillna("(missing)").tolist()


def _decimals(means: list[float], deviations: list[float]) -> int:
    """Enough for three digits of a usual mean, and two of a usual deviation."""
    needed = [0]
    for figures, digits in ((means, 3), (deviations, 2)):
        if sizes := [abs(figure) for figure in figures if 1e-12 < abs(figure) < math.inf]:
            needed.append(digits - 1 - math.floor(math.log10(median(sizes))))
    return max(needed)


def _text(mean: float, deviation: float, decimals: int) -> str:
    return " ± ".join(f"{n:z.{decimals}f}" for n in (mean, deviation) if not math.isnan(n))
