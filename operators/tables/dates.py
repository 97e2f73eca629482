"""Reading dates as people write them."""

import re
from contextlib import suppress
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.date_patterns import from_letters
from portwire.operators.tables.spelling import Cells, Unreadable, first_row
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.table import Series

ISO = "ISO8601"
DAYS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"),
    *("%Y/%m/%d", "%Y.%m.%d", "%d-%b-%Y", "%d-%b-%y", "%d/%b/%Y", "%d/%b/%y", "%d %b %Y"),
    *("%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%a, %d %b %Y"),
)
TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %z")
LONGEST = 40
_ISO_START = r"^\d{4}-\d\d?-\d\d?($|[T ]\d)"


def looks_like_dates(cells: Cells, date_format: str) -> bool:
    """Whether the first cell spells a date."""
    return bool(_formats(cells[0].as_py(), date_format))


def parse_dates(cells: Cells, date_format: str = "") -> Cells:
    """As timestamps; those with a time zone in UTC. Day and month are never guessed."""
    return dates_and_format(cells, date_format)[0]


def dates_and_format(cells: Cells, date_format: str) -> tuple[Cells, str]:
    example_row = first_row(pc.is_valid(cells))
    if example_row < 0:
        return pa.nulls(len(cells), pa.timestamp("us")), ""
    formats = _formats(cells[example_row].as_py(), date_format)
    if formats == [ISO]:
        with suppress(pa.ArrowInvalid):
            return pc.cast(cells, pa.timestamp("us")), ISO
    readings = {day: _read(cells, day) for day in formats}
    faults = {
        day: first_row(pc.and_(pc.is_valid(cells), pc.is_null(dates)))
        for day, dates in readings.items()
    }
    whole = [day for day in formats if faults[day] < 0]
    if not whole:
        row = max(faults.values(), default=example_row)
        raise Unreadable(row, "Correct it, or set the date format, such as %d/%m/%Y.")
    if not readings[whole[0]].equals(readings[whole[-1]]):
        remedy = f"Day and month could be swapped: set the date format to {' or '.join(whole)}."
        fixes = (
            Fix(f"{'Day' if day.startswith('%d') else 'Month'} first", {"date_format": day})
            for day in whole
        )
        raise Unreadable(example_row, remedy, fixes)
    return readings[whole[0]], whole[0]


def written_dates(dates: Series, pattern: str) -> Series:
    """By a pattern in letters. Unknown ones are a `KeyError`."""
    # strftime has no portable way to leave out a leading zero, and none to give milliseconds.
    marks = {**dict.fromkeys("MdHhms", "\x01"), "SSS": "\x02"}
    written = dates.dt.tz_localize("UTC").dt.strftime(from_letters(pattern, marks)).astype("str")
    written = written.str.replace("\x02(...)...", r"\1", regex=True)
    return written.str.replace("\x010?", "", regex=True)


def readable_dates(cells: Cells, date_format: str) -> Cells:
    """The cells that the format or ISO's can read; null for the others."""
    dates = _read(cells, _for_strptime(date_format))
    return pc.if_else(
        pc.is_valid(dates if dates.null_count < len(dates) else _read(cells, ISO)), cells, None
    )


def _for_strptime(date_format: str) -> str:
    if not date_format or "%" in date_format:
        return date_format
    with suppress(KeyError):
        # Without a month or an hour, mm was meant as the month and would be read as minutes.
        if re.search("%[mbB]|^[^d]*%[HI]", translated := from_letters(date_format)):
            return translated
    message = "That is not a date format. Write one like %d/%m/%Y or dd/MM/yyyy (MM in capitals)."
    raise PortwireError(message, "date_format")


def _formats(example: str, date_format: str) -> list[str]:
    """The formats that can read the example: the user's, if that can."""
    date_format = _for_strptime(date_format)
    if date_format and _spells(example, date_format):
        return [date_format]
    if re.match(_ISO_START, example):
        return [ISO]
    if len(example) > LONGEST or len(re.findall(r"\d+", example)) < 2:
        return []
    return [day for day in DAYS if _spells(example, day)]


def _with_times(day: str) -> list[str]:
    return [day] if day == ISO or "%H" in day or "%I" in day else [day + time for time in TIMES]


def _spells(text: str, day: str) -> bool:
    for date_format in _with_times(day):
        try:
            return bool(datetime.strptime(text, date_format))
        except (ValueError, re.error) as error:
            if isinstance(error, re.error) or re.search("directive|stray", str(error)[:40]):
                message = f"'{day}' is not a date format ({error}). Write one like %d/%m/%Y."
                raise PortwireError(message, "date_format") from None
    return False


def _read(cells: Cells, day: str) -> pa.Array:
    """Null where a cell does not fit. Each distinct spelling is read once."""
    distinct = pc.unique(cells).drop_null()
    texts = distinct.to_pandas()
    dates = pd.Series(pd.NaT, index=texts.index, dtype="datetime64[us]")
    for date_format in _with_times(day):
        unread = texts[dates.isna()]
        found = pd.to_datetime(unread, format=date_format, errors="coerce", utc=True)
        dates[unread.index] = found.dt.tz_localize(None).dt.as_unit("us")
    return pa.array(dates).take(pc.index_in(cells, distinct))
