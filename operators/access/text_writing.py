"""Tables as JSON, XML, ARFF, SVMlight and plain lines, piece by piece in UTF-8."""

import json
import math
import re
from collections.abc import Iterator
from datetime import datetime
from xml.sax.saxutils import quoteattr

import numpy as np

from portwire.operators.access.batches import batches, dense_batches, rows_of
from portwire.operators.tables.conversion import as_text, convert
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name
from portwire.ports.table import AnyTable

_ARFF_TYPES = {
    ColumnType.INTEGER: "integer",
    ColumnType.REAL: "numeric",
    ColumnType.TEXT: "string",
    ColumnType.DATE_TIME: "date",
}


def json_value(cell: object) -> object:
    if isinstance(cell, float) and math.isinf(cell):  # JSON has no such number
        return "Infinity" if cell > 0 else "-Infinity"
    return cell.isoformat() if isinstance(cell, datetime) else cell


def json_rows(table: AnyTable, runner: Runner, as_lines: bool) -> Iterator[bytes]:
    joint = "" if as_lines else "[\n"
    for batch in dense_batches(table, runner):
        names = batch.schema.names
        if rows := [
            json.dumps(dict(zip(names, map(json_value, row), strict=True)), ensure_ascii=False)
            for row in rows_of(batch)
        ]:
            between = "\n" if as_lines else ",\n"
            yield (joint + between.join(rows)).encode()
            joint = between
    yield b"\n" if as_lines else b"[]\n" if joint == "[\n" else b"\n]\n"


def xml_safe(text: str) -> str:
    if found := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise PortwireError(
            f"This format cannot hold the control character in {text[:40]!r} ({found[0]!r}). Remove it with Replace."
        )
    return text


def xml(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    """A row element with an attribute for each value. Names lose what XML does not allow."""
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<table>\n'
    for batch in dense_batches(table, runner):
        names: dict[str, None] = {}
        for name in batch.schema.names:
            name = re.sub(
                r"[^A-Za-z0-9_.\-\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0131\u0410-\u044f\u4e00-\u9fa5]",
                "_",
                name,
            )
            name = name if (name[0].isalpha() or name[0] == "_") and name != "xmlns" else f"_{name}"
            names[
                re.sub(
                    r" \((\d+)\)$",
                    r"_\1",
                    unused_name(
                        name, [re.sub(r"_(\d+)$", r" (\1)", n) for n in names] + list(names)
                    ),
                )
            ] = None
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
        return (
            "'"
            + cell.translate(
                str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"})
            )
            + "'"
        )
    return "?" if cell is None else str(json_value(cell))


def arff(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    yield b"@relation table\n\n"
    whole = table.whole(runner)  # the header lists every nominal value
    for number, batch in enumerate(dense_batches(whole, runner)):
        for column in batch.schema.columns * (number == 0):
            kind = (
                _ARFF_TYPES.get(column.type)
                or "{" + ",".join(map(_arff_value, batch.frame[column.name].cat.categories)) + "}"
            )
            yield f"@attribute {_arff_value(column.name)} {kind}\n".encode()
        yield (
            b"\n@data\n" * (number == 0)
            + "".join(",".join(map(_arff_value, row)) + "\n" for row in rows_of(batch)).encode()
        )


def svmlight(table: AnyTable, runner: Runner) -> Iterator[bytes]:
    """The label, then the regular columns and the words, counted from 1. Classes count from 0."""
    from scipy.sparse import csr_array, hstack

    whole = table.whole(runner)
    label, regular = whole.schema.with_role("label"), whole.schema.regular
    misfits = [
        c.name
        for c in regular
        if not c.type.is_number or not np.isfinite(whole.frame[c.name].astype(float)).all()
    ]
    if misfits := misfits + [
        c.name
        for c in [label]
        if c and (c.type is ColumnType.DATE_TIME or whole.frame[c.name].hasnans)
    ]:
        raise PortwireError(
            f"SVMlight holds only numbers, none of them missing, unlike {quoted(misfits)}. Convert or fill them first."
        )
    labels = whole.frame[label.name] if label else np.zeros(len(whole))
    if label and label.type.is_string:
        labels = convert(whole.frame[label.name], Column("", ColumnType.NOMINAL)).cat.codes
    dense = csr_array(whole.frame[[c.name for c in regular]].to_numpy(float))
    matrix = hstack([dense, *(block.matrix for block in whole.blocks)], format="csr")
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
                "A value has a line break, so it would become two rows. Remove those with Replace, or write CSV."
            )
        yield "".join(text + "\n" for text in texts.tolist()).encode()
