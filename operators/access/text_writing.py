"""Tables as JSON, XML, ARFF, SVMlight and plain lines, piece by piece in UTF-8."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from itertools import chain, count, filterfalse
from xml.etree.ElementTree import ParseError, fromstring

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.batches import all_names, batches, written_dense
from portwire.operators.access.date_writing import date_spellings, spelled_dates
from portwire.operators.access.text_cells import (
    control_characters,
    end_to_end,
    escaped,
    joined,
    spelled_cells,
)
from portwire.operators.tables.conversion import as_text, convert, from_arrow
from portwire.operators.tables.spelling import first_row
from portwire.ports.any_table import AnyTable
from portwire.ports.documents import Strings
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.on_demand import itself
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table

_json_text = json.JSONEncoder(ensure_ascii=False).encode
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_XML_ESCAPES |= {mark: f"&#{ord(mark)};" for mark in "\n\r\t"}
_ARFF_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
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
    pieces = filter(None, written_dense(table, _json_lines, as_lines, runner))
    if as_lines:
        yield from pieces
    elif first := next(pieces, None):
        yield from chain([b"[", first.removeprefix(b",")], pieces, [b"\n]\n"])
    else:
        yield b"[]\n"


def _json_lines(batch: Table, as_lines: bool) -> bytes:
    before, after = ("", "\n") if as_lines else (",\n", "")
    return end_to_end(_json_objects(batch, True, before, after))


def json_objects(batch: Table, with_missing: bool = True) -> list[str]:
    """One for each row."""
    return list(_json_objects(batch, with_missing).to_pylist())


def _json_objects(batch: Table, with_missing: bool, before: str = "", after: str = "") -> Strings:
    parts: list[Strings | str] = []
    for name in batch.schema.names:
        key = f", {_json_text(name)}: "
        cells = spelled_cells(batch.frame[name], _json_strings, '"')
        parts += [key, cells.fill_null("null")] if with_missing else [joined([key, cells])]
    if not parts:
        return pa.array([], pa.large_string())
    objects = joined([*parts, "}" + after], gap="")
    objects = pc.if_else(pc.starts_with(objects, ","), objects, ", }" + after)
    return pc.binary_replace_slice(objects, 0, 2, before + "{")  # in place of the first comma


def _json_strings(texts: Strings) -> Strings:
    escapes = {mark: _json_text(mark)[1:-1] for mark in ("\\", '"', *control_characters(texts))}
    return joined(['"', escaped(texts, escapes), '"'])


def xml_safe(text: str) -> str:
    if found := re.search(_NOT_IN_XML, text):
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
    yield from written_dense(table, _xml_lines, _xml_names(all_names(table, runner)), runner)
    yield b"</table>\n"


def _xml_lines(batch: Table, names: list[str]) -> bytes:
    attributes = (
        joined([f' {name}="', spelled_cells(batch.frame[own], _xml_strings), '"'])
        for name, own in zip(names, batch.schema.names, strict=True)
    )
    return end_to_end(joined(["  <row", *attributes, "/>\n"], gap="")) if names else b""


def _xml_strings(texts: Strings) -> Strings:
    if (row := first_row(pc.match_substring_regex(texts, _NOT_IN_XML))) >= 0:
        xml_safe(texts[row].as_py())
    return escaped(texts, _XML_ESCAPES)


def arff(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    kinds = {column.name: _ARFF_TYPES.get(column.type) for column in table.schema.columns}
    if nominals := [name for name, kind in kinds.items() if not kind]:
        listed = table.with_schema(table.schema.only(nominals)).whole(runner).frame
        for name in nominals:
            kinds[name] = "{" + ",".join(_arff_words(listed[name].cat.categories)) + "}"
    yield b"@relation table\n\n"
    for name, word in zip(names := all_names(table, runner), _arff_words(names), strict=True):
        yield f"@attribute {word} {kinds.get(name, 'numeric')}\n".encode()
    yield b"\n@data\n"
    yield from written_dense(table, _arff_lines, None, runner)


def _arff_lines(batch: Table, _: None) -> bytes:
    cells = [spelled_cells(batch.frame[name], _arff_strings) for name in batch.schema.names]
    return end_to_end(joined([joined(cells, ",", gap="?"), "\n"])) if cells else b""


def _arff_strings(texts: Strings) -> Strings:
    return joined(["'", escaped(texts, _ARFF_ESCAPES), "'"])


def _arff_words(words: Iterable[str]) -> list[str]:
    return list(_arff_strings(pa.array(list(words), pa.large_string())).to_pylist())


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
    spared = date_spellings(table, runner).get(name := table.schema.names[0])
    for batch in batches(table, runner):
        cells = batch.series(name)
        texts = as_text(cells) if spared is None else from_arrow(spelled_dates(cells, spared))
        texts = texts.fillna("")
        if texts.str.contains(r"[\r\n]").any():
            raise PortwireError(
                "A value has a line break, so it would become two rows. "
                "Remove those with Replace, or write CSV."
            )
        yield "".join(text + "\n" for text in texts.tolist()).encode()
