"""What scikit-learn calls X, as the table that a model needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from portwire.interface.data import as_frame, converted
from portwire.interface.result import Result
from portwire.operators.access.from_pandas import block_of
from portwire.operators.replaying import OPTIONAL
from portwire.operators.tables.conversion import as_text
from portwire.ports.errors import PortwireError, counted, quoted
from portwire.ports.model import Model
from portwire.ports.schema import REGULAR, WORDS, Column, ColumnType
from portwire.ports.table import Table


class UnfitData(PortwireError, ValueError):
    """Those who call an estimator expect a ValueError."""


@dataclass(frozen=True)
class Features:
    """The columns of data without names, in order."""

    columns: tuple[Column, ...] = ()
    blocks: Mapping[str, pd.Index[str]] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    """Of the columns that were no features in the training."""
    label: str | None = None

    def __repr__(self) -> str:
        return f"<{quoted(self.names, 3)}>"

    @property
    def names(self) -> list[str]:
        return [*(c.name for c in self.columns), *(w for ws in self.blocks.values() for w in ws)]

    @classmethod
    def of_table(cls, table: Table) -> Features:
        return cls(tuple(table.schema.regular), {b.name: b.columns for b in table.blocks})

    @classmethod
    def of_model(cls, model: Model) -> Features:
        """From the first steps that name their columns."""
        texts: dict[str, Column] = {}
        encoding: Mapping[str, Any] = {}
        words: Mapping[str, pd.Index[str]] = {}
        for step in model.walk():
            if isinstance(own := step.fitted.get("words"), pd.Index | Mapping) and not words:
                words = {WORDS: own} if isinstance(own, pd.Index) else own
            if encoding := step.fitted.get("space", step.fitted).get("encoding", {}):
                break
            if step.operator in ("process_documents", "embed_documents", "doc2vec"):
                texts |= {name: Column(name, ColumnType.TEXT) for name in step.fitted["columns"]}
        nominal = (Column(name, ColumnType.NOMINAL) for name in encoding.get("nominal", ()))
        columns = (*texts.values(), *encoding.get("numeric", ()), *nominal)
        blocks = {} if texts else words or encoding.get("words", {})
        if not model.steps or OPTIONAL not in (first := model.steps[0].fitted):
            return cls(columns, blocks)
        needed = (c for c in first["columns"] if c.name not in first[OPTIONAL])
        roles = {c.name: c.role for c in first["columns"] if c.role not in (REGULAR, "label")}
        label = next((c.name for c in first["columns"] if c.role == "label"), None)
        return cls(tuple(texts.get(c.name, c) for c in needed), blocks, roles, label)

    def table(self, data: Any) -> Table:
        """A frame's columns go by name, and those of anything else by position."""
        if isinstance(data, Result):
            return self._as_trained(data._table.whole())
        if isinstance(data, np.ndarray) and data.dtype.kind == "c":
            raise UnfitData("Complex data not supported. Give the two parts a column each.")
        if isinstance(data, np.ndarray) and data.ndim == 1 and data.dtype.kind in "biuf":
            raise UnfitData(
                "X has one dimension. Reshape your data: X.reshape(1, -1) is one row, and "
                "X.reshape(-1, 1) one column."
            )
        has_names = isinstance(data, pd.DataFrame) and not isinstance(data.columns, pd.RangeIndex)
        if has_names or not (self.columns or self.blocks):
            return self._as_trained(_plain_table(data))
        is_sparse = issparse(data)
        cells: Any = csr_array(cast(Any, data)) if is_sparse else as_frame(data)
        if cells.shape[-1] != (width := len(self.columns) + sum(map(len, self.blocks.values()))):
            raise UnfitData(
                f"X has {counted(cells.shape[-1], 'column')}, but the model takes {width:,}: "
                f"{quoted(self.names)}. Give it a data frame with those columns."
            )
        by_place, start = cells if is_sparse else cells.iloc, len(self.columns)
        head = pd.DataFrame(cells[:, :start].toarray()) if is_sparse else by_place[:, :start]
        table = _plain_table(head.set_axis([column.name for column in self.columns], axis=1))
        blocks = []
        for name, words in self.blocks.items():
            blocks.append(block_of(by_place[:, start : start + len(words)], words, name))
            start += len(words)
        return self._as_trained(table.with_blocks(blocks))

    def _as_trained(self, table: Table) -> Table:
        """A few short texts must not be taken for nominal values, nor an id for a feature."""
        for column in self.columns:
            found = table.schema.find(column.name)
            if found and column.type is ColumnType.TEXT and found.type is ColumnType.NOMINAL:
                table = table.converted(Column(column.name, column.type), as_text)
        schema = table.schema
        for name in self.roles.keys() & set(schema.names):
            schema = schema.assigning(name, self.roles[name])
        return table.with_schema(schema)


def _plain_table(data: Any) -> Table:
    """Without the index: scikit-learn's rows go by position."""
    if isinstance(data, pd.DataFrame | pd.Series):
        data = data.reset_index(drop=True)
    table = converted(data)[0]
    if not isinstance(table, Table):
        raise UnfitData("X is no table. Give it a data frame, a matrix or a list of texts.")
    return table
