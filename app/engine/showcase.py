"""The requests that show values which are already computed."""

from __future__ import annotations

import csv
import io
import itertools
import os
import re
from collections import OrderedDict, deque
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args
from weakref import WeakValueDictionary

from portwire.engine.arranging import arranged
from portwire.engine.blocks import size_of
from portwire.engine.context import RunContext
from portwire.engine.export import write_value
from portwire.engine.facets import facets_of
from portwire.engine.job import Job
from portwire.engine.parallel import throttled
from portwire.engine.preparing import prepare
from portwire.engine.sheets import (
    ComparisonSheet,
    ConfusionSheet,
    DocumentsSheet,
    Sheet,
    TableSheet,
)
from portwire.engine.statistics import StatisticsSheet
from portwire.engine.views import Canvas, Drawing, Gone, SheetInfo, Tile, View
from portwire.operators.evaluation import comparison
from portwire.operators.evaluation.grid_text import Format, as_text
from portwire.ports.any_table import AnyTable
from portwire.ports.chart import Chart
from portwire.ports.documents import Documents
from portwire.ports.errors import PortwireError, counted
from portwire.ports.pair_table import PairTable
from portwire.ports.performance import Performance
from portwire.ports.schema import Schema
from portwire.ports.values import Value, as_table, port_type_of
from portwire.ports.word_list import WordList
from portwire.process.edits import new_node

MOST_SHEETS = 40
SHOWN_NEIGHBOURS = 25
MOST_COPIED_CELLS = 2_000_000


