"""Random parts of a table. Splits use Java's generator, so that they equal RapidMiner's."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import pandas as pd

from portwire.operators.kernel import inner_kernel
from portwire.operators.tables.conversion import as_text
from portwire.ports.any_table import AnyTable
from portwire.ports.label_sets import label_matrix
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import ColumnType, require_role
from portwire.ports.table import Array, Series, Table

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, (1 << 48) - 1


class JavaRandom:
    """`java.util.Random`, as its documentation specifies it."""

    def __init__(self, seed: int) -> None:
        self.state = np.array([(seed ^ _MULTIPLIER) & _MASK], np.int64)

    def shuffled(self, values: Array, may_stay: bool = True) -> Array:
        """As `Collections.shuffle`. Without `may_stay`, an entry never swaps with itself."""
        values = values.astype(np.int64)
        _shuffle(self.state, values, int(may_stay))
        return values


@inner_kernel
def _shuffle(state: Array, values: Array, extra: int) -> None:
    seed = state[0]
    for last in range(len(values) - 1, 0, -1):
        bound = last + extra
        while True:
            seed = (seed * _MULTIPLIER + _INCREMENT) & _MASK
            bits = seed >> 17
            other = (bound * bits) >> 31 if bound & (bound - 1) == 0 else bits % bound
            if bound & (bound - 1) == 0 or bits - other + bound - 1 < 2**31:
                break
        values[last], values[other] = values[other], values[last]
    state[0] = seed


def _labels(table: AnyTable, runner: Runner) -> Series:
    """A row with a label set goes by its rarest label, so that those reach every part."""
    label = require_role(table.schema, "label")
    cells = table.with_schema(table.schema.only([label.name])).whole(runner).frame[label.name]
    if label.type is not ColumnType.LABEL_SET:
        return cells
    _, marks = label_matrix(cells, label.separator)
    ranks = np.argsort(np.argsort(marks.sum(axis=0), kind="stable"))[marks.indices]
    rarest, has_any = np.full(len(cells), -1), np.diff(marks.indptr) > 0
    rarest[has_any] = np.minimum.reduceat(ranks, marks.indptr[:-1][has_any])
    return pd.Series(rarest)


def class_rows(table: AnyTable, runner: Runner) -> list[Array]:
    """The rows of each class, in order of first appearance. Missing is a class too."""
    return _rows_by_value(_labels(table, runner))


def _rows_by_value(labels: Series) -> list[Array]:
    codes, classes = pd.factorize(labels, use_na_sentinel=False)
    order = np.argsort(codes.astype(np.min_scalar_type(len(classes))), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes))[:-1])


def named_class_rows(table: AnyTable, runner: Runner) -> dict[str, Array]:
    """The class of the rows without a label is called ?."""
    labels = _labels(table, runner)
    names = as_text(labels.drop_duplicates()).fillna("?")
    return dict(zip(names, _rows_by_value(labels), strict=False))


def stratified_sample(classes: list[Array], size: int, random: np.random.Generator) -> Array:
    """The rows left over by rounding down go to the classes with the largest remainders."""
    counts = np.array([len(rows) for rows in classes])
    sizes, remainders = np.divmod(counts * size, max(counts.sum(), 1))
    lots = random.random(len(classes))  # or ties would always go to the first rows
    sizes[np.lexsort([lots, -remainders])[: size - sizes.sum()]] += 1
    return np.concatenate(
        [
            random.choice(rows, n, replace=False, shuffle=False)
            for rows, n in zip(classes, sizes, strict=True)
        ]
    )


def partition(table: Table, ratios: Sequence[float], method: str, seed: int) -> Array:
    """Each row's part. `method` is linear, shuffled, stratified or every."""
    if method == "every":
        return _in_turn(len(table), ratios)
    random, parts = JavaRandom(seed), _in_blocks(len(table), ratios)
    if method != "stratified":
        return random.shuffled(parts, may_stay=False) if method == "shuffled" else parts
    if require_role(table.schema, "label").type is ColumnType.LABEL_SET:
        # Cutting thousands of tiny classes one by one would round them all the same way.
        rows = np.concatenate([random.shuffled(rows) for rows in class_rows(table, INLINE)])
        parts[rows] = _in_turn(len(rows), ratios)
        return parts
    if len(set(ratios)) > 1:
        for rows in class_rows(table, INLINE):
            parts[random.shuffled(rows)] = _in_blocks(len(rows), ratios)
        return parts
    rows = random.shuffled(np.arange(len(table)))
    ranks = pd.factorize(as_text(_labels(table, INLINE)).fillna("?"), sort=True)[0]
    rows = rows[np.argsort(ranks[rows], kind="stable")]
    parts[np.concatenate([rows[start :: len(ratios)] for start in range(len(ratios))])] = (
        parts.copy()
    )
    return parts


def _in_turn(rows: int, ratios: Sequence[float]) -> Array:
    """The last part takes a row whenever a whole one is due to it; the others share the rest."""
    if len(set(ratios)) == 1:
        return np.arange(rows) % len(ratios)
    parts, left = np.zeros(rows, int), np.arange(rows)
    for part in range(len(ratios) - 1, 0, -1):
        share = Fraction(ratios[part] and ratios[part] / sum(ratios[: part + 1]))
        taken, of = share.limit_denominator().as_integer_ratio()
        is_due = np.diff(np.arange(len(left) + 1) * taken // of) > 0
        parts[left[is_due]], left = part, left[~is_due]
    return parts


def _in_blocks(rows: int, ratios: Sequence[float]) -> Array:
    cuts = np.floor(rows * np.cumsum(np.divide(ratios, sum(ratios))) + 0.5).astype(int)
    return np.repeat(np.arange(len(ratios)), np.diff(cuts, prepend=0))
