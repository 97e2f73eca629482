"""A table's regular columns and words as one matrix of numbers, the same way for any rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from portwire.operators.chunks import slices
from portwire.operators.matrices import Matrix, one_hot
from portwire.operators.replaying import require_columns
from portwire.operators.tables.conversion import convert
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

Encoding = Mapping[str, Any]
"""Plain data, so that a model can hold it. Numbers come first, then nominal values, then words."""

MEANS = "label means"
"""Only trees have this part of an encoding. Its features come last."""
MOST_DENSE_VALUES = 200
FEWEST_WORD_COLUMNS = 100
MOST_WORD_DENSITY = 0.2
SLAB_CELLS = 1 << 16
"""So many numbers stay in the processor's cache, and their copies need no fresh memory."""
DAY = pd.Timedelta(days=1)
EPOCH = pd.Timestamp(0, unit="s")
"""In nanoseconds, it could not be subtracted from a date such as 9999-12-31."""


def encoding_of(table: Table, standardise: bool) -> Encoding:
    """Texts and label sets are left out. A missing number becomes the mean."""
    return _encoding(table, numbers_of(table, numeric_columns(table)), standardise)


def encoded(table: Table, encoding: Encoding) -> Matrix:
    """Sparse with words or many nominal values. A missing or unseen one marks no column."""
    require_encoded_columns(table, encoding)
    return _matrix(table, numbers_of(table, encoding["numeric"]), encoding)


def require_encoded_columns(table: Table, encoding: Encoding) -> None:
    require_columns(table.schema, [*(c.name for c in encoding["numeric"]), *encoding["nominal"]])


def features_of(table: Table, standardise: bool) -> tuple[Encoding, Matrix]:
    """A learner's encoding of a table, and the table in it."""
    numbers = numbers_of(table, numeric_columns(table))
    encoding = _learning_encoding(table, numbers, standardise)
    matrix = _matrix(table, numbers, encoding)
    if not matrix.shape[1]:
        raise PortwireError(
            "Nothing to learn from: the table has no words, and no values in a regular column. "
            "Check the operators before it, such as the pruning of Process Documents."
        )
    return encoding, matrix


def learning_encoding(table: Table, standardise: bool) -> Encoding:
    """Word vectors that come as plain columns stay unscaled and become sparse, as a block is."""
    return _learning_encoding(table, numbers_of(table, numeric_columns(table)), standardise)


def _learning_encoding(table: Table, numbers: Array, standardise: bool) -> Encoding:
    are_words = _are_word_vectors(numbers)
    return {**_encoding(table, numbers, standardise and not are_words), "sparse": are_words}


def filled(numbers: Array, encoding: Encoding) -> Array:
    """Without gaps, and on the encoding's scales. It works in place."""
    for some in _slabs(numbers):
        own, means = numbers[:, some], encoding["means"][some]
        np.copyto(own, means, where=np.isnan(own))
        if encoding["spreads"] is not None:
            own -= means
            own /= encoding["spreads"][some]
    return numbers


