"""Tables as data frames and matrices, which their new owner may change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from portwire.operators.access.from_pandas import DESCRIPTIONS
from portwire.ports.block import Block
from portwire.ports.schema import REGULAR, Column, ColumnType
from portwire.ports.table import Table


class Matrix(NamedTuple):
    matrix: csr_array[Any]
    columns: pd.Index[str]


def frame_of(table: Table) -> pd.DataFrame:
    """A block becomes sparse columns, unless it is full. Roles go into `attrs`."""
    parts = [table.frame.copy(), *(_block_frame(table, block) for block in table.blocks)]
    frame = pd.concat(parts, axis=1) if table.blocks else parts[0]
    frame.attrs = {
        DESCRIPTIONS: {
            column.name: [column.type.value, column.role, column.separator]
            for column in table.schema.columns
            if column.role != REGULAR or column.type in (ColumnType.TEXT, ColumnType.LABEL_SET)
        }
    }
    return frame


def _block_frame(table: Table, block: Block) -> pd.DataFrame:
    matrix, names = block.matrix, table.block_names(block)
    if is_full(matrix):
        return pd.DataFrame(matrix.toarray(), columns=names, copy=False)
    accessor: Any = pd.DataFrame.sparse  # its stub has no methods
    frame: pd.DataFrame = accessor.from_spmatrix(matrix, columns=names)
    return frame


def is_full(matrix: csr_array[Any]) -> bool:
    """Such as embeddings, which take less room as a dense array."""
    return bool(matrix.nnz >= 0.9 * matrix.shape[0] * matrix.shape[1] > 0)


def matrix_of(table: Table, numeric: Sequence[Column], blocks: Sequence[Block]) -> Matrix:
    names = [column.name for column in numeric]
    numbers = csr_array(table.frame[names].to_numpy(np.float64, na_value=np.nan))
    parts = [*[numbers] * (bool(names) or not blocks), *(block.matrix for block in blocks)]
    columns: pd.Index[str] = pd.Index(names, dtype="str").append([b.columns for b in blocks])
    return Matrix(parts[0].copy() if len(parts) == 1 else hstack(parts, format="csr"), columns)
