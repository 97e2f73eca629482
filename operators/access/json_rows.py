"""JSON and JSON Lines. Objects inside a row become columns named outer.inner; lists stay JSON."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json as arrow_json

from portwire.operators.access.names import column_names
from portwire.operators.access.python_cells import arrow_column, plain, spelled
from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError, quoted, suggestion
from portwire.ports.memory import require_memory
from portwire.ports.schema import unused_name

DEEPEST = 100
HEAD_BYTES = 1 << 16
_GAP = re.compile(r"\s*")
_NO_OBJECT = re.compile(r"\n[^{]")
_PLAIN_TYPES = {kind: kind for kind in (pa.int64(), pa.float64(), pa.bool_(), pa.string())} | {
    kind: pa.string() for kind in (pa.null(), pa.timestamp("s"))
}


def read_json(text: str, row_path: str, notes: Notes, complete: bool, as_lines: bool) -> pa.Table:
    if as_lines and complete and not row_path and (flat := _flat_lines(text.lstrip())) is not None:
        return flat
    try:
        documents = list(_documents(text, complete))
    except json.JSONDecodeError as error:
        where = f"{error.msg}, at column {error.colno}"
        message = f"Line {error.lineno:,} is not valid JSON ({where}). Correct it."
        raise PortwireError(message, "file") from None
    except (RecursionError, ValueError):
        raise PortwireError(
            "The JSON is nested too deeply, or has an absurdly long number.", "file"
        ) from None
    rows = documents
    if row_path or (len(documents) == 1 and not as_lines):
        rows = [row for document in documents for row in _rows(document, row_path, notes)]
    return table_of([_fields(row if isinstance(row, dict) else _numbered(row)) for row in rows])


def _flat_lines(text: str) -> pa.Table | None:
    """By Arrow, ten times as fast, if each line is an object of plain values. Else None."""
    if not text.startswith("{") or _NO_OBJECT.search(text):
        return None
    data = text.encode(errors="surrogatepass")
    try:
        head = arrow_json.read_json(
            pa.BufferReader(data[: data.find(b"\n", HEAD_BYTES) + 1 or None])
        )
        fields = [(f.name, _PLAIN_TYPES[f.type]) for f in head.schema]
        if not 0 < len(fields) * (text.count("\n") + 1) <= len(text):  # mostly gaps
            return None
        # Told the fields, it takes no string for a date.
        options = arrow_json.ParseOptions(pa.schema(fields), unexpected_field_behavior="error")
        table = arrow_json.read_json(pa.BufferReader(data), parse_options=options)
        table.validate(full=True)
    except (pa.ArrowException, KeyError, UnicodeError):
        return None
    reals = (cells for cells in table.columns if cells.type == pa.float64())
    if any((pc.max(pc.abs(cells)).as_py() or 0) >= 2**53 for cells in reals):
        return None  # long ids would be rounded
    return pa.table(list(map(plain, table.columns)), column_names(table.column_names))


def table_of(rows: list[dict[str, Any]]) -> pa.Table:
    names = list(dict.fromkeys(name for row in rows for name in row))
    require_memory(
        16 * len(names) * len(rows),
        f"{len(rows):,} rows with {len(names):,} different fields take",
        "Choose another row path.",
    )
    columns = [arrow_column([row.get(name) for row in rows]) for name in names]
    return pa.table(columns, column_names(spelled(name) or "" for name in names))


def _documents(text: str, complete: bool) -> Iterator[Any]:
    """One, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_keeping_all)
    text = text if complete else text[: text.rfind("\n") + 1]
    position = 0
    while (position := _GAP.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        document, position = decoder.raw_decode(text, position)
        yield document


def _numbered(row: Any) -> dict[str, Any]:
    return (
        {f"att{n}": cell for n, cell in enumerate(row, 1)}
        if isinstance(row, list)
        else {"value": row}
    )


def _fields(row: dict[str, Any]) -> dict[str, Any]:
    return _keeping_all(list(_flat(row, "", 0))) if dict in map(type, row.values()) else row


def _keeping_all(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated name is numbered, like a repeated header."""
    if len(fields := dict(pairs)) == len(pairs):
        return fields
    return dict(zip(column_names(name for name, _ in pairs), (v for _, v in pairs), strict=True))


def _flat(row: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > DEEPEST:
        raise PortwireError(f"The JSON is nested over {DEEPEST} deep.", "file")
    for name, value in row.items():
        if isinstance(value, dict) and value:
            yield from _flat(value, f"{prefix}{name}.", depth + 1)
        else:
            yield prefix + name, value


def _rows(document: Any, row_path: str, notes: Notes) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    fields = _fields(document)
    lists = {name: value for name, value in fields.items() if isinstance(value, list)}
    if row_path:
        if (path := row_path.strip("/").replace("/", ".")) not in lists:
            raise PortwireError(
                f"The JSON has no list '{row_path}'. {suggestion(path, lists)}", "row_path"
            )
        return lists[path]
    if tables := sorted(
        (n for n, rows in lists.items() if rows and isinstance(rows[0], dict)),
        key=lambda n: -len(lists[n]),
    ):
        if len(tables) > 1:
            fixes = [Fix(f"Read {name}", {"row_path": name}) for name in tables[:3]]
            notes.warn(
                f"Several lists: '{tables[0]}' is read, not {quoted(tables[1:])}. "
                "Set the row path.",
                "row_path",
                fixes,
            )
        notes.guessed("row_path", tables[0])
        return lists[tables[0]]
    return _reshaped(document)


def _reshaped(document: dict[str, Any]) -> list[Any]:
    """The rows of an object that holds a table as pandas and R write one; else it is one row."""
    names, data, values = document.get("columns"), document.get("data"), list(document.values())
    if isinstance(names, list) and isinstance(data, list):
        with suppress(TypeError, ValueError):
            header = column_names(map(str, names))
            return [dict(zip(header, row, strict=True)) for row in data]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
    if not values or not all(isinstance(value, dict) and value for value in values):
        return [document]
    keys = dict.fromkeys(key for value in values for key in value)
    if all(map(str.isdecimal, keys)):  # columns, each by row number
        return [{name: column.get(key) for name, column in document.items()} for key in keys]
    if len(values) > 1 and set(keys).intersection(*values):  # rows, each under its key
        name = unused_name("key", keys)
        return [{name: key, **row} for key, row in document.items()]
    return [document]
