"""Weka's ARFF files, dense or sparse."""

import re

import pandas as pd

from portwire.operators.access.names import column_names
from portwire.operators.tables.conversion import convert
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*?)\s*(?:,|$)")
_TYPES = {
    "numeric": ColumnType.REAL,
    "real": ColumnType.REAL,
    "integer": ColumnType.INTEGER,
    "string": ColumnType.TEXT,
    "date": ColumnType.DATE_TIME,
}


def read_arff(text: str, date_format: str) -> Table:
    lines = ((n, line.strip()) for n, line in enumerate(re.split(r"\r\n|\r|\n", text), 1))
    lines = ((n, line) for n, line in lines if line and not line.startswith("%"))
    declared: list[tuple[str, str]] = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            declared.append((_plain(match[1]) or "", match[2]))
        elif not line.lower().startswith("@relation"):
            raise PortwireError(
                f"Line {number:,} is no ARFF declaration. Correct it, or choose another format.",
                "file",
            )
    classes = [
        [v for v in map(_plain, _values(kind[1 : kind.rfind("}")])) if v]
        if kind[0] == "{"
        else None
        for _, kind in declared
    ]
    zeros = [known[0] if known else "0" for known in classes]
    body = list(lines)
    require_memory(
        40 * len(body) * len(declared),
        "The table takes",
        "Save it as SVMlight, which stays sparse.",
    )
    rows = [_row(number, line, zeros) for number, line in body]
    values = {}
    for place, name in enumerate(column_names(name for name, _ in declared)):
        cells, known = pd.Series([row[place] for row in rows], dtype="str"), classes[place]
        if known is not None:  # the declared order decides, for one, the positive class
            dictionary = pd.Index(dict.fromkeys([*known, *cells.dropna()]), dtype="str")
            values[Column(name, ColumnType.NOMINAL, two_valued=len(dictionary) == 2)] = pd.Series(
                pd.Categorical(cells, dictionary)
            )
        elif kind := _TYPES.get(declared[place][1].split()[0].lower()):
            values[column := Column(name, kind)] = convert(cells, column, date_format=date_format)
        else:
            raise PortwireError(
                f"The type of '{name}', {declared[place][1]}, cannot be read. Flatten it in Weka.",
                "file",
            )
    return Table.of(values, len(rows))


def _values(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return [value.strip() for value in text.split("," if "," in text else "\t")]
    found = _VALUE.findall(text)
    return found if text.rstrip().endswith(",") else found[:-1]


def _plain(value: str) -> str | None:
    if value[:1] in ("'", '"') and value.endswith(value[0]):
        return re.sub(
            r"\\(.)",
            lambda match: {"n": "\n", "t": "\t", "r": "\r"}.get(match[1], match[1]),
            value[1:-1],
        )
    return None if value in ("?", "") else value


def _row(number: int, line: str, zeros: list[str]) -> list[str | None]:
    try:
        if not line.startswith("{"):
            return [_plain(value) for value, _ in zip(_values(line), zeros, strict=True)]
        row: list[str | None] = [*zeros]
        for entry in filter(None, _values(line[1 : line.rindex("}")])):
            place, value = entry.split(None, 1)
            row[abs(int(place))] = _plain(value)
        return row
    except (ValueError, IndexError):
        raise PortwireError(
            f"Line {number:,} does not fit the {len(zeros)} declared attributes. Correct it.",
            "file",
        ) from None
