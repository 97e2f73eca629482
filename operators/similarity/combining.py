"""What Combine Similarities does: from its inputs to each row's weights, and on to the pairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from portwire.operators.contract import Context, Schemas, Values
from portwire.operators.similarity.all_pairs import AllPairs
from portwire.operators.similarity.combined import CombinedScorer, SourceScores, scorer_of
from portwire.operators.similarity.descent import Loss, descent
from portwire.operators.similarity.groups import left_out
from portwire.operators.similarity.learning import learn
from portwire.operators.similarity.nearest import nearest_pairs
from portwire.operators.similarity.pair_columns import ids
from portwire.operators.similarity.row_sums import RowSums, row_sums
from portwire.operators.similarity.sides import empty_rows
from portwire.operators.tables.conversion import as_text
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.pair_table import Comparison, Layout, PairTable, Part
from portwire.ports.schema import METADATA, REGULAR, Schema
from portwire.ports.table import Array, Series, Table
from portwire.ports.weights import Weights

if TYPE_CHECKING:
    from portwire.operators.similarity.combine_similarities import CombineSimilarities


class Weighing(NamedTuple):
    """Arrays by row have a column for each source."""

    overall: Array
    by_row: Array
    losses: Sequence[Array] = ()
    """Further columns for the table of rows."""
    history: Sequence[tuple[float, ...]] = ()


def combine(
    settings: CombineSimilarities,
    tables: Mapping[str, PairTable],
    inputs: Values,
    schemas: Schemas,
    context: Context,
) -> Values:
    _require_combinable(tables)
    comparisons = [table.comparison for table in tables.values()]
    names, rows = settings.names(len(tables)), _all_columns(comparisons)
    is_one_table = rows.second is None
    groups = left_out(rows, settings.self_pairs, settings.group_column * settings.only_top_k)
    truth = settings.truth(rows, inputs, context) if settings.method == "learned" else None
    weighing = _given(settings, names, inputs.get("wei"))
    sources = list(map(scorer_of, comparisons))
    usable, sums = ~np.column_stack(list(map(_empty, comparisons))), None
    if settings.scale_rows or settings.method == "gradient descent":
        found = [row_sums(source, is_one_table, context) for source in sources]
        totals = RowSums(*map(np.column_stack, zip(*found, strict=True)))
        if settings.scale_rows:
            sums = totals.others + totals.itself * settings.self_pairs
            usable &= sums > 0
        if settings.method == "gradient descent":
            others = sources[0].size - is_one_table
            weighing = _descended(totals, sums, usable, others, settings.iterations)
    if truth:
        learned = learn(sources, sums, truth, settings.folds, context)
        weighing = Weighing(learned.overall, learned.by_row, (), learned.history)
    weights = _summing_to_one(weighing.by_row, usable)
    parts = tuple(
        Part(name, own, weights[:, at].copy(), None if sums is None else sums[:, at].copy())
        for at, (name, own) in enumerate(zip(names, comparisons, strict=True))
    )
    carried = next(iter(tables.values())).layout.carried
    computed = dict(zip(names, map(SourceScores, sources), strict=True))
    layout = Layout(schemas["sim"], {n: c for n, c in carried.items() if n not in names}, computed)
    combined, comparison = CombinedScorer(sources, parts), replace(rows, parts=parts)
    if settings.only_top_k:
        nearest = nearest_pairs(combined, groups, False, settings.k, context)
        table = PairTable(comparison, nearest, layout.noted(nearest.pairs))
    else:
        pairs = AllPairs(combined, settings.self_pairs or not is_one_table, False)
        table = PairTable(comparison, pairs, layout)
    history = np.reshape(weighing.history, (len(weighing.history), len(schemas["los"].columns) - 1))
    return {
        "sim": table,
        "wei": Weights(pd.Index(names, dtype="str"), weighing.overall),
        "row": _table(schemas["row"], carried["FIRST_ID"].values, *weights.T, *weighing.losses),
        "los": _table(schemas["los"], pd.array(np.arange(len(history)), "Int64"), *history.T),
    }


def _table(schema: Schema, *cells: Any) -> Table:
    return Table.of(dict(zip(schema.columns, cells, strict=True)))


def _require_combinable(tables: Mapping[str, PairTable]) -> None:
    (first_port, first), *_ = tables.items()
    for port, table in tables.items():
        own, measure = table.comparison, table.comparison.measure
        if measure.get("measure_types") == "NominalMeasures" and (
            measure["nominal_measure"] == "KulczynskiSimilarity"
        ):
            raise PortwireError(
                f"The Kulczynski similarity at {port} is infinite for equal rows, so no weight "
                "fits it. Choose Jaccard there."
            )
        if difference := _difference(first.comparison, own):
            raise PortwireError(
                f"{first_port} and {port} do not compare the same rows: {difference}. Make all "
                "inputs from the same rows, in the same order."
            )


def _difference(one: Comparison, other: Comparison) -> str:
    if (one.second is None) != (other.second is None):
        return "one is within a table, and the other between two"
    for a, b in zip(one.sides, other.sides, strict=True):
        if len(a) != len(b):
            return f"one has {len(a):,} and the other {len(b):,}"
        if a.schema.with_role("id") and b.schema.with_role("id"):
            left, right = (as_text(ids(side)).fillna("?").to_numpy() for side in (a, b))
            for row in np.flatnonzero(left != right)[:1]:
                return f"row {row + 1:,} is {quoted([left[row]])} and {quoted([right[row]])}"
        for name in (
            c.name for c in a.schema.columns if c.role != REGULAR and b.schema.find(c.name)
        ):
            if _is_reordered(a.frame[name], b.frame[name]):
                return f"they have the values of '{name}' in different orders"
    return ""


def _is_reordered(one: Series, other: Series) -> bool:
    one, other = as_text(one), as_text(other)
    return not one.equals(other) and one.sort_values(ignore_index=True).equals(
        other.sort_values(ignore_index=True)
    )


def _all_columns(comparisons: Sequence[Comparison]) -> Comparison:
    """The first input's rows, with the columns that only later inputs have."""
    sides = []
    for table, *later in zip(*(comparison.sides for comparison in comparisons), strict=True):
        cells = {column.name: (column, values) for column, values in table.cells().items()}
        for other in later:
            for column, values in other.cells().items():
                is_label = column.role == "label" and not any(
                    own.role == "label" for own, _ in cells.values()
                )
                added = column if is_label else replace(column, role=METADATA)
                cells.setdefault(column.name, (added, values))
        sides.append(table.with_cells(dict(cells.values())))
    return Comparison(sides[0], None if comparisons[0].second is None else sides[1])


