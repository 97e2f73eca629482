"""Converting a column's values from one type to another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.dates import parse_dates
from portwire.operators.tables.labels import found_separator, joined_labels, parse_labels
from portwire.operators.tables.numbers import parse_numbers
from portwire.operators.tables.spelling import Unreadable, without_blanks
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.label_sets import label_lists
from portwire.ports.row_error import RowError
from portwire.ports.schema import Column, ColumnType
from portwire.ports.stacking import united
from portwire.ports.table import Array, Series, Table, coded, nominal

_TRUTHS = pd.Index(["false", "true"], dtype="str")


def convert(values: Series, column: Column, decimal: str = ".", date_format: str = "") -> Series:
    """The values as `column`'s type. One that does not fit is an error."""
    with _naming_the_row(values, column):
        return _convert(values, column, decimal, date_format)


def as_label_set(column: Column, values: Series, separator: str = "") -> tuple[Column, Series]:
    """A label set with this separator, or else with its own or the one that its values show."""
    separator = separator or separator_of(column, values)
    new = Column(column.name, ColumnType.LABEL_SET, column.role, separator=separator)
    if column.type is not ColumnType.LABEL_SET:
        return new, convert(values, new)
    if column.separator == separator:
        return column, values
    with _naming_the_row(values, new):
        lists = pc.split_pattern(as_strings(values).combine_chunks(), column.separator)
        return new, from_arrow(joined_labels(lists, separator))


def separator_of(column: Column, values: Series) -> str:
    is_set = column.type is ColumnType.LABEL_SET
    return column.separator if is_set else found_separator(as_strings(values))


@contextmanager
def _naming_the_row(values: Series, column: Column) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        before = f"Column '{column.name}' cannot be {column.type}: row "
        after = f" holds {quoted([values.iloc[error.row]])}. {error}"
        raise RowError(before, error.row, after) from None


def _convert(values: Series, column: Column, decimal: str, date_format: str) -> Series:
    if column.type is ColumnType.TEXT:
        return as_text(values)
    if column.type is ColumnType.NOMINAL:
        return _as_nominal(values, column)
    if column.type is ColumnType.LABEL_SET:
        return from_arrow(parse_labels(as_strings(values), column.separator))
    is_date = values.dtype.kind == "M"
    if column.type is ColumnType.DATE_TIME:
        if is_date:
            return values
        return from_arrow(parse_dates(without_blanks(as_strings(values)), date_format))
    if is_date:
        raise PortwireError(
            f"Column '{column.name}' holds dates, not numbers. Choose another type."
        )
    if is_parsed := values.dtype.kind not in "if":
        values = from_arrow(parse_numbers(without_blanks(as_strings(values)), decimal))
    if column.type is ColumnType.REAL:
        return values.astype("float64")
    if values.dtype.kind == "f":
        whole = (values == np.floor(values)) & (values.abs() < 2.0**63)
        for row in np.flatnonzero(~whole & values.notna()):
            raise Unreadable(int(row), "That is no whole number: choose real instead.")
        for row in np.flatnonzero(is_parsed & (values.abs() >= 2.0**53)):
            raise Unreadable(int(row), "It could be rounded: write all values with digits alone.")
    return values.astype("Int64")


def _as_nominal(values: Series, column: Column) -> Series:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        if values.dtype == "str":
            values = nominal(values.array)
        else:  # spell each distinct value once
            codes, distinct = pd.factorize(values)
            dictionary = pd.Index(as_text(pd.Series(distinct)), dtype="str")
            values = pd.Series(coded(codes, dictionary), copy=False)
    if column.two_valued and len(values.cat.categories) > 2:
        values = in_use(values)
        if len(values.cat.categories) > 2:
            raise PortwireError(
                f"Column '{column.name}' has more than two values "
                f"({quoted(values.cat.categories)}), so it cannot be binominal. Choose nominal."
            )
    return values


def as_text(values: Series) -> Series:
    """A date has only the parts that it needs, so it gets the same text alone or among others."""
    if values.dtype == "str":
        return values
    if isinstance(values.dtype, pd.CategoricalDtype):
        words = pd.array(values.cat.categories.array, dtype="str")
        return pd.Series(words.take(values.cat.codes.to_numpy(), allow_fill=True))
    if values.dtype.kind != "M":
        return from_arrow(pc.cast(pa.array(values), pa.large_string()))
    full = pc.cast(pa.array(values, pa.timestamp("us")), pa.large_string())
    return from_arrow(pc.replace_substring_regex(full, r"( 00:00:00)?\.0+$|(\.\d{3})000$", r"\2"))


def as_strings(values: Series) -> pa.ChunkedArray:
    """As Arrow's strings. A text column is not copied."""
    strings = pa.array(as_text(values), pa.large_string())
    return pa.chunked_array(strings if len(strings) else [], pa.large_string())