class Showcase:
    def __init__(self) -> None:
        # A value lives for as long as the cache, or a view of it, holds it.
        self._values: WeakValueDictionary[str, Value] = WeakValueDictionary()
        self._sheets: OrderedDict[str, tuple[Sheet, Value]] = OrderedDict()
        self._made: deque[Value] = deque(maxlen=6)
        self._handles = itertools.count()

    def view(self, job: Job, key: str, facet: str = "") -> View:
        """Of a value that is at hand. Raises `Gone` if it takes computing."""
        whole = self._value(key)
        facets = facets_of(whole)
        facet = facet if facet in facets else next(iter(facets))
        if (part := facets[facet]()) is whole:
            return replace(self._view(key, whole), facets=tuple(facets), facet=facet)
        self._made.append(part)
        self._values[own := f"{key} {facet}"] = part
        view = replace(self._view(own, part), key=key, facets=tuple(facets), facet=facet)
        return replace(view, summary="") if isinstance(part, Chart) else view

    def _view(self, key: str, value: Value) -> View:
        view = View(key, port_type_of(value), "", shown=key)
        if isinstance(value, Chart):
            return replace(view, summary=value.kind)
        if isinstance(value, Documents):
            return replace(
                view,
                summary=counted(value.count, "document"),
                sheet=self._hold(DocumentsSheet(value), value),
            )
        if isinstance(value, Performance):
            grid = (
                ConfusionSheet(value.confusion) if value.confusion else TableSheet(_beside(value))
            )
            return replace(
                view,
                summary=value.summary,
                sheet=self._hold(grid, value),
                criteria=tuple(
                    (name.replace("_", " "), value.text(name)) for name in value.criteria
                ),
                is_matrix=bool(value.confusion),
            )
        table = self._table(key)
        shown = TableSheet(table)
        view = replace(
            view,
            summary=size_text(value, shown),
            sheet=self._hold(shown, value),
            schema=table.schema,
            is_counted=shown.rows == table.known_rows,
        )
        view = replace(view, is_comparison=comparison.is_comparison(table.schema))
        if isinstance(table, PairTable):
            score = table.layout.score
            view = replace(view, score_column=score if table.schema.find(score) else "")
        return view

    def count(self, job: Job, key: str) -> View:
        """The view of a large file's table, once all its rows are counted."""
        self._table(key).count(job.runner)
        return self.view(job, key)

    def preview(self, job: Job, key: str, rows: int, columns: int) -> tuple[View, Tile | None]:
        view = self.view(job, key)
        if view.sheet is None:
            return view, None
        tile = self.tile(job, view.sheet.handle, range(rows), range(columns))
        del self._sheets[view.sheet.handle]
        return view, tile

    def tile(self, job: Job, handle: str, rows: range, columns: range, exact: bool = False) -> Tile:
        sheet = self._sheet(handle)
        return sheet.tile(
            range(sheet.rows)[rows.start : rows.stop],
            range(sheet.columns)[columns.start : columns.stop],
            exact,
        )

    def find_column(self, job: Job, handle: str, name: str) -> int | None:
        return self._sheet(handle).find_column(name)

    def copy(self, job: Job, handle: str, rows: range, columns: range) -> str:
        """As tab-separated text; with the headings if it spans all rows."""
        if len(rows) * len(columns) > MOST_COPIED_CELLS:
            raise PortwireError(
                f"The clipboard takes up to {MOST_COPIED_CELLS:,} cells. Export the table instead."
            )
        tile = self.tile(job, handle, rows, columns, exact=True)
        lines = [list(map(_inert, line)) for line in zip(*tile.columns, strict=True)]
        if len(rows) * len(columns) == 1:
            return lines[0][0]
        if len(rows) == self._sheet(handle).rows:
            lines.insert(0, [_inert(heading.name) for heading in tile.headings])
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
        return text.getvalue()

    def arrange(
        self, job: Job, handle: str, search: str, sort: tuple[int, bool] | None
    ) -> SheetInfo:
        """`sort` is a column's place and whether it descends."""
        sheet = self._table_sheet(handle)
        name = sheet.column_name(sort[0]) if sort else None
        order = (name, sort[1]) if sort and name is not None else None
        return self._hold(arranged(sheet.table, search, order, job.runner), sheet.table)

    def statistics(self, job: Job, handle: str) -> SheetInfo:
        table = self._table_sheet(handle).table
        return self._hold(StatisticsSheet(table, job.runner), table)

    def comparison(self, job: Job, handle: str) -> tuple[SheetInfo, dict[str, str]]:
        """The grid of Compare Results, and its text in each format."""
        table = self._table_sheet(handle).table.whole(job.runner)
        grid = comparison.grid_of(table)
        texts = {form: as_text(grid, form) for form in get_args(Format)}
        return self._hold(ComparisonSheet(grid), table), texts

    def items(self, job: Job, key: str) -> SheetInfo:
        """The rows that a pair table compares, by their title and id."""
        from portwire.operators.similarity.neighbours import items, title_column

        pairs = self._value(key)
        assert isinstance(pairs, PairTable)
        rows = items(pairs)
        named = [rows.schema.find(title_column(rows) or ""), rows.schema.with_role("id")]
        columns = tuple(dict.fromkeys(filter(None, named))) or rows.schema.columns
        return self._hold(TableSheet(rows.with_schema(Schema(columns))), pairs)

    def neighbours(self, job: Job, key: str, items: str, row: int) -> View:
        """Of the item in a row of that sheet, which may be sorted or searched."""
        from portwire.operators.similarity.neighbours import neighbours

        pairs, positions = self._value(key), self._table_sheet(items).positions
        assert isinstance(pairs, PairTable)
        item = row if positions is None else int(positions[row])
        self._made.append(found := neighbours(pairs, item, SHOWN_NEIGHBOURS, job.runner))
        self._values[own := f"{key} {item}"] = found
        found.count()
        return self._view(own, found)

    def make_chart(self, job: Job, handle: str, parameters: Mapping[str, Any]) -> str:
        """Returns a key for `picture` and `export`."""
        sheet = self._table_sheet(handle)
        operator = prepare(new_node("Chart", "chart", parameters), {}, Path())
        context = RunContext(job.stop, throttled(job.tell))
        operator.predict({"exa": sheet.table.schema}, context)
        self._made.append(operator.run({"exa": sheet.table}, context)["cha"])
        self._values[key := f"chart {os.getpid()} {next(self._handles)}"] = self._made[-1]
        return key

    def picture(self, job: Job, key: str, canvas: Canvas) -> Drawing:
        from portwire.engine.drawing import drawing_of

        chart = self._value(key)
        assert isinstance(chart, Chart)
        return drawing_of(chart, canvas)

    def export(self, job: Job, key_or_handle: str, path: Path) -> None:
        is_sheet = key_or_handle in self._sheets
        value = self._table_sheet(key_or_handle).table if is_sheet else self._value(key_or_handle)
        write_value(value, path, job.runner)

    def _value(self, key: str) -> Value:
        if (value := self._values.get(key)) is None:
            raise Gone
        return value

    def _table(self, key: str) -> AnyTable:
        value = self._value(key)
        assert not isinstance(value, Chart)
        table = as_table(value)
        if table.known_rows is None and not (table.is_from_file and table.leading_rows):
            raise Gone
        return table

    def _hold(self, sheet: Sheet, value: Value) -> SheetInfo:
        self._sheets[handle := f"sheet {os.getpid()} {next(self._handles)}"] = sheet, value
        self._keep_sheets(MOST_SHEETS)
        return SheetInfo(handle, sheet.rows, sheet.columns, sheet.corner, sheet.note)

    def _keep_sheets(self, most: int) -> None:
        while len(self._sheets) > most:
            self._sheets.popitem(last=False)

    def _sheet(self, handle: str) -> Sheet:
        try:
            self._sheets.move_to_end(handle)
            return self._sheets[handle][0]
        except KeyError:
            raise Gone from None

    def _table_sheet(self, handle: str) -> TableSheet:
        sheet = self._sheet(handle)
        assert isinstance(sheet, TableSheet)
        return sheet


def _beside(performance: Performance) -> AnyTable:
    """What stands beside the criteria if there is no confusion matrix."""
    tables = (found for found in performance.findings.values() if isinstance(found, AnyTable))
    return next(tables, performance.as_table())


def size_text(value: Value, sheet: TableSheet) -> str:
    if isinstance(value, WordList):
        return f"{counted(sheet.rows, 'word')} from {counted(value.documents, 'document')}"
    words = "".join(f" · {size_of(block)}" for block in sheet.table.page(0, 0).blocks)
    columns = counted(len(sheet.table.schema.columns), "column")
    bound = "" if sheet.rows == sheet.table.known_rows else "at least "
    return f"{bound}{counted(sheet.rows, 'row')} · {columns}{words}"


def _inert(cell: object) -> str:
    """A spreadsheet must not take pasted text for a formula."""
    text = cell if isinstance(cell, str) else ""
    return "'" + text if re.match(r"[=@]|[-+](?![\d.e+-]*$)", text) else text
