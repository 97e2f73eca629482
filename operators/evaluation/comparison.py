"""The table of Compare Results as a grid, and that grid as text."""

from __future__ import annotations

import csv
import io
import math
import re
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING, Literal

from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table

GRID_ROW, GRID_COLUMN = "grid row", "grid column"
FIGURES = (
    *(Column(name, ColumnType.REAL) for name in ("mean", "deviation", "p")),
    *(Column(name, ColumnType.NOMINAL, two_valued=True) for name in ("best", "like best")),
)
Format = Literal["Markdown", "LaTeX", "CSV"]
MOST_CELLS = 100_000
_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # the line's end before them would take them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
)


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


def as_text(grid: Grid, form: Format) -> str:
    """CSV has no bold or underline: there, `**` follows the best and `*` those like it."""
    lines = [[Cell(title) for title in (grid.corner, *grid.column_titles)]]
    lines += [[Cell(title), *row] for title, row in zip(grid.row_titles, grid.cells, strict=True)]
    return {"Markdown": _markdown, "LaTeX": _latex, "CSV": _csv}[form](lines)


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


def _markdown(lines: list[list[Cell]]) -> str:
    def shown(cell: Cell) -> str:
        text = re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", " ".join(cell.text.split()))
        return f"**{text}**" if cell.bold else f"<ins>{text}</ins>" if cell.underlined else text

    head, *body = ("| " + " | ".join(map(shown, line)) + " |\n" for line in lines)
    return "".join([head, "|:--|" + "--:|" * (len(lines[0]) - 1) + "\n", *body])


def _latex(lines: list[list[Cell]]) -> str:
    def shown(cell: Cell) -> str:
        text = " ".join(cell.text.split()).translate(_LATEX)
        command = "textbf" if cell.bold else "underline" if cell.underlined else ""
        return rf"\{command}{{{text}}}" if command else text

    head, *body = (" & ".join(map(shown, line)) + r" \\" for line in lines)
    start = rf"\begin{{tabular}}{{l{'r' * (len(lines[0]) - 1)}}}"
    return "\n".join([start, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _csv(lines: list[list[Cell]]) -> str:
    def shown(cell: Cell) -> str:
        text = cell.text + (" **" if cell.bold else " *" if cell.underlined else "")
        is_formula = re.match(r"\s*[-+=@]", text) and not re.fullmatch(r"-[\d.]+", text)
        return f"'{text}" if is_formula else text  # a spreadsheet would run it

    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows(map(shown, line) for line in lines)
    return stream.getvalue()