def _slabs(numbers: Array) -> list[slice]:
    return slices(numbers.shape[1], SLAB_CELLS // max(len(numbers), 1))


def numeric_columns(table: Table) -> tuple[Column, ...]:
    return tuple(
        c for c in table.schema.regular if c.type.is_number or c.type is ColumnType.DATE_TIME
    )


def values_in(table: Table) -> dict[str, pd.Index[str]]:
    """Of each regular nominal column, those that occur."""
    columns = (column for column in table.schema.regular if column.type is ColumnType.NOMINAL)
    arrays = {column.name: table.array(column.name) for column in columns}
    return {
        name: own.categories[np.flatnonzero(np.bincount(own.codes[own.codes >= 0]))]
        for name, own in arrays.items()
    }


def _are_word_vectors(numbers: Array) -> bool:
    return bool(
        numbers.shape[1] >= FEWEST_WORD_COLUMNS
        and np.count_nonzero(numbers) < MOST_WORD_DENSITY * numbers.size
        and np.fmin.reduce(numbers, axis=None) >= 0
        and np.fmax.reduce(numbers, axis=None) <= 1
    )


def _encoding(table: Table, numbers: Array, standardise: bool) -> Encoding:
    numeric = numeric_columns(table)
    means, spreads = np.zeros(0), np.ones(0)
    if numeric:
        means, spreads = np.hstack([_moments(numbers[:, s], standardise) for s in _slabs(numbers)])
        if len(too_large := np.flatnonzero(~np.isfinite(means + spreads))):
            name = numeric[too_large[0]].name
            raise PortwireError(
                f"The values of '{name}' are too large to compute with. Scale them "
                "down, or filter out the extreme rows."
            )
    return {
        "numeric": numeric,
        "means": means,
        "spreads": spreads if standardise else None,
        "nominal": values_in(table),
        "words": {block.name: block.columns for block in table.blocks},
        "sparse": False,
    }


@np.errstate(over="ignore", invalid="ignore")
def _moments(numbers: Array, standardise: bool) -> tuple[Array, Array]:
    gaps = np.isnan(numbers)
    has_gaps = gaps.any()
    counts = np.maximum(len(numbers) - (gaps.sum(axis=0) if has_gaps else 0), 1)
    means = (np.nansum if has_gaps else np.sum)(numbers, axis=0) / counts
    if not standardise:
        return means, np.ones(len(means))
    offsets = numbers - means
    offsets[gaps] = 0
    spreads = np.sqrt(np.einsum("rc,rc->c", offsets, offsets) / counts)
    return means, np.where(spreads <= 1e-12 * np.abs(means), 1.0, spreads)


def _matrix(table: Table, numbers: Array, encoding: Encoding) -> Matrix:
    parts = [aligned(table, name, words).matrix for name, words in encoding["words"].items()]
    if not encoding["numeric"] and not encoding["nominal"] and len(parts) == 1:
        return parts[0]
    numbers = filled(numbers, encoding)
    marks = [
        one_hot(codes_of(table, name, values), len(values))
        for name, values in encoding["nominal"].items()
    ]
    if parts or encoding["sparse"] or sum(mark.shape[1] for mark in marks) > MOST_DENSE_VALUES:
        return hstack([csr_array(numbers), *marks, *parts], format="csr")
    return np.hstack([numbers, *(mark.toarray() for mark in marks)]) if marks else numbers


def feature_names(encoding: Encoding) -> pd.Index[str]:
    names = [column.name for column in encoding["numeric"]]
    names += [
        f"{name} = {value}" for name, values in encoding["nominal"].items() for value in values
    ]
    means = (own["measures"] + f" by {name}" for name, own in encoding.get(MEANS, {}).items())
    found: pd.Index[str] = pd.Index(names, dtype="str").append(
        [*encoding["words"].values(), *means]
    )
    return found


def by_column(values: Array, encoding: Encoding) -> pd.Series[float]:
    """The sums of the features' values, under the names that the table shows."""
    names = [column.name for column in encoding["numeric"]]
    names += [name for name, own in encoding["nominal"].items() for _ in own]
    taken = {*names, *encoding["nominal"]}
    for block, words in encoding["words"].items():
        names += [f"{word} ({block})" if word in taken else word for word in words]
    names += [name for name, own in encoding.get(MEANS, {}).items() for _ in own["measures"]]
    return pd.Series(values, pd.Index(names, dtype="str")).groupby(level=0, sort=False).sum()


def numbers_of(table: Table, columns: tuple[Column, ...]) -> Array:
    """Rows by columns; dates count in days. What is missing or infinite is NaN."""
    if not columns:
        return np.empty((len(table), 0))
    values = np.empty((len(table), len(columns)), order="F")
    for place, column in enumerate(columns):
        cells = table.array(column.name)
        if column.type is ColumnType.DATE_TIME:
            cells = (convert(table.series(column.name), column) - EPOCH) / DAY
        elif cells.dtype.kind not in "if":
            cells = convert(table.series(column.name), Column(column.name, ColumnType.REAL))
        is_real = cells.dtype.kind == "f"
        values[:, place] = np.asarray(cells) if is_real else cells.to_numpy(float, na_value=np.nan)
    values[np.isinf(values)] = np.nan
    return values


def codes_of(table: Table, name: str, values: pd.Index[str]) -> Array:
    """Each row's position among the values, or -1."""
    own = convert(table.frame[name], Column(name, ColumnType.NOMINAL)).cat
    return np.append(values.get_indexer(own.categories), -1)[own.codes.to_numpy()]


def aligned(table: Table, name: str, words: pd.Index[str]) -> Block:
    """The table's block of that name, with exactly these words."""
    block = next((block for block in table.blocks if block.name == name), None)
    if block and (block.columns is words or block.columns.equals(words)):
        return block
    remedy = (
        "Group the model of Process Documents with this one, and apply that to the raw text; or "
        "wire the training's word list to this table's Process Documents."
    )
    if block is None:
        raise PortwireError(
            f"Wrong columns: the model needs word vectors, and the table has none. {remedy}"
        )
    shared = block.select(words.unique().get_indexer(block.columns) >= 0)  # isin is slow
    if len(shared.columns) < len(words) and len(table):
        raise PortwireError(
            f"Other words: the table lacks {len(words) - len(shared.columns):,} of the model's "
            f"{len(words):,}, so its text was weighed apart from the training's. {remedy}"
        )
    return shared.widened(words)
