"""Values as grids of text that are served tile by tile, however large they are."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.engine.blocks import largest_title, size_of
from portwire.engine.cells import cell_texts, heaviest_words, number_text
from portwire.engine.views import Bold, Cell, Heading, Tile, Underlined
from portwire.operators.evaluation import comparison
from portwire.ports.any_table import AnyTable
from portwire.ports.documents import Documents
from portwire.ports.performance import Confusion
from portwire.ports.schema import CONFIDENCE, REGULAR, Column, ColumnType
from portwire.ports.table import Array

LONGEST_CELL = 300
HEAVIEST_WORDS = 8


class Sheet(ABC):
    rows: int
    columns: int
    corner = "Row No."
    note = ""

    @abstractmethod
    def tile(self, rows: range, columns: range, exact: bool = False) -> Tile:
        """`exact` gives whole texts and all digits, for the clipboard."""

    def find_column(self, name: str) -> int | None:
        return None


def heading(column: Column) -> Heading:
    kind = "binominal" if column.two_valued else column.type.replace("_", "-")
    role = column.role * (column.role != REGULAR and not column.role.startswith(CONFIDENCE))
    separator = column.separator * (column.type is ColumnType.LABEL_SET)
    return Heading(
        column.name, kind.replace("label-", "label "), role, column.type.is_number, separator
    )


class TableSheet(Sheet):
    """The ordinary columns, then each block's heaviest words, then the blocks' own columns."""

    def __init__(self, table: AnyTable, positions: Array | None = None, note: str = "") -> None:
        """`positions` are the numbers that sorted or searched rows had before."""
        self.table, self.positions, self.note = table, positions, note
        self.rows = table.leading_rows if table.is_from_file else table.count()
        """Of a large file, those that were counted by then."""
        empty = table.page(0, 0)
        self.words = [empty.block_names(block) for block in empty.blocks]
        self.headings = [heading(column) for column in table.schema.columns]
        self.headings += [Heading(largest_title(b), f"{size_of(b)} follow") for b in empty.blocks]
        self.columns = len(self.headings) + sum(map(len, self.words))

    def tile(self, rows: range, columns: range, exact: bool = False) -> Tile:
        page = self.table.page(rows.start, rows.stop)
        names = page.schema.names
        headings = self.headings[columns.start : columns.stop]
        cells: list[list[Cell]] = []
        for place in columns[: len(headings)]:
            if place < len(names):
                cells.append(
                    [*cell_texts(page.frame[names[place]], None if exact else LONGEST_CELL)]
                )
            else:
                cells.append([*heaviest_words(page.blocks[place - len(names)], HEAVIEST_WORDS)])
        first = len(self.headings)
        for block, words in zip(page.blocks, self.words, strict=True):
            part = slice(max(columns.start - first, 0), max(columns.stop - first, 0))
            headings += [Heading(word, block.name, is_number=True) for word in words[part]]
            spell = repr if exact else number_text
            cells += [
                [spell(v) if v else "0" for v in c]
                for c in block.matrix[:, part].toarray().T.tolist()
            ]
            first += len(words)
        numbers = (
            rows if self.positions is None else self.positions[rows.start : rows.stop].tolist()
        )
        return Tile(headings, [f"{number + 1:,}" for number in numbers], cells)

    def column_name(self, place: int) -> str | None:
        """None for a column that only summarises a block."""
        if place < len(self.table.schema.columns):
            return self.headings[place].name
        place -= len(self.headings)
        for words in self.words:
            if 0 <= place < len(words):
                return words[place]
            place -= len(words)
        return None

    def find_column(self, name: str) -> int | None:
        names = (
            pd.Index([h.name for h in self.headings], dtype="str").append(self.words).str.lower()
        )
        for matches in (names == name.lower(), names.str.startswith(name.lower())):
            if matches.any():
                return int(matches.argmax())
        return None


class DocumentsSheet(Sheet):
    columns = 2
    corner = "Document"

    def __init__(self, documents: Documents) -> None:
        self.documents, self.rows = documents, documents.count

    def tile(self, rows: range, columns: range, exact: bool = False) -> Tile:
        tokens = self.documents.tokens(rows.start, rows.stop)
        texts = [
            " · ".join(own) if exact else " · ".join(own[:100])[:LONGEST_CELL] for own in tokens
        ]
        headings = [
            Heading("Tokens", "count", is_number=True),
            Heading("Text", "the tokens, in order"),
        ]
        cells: list[list[Cell]] = [[f"{len(own):,}" for own in tokens], [*texts]]
        part = slice(columns.start, columns.stop)
        return Tile(headings[part], [f"{row + 1:,}" for row in rows], cells[part])


class ConfusionSheet(Sheet):
    """A row for each predicted class and a column for each true one, after their totals."""

    corner = "Predicted"

    def __init__(self, confusion: Confusion) -> None:
        self.confusion = confusion
        size = len(confusion.classes)
        self.rows = self.columns = size + 1
        self.counts = csr_array(
            (confusion.counts, (confusion.predicted, confusion.true)), (size, size)
        )
        self.largest = float(confusion.counts.max())
        self.recall, self.precision = map(
            confusion.share_correct, (confusion.true, confusion.predicted)
        )

    def tile(self, rows: range, columns: range, exact: bool = False) -> Tile:
        classes = self.confusion.classes
        predicted, true = (slice(max(span.start - 1, 0), span.stop - 1) for span in (rows, columns))
        counts = self.counts[predicted, true].toarray()
        headings = [Heading(name, "true", is_number=True) for name in classes[true]]
        labels = list(classes[predicted])
        cells: list[list[Cell]] = [list(map(number_text, column)) for column in counts.T.tolist()]
        top, left = int(rows.start == 0), int(columns.start == 0)
        if top:
            labels.insert(0, "class recall")
            cells = [
                [share, *c] for share, c in zip(_percent(self.recall[true]), cells, strict=True)
            ]
        if left:
            headings.insert(0, Heading("precision", "of the class", is_number=True))
            cells.insert(0, [*[""] * top, *_percent(self.precision[predicted])])
        shades = {
            (int(row) + top, int(column) + left): float(np.sqrt(counts[row, column] / self.largest))
            * (1 if predicted.start + row == true.start + column else -1)
            for row, column in zip(*np.nonzero(counts), strict=True)
        }
        return Tile(headings, labels, cells, shades)


class ComparisonSheet(Sheet):
    note = "Bold: the best of its row. Underlined: not significantly different from that."

    def __init__(self, grid: comparison.Grid) -> None:
        self.grid, self.corner = grid, grid.corner
        self.rows, self.columns = len(grid.row_titles), len(grid.column_titles)

    def tile(self, rows: range, columns: range, exact: bool = False) -> Tile:
        def shown(cell: comparison.Cell) -> Cell:
            return (Bold if cell.bold else Underlined if cell.underlined else str)(cell.text)

        return Tile(
            [Heading(self.grid.column_titles[column], is_number=True) for column in columns],
            [self.grid.row_titles[row] for row in rows],
            [[shown(self.grid.cells[row][column]) for row in rows] for column in columns],
        )


def _percent(shares: Array) -> list[Cell]:
    return ["–" if np.isnan(share) else f"{share:.2%}" for share in shares]
