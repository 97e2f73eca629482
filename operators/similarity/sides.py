"""Bringing two tables to the same columns, so that their rows can be compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from portwire.operators.matrices import one_hot, with_values
from portwire.operators.tables.conversion import as_text, convert
from portwire.ports.block import Block
from portwire.ports.label_sets import label_matrix
from portwire.ports.schema import Column, ColumnType
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Table


def aligned(requests: Table, references: Table) -> tuple[Table, Table]:
    """Only what is compared, in the references' order. Their words come first."""
    columns = references.schema.regular
    own = {block.name: block for block in requests.blocks}
    blocks = [_with_same_words(own[block.name], block) for block in references.blocks]
    return (
        _compared(requests, columns, [pair[0] for pair in blocks]),
        _compared(references, columns, [pair[1] for pair in blocks]),
    )


def _compared(table: Table, columns: Sequence[Column], blocks: Sequence[Block]) -> Table:
    values = {}
    for column in columns:
        cells = table.frame[column.name]
        if column.type.is_number:
            values[Column(column.name, ColumnType.REAL)] = cells.astype("float64")
        elif column.type is ColumnType.DATE_TIME:
            values[column] = cells
        else:
            kind = ColumnType.NOMINAL
            values[replace(column, type=kind)] = convert(cells, Column(column.name, kind))
    return Table.of(values, len(table), blocks)


def _with_same_words(request: Block, reference: Block) -> tuple[Block, Block]:
    """The references' words keep their places, so that their matrix is not copied."""
    if request.columns.equals(reference.columns):
        return request, reference
    asked, held = request.matrix, reference.matrix
    places = reference.columns.get_indexer(request.columns).astype(asked.indices.dtype)
    is_new = places < 0
    words = reference.columns.append(request.columns[is_new])
    places[is_new] = np.arange(len(reference.columns), len(words))
    asked = csr_array(
        (asked.data, places[asked.indices], asked.indptr), (asked.shape[0], len(words))
    )
    held = csr_array((held.data, held.indices, held.indptr), (held.shape[0], len(words)))
    return Block(request.name, words, asked.sorted_indices()), Block(reference.name, words, held)


def one_below_other(upper: Table, lower: Table) -> Table:
    """Of two aligned tables."""
    rows = stacked([upper.with_blocks(()), lower.with_blocks(())])
    return rows.with_blocks(
        replace(above, matrix=vstack([above.matrix, below.matrix], format="csr"))
        for above, below in zip(upper.blocks, lower.blocks, strict=True)
    )


def as_sets(table: Table) -> Table:
    """Each regular column and each block as a block with 1 where a row has a member."""
    blocks = [members(table, column, f"column {column.name}") for column in table.schema.regular]
    for block in table.blocks:
        blocks.append(replace(block, matrix=with_values(block.matrix, np.ones(block.matrix.nnz))))
    return Table.of({}, len(table), blocks)


def members(table: Table, column: Column, name: str) -> Block:
    """A label set's labels; any other value is a set of one."""
    cells = as_text(table.frame[column.name])
    if column.type is ColumnType.LABEL_SET:
        return Block(name, *label_matrix(cells, column.separator))
    codes, values = cells.factorize()
    return Block(name, pd.Index(values, dtype="str"), one_hot(codes, len(values)))


def empty_rows(table: Table) -> Array:
    """The rows that have nothing to compare: no word, no label and no value."""
    empty = np.ones(len(table), bool)
    for block in table.blocks:
        empty &= np.diff(block.matrix.indptr) == 0
    for column in table.schema.regular:
        cells = table.frame[column.name]
        empty &= (cells.isna() | cells.isin([""])).to_numpy(bool)
    return empty
