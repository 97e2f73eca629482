"""Finding each column's type. A guess never changes or drops a value in silence."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.codes import holds_codes
from portwire.operators.access.plain_numbers import plain_numbers
from portwire.operators.contract import Notes
from portwire.operators.tables.conversion import as_label_set, convert, from_arrow, nominal_at
from portwire.operators.tables.dates import ISO, dates_and_format, looks_like_dates
from portwire.operators.tables.labels import shows_label_sets
from portwire.operators.tables.numbers import parse_numbers, spells_number
from portwire.operators.tables.spelling import Cells, Unreadable, first_row, without_blanks
from portwire.operators.unspaced import UNSPACED
from portwire.ports.errors import Fix, quoted
from portwire.ports.runner import INLINE, Runner, stays_here
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table

SAMPLE_ROWS = 1000
MOSTLY = 0.6
LABEL_SEPARATOR = b"portwire.label_separator"
_DIGIT = r"[0-9０-９]|(?i:inf)"
_AMOUNT = r"^[-(]?(\p{Sc}\pZ?-?\d[\d., ]*|\d[\d., ]*\pZ?[\p{Sc}%])\)?$"
_WIDE_NUMBER = r"^[-－]?[０-９][０-９.,．，]*$"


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

    @property
    def marks(self) -> str:
        """The decimal characters that are possible."""
        return ".," if self.decimal == "automatic" else self.decimal


@dataclass
class _Reading:
    column: Column
    values: Series | Array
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
    named = zip(cells.column_names, cells.columns, strict=True)
    readings = _readings(cells, options, runner)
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
    readings = _readings(cells, options, INLINE)
    names = {
        name
        for name, reading in zip(cells.column_names, readings, strict=True)
        if reading.column.type not in (ColumnType.TEXT, ColumnType.NOMINAL)
        or reading.doubt_parameter != "columns"
        or not pa.types.is_large_string(cells[name].type)
        or without_blanks(cells[name]).null_count == len(cells)
    }
    return names, _proven(readings)


def _readings(cells: pa.Table, options: GuessOptions, runner: Runner) -> list[_Reading]:
    columns = dict(zip(cells.column_names, cells.columns, strict=True))
    readings: dict[str, _Reading] = {}
    for mark in options.marks if options.numbers and options.guess_types else "":
        strings = {
            name: own
            for name, own in columns.items()
            if pa.types.is_large_string(own.type)
            and name not in options.as_written
            and name not in readings
        }
        for name, values in plain_numbers(strings, mark, runner).items():
            readings[name] = (
                _Reading(Column(name, ColumnType.REAL), values, numbers={mark: values})
                if values.dtype.kind == "f"
                else _Reading(Column(name, ColumnType.INTEGER), values)
            )
    others = {name: own for name, own in columns.items() if name not in readings}
    readings |= zip(others, runner.map(_guess, list(others.items()), options), strict=True)
    return [readings[name] for name in columns]


def _proven(readings: list[_Reading]) -> frozenset[str]:
    return frozenset(mark for own in readings if len(own.numbers) == 1 for mark in own.numbers)


@stays_here
def _guess(named: tuple[str, Cells], options: GuessOptions) -> _Reading:
    name, cells = named
    if not options.guess_types and name not in options.as_written:
        read = _guess(named, replace(options, as_written=frozenset([name])))
        column = Column(name, ColumnType.NOMINAL)
        return _Reading(column, convert(pd.Series(read.values), column))
    if pa.types.is_dictionary(cells.type):
        return _from_dictionary(name, cells)
    if pa.types.is_boolean(cells.type):
        column = Column(name, ColumnType.NOMINAL, two_valued=True)
        return _Reading(column, convert(from_arrow(pc.cast(cells, pa.large_string())), column))
    if not pa.types.is_large_string(cells.type):
        return _typed(name, cells)
    if name in options.as_written:
        return _Reading(Column(name, ColumnType.TEXT), from_arrow(cells))
    if not (options.numbers or options.dates):
        return _strings(name, cells, options)
    sample = without_blanks(cells[:SAMPLE_ROWS])
    if not len(sample := sample.drop_null()):
        sample = without_blanks(cells).drop_null()[:SAMPLE_ROWS]
    if not (options.date_format and len(sample)) and not _any_matches(sample, _DIGIT):
        return _strings(name, cells, options)
    if options.numbers and _any_matches(sample, _WIDE_NUMBER):
        is_wide = pc.match_substring_regex(trimmed := without_blanks(cells), _WIDE_NUMBER)
        narrow = pc.if_else(is_wide, pc.utf8_normalize(trimmed, "NFKC"), trimmed)
        if (reading := _guess((name, narrow), options)).column.type.is_number:
            return reading
    shares = {mark: pc.mean(spells_number(sample, mark)).as_py() for mark in options.marks}
    if options.numbers and max(shares.values()) >= MOSTLY:
        best = [mark for mark, share in shares.items() if share == max(shares.values())]
        return _numbers(name, cells, best, options)
    if looks_like_dates(sample[:1], options.date_format):
        return _dates(name, cells, options)
    if options.numbers and pc.all(pc.match_substring_regex(sample, _AMOUNT)).as_py():
        why = ", a number with a unit. Remove the units from the file to calculate with it."
        return _doubted(name, cells, options, first_row(pc.is_valid(cells)), why)
    return _strings(name, cells, options)


def _any_matches(cells: Cells, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def _from_dictionary(name: str, cells: Cells) -> _Reading:
    """Its values come in order of first appearance, like those of any nominal column."""
    coded = pa.chunked_array(cells).unify_dictionaries().combine_chunks()
    used = pc.dictionary_encode(coded.indices)
    entries = from_arrow(coded.dictionary.take(used.dictionary).cast(pa.large_string()))
    column = Column(name, ColumnType.NOMINAL)
    return _Reading(
        column, nominal_at(convert(entries, column), np.asarray(used.indices.fill_null(-1)))
    )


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
    if not _any_matches(sample, r"[^!-~].*[^!-~]|[^ -~]"):  # spares compiling the long pattern
        return False
    starts = pc.utf8_slice_codeunits(sample, 0, 400)
    words = pc.mean(pc.count_substring_regex(starts, rf"{UNSPACED}{{2}}|\pL[^\s\pZ]*")).as_py()
    return bool(words >= 20 or (words >= 3 and 2 * len(pc.unique(sample)) > len(sample)))


def _doubted(name: str, cells: Cells, options: GuessOptions, row: int, why: str) -> _Reading:
    reading = _strings(name, cells, options)
    reading.doubt = f"is left as written: row {row + 1:,} holds {quoted([cells[row]])}{why}"
    return reading


def _numbers(name: str, cells: Cells, marks: list[str], options: GuessOptions) -> _Reading:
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
    if holds_codes(trimmed, values):
        return _strings(name, cells, options)
    reading = _typed(name, values)
    reading.numbers = numbers if has_marks else {}
    return reading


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
