"""Tables as JSON, XML, ARFF, SVMlight and plain lines, piece by piece in UTF-8."""

import json
import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from itertools import chain, count, filterfalse
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring
from xml.sax.saxutils import quoteattr

import numpy as np
import pandas as pd

from portwire.operators.access.batches import batches, cells_of, dense_batches, rows_of
from portwire.operators.tables.conversion import as_text, convert
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.on_demand import itself
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table

_json_text = json.JSONEncoder(ensure_ascii=False).encode
_ARFF_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_ARFF_TYPES = {
    ColumnType.INTEGER: "integer",
    ColumnType.REAL: "numeric",
    ColumnType.TEXT: "string",
    ColumnType.LABEL_SET: "string",
    ColumnType.DATE_TIME: "date",
}


def json_value(cell: object) -> object:
    if isinstance(cell, float) and math.isinf(cell):  # JSON has no such number
        return "Infinity" if cell > 0 else "-Infinity"
    return cell.isoformat() if isinstance(cell, datetime) else cell


def json_rows(table: AnyTable, runner: Runner, as_lines: bool) -> Iterator[bytes]:
    joint = "" if as_lines else "[\n"
    for batch in dense_batches(table, runner):
        if rows := json_objects(batch):
            between = "\n" if as_lines else ",\n"
            yield (joint + between.join(rows)).encode()
            joint = between
    yield b"\n" if as_lines else b"[]\n" if joint == "[\n" else b"\n]\n"


def json_objects(batch: Table, with_missing: bool = True) -> list[str]:
    """One for each row. Column by column is several times as fast as encoding each row."""
    columns = (_json_fields(name, batch.frame[name], with_missing) for name in batch.schema.names)
    return [f"{{{', '.join(filter(None, row))}}}" for row in zip(*columns, strict=True)]


def _json_fields(name: str, values: Series, with_missing: bool) -> list[str]:
    spell: Callable[[Any], str] = _json_text
    if values.dtype.kind in "if" and not np.isinf(values.to_numpy(float, na_value=0)).any():
        spell = repr
    elif values.dtype.kind in "fM":
        spell = _special_json_text
    key = f"{_json_text(name)}: "
    gap = f"{key}null" * with_missing
    return [gap if cell is None else key + spell(cell) for cell in cells_of(values)]


def _special_json_text(cell: object) -> str:
    return _json_text(json_value(cell))


def xml_safe(text: str) -> str:
    if found := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise PortwireError(
            f"This format cannot hold the control character in {text[:40]!r} ({found[0]!r}). "
            "Remove it with Replace."
        )
    return text


@cache
def _is_xml_name(name: str) -> bool:
    """Asked of the parser, since it allows only the letters of early Unicode."""
    try:
        return fromstring(f"<{name}/>").tag == name
    except ParseError:
        return False


def _xml_names(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        stem = "".join(letter if _is_xml_name("a" + letter) else "_" for letter in name)
        stem = stem if _is_xml_name(stem[:1]) and stem != "xmlns" else f"_{stem}"
        candidates = chain([stem], (f"{stem}_{number}" for number in count(2)))
        taken[next(filterfalse(taken.__contains__, candidates))] = None
    return list(taken)


def xml(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    """A row element with an attribute for each value. Names lose what XML does not allow."""
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<table>\n'
    for batch in dense_batches(table, runner):
        names = _xml_names(batch.schema.names)
        for row in rows_of(batch):
            cells = (
                f" {n}={quoteattr(xml_safe(str(json_value(cell))))}"
                for n, cell in zip(names, row, strict=True)
                if cell is not None
            )
            yield f"  <row{''.join(cells)}/>\n".encode()
    yield b"</table>\n"


def _arff_value(cell: object) -> str:
    if isinstance(cell, str):
        return f"'{cell.translate(_ARFF_ESCAPES)}'"
    return "?" if cell is None else str(json_value(cell))


def arff(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    yield b"@relation table\n\n"
    nominals = [c.name for c in table.schema.columns if c.type is ColumnType.NOMINAL]
    listed = table.with_schema(table.schema.only(nominals)).whole(runner).frame  # for the header
    for number, batch in enumerate(dense_batches(table, runner)):
        for column in batch.schema.columns * (number == 0):
            kind = (
                _ARFF_TYPES.get(column.type)
                or "{" + ",".join(map(_arff_value, listed[column.name].cat.categories)) + "}"
            )
            yield f"@attribute {_arff_value(column.name)} {kind}\n".encode()
        yield (
            b"\n@data\n" * (number == 0)
            + "".join(",".join(map(_arff_value, row)) + "\n" for row in rows_of(batch)).encode()
        )


def svmlight(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    """The label, then the regular columns and the words, counted from 1. Classes count from 0."""
    label, classes = table.schema.with_role("label"), None
    if label and label.type is ColumnType.LABEL_SET:
        raise PortwireError(
            f"SVMlight is written with one class a row, and '{label.name}' is a label set. "
            "Write CSV or Parquet, or use Store."
        )
    if label and label.type.is_string:
        cells = table.with_schema(table.schema.only([label.name])).whole(runner).frame[label.name]
        classes = convert(cells, Column("", ColumnType.NOMINAL)).cat.categories
    for batch in table.map_rows(itself, None, runner):
        yield from _svmlight_lines(batch, classes)


def _svmlight_lines(batch: Table, classes: "pd.Index[str] | None") -> Iterator[bytes]:
    from scipy.sparse import csr_array, hstack

    label, regular = batch.schema.with_role("label"), batch.schema.regular
    misfits = [
        c.name
        for c in regular
        if not c.type.is_number or not np.isfinite(batch.frame[c.name].astype(float)).all()
    ]
    if misfits := misfits + [
        c.name
        for c in [label]
        if c and (c.type is ColumnType.DATE_TIME or batch.frame[c.name].hasnans)
    ]:
        raise PortwireError(
            f"SVMlight holds only numbers, none of them missing, unlike {quoted(misfits)}. "
            "Convert or fill them first."
        )
    labels: Array | Series = batch.frame[label.name] if label else np.zeros(len(batch))
    if label and classes is not None:
        labels = classes.get_indexer(pd.Index(as_text(batch.frame[label.name])))
    dense = csr_array(batch.frame[[c.name for c in regular]].to_numpy(float))
    matrix = hstack([dense, *(block.matrix for block in batch.blocks)], format="csr")
    for target, start, stop in zip(
        np.asarray(labels).tolist(), matrix.indptr, matrix.indptr[1:], strict=False
    ):
        pairs = zip(
            matrix.indices[start:stop].tolist(), matrix.data[start:stop].tolist(), strict=True
        )
        yield f"{target}{''.join(f' {place + 1}:{value!r}' for place, value in pairs)}\n".encode()


def lines(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    if len(table.schema.columns) != 1 or table.schema.blocks:
        raise PortwireError(
            "Plain lines hold one column. Select one, or name a .csv or .tsv file.", "file"
        )
    for batch in batches(table, runner):
        texts = as_text(batch.frame.iloc[:, 0]).fillna("")
        if texts.str.contains(r"[\r\n]").any():
            raise PortwireError(
                "A value has a line break, so it would become two rows. "
                "Remove those with Replace, or write CSV."
            )
        yield "".join(text + "\n" for text in texts.tolist()).encode()
