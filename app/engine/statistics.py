"""A row of statistics for each column. They are worked out as they come into view."""

import numpy as np
import pandas as pd

from portwire.engine.cells import cell_texts, number_text
from portwire.engine.sheets import Sheet, heading
from portwire.engine.views import Cell, Heading, Tile
from portwire.operators.evaluation.chart_data import SAMPLED_ROWS, histogram_edges
from portwire.operators.tagging.frequencies import frequencies
from portwire.ports.any_table import AnyTable
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

BARS = 24
HEADINGS = [
    Heading("Type"),
    Heading("Distribution"),
    *(
        Heading(name, is_number=True)
        for name in ("Missing", "Distinct", "Least", "Greatest", "Mean", "Deviation")
    ),
    Heading("Commonest values"),
]


class StatisticsSheet(Sheet):
    corner = "Column"
    columns = len(HEADINGS)

    def __init__(self, data: AnyTable, runner: Runner) -> None:
        has_text = any(column.type is ColumnType.TEXT for column in data.schema.columns)
        self.table: Table = data.sample(SAMPLED_ROWS // (20 if has_text else 1), runner)
        if len(self.table) < data.count():
            self.note = f"From a sample of {len(self.table):,} of the {data.count():,} rows."
        self.ordinary = list(runner.map(_of_column, self.table.schema.columns, self.table))
        self.names = pd.Index(self.table.schema.names, dtype="str").append(
            [self.table.block_names(block) for block in self.table.blocks]
        )
        self.rows = len(self.names)

    def tile(self, rows: range, columns: range, exact: bool = False) -> Tile:
        lines = self.ordinary[rows.start : rows.stop]
        first = len(self.ordinary)
        for block in self.table.blocks:
            part = block.matrix[:, max(rows.start - first, 0) : max(rows.stop - first, 0)].tocsc()
            for start, stop in zip(part.indptr, part.indptr[1:], strict=False):
                lines.append(_of_word(block.name, part.data[start:stop], len(self.table)))
            first += len(block.columns)
        cells = [[line[place] for line in lines] for place in columns]
        return Tile(
            HEADINGS[columns.start : columns.stop],
            self.names[rows.start : rows.stop].tolist(),
            cells,
        )


def _of_column(column: Column, table: Table) -> list[Cell]:
    values = table.frame[column.name].dropna()
    about = heading(column)
    counts = values.value_counts()
    counts = counts[counts > 0]
    if column.type is ColumnType.LABEL_SET:
        found = frequencies(values, column.separator)
        counts = pd.Series(found.rows, found.labels).astype(int)
    figures: list[Cell] = [""] * 4
    bars: Cell = tuple(counts.iloc[:BARS].tolist())
    names = cell_texts(pd.Series(counts.index[:4]), 30)
    commonest = ", ".join(f"{name} ({count:,})" for name, count in zip(names, counts, strict=False))
    if len(values) and column.type is ColumnType.TEXT:
        lengths = values.str.len().to_numpy(float)
        bars, commonest = _bars(lengths), f"lengths in characters · {commonest}"
        figures = _figures(lengths)
    elif len(values) and column.type is ColumnType.LABEL_SET:
        figures, commonest = _figures(found.per_row.astype(float)), f"labels in a row · {commonest}"
    elif len(values) and column.type is ColumnType.DATE_TIME:
        bars = _bars(values.to_numpy().astype(np.int64).astype(float))
        figures[:2] = cell_texts(pd.Series([values.min(), values.max()]), 30)
    elif len(values) and column.type.is_number:
        numbers = values.to_numpy(float)
        bars, figures = _bars(numbers), _figures(numbers)
    kind = ", ".join(filter(None, (about.type, about.role)))
    return [kind, bars, f"{len(table) - len(values):,}", f"{len(counts):,}", *figures, commonest]


def _of_word(block: str, filled: Array, rows: int) -> list[Cell]:
    """The histogram leaves out the zeros, which would hide all else."""
    numbers = np.zeros(max(rows, 1))
    numbers[: len(filled)] = filled
    distinct = len(np.unique(filled)) + (len(filled) < rows)
    return [
        block,
        _bars(filled),
        "0",
        f"{distinct:,}",
        *_figures(numbers),
        f"not 0 in {len(filled):,} of the rows",
    ]


def _bars(numbers: Array) -> tuple[int, ...]:
    finite = numbers[np.isfinite(numbers)]
    return tuple(np.histogram(finite, histogram_edges(finite, BARS))[0].tolist())


def _figures(numbers: Array) -> list[Cell]:
    with np.errstate(invalid="ignore", over="ignore"):
        deviation = numbers.std(ddof=1) if len(numbers) > 1 else np.nan
        figures = (numbers.min(), numbers.max(), numbers.mean(), deviation)
    return ["" if np.isnan(figure) else number_text(float(figure)) for figure in figures]
