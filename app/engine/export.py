"""Results as JSON data and as files."""

from __future__ import annotations

import csv
import io
import json
import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.engine.views import Canvas
from portwire.operators.tables.conversion import as_strings
from portwire.ports.block import Block
from portwire.ports.chart import Chart
from portwire.ports.errors import PortwireError
from portwire.ports.performance import Performance
from portwire.ports.runner import Runner
from portwire.ports.table import AnyTable, Series, Table
from portwire.ports.values import Value, as_table, port_type_of
from portwire.process.atomic import replacing

HEAD_ROWS = 100
MOST_MATRIX_CLASSES = 200
WRITTEN_CELLS = 1 << 22


def summary(value: Value) -> dict[str, Any]:
    """What `--json` prints for one result."""
    if isinstance(value, Chart):
        return {"kind": "chart", "type": value.kind, "title": value.title, "note": value.note}
    if isinstance(value, Performance):
        confusion = value.confusion
        shown = confusion.commonest(MOST_MATRIX_CLASSES)
        return {
            "kind": "performance",
            "criteria": {key: _plain(number) for key, number in value.criteria.items()},
            "rows": value.rows,
            "classes": len(confusion.classes),
            "confusion": {
                "classes": [confusion.classes[position] for position in shown],
                "rows": "predicted",
                "columns": "true",
                "counts": [
                    [int(n) if n.is_integer() else n for n in row]
                    for row in confusion.matrix(shown).tolist()
                ],
            },
        }
    table = as_table(value)
    head = table.page(0, HEAD_ROWS)
    columns = [{"name": c.name, "type": c.type.value, "role": c.role} for c in table.schema.columns]
    cells = [list(map(_plain, head.frame[name].tolist())) for name in table.schema.names]
    described = {"kind": "table", "rows": table.count(), "columns": columns}
    if head.blocks:
        described["words"] = sum(len(block.columns) for block in head.blocks)
    if not isinstance(value, AnyTable):
        described["from"] = port_type_of(value).value
    return {**described, "head": [[column[row] for column in cells] for row in range(len(head))]}


def _plain(cell: Any) -> Any:
    if pd.isna(cell):
        return None
    if isinstance(cell, pd.Timestamp):
        return cell.isoformat()
    if isinstance(cell, float) and math.isinf(cell):  # JSON has no such number
        return "Infinity" if cell > 0 else "-Infinity"
    return cell


def suffix_for(value: Value) -> str:
    if isinstance(value, Chart):
        return ".png"
    return ".json" if isinstance(value, Performance) else ".csv"


def write_value(value: Value, path: Path, runner: Runner) -> None:
    """In full: a performance as JSON, a chart as PNG or SVG, all else as UTF-8 CSV."""
    with replacing(path) as stream:
        if isinstance(value, Chart):
            from portwire.engine.drawing import draw

            stream.write(
                draw(value, Canvas(format="svg" if path.suffix.lower() == ".svg" else "png"))
            )
            return
        if isinstance(value, Performance):
            stream.write(json.dumps(summary(value), ensure_ascii=False, indent=2).encode() + b"\n")
            return
        table = as_table(value)
        empty = table.page(0, 0, runner)
        names = [
            *empty.schema.names,
            *(name for b in empty.blocks for name in empty.block_names(b)),
        ]
        rows = table.count(runner)
        if (least := 2 * rows * len(names)) > shutil.disk_usage(path.absolute().parent).free:
            raise PortwireError(
                f"'{path.name}' would take at least {least / 1e9:,.0f} GB, more than the disk has "
                "free. Filter the rows or prune the words first."
            )
        header = io.StringIO()
        csv.writer(header, lineterminator="\n").writerow(names)
        stream.write(header.getvalue().encode())
        height = max(1, WRITTEN_CELLS // max(len(names), 16))
        spans = [(start, start + height) for start in range(0, rows, height)]
        if isinstance(table, Table):
            stream.writelines(runner.map(_span_lines, spans, table))
        else:
            stream.writelines(table.map_batches(_lines, None, runner))


def _span_lines(span: tuple[int, int], table: Table) -> bytes:
    return _lines(table.page(*span), None)


def _lines(table: Table, _: None) -> bytes:
    columns = [_fields(table.frame[name]) for name in table.schema.names]
    columns += [_block_fields(block) for block in table.blocks if len(block.columns)]
    if not columns or not len(table):
        return b""
    comma, newline = (pa.scalar(mark, pa.large_string()) for mark in ",\n")
    lines = pc.binary_join_element_wise(*columns, comma)
    if len(columns) == 1:  # a blank line would not count as a row
        lines = pc.if_else(pc.equal(lines, ""), pa.scalar('""', lines.type), lines)
    whole = pa.LargeListArray.from_arrays([0, len(lines)], pa.chunked_array(lines).combine_chunks())
    return bytes(pc.binary_join(whole, newline)[0].as_buffer().to_pybytes() + b"\n")


def _fields(values: Series) -> pa.Array:
    texts = as_strings(values).combine_chunks().fill_null("")
    if values.dtype.kind in "ifM":
        return texts
    quote, nothing = (pa.scalar(mark, texts.type) for mark in ('"', ""))
    in_quotes = pc.binary_join_element_wise(
        quote, pc.replace_substring(texts, '"', '""'), quote, nothing
    )
    return pc.if_else(pc.match_substring_regex(texts, r'[",\r\n]|^ '), in_quotes, texts)


def _block_fields(block: Block) -> pa.Array:
    """Each row's cells, joined. The zeros are written in runs, never held as numbers."""
    matrix, width = block.matrix, len(block.columns)
    numbers = pc.cast(pa.array(matrix.data), pa.string()).to_pylist()
    lines = []
    for start, stop in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        *gaps, last = (np.diff(matrix.indices[start:stop], prepend=-1, append=width) - 1).tolist()
        cells = (
            f"{'0,' * gap}{number}," for gap, number in zip(gaps, numbers[start:stop], strict=True)
        )
        lines.append(("".join(cells) + "0," * last)[:-1])
    return pa.array(lines, pa.large_string())
