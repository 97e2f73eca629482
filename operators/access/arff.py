"""Weka's ARFF files, dense or sparse."""

import re
from contextlib import suppress

import pandas as pd

from portwire.operators.access.names import column_names
from portwire.operators.tables.conversion import convert
from portwire.operators.tables.date_patterns import from_letters
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.schema import Column, ColumnType, unused_name
from portwire.ports.table import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*?)\s*(?:,|$)")
_WEIGHT = re.compile(r",\s*\{\s*(\d+\.?\d*)\s*\}$")
_TYPES = {
    "numeric": ColumnType.REAL,
    "real": ColumnType.REAL,
    "integer": ColumnType.INTEGER,
    "string": ColumnType.TEXT,
    "date": ColumnType.DATE_TIME,
}


def read_arff(text: str, date_format: str) -> Table:
    bare = map(_without_comment, re.split(r"\r\n|\r|\n", text))
    lines = ((number, line) for number, line in enumerate(bare, 1) if line)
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
    weights = [_WEIGHT.search(line) if line.endswith("}") else None for _, line in body]
    rows = [
        _row(number, line[: weight.start()] if weight else line, zeros)
        for (number, line), weight in zip(body, weights, strict=True)
    ]
    values = {}
    for place, name in enumerate(column_names(name for name, _ in declared)):
        cells, known = pd.Series([row[place] for row in rows], dtype="str"), classes[place]
        if known is not None:  # the declared order decides, for one, the positive class
            dictionary = pd.Index(dict.fromkeys([*known, *cells.dropna()]), dtype="str")
            values[Column(name, ColumnType.NOMINAL, two_valued=len(dictionary) == 2)] = pd.Series(
                pd.Categorical(cells, dictionary)
            )
        elif kind := _TYPES.get(declared[place][1].split()[0].lower()):
            if kind is ColumnType.INTEGER and cells.str.contains(r"\.\d*[1-9]").any():
                kind = ColumnType.REAL  # Weka does not tell them apart
            pattern = date_format or _date_format(declared[place][1])
            values[Column(name, kind)] = convert(cells, Column(name, kind), date_format=pattern)
        else:
            raise PortwireError(
                f"The type of '{name}', {declared[place][1]}, cannot be read. Flatten it in Weka.",
                "file",
            )
    if any(weights):
        name = unused_name("weight", [column.name for column in values])
        values[Column(name, ColumnType.REAL, "weight")] = pd.Series(
            [float(weight[1]) if weight else 1.0 for weight in weights]
        )
    return Table.of(values, len(rows))


def _without_comment(line: str) -> str:
    if "%" in line:
        line = re.sub(rf"({_QUOTED})|(?<!\S)%.*", r"\1", line)
    return line.strip()


def _date_format(declaration: str) -> str:
    """From Java's pattern. One that then fits no value is passed over, and the format guessed."""
    with suppress(KeyError):
        return from_letters(_plain(declaration[len("date") :].strip()) or "")
    return ""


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
            if len(values := _values(line)) == 1 < len(zeros):
                values = re.findall(rf"{_QUOTED}|\S+", line)
            return [_plain(value) for value, _ in zip(values, zeros, strict=True)]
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
