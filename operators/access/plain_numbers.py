"""The usual columns of numbers: no thousands mark, no code, and no doubt about the decimal mark.

Short columns are read many at once, since each call to Arrow takes as long as a thousand cells.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.codes import EXACT, bytes_of, has_code
from portwire.operators.tables.spelling import Cells, without_blanks
from portwire.ports.runner import Runner, stays_here
from portwire.ports.table import Array

GROUP_CELLS = 100_000
HEAD_ROWS = 20
PROVING_ROWS = 1000
_SWAPPED_MARKS = bytes.maketrans(b".,", b",.")
_PLAIN = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$"
_MAYBE_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}([eE].*)?$"


def plain_numbers(columns: Mapping[str, Cells], decimal: str, runner: Runner) -> dict[str, Any]:
    """Of those columns of strings that are evidently numbers, the values as a table holds them."""
    if not (rows := len(next(iter(columns.values()), ()))):
        return {}
    heads = without_blanks(_stacked([cells[:HEAD_ROWS] for cells in columns.values()], decimal))
    are_plain = np.asarray(pc.match_substring_regex(heads, _PLAIN).fill_null(True))
    is_likely: Any = are_plain.reshape(len(columns), -1).all(axis=1)
    names = [name for name, likely in zip(columns, is_likely, strict=True) if likely]
    width = max(GROUP_CELLS // rows, 1)
    groups = [[columns[n] for n in names[at : at + width]] for at in range(0, len(names), width)]
    read = (values for group in runner.map(_read, groups, decimal) for values in group)
    return {name: values for name, values in zip(names, read, strict=True) if values is not None}


@stays_here
def _read(columns: Sequence[Cells], decimal: str) -> list[Any]:
    """None for a column that needs a closer look. One that spoils its group is found by halving."""
    if (parsed := _parsed(_stacked(columns, decimal))) is None:
        if not (half := len(columns) // 2):
            return [None]
        return _read(columns[:half], decimal) + _read(columns[half:], decimal)
    cells, numbers = parsed[0], parsed[1].reshape(len(columns), -1)
    size = np.fmax(np.fmax.reduce(numbers, axis=1), -np.fmin.reduce(numbers, axis=1))
    kinds = zip(_are_integers(cells, len(columns)), _prove_a_point(cells, numbers), strict=True)
    return [
        None if not is_exact else _integers(own) if is_integer else own if is_real else None
        for own, is_exact, (is_integer, is_real) in zip(numbers, size < EXACT, kinds, strict=True)
    ]


def _stacked(columns: Sequence[Cells], decimal: str) -> pa.Array:
    """With a point for the decimal mark. Any other point then spoils its number."""
    chunks = [chunk for cells in columns for chunk in getattr(cells, "chunks", [cells])]
    if decimal == "." and len(chunks) == 1:
        return chunks[0]
    cells = pa.concat_arrays(chunks)
    if decimal == ".":
        return cells
    valid, edges, data = cells.buffers()
    swapped = pa.py_buffer(bytes(data or b"").translate(_SWAPPED_MARKS))
    return pa.Array.from_buffers(cells.type, len(cells), [valid, edges, swapped])


def _parsed(cells: pa.Array) -> tuple[pa.Array, Array] | None:
    for has_blanks in (False, True):
        own = without_blanks(cells) if has_blanks else cells
        with suppress(pa.ArrowInvalid):
            own[:PROVING_ROWS].cast(pa.float64())  # a failing cast is slow
            numbers = own.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
            return None if has_code(own) else (own, numbers)
    return None


def _are_integers(cells: pa.Array, columns: int) -> Array:
    """Whether each column is written with digits and minus signs alone."""
    data, edges = bytes_of(cells)
    starts = edges[:: len(cells) // columns]
    own = data[starts[0] : starts[-1]]
    is_other = np.append((own - np.uint8(ord("0")) > 9) & (own != ord("-")), False)
    return ~np.logical_or.reduceat(is_other, starts[:-1] - starts[0])


def _prove_a_point(cells: pa.Array, numbers: Array) -> Array:
    """Whether each column's first rows have one that cannot mark thousands."""
    columns, rows = numbers.shape
    starts, numbers = np.arange(columns) * rows, numbers[:, :PROVING_ROWS]
    head = cells.take((starts[:, None] + np.arange(numbers.shape[1])).ravel()).fill_null("")
    point = np.asarray(pc.find_substring(head, ".")).reshape(numbers.shape)
    decimals = np.asarray(pc.binary_length(head)).reshape(numbers.shape) - point - 1
    is_likely = (point >= 0) & ((decimals != 3) | (abs(numbers) < 1) | (abs(numbers) >= 1000))
    witnesses = cells.take(starts + is_likely.argmax(axis=1))
    is_doubtful = pc.match_substring_regex(witnesses, _MAYBE_THOUSANDS).fill_null(True)
    proven: Array = is_likely.any(axis=1) & ~np.asarray(is_doubtful)
    return proven


def _integers(numbers: Array) -> Any:
    gaps = np.isnan(numbers)
    return pd.arrays.IntegerArray(np.where(gaps, 0, numbers).astype(np.int64), gaps)
