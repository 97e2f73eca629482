"""From the caller's objects to the values on wires, and what is needed to hand them back alike."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias, cast, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import sparray, spmatrix

from portwire.engine.context import RunContext
from portwire.operators.access.from_pandas import (
    DESCRIPTIONS,
    block_of,
    names_of,
    table_of_frame,
)
from portwire.operators.access.to_pandas import frame_of
from portwire.operators.tables.conversion import as_strings, as_text
from portwire.ports.documents import Documents, Field
from portwire.ports.errors import PortwireError
from portwire.ports.schema import METADATA, REGULAR, ColumnType, unused_name
from portwire.ports.table import Array, Series, Table
from portwire.ports.values import Value

if TYPE_CHECKING:
    from portwire.interface.result import Result

Sparse = sparray | spmatrix
Data: TypeAlias = "Result | pd.DataFrame | Series | Array | Sparse | Iterable[Any]"
"""What an operator takes at an input."""
TEXT = "text"
"""The column that a plain list of strings becomes."""


@dataclass(frozen=True)
class Origin:
    """What frames had and tables have not. It is handed on from each input to each result."""

    index: Mapping[str, Any] = field(default_factory=dict)
    """The columns that hold an index, each with the name of its level."""
    originals: Mapping[str, pd.Series[Any]] = field(default_factory=dict)
    """For a nominal column of booleans or numbers: those, by their spelling."""

    def __or__(self, other: Origin) -> Origin:
        return Origin({**other.index, **self.index}, {**other.originals, **self.originals})

    def frame(self, table: Table) -> pd.DataFrame:
        """With the index and the kinds of value that the rows came with."""
        frame = frame_of(table)
        attrs, frame.attrs = frame.attrs, {}
        for column in table.schema.columns if self.originals else ():
            if column.type is ColumnType.NOMINAL:
                frame[column.name] = self.restored(column.name, frame[column.name])
        columns = (table.schema.find(name) for name in self.index)
        held = [c.name for c in columns if c and c.role != REGULAR and not frame[c.name].hasnans]
        if held:
            levels = [_level(frame.pop(name), self.index[name]) for name in held]
            frame.index = levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
            for name in held:
                del attrs[DESCRIPTIONS][name]
        frame.attrs = attrs
        return frame

    def restored(self, name: str, values: Series) -> Series:
        label = name.removeprefix("prediction(").removesuffix(")")
        known = self.originals.get(name, self.originals.get(label))
        if known is None or not isinstance(values.dtype, pd.CategoricalDtype):
            return values
        if not values.cat.categories.isin(known.index).all():
            return values
        values = values.cat.rename_categories(known[values.cat.categories].array)
        if known.dtype.kind == "b":
            return values.astype("boolean" if values.hasnans else bool)
        return values


def _level(values: Series, name: Any) -> pd.Index[Any]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(values.cat.categories.dtype)
    index: pd.Index[Any] = pd.Index(values.astype("int64") if values.dtype == "Int64" else values)
    return index.rename(name)


def converted(
    data: Any, columns: Sequence[Any] | None = None, guess_text: bool = True
) -> tuple[Value, Origin]:
    """`columns` names those of a matrix."""
    if isinstance(data, get_args(Value)):
        return data, Origin()
    if isinstance(data, Sparse):
        shape = cast(Any, data).shape
        names = names_of(range(shape[-1]) if columns is None else columns)
        return Table.of({}, shape[0], [block_of(data, names)]), Origin()
    frame = as_frame(data, columns)
    table = table_of_frame(frame, RunContext(), guess_text)
    originals = {
        name: _by_spelling(dtype)
        for name, dtype in zip(names_of(frame.columns), frame.dtypes, strict=True)
        if _hides_values(dtype) and name in table.frame
    }
    table, index = _with_index(table, frame.index)
    return table, Origin(index, originals)


def as_frame(data: Any, columns: Sequence[Any] | None = None) -> pd.DataFrame:
    if isinstance(data, str | bytes | PurePath):
        raise PortwireError(
            f"{str(data)[:60]!r} is no table. Read a file with op.retrieve, and put a single text "
            "into a list."
        )
    if not isinstance(data, pd.DataFrame | pd.Series | np.ndarray | Mapping | list | tuple):
        if not hasattr(data, "__arrow_c_stream__") and not hasattr(data, "__array__"):
            raise PortwireError(
                f"A {type(data).__name__} cannot go into a port. Give it a data frame, a matrix, a "
                "list of texts, or an operator's result."
            )
        data = pa.table(data).to_pandas() if hasattr(data, "columns") else np.asarray(data)
    try:
        frame = pd.DataFrame(data, copy=False)
        if columns is not None:
            return frame.set_axis(list(columns), axis=1)
    except (ValueError, TypeError) as error:
        raise PortwireError(f"That makes no table: {error}. Check its shape.") from None
    if isinstance(data, pd.DataFrame | Mapping):
        return data if isinstance(data, pd.DataFrame) else frame
    is_unnamed = isinstance(frame.columns, pd.RangeIndex)
    if frame.shape[1] == 1 and pd.api.types.infer_dtype(frame.iloc[:, 0]) == "string":
        frame = frame.set_axis([TEXT] if is_unnamed else names_of(frame.columns), axis=1)
        frame.attrs = {DESCRIPTIONS: {frame.columns[0]: [ColumnType.TEXT, REGULAR, " "]}}
    return frame


def _hides_values(dtype: Any) -> bool:
    if isinstance(dtype, pd.CategoricalDtype):
        return dtype.categories.dtype.kind in "biuf"
    return bool(dtype.kind == "b")


def _by_spelling(dtype: Any) -> Series:
    distinct = pd.Series([False, True] if dtype.kind == "b" else dtype.categories)
    spelled = table_of_frame(distinct.to_frame(TEXT), RunContext()).frame[TEXT]
    return distinct.set_axis(as_text(spelled))


def _with_index(table: Table, index: pd.Index[Any]) -> tuple[Table, dict[str, Any]]:
    """A named index is the id. Any other but 0, 1, 2, ... is kept where no measure sees it."""
    if index.names == [None] and index.equals(pd.RangeIndex(len(index))):
        return table, {}
    held: dict[str, Any] = {}
    for place, level in enumerate(index.names):
        name = unused_name(
            names_of(["row index" if level is None else level])[0], table.schema.names
        )
        levels = pd.DataFrame({name: index.get_level_values(place)})
        [(column, values)] = table_of_frame(levels, RunContext(), False).cells().items()
        is_id = index.names == [name] and not table.schema.with_role("id")
        table = table.with_column(replace(column, role="id" if is_id else METADATA), values)
        held[name] = level
    return table, held


def as_documents(table: Table) -> Documents:
    texts = [column.name for column in table.schema.regular if column.type is ColumnType.TEXT]
    if not texts:
        raise PortwireError("There is no text. Give it a list or a series of strings.")
    arrays = [as_strings(table.frame[name]).combine_chunks().fill_null("") for name in texts]
    return Documents.of(arrays, list(map(Field, texts)), len(table))


def content_key(table: Table) -> str:
    """It differs whenever a name, a type, a role or a cell does."""
    digest = hashlib.blake2b(digest_size=16)
    pickler = pickle.Pickler(SimpleNamespace(write=digest.update), protocol=5)
    pickler.fast = True  # or equal tables would differ in which of their objects are the same
    parts: Iterable[Any] = (
        (table.schema, len(table)),
        *(table.frame[name].array for name in table.schema.names),
        *((b.columns, b.matrix.data, b.matrix.indices, b.matrix.indptr) for b in table.blocks),
    )
    for part in parts:
        pickler.dump(part)
    return digest.hexdigest()