def from_arrow(values: pa.Array | pa.ChunkedArray) -> Series:
    """Arrow's int64, float64, strings or timestamps in a table's storage types."""
    if values.type == pa.float64():  # the general way is slow to start
        return pd.Series(
            np.require(values.to_numpy(zero_copy_only=False), requirements="W"), copy=False
        )
    storage = {pa.int64(): pd.Int64Dtype(), pa.large_string(): pd.StringDtype(na_value=np.nan)}
    series: Series = values.to_pandas(types_mapper=storage.get)
    return series


def mapped_strings(values: Series, change: Callable[[Series], Series]) -> Series:
    """Of a nominal column only the dictionary is changed; values that become equal merge."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return change(values)
    changed = nominal(change(pd.Series(values.cat.categories)).array)
    if len(changed.cat.categories) == len(changed):  # none merged, so the codes hold
        return _coded(values.cat.codes.to_numpy(), changed)
    return nominal_at(changed, values.cat.codes.to_numpy())


def mapped_labels(column: Column, values: Series, change: Callable[[Series], Series]) -> Series:
    """Each label by itself. Those that become equal merge, and those that become empty go."""
    labels, starts, places = label_lists(values, column.separator)
    changed = as_strings(change(pd.Series(labels))).combine_chunks().take(places)
    lists = pa.LargeListArray.from_arrays(
        starts.astype(np.int64), changed, mask=pa.array(values.isna())
    )
    with _naming_the_row(values, column):
        return from_arrow(joined_labels(lists, column.separator))


def nominal_at(entries: Series, positions: Array) -> Series:
    """A nominal column's values at some positions, of which -1 gives a missing one."""
    codes = np.append(entries.cat.codes.to_numpy(), np.int8(-1)).take(positions)
    return _coded(codes, entries)


def _coded(codes: Array, like: Series) -> Series:
    dtype = cast("pd.CategoricalDtype[str]", like.dtype)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=dtype, validate=False), copy=False)


def with_cells_at(values: Series, mask: Array, cells: Series) -> Series:
    """With `cells`, one for each marked row, in those rows' places."""
    both = united([values, cells])
    rows = np.where(mask, len(values) + np.cumsum(mask) - 1, np.arange(len(values)))
    return pd.Series(both.array.take(rows))


def in_use(values: Series) -> Series:
    """A nominal column without the entries of its dictionary that no row has."""
    codes, dictionary = values.cat.codes.to_numpy(), values.cat.categories
    is_used = np.zeros(len(dictionary) + 1, bool)
    is_used[codes] = True
    if (is_used := is_used[:-1]).all():
        return values
    places = np.where(is_used, np.cumsum(is_used) - 1, -1)
    return nominal_at(pd.Series(coded(places, dictionary[is_used])), codes)


def widened(table: Table, name: str, column: Column) -> Any:
    """A column's values in the type that `common_type` chose.

    Nobody asked for that, so it may change no value.
    """
    own = table.schema.require(name)
    if column.type is ColumnType.LABEL_SET:
        return as_label_set(own, table.series(name), column.separator)[1].array
    if own.type is column.type:
        return table.array(name)
    values = table.series(name)
    if column.type is ColumnType.REAL:
        for number in values[~values.between(-(2**53), 2**53)].dropna():
            if float(number) != int(number):
                raise PortwireError(
                    f"Beside real numbers, {number} in '{name}' would be rounded. "
                    "Use Change Type to give the columns one type."
                )
    return convert(values, column).array


def end_to_end(table: Table, columns: Sequence[Column]) -> tuple[Column, Any]:
    """The columns one below the other, and a nameless regular one of their common type."""
    common = common_type(columns)
    parts = [widened(table, column.name, common) for column in columns]
    return Column("", common.type, separator=common.separator), united(parts).array


def common_type(columns: Sequence[Column]) -> Column:
    """The first column, with a type that can hold the values of all."""
    types = {column.type for column in columns}
    if types == {ColumnType.LABEL_SET}:  # a space would cut the others' labels
        return replace(columns[0], separator=max(column.separator for column in columns))
    if len(types) == 1:
        is_widened = columns[0].two_valued and len(columns) > 1
        return replace(columns[0], two_valued=False) if is_widened else columns[0]
    is_numeric = all(kind.is_number for kind in types)
    of_strings = ColumnType.TEXT if ColumnType.TEXT in types else ColumnType.NOMINAL
    wide = ColumnType.REAL if is_numeric else of_strings
    return replace(columns[0], type=wide, two_valued=False)


def without_empty(texts: Series) -> Series:
    has_empty = pc.min(pc.binary_length(as_strings(texts))).as_py() == 0
    return texts.mask(texts == "") if has_empty else texts


def truths(values: Any) -> Series:
    """Truth values as a nominal column; `true` is second, and so the positive class."""
    codes = pd.array(values, "boolean", copy=False).to_numpy(np.int8, na_value=-1)
    return pd.Series(coded(codes, _TRUTHS), copy=False)
