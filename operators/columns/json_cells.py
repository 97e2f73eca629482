"""Rows as JSON texts, and JSON texts as columns."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from portwire.operators.access.batches import dense_batches
from portwire.operators.access.guessing import GuessOptions, guess_columns
from portwire.operators.access.json_rows import table_of
from portwire.operators.access.text_writing import json_objects
from portwire.operators.contract import Context
from portwire.operators.tables.conversion import as_text
from portwire.ports.errors import PortwireError
from portwire.ports.schema import unused_name
from portwire.ports.table import Series, Table

if TYPE_CHECKING:
    from portwire.operators.columns.convert_json import ConvertJson

_AS_TYPED = GuessOptions(True, ".", "", frozenset(), numbers=False)


def json_texts(table: Table, settings: ConvertJson, context: Context) -> Series:
    texts = []
    for batch in dense_batches(table, context):
        texts += json_objects(batch, settings.include_missing_values)
    return pd.Series([f"[{', '.join(texts)}]"] if settings.generate_array else texts, dtype="str")


def json_columns(table: Table, settings: ConvertJson, context: Context) -> Table:
    rows = []
    for number, text in enumerate(as_text(table.series(settings.attribute_name)).fillna("{}"), 1):
        try:
            rows.append(dict(_leaves(json.loads(text, strict=False), "", settings.ignore_arrays)))
        except (ValueError, RecursionError):
            raise PortwireError(
                f"Row {number:,} holds no valid JSON. Correct it, or filter it out.",
                "attribute_name",
            ) from None
    table = table if settings.keep_all else Table.of({}, len(table))
    cells, taken = table.arrays(), set(table.schema.names)
    if any(rows):
        found = guess_columns(table_of(rows), _AS_TYPED, context, context)[0]
        for column, values in found.arrays().items():
            taken.add(name := unused_name(column.name, taken))
            cells[replace(column, name=name)] = values
    return table.with_cells(cells)


def _leaves(value: Any, path: str, skips_lists: bool) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(inner, f"{path}.{name}" if path else name, skips_lists)
    elif not isinstance(value, list):
        yield path or "value", value
    elif not skips_lists:
        for place, inner in enumerate(value):
            yield from _leaves(inner, f"{path}[{place}]", skips_lists)
