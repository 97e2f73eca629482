"""Finding each column's type. A guess never changes or drops a value in silence."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.contract import Notes
from portwire.operators.tables.conversion import as_label_set, convert, from_arrow
from portwire.operators.tables.dates import ISO, dates_and_format, looks_like_dates
from portwire.operators.tables.labels import shows_label_sets
from portwire.operators.tables.numbers import parse_numbers, spells_number
from portwire.operators.tables.spelling import Cells, Unreadable, first_row, without_blanks
from portwire.ports.errors import Fix, quoted
from portwire.ports.runner import Runner, stays_here
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Series, Table

SAMPLE_ROWS = 1000
MOSTLY = 0.6
# Postal codes, phone numbers and long ids are written like numbers, but must stay as written.
LABEL_SEPARATOR = b"portwire.label_separator"
_CODE = r"^([-+]?0[\dxX]|\+\d{7,}$)"
_TOO_LONG = r"^[-+]?\d{16,}$"
_AMOUNT = r"^[-(]?(\p{Sc}\pZ?-?\d[\d., ]*|\d[\d., ]*\pZ?[\p{Sc}%])\)?$"
_WIDE_NUMBER = r"^[-－]?[０-９][０-９.,．，]*$"
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}([eE].*)?")
_UNSPACED_SCRIPT = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}"


@dataclass(frozen=True)
class GuessOptions:
    guess_text: bool
    decimal: str
    date_format: str
    as_written: frozenset[str]
    """Columns whose type the user has set."""
    guess_types: bool = True
    separator: str = ""
    numbers: bool = True
    dates: bool = True
    """Whether strings may be numbers, or dates. A format with types of its own says no."""
    proven: frozenset[str] = frozenset()
    """The decimal characters that other columns of the file have shown."""


@dataclass
class _Reading:
    column: Column
    values: Series
    doubt: str = ""
    doubt_parameter: str = "columns"
    fixes: tuple[Fix, ...] = ()
    numbers: dict[str, Cells] = field(default_factory=dict)
    """The values under each decimal character that reads them all, where that matters."""
    date_format: str = ""


def guess_columns(
    cells: pa.Table, options: GuessOptions, notes: Notes, runner: Runner
) -> tuple[Table, str]:
    """The table, and the decimal character that it uses."""
    named = list(zip(cells.column_names, cells.columns, strict=True))
    readings = list(runner.map(_guess, named, options))
    proven = _proven(readings) | options.proven
    decimal = min(proven) if len(proven) == 1 else None
    values = {}
    separators = label_separators(cells.schema)
    for (name, written), reading in zip(named, readings, strict=True):
        if name in separators:
            column = Column(name, ColumnType.LABEL_SET, separator=separators[name])
            reading = _Reading(column, from_arrow(written))
        if len(reading.numbers) == 2:
            reading = _settle(name, written, reading.numbers, decimal, options)
        if reading.doubt:
            notes.warn(f"Column '{name}' {reading.doubt}", reading.doubt_parameter, reading.fixes)
        values[reading.column] = reading.values
    if decimal:
        notes.guessed("decimal_character", decimal)
    if len(formats := {reading.date_format for reading in readings} - {"", ISO}) == 1:
        notes.guessed("date_format", formats.pop())
    chosen = options.decimal if options.decimal != "automatic" else decimal
    return Table.of(values, cells.num_rows), chosen or "."


def label_separators(schema: pa.Schema) -> dict[str, str]:
    """Of the columns that a file marks as label sets."""
    marks = (
        (own.name, (own.metadata or {}).get(LABEL_SEPARATOR))
        for own in schema
        if own.type == pa.large_string()
    )
    return {name: mark.decode(errors="replace") for name, mark in marks if mark}


def still_open(cells: pa.Table, options: GuessOptions) -> tuple[set[str], frozenset[str]]:
    """The columns that more rows could change, and the decimal characters that these prove."""
    readings = [
        _guess(named, options) for named in zip(cells.column_names, cells.columns, strict=True)
    ]
    names = {
        name
        for name, reading in zip(cells.column_names, readings, strict=True)
        if reading.column.type not in (ColumnType.TEXT, ColumnType.NOMINAL)
        or reading.doubt_parameter != "columns"
        or not pa.types.is_large_string(cells[name].type)
        or without_blanks(cells[name]).null_count == len(cells)
    }
    return names, _proven(readings)


def _proven(readings: list[_Reading]) -> frozenset[str]:
    return frozenset(mark for own in readings if len(own.numbers) == 1 for mark in own.numbers)


@stays_here
def _guess(named: tuple[str, Cells], options: GuessOptions) -> _Reading:
    name, cells = named
    if not options.guess_types and name not in options.as_written:
        read = _guess(named, replace(options, as_written=frozenset([name])))
        column = Column(name, ColumnType.NOMINAL)
        return _Reading(column, convert(read.values, column))
    if pa.types.is_boolean(cells.type) or pa.types.is_dictionary(cells.type):
        column = Column(name, ColumnType.NOMINAL, two_valued=pa.types.is_boolean(cells.type))
        return _Reading(column, convert(from_arrow(pc.cast(cells, pa.large_string())), column))
    if not pa.types.is_large_string(cells.type):
        return _typed(name, cells)
    if name in options.as_written:
        return _Reading(Column(name, ColumnType.TEXT), from_arrow(cells))
    if not (options.numbers or options.dates):
        return _strings(name, cells, options)
    sample = without_blanks(cells[:SAMPLE_ROWS])
    if options.numbers and len(cells) <= SAMPLE_ROWS and options.decimal != ",":
        with suppress(pa.ArrowInvalid):
            if reading := _evident_numbers(name, sample):
                return reading
    if not len(sample := sample.drop_null()):
        sample = without_blanks(cells).drop_null()[:SAMPLE_ROWS]
    if not len(sample):
        return _strings(name, cells, options)
    if options.numbers and pc.any(pc.match_substring_regex(sample, _WIDE_NUMBER)).as_py():
        is_wide = pc.match_substring_regex(trimmed := without_blanks(cells), _WIDE_NUMBER)
        narrow = pc.if_else(is_wide, pc.utf8_normalize(trimmed, "NFKC"), trimmed)
        if (reading := _guess((name, narrow), options)).column.type.is_number:
            return reading
    marks = ".," if options.decimal == "automatic" else options.decimal
    shares = {mark: pc.mean(spells_number(sample, mark)).as_py() for mark in marks}
    if options.numbers and max(shares.values()) >= MOSTLY:
        best = [mark for mark in marks if shares[mark] == max(shares.values())]
        return _numbers(name, cells, best, options)
    if looks_like_dates(sample[:1], options.date_format):
        return _dates(name, cells, options)
    if options.numbers and pc.all(pc.match_substring_regex(sample, _AMOUNT)).as_py():
        why = ", a number with a unit. Remove the units from the file to calculate with it."
        return _doubted(name, cells, options, first_row(pc.is_valid(cells)), why)
    return _strings(name, cells, options)


def _evident_numbers(name: str, cells: Cells) -> _Reading | None:
    """Without Arrow's patterns, whose compiling would take most of a wide file's time."""
    head = [cell for cell in cells[:20].to_pylist() if cell]
    if not head or not all(map(_PLAIN_NUMBER.fullmatch, head)):
        return None
    is_real = any("." in cell for cell in head)
    if is_real and all(_MAYBE_THOUSANDS.fullmatch(cell) for cell in head if "." in cell):
        return None
    values = pc.cast(cells, pa.float64() if is_real else pa.int64())
    if _holds_codes(cells, values) or (is_real and pc.any(pc.is_nan(values)).as_py()):
        return None
    return replace(_typed(name, values), numbers={".": values} if is_real else {})


def _typed(name: str, values: Cells) -> _Reading:
    types = {pa.int64(): ColumnType.INTEGER, pa.float64(): ColumnType.REAL}
    column = Column(name, types.get(values.type, ColumnType.DATE_TIME))
    if column.type is ColumnType.INTEGER and not values.null_count:  # pandas would copy it twice
        whole = pd.arrays.IntegerArray(
            np.require(np.asarray(values), requirements="W"), np.zeros(len(values), bool)
        )
        return _Reading(column, pd.Series(whole, copy=False))
    return _Reading(column, from_arrow(values))


def _strings(name: str, cells: Cells, options: GuessOptions) -> _Reading:
    if shows_label_sets(cells):
        return _Reading(*as_label_set(Column(name, ColumnType.TEXT), from_arrow(cells)))
    is_text = options.guess_text and _is_free_text(cells[:SAMPLE_ROWS].drop_null())
    column = Column(name, ColumnType.TEXT if is_text else ColumnType.NOMINAL)
    return _Reading(column, convert(from_arrow(cells), column))


def _is_free_text(sample: Cells) -> bool:
    """Long values, or values of several words that seldom repeat."""
    if not len(sample):
        return False
    starts = pc.utf8_slice_codeunits(sample, 0, 400)
    words = pc.mean(pc.count_substring_regex(starts, rf"{_UNSPACED_SCRIPT}|\pL[^\s\pZ]*")).as_py()
    return bool(words >= 20 or (words >= 3 and 2 * len(pc.unique(sample)) > len(sample)))


def _doubted(name: str, cells: Cells, options: GuessOptions, row: int, why: str) -> _Reading:
    reading = _strings(name, cells, options)
    reading.doubt = f"is left as written: row {row + 1:,} holds {quoted([cells[row]])}{why}"
    return reading


def _numbers(name: str, cells: Cells, marks: list[str], options: GuessOptions) -> _Reading:
    if (plain := _plain_numbers(cells, marks)) is not None:
        reading = _typed(name, plain)
        reading.numbers = {".": plain} if plain.type == pa.float64() else {}
        return reading
    trimmed = without_blanks(cells)
    numbers, bad_row = {}, 0
    has_marks = any(pc.any(pc.match_substring(trimmed, mark)).as_py() for mark in ".,")
    for mark in marks if has_marks else marks[:1]:
        try:
            numbers[mark] = parse_numbers(trimmed, mark)
        except Unreadable as error:
            bad_row = max(bad_row, error.row)
    if not numbers:
        why = ", which is no number. Correct it, or set the column's type."
        return _doubted(name, cells, options, bad_row, why)
    values = next(iter(numbers.values()))
    if _holds_codes(trimmed, values):
        return _strings(name, cells, options)
    reading = _typed(name, values)
    reading.numbers = numbers if has_marks else {}
    return reading


def _plain_numbers(cells: Cells, marks: list[str]) -> Cells | None:
    """The usual column, in one pass: no blank, no thousands mark, nothing like 007 or 1.234."""
    sample = cells[:SAMPLE_ROWS]
    if marks[0] != "." or (len(marks) > 1 and pc.any(pc.match_substring(sample, ".")).as_py()):
        return None
    with suppress(pa.ArrowInvalid, Unreadable):
        values = pc.cast(cells, parse_numbers(without_blanks(sample), ".").type)
        if not _holds_codes(cells, values):
            return values
    return None


def _holds_codes(cells: Cells, values: Cells) -> bool:
    if any(map(_has_code, pa.chunked_array(cells).chunks)):
        return True
    if values.type == pa.int64():
        return False
    if not any(abs(limit or 0) >= 2.0**53 for limit in pc.min_max(values).as_py().values()):
        return False
    huge = cells.filter(pc.greater_equal(pc.abs(values), 2.0**53))
    return bool(pc.any(pc.match_substring_regex(huge, _TOO_LONG)).as_py())


def _has_code(cells: pa.Array) -> bool:
    """Only cells that start with + or with 0 and more than a fraction need the slower pattern."""
    _, edge_buffer, byte_buffer = cells.buffers()
    edges = np.frombuffer(edge_buffer, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    if not len(data := np.frombuffer(byte_buffer or b"", np.uint8)):
        return False
    first = data.take(edges[:-1], mode="clip")
    is_suspect = (first == ord("0")) | (first == ord("+"))
    if len(data) < 2 or not is_suspect.any():
        return False
    rows = np.flatnonzero(is_suspect & (data[1:].take(edges[:-1], mode="clip") != ord(".")))
    rows = rows[edges[rows + 1] - edges[rows] > 1]
    return bool(len(rows) and pc.any(pc.match_substring_regex(cells.take(rows), _CODE)).as_py())


def _settle(
    name: str, cells: Cells, numbers: dict[str, Cells], decimal: str | None, options: GuessOptions
) -> _Reading:
    """For values such as 1,234 and 1.234, which other columns may have explained."""
    if decimal:
        return _typed(name, numbers[decimal])
    remedy = "Set the decimal character."
    if (row := first_row(pc.match_substring(cells, ","))) >= 0:
        why = f", where the comma may mark thousands or decimals. {remedy}"
        reading = _doubted(name, cells, options, row, why)
    else:
        reading = _typed(name, numbers["."])
        if options.separator == ";":
            example = quoted([cells[first_row(pc.match_substring(cells, "."))]])
            reading.doubt = f"has {example}, read as a decimal; it may mean thousands. {remedy}"
    reading.doubt_parameter = "decimal_character"
    reading.fixes = tuple(
        Fix(f"Decimal {word}", {"decimal_character": mark})
        for word, mark in (("point", "."), ("comma", ","))
    )
    return reading


def _dates(name: str, cells: Cells, options: GuessOptions) -> _Reading:
    with suppress(pa.ArrowInvalid):  # the usual column, in one pass
        if not options.date_format:
            return _typed(name, pc.cast(cells, pa.timestamp("us")))
    try:
        dates, found = dates_and_format(without_blanks(cells), options.date_format)
        return replace(_typed(name, dates), date_format=found)
    except Unreadable as error:
        reading = _doubted(name, cells, options, error.row, f". {error}")
        reading.doubt_parameter, reading.fixes = "date_format", error.fixes
        return reading
