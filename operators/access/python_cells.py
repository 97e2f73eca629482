"""Columns of Python values, as spreadsheets, JSON and databases give them."""

import datetime as dt
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.spelling import BLANKS, Cells

NO_VALUE = type(None)


def arrow_column(values: Sequence[Any]) -> Cells:
    """Values of one kind keep it. A mixture becomes strings, so that none is lost."""
    kinds = set(map(type, values)) - {NO_VALUE}
    if str in kinds and kinds - {str} and kinds - {str} <= {int, float, dt.date, dt.datetime}:
        if all(value.strip() in BLANKS for value in values if type(value) is str):
            return arrow_column([None if type(value) is str else value for value in values])
    elif kinds == {dt.date, dt.datetime}:
        values = [dt.datetime.combine(v, dt.time()) if type(v) is dt.date else v for v in values]
    if len(kinds) == 1 or kinds in ({int, float}, {dt.date, dt.datetime}):
        with suppress(pa.ArrowException, OverflowError, UnicodeError):
            if not kinds & {list, dict}:
                return plain(pa.chunked_array([pa.array(values)]))
    if float in kinds and any(type(v) is str and re.search(r"\d", v) for v in values):
        values = [_unmistakable(v) if type(v) is float else v for v in values]
    return pa.array(map(spelled, values), pa.large_string())


def _unmistakable(number: float) -> str:
    """Beside numbers typed with a decimal comma, 1.234 would pass for thousands."""
    return re.sub(r"^-?[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", str(number))


def plain(values: pa.ChunkedArray) -> Cells:
    """As int64, float64, timestamps, booleans or strings."""
    kind, types = values.type, pa.types
    if types.is_dictionary(kind):
        is_strings = types.is_string(kind.value_type) or types.is_large_string(kind.value_type)
        return values if is_strings else plain(pc.cast(values, kind.value_type))
    if types.is_boolean(kind):
        return values
    if types.is_timestamp(kind) or types.is_date(kind):
        return pc.cast(values, pa.timestamp("us"), safe=False)
    if types.is_floating(kind) or (types.is_decimal(kind) and kind.scale):
        return pc.cast(values, pa.float64())
    with suppress(pa.ArrowException):
        if types.is_integer(kind) or types.is_decimal(kind):
            return pc.cast(values, pa.int64())
    with suppress(pa.ArrowException):
        if not (
            types.is_duration(kind) or types.is_time(kind) or isinstance(kind, pa.BaseExtensionType)
        ):
            return pc.cast(values, pa.large_string())
    return pa.array(map(spelled, values.to_pylist()), pa.large_string())


def spelled(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = value.hex() if isinstance(value, bytes) else str(value)
    return text.encode(errors="backslashreplace").decode()  # JSON can hold half an emoji
