"""JSON and JSON Lines. Objects inside a row become columns named outer.inner; lists stay JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from portwire.operators.access.names import column_names
from portwire.operators.access.python_cells import arrow_column
from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError, quoted, suggestion
from portwire.ports.memory import require_memory

DEEPEST = 100
_GAP = re.compile(r"\s*")


def read_json(text: str, row_path: str, notes: Notes, complete: bool) -> pa.Table:
    try:
        documents = list(_documents(text, complete))
    except json.JSONDecodeError as error:
        message = f"Line {error.lineno:,} is not valid JSON ({error.msg}, at column {error.colno}). Correct it."
        raise PortwireError(message, "file") from None
    except (RecursionError, ValueError):
        raise PortwireError(
            "The JSON is nested too deeply, or has an absurdly long number.", "file"
        ) from None
    rows = _rows(documents[0], row_path, notes) if len(documents) == 1 else documents
    return table_of(
        [dict(_flat(row if isinstance(row, dict) else _numbered(row), "", 0)) for row in rows]
    )


def table_of(rows: list[dict[str, Any]]) -> pa.Table:
    names = list(dict.fromkeys(name for row in rows for name in row))
    require_memory(
        16 * len(names) * len(rows),
        f"{len(rows):,} rows with {len(names):,} different fields take",
        "Choose another row path.",
    )
    return pa.table(
        [arrow_column([row.get(name) for row in rows]) for name in names], column_names(names)
    )


def _documents(text: str, complete: bool) -> Iterator[Any]:
    """One, or one after another as in JSON Lines."""
    decoder, text = (
        json.JSONDecoder(strict=False),
        text if complete else text[: text.rfind("\n") + 1],
    )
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
    fields = dict(_flat(document, "", 0))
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
                f"Several lists: '{tables[0]}' is read, not {quoted(tables[1:])}. Set the row path.",
                "row_path",
                fixes,
            )
        notes.guessed("row_path", tables[0])
        return lists[tables[0]]
    if len(lists) == len(fields) and len(set(map(len, lists.values()))) == 1:  # a list a column
        return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    return [document]