def _empty(comparison: Comparison) -> Array:
    if comparison.parts:
        return np.asarray(sum(part.weights for part in comparison.parts) == 0)
    return empty_rows(comparison.first)


def _given(settings: CombineSimilarities, names: list[str], wired: Weights | None) -> Weighing:
    weights = np.ones(len(names))
    if wired is not None:
        if absent := [name for name in names if name not in wired.names]:
            raise PortwireError(
                f"The weights at wei are for {quoted(wired.names)}, and none is for "
                f"{quoted(absent)}. Give the sources the same names.",
                "sources",
            )
        weights = wired.weights[wired.names.get_indexer(pd.Index(names))]
    elif settings.method == "fixed weights":
        weights = np.array([source.weight for source in settings.sources])
    if not (weights.min() >= 0 and weights.max() > 0):
        raise PortwireError(
            "No weight may be below 0, and one must be above. Mend them.", "sources"
        )
    weights = weights / weights.max()
    return Weighing(weights / weights.sum(), weights[None])


def _summing_to_one(weights: Array, usable: Array) -> Array:
    kept = weights * usable
    totals = kept.sum(axis=1, keepdims=True)
    return np.asarray(kept / np.where(totals > 0, totals, 1))


def _descended(
    totals: RowSums, sums: Array | None, usable: Array, others: int, iterations: int
) -> Weighing:
    scales = np.ones(usable.shape) if sums is None else 1 / np.where(sums > 0, sums, np.inf)
    means, squares = totals.others * scales, totals.others_squared * scales**2
    loss = Loss(means / max(others, 1), squares / max(others, 1), usable)
    equal = _summing_to_one(np.ones(1), usable)
    of_average, history = loss.at(equal), []
    for state in descent(loss, equal, iterations):
        history.append((state.loss.mean(), of_average.mean(), state.gradient.mean()))
    overall = _summing_to_one(state.weights.sum(axis=0, keepdims=True), np.ones(1))[0]
    return Weighing(overall, state.weights, (state.loss, of_average, state.gradient), history)
