"""Getting at a table's cells, also where it is too large to be held."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.interface.data import Origin
from portwire.operators.access.to_pandas import Matrix, matrix_of
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.memory import require_memory
from portwire.ports.pair_table import PairTable
from portwire.ports.pairs import Pairs
from portwire.ports.performance import Performance
from portwire.ports.runner import Runner
from portwire.ports.table import Series, Table

SAMPLE_ROWS = 1000
BATCH_ROWS = 1 << 18
IN_PIECES = "Read it in pieces with batches(), or keep fewer rows."


def whole(table: AnyTable, runner: Runner) -> Table:
    if not isinstance(table, Table):
        rows, sample = table.count(runner), table.page(0, SAMPLE_ROWS)
        row_bytes = (sample.nbytes - sample.page(0, 0).nbytes) / max(len(sample), 1)
        require_memory(3 * rows * row_bytes, f"Its {rows:,} rows do not fit", IN_PIECES)
    return table.whole(runner)


def pieces(table: AnyTable, runner: Runner) -> Iterator[Table]:
    for batch in table.map_batches(_itself, None, runner):
        for start in range(0, len(batch), BATCH_ROWS):
            yield batch.page(start, start + BATCH_ROWS)


def _itself(batch: Table, _: None) -> Table:
    return batch


def column_of(table: AnyTable, name: str, origin: Origin, runner: Runner) -> Series:
    """An ordinary column or a word, with the index of its rows."""
    table = table.lifted([table.schema.require(name).name])
    wanted = table.schema.only({name, *origin.index}) if table.schema.find(name) else table.schema
    rows = whole(table.with_schema(wanted), runner).lifted([name]).with_blocks(())
    others = {column: level for column, level in origin.index.items() if column != name}
    return Origin(others, origin.originals).frame(rows)[name]


def sparse_matrix(table: AnyTable, block: str | None, runner: Runner) -> Matrix:
    if isinstance(table, PairTable) and block is None:
        return _scores(table, runner)
    names = table.schema.blocks
    if block is not None and block not in names:
        raise PortwireError(f"The table has no block '{block}'. {suggestion(block, names)}")
    numeric = [] if names else [c for c in table.schema.regular if c.type.is_number]
    if not names and not numeric:
        raise PortwireError("The table has no words and no regular numbers. Use to_pandas().")
    rows = whole(table, runner)
    return matrix_of(rows, numeric, [own for own in rows.blocks if block in (None, own.name)])


def _scores(table: PairTable, runner: Runner) -> Matrix:
    count = table.count(runner)
    require_memory(56 * count, f"Its {count:,} pairs do not fit", IN_PIECES)
    pairs = Pairs.joined(list(runner.map(_pairs, range(len(table.sizes)), table)))
    first, second = table.comparison.sides
    matrix = csr_array((pairs.scores, (pairs.first, pairs.second)), (len(first), len(second)))
    ids = second.schema.with_role("id")
    names = second.frame[ids.name] if ids else pd.RangeIndex(1, len(second) + 1)
    return Matrix(matrix, pd.Index(names.astype("str"), dtype="str"))


def _pairs(index: int, table: PairTable) -> Pairs:
    return table.selection.batch(index)


def confusion_frame(performance: Performance) -> pd.DataFrame:
    if not (confusion := performance.confusion):
        raise PortwireError("This performance is not about classes, so it has no confusion matrix.")
    size = len(confusion.classes)
    require_memory(16 * size**2, f"A matrix of {size:,} classes does not fit", "Merge classes.")
    counts = confusion.matrix(np.arange(size)).T
    classes = pd.Index(confusion.classes, dtype="str")
    return pd.DataFrame(
        counts.astype(int) if (counts % 1 == 0).all() else counts,
        index=classes.rename("true"),
        columns=classes.rename("predicted"),
    )
