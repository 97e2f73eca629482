"""Data frames and matrices as tables. A table shares no memory with what it was made from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from portwire.operators.access.guessing import GuessOptions, guess_columns
from portwire.operators.access.names import column_names
from portwire.operators.access.python_cells import arrow_column, plain, spelled
from portwire.operators.contract import Notes
from portwire.operators.tables.conversion import as_label_set, as_text, from_arrow
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.runner import INLINE
from portwire.ports.schema import WORDS, Column, ColumnType, with_unique_roles
from portwire.ports.table import Series, Table

DESCRIPTIONS = "portwire"
"""In a frame's `attrs`: by column, the type, role and separator that its dtype cannot tell."""
_SEVERAL = (list, tuple, set, frozenset, np.ndarray)


def table_of_frame(frame: pd.DataFrame, notes: Notes, guess_text: bool = True) -> Table:
    """Without the index. Sparse columns become the block of words, and strings are never parsed."""
    described, frame = frame.attrs.get(DESCRIPTIONS, {}), frame.copy(deep=False)
    frame.attrs = {}  # or pandas would copy them with each column
    names = names_of(frame.columns)
    if names and not described and all(own in (np.float64, np.float32) for own in frame.dtypes):
        numbers = np.array(frame, np.float64, order="F")  # all at once, as there may be thousands
        reals = (Column(name, ColumnType.REAL) for name in names)
        return Table(pd.DataFrame(numbers, columns=names, copy=False), reals)
    options = GuessOptions(guess_text, "automatic", "", frozenset(), numbers=False, dates=False)
    cells: dict[Column, Any] = {}
    words: dict[str, Any] = {}
    for name, (_, values) in zip(names, frame.items(), strict=True):
        if _is_word(values) and name not in described:
            words[name] = values.array
            continue
        is_text = name in described and described[name][0] == ColumnType.TEXT
        own = replace(options, as_written=frozenset([name])) if is_text else options
        column, stored = _column(name, values, own, notes)
        if name in described:
            column, stored = _as_described(column, stored, *described[name])
        cells[column] = stored.copy()
    blocks = [_words(words, len(frame))] if words else []
    columns = with_unique_roles(cells)
    return Table.of(dict(zip(columns, cells.values(), strict=True)), len(frame), blocks)


def names_of(labels: Any) -> list[str]:
    """Any column labels as distinct strings."""
    parts = (label if isinstance(label, tuple) else (label,) for label in labels)
    return column_names(spelled(" ".join(map(str, own))) or "" for own in parts)


def block_of(matrix: Any, names: Sequence[str] | pd.Index[str], name: str = WORDS) -> Block:
    values = csr_array(matrix, dtype=np.float64, copy=True)
    if values.ndim != 2 or values.shape[1] != len(names):
        raise PortwireError(
            f"The matrix has the shape {values.shape}, and there are {len(names):,} names. Give "
            "it rows and columns, and one name for each column."
        )
    if not np.isfinite(values.data).all():
        raise PortwireError("A sparse matrix cannot hold NaN or infinity. Replace those values.")
    values.sum_duplicates()
    values.eliminate_zeros()
    return Block(name, pd.Index(list(names), dtype="str"), values)


def _is_word(values: Series) -> bool:
    kind = values.dtype
    if not isinstance(kind, pd.SparseDtype) or kind.subtype.kind not in "biuf":
        return False
    array: Any = values.array
    return bool(kind.fill_value == 0 and np.isfinite(array.sp_values).all())


def _words(arrays: Mapping[str, Any], rows: int) -> Block:
    places = [array.sp_index.to_int_index().indices for array in arrays.values()]
    starts = np.cumsum([0, *map(len, places)])
    values = np.concatenate([array.sp_values for array in arrays.values()], dtype=np.float64)
    matrix = csc_array((values, np.concatenate(places), starts), (rows, len(arrays)))
    return block_of(matrix, list(arrays))


def _column(
    name: str, values: Series, options: GuessOptions, notes: Notes
) -> tuple[Column, Series]:
    if isinstance(values.dtype, pd.SparseDtype):
        values = pd.Series(np.asarray(values))
    if isinstance(values.dtype, pd.PeriodDtype):
        values = pd.Series(values.dt.to_timestamp())
    if isinstance(values.dtype, pd.IntervalDtype):
        values = values.astype("str")
    if values.dtype.kind == "m":
        values = values.dt.total_seconds()
    if values.dtype.kind == "f":
        return Column(name, ColumnType.REAL), pd.Series(values.to_numpy(float, na_value=np.nan))
    if isinstance(values.dtype, pd.CategoricalDtype):  # the order of its values decides ties
        entries = _column(name, values.cat.categories.to_series(), options, notes)[1]
        places, distinct = as_text(entries).factorize()
        codes = np.append(places, -1)[values.cat.codes.to_numpy()]
        nominal = pd.Categorical.from_codes(codes, pd.Index(distinct, dtype="str"))
        return Column(name, ColumnType.NOMINAL), pd.Series(nominal)
    cells = _arrow(values)
    if isinstance(cells, list):
        if _are_label_sets(cells):
            return _label_sets(name, cells)
        cells = arrow_column([c.tolist() if isinstance(c, np.ndarray) else c for c in cells])
    table = guess_columns(pa.table({name: cells}), options, notes, INLINE)[0]
    return table.schema.columns[0], table.frame[name]


def _arrow(values: Series) -> Any:
    """Values of one plain kind in Arrow's form. Any others as a list, with None for the gaps."""
    if values.dtype != object or pd.api.types.infer_dtype(values) == "string":
        with suppress(pa.ArrowException, UnicodeError):
            cells = pa.array(values)
            if not pa.types.is_nested(cells.type):
                return plain(
                    cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
                )
    objects = zip(values.astype(object).tolist(), values.isna().tolist(), strict=True)
    return [None if is_gap else _plain(cell) for cell, is_gap in objects]


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.datetime64 | pd.Timestamp):
        return pd.Timestamp(cell).to_pydatetime(warn=False)
    return cell.item() if isinstance(cell, np.generic) else cell


def _are_label_sets(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if cell is not None]
    return bool(filled) and all(
        isinstance(cell, _SEVERAL) and all(isinstance(x, str | int | np.integer) for x in cell)
        for cell in filled
    )


def _label_sets(name: str, cells: list[Any]) -> tuple[Column, Series]:
    def labels(cell: Any) -> list[str]:
        return sorted(map(str, cell)) if isinstance(cell, set | frozenset) else list(map(str, cell))

    texts = [None if cell is None else spelled(labels(cell)) for cell in cells]
    return as_label_set(
        Column(name, ColumnType.TEXT), from_arrow(pa.array(texts, pa.large_string()))
    )


def _as_described(
    column: Column, values: Series, kind: str, role: str, separator: str
) -> tuple[Column, Series]:
    if kind == ColumnType.TEXT and column.type is ColumnType.NOMINAL:
        return Column(column.name, ColumnType.TEXT, role), as_text(values)
    if kind == ColumnType.LABEL_SET and column.type.is_string:
        column, values = as_label_set(column, values, separator)
    return replace(column, role=role), values
