"""Comparing predicted label sets with true ones, on sparse matrices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.tagging.performance_tags import PER_TAG_SCHEMA
from portwire.ports.block import Block
from portwire.ports.label_sets import label_lists, label_matrix
from portwire.ports.schema import Column
from portwire.ports.table import Array, Table, nominal


@dataclass(frozen=True)
class Comparison:
    """Rows by tags."""

    tags: pd.Index[str]
    true: csr_array[Any]
    predicted: csr_array[Any]
    right: csr_array[Any]

    @classmethod
    def of(cls, table: Table, label: Column, prediction: Column) -> Comparison:
        sides = [label_matrix(table.frame[c.name], c.separator) for c in (label, prediction)]
        tags = sides[0].labels.union(sides[1].labels)
        true, predicted = (Block("", *side).widened(tags).matrix for side in sides)
        return cls(tags, true, predicted, csr_array(true.multiply(predicted)))

    def totals(self, axis: int) -> list[Array]:
        """The right, true and predicted tags: for each tag (0), or for each row (1)."""
        return [np.asarray(side.sum(axis)) for side in (self.right, self.true, self.predicted)]

    def hits_at(self, k: int, ranking: Ranking) -> int:
        rows = np.repeat(np.arange(len(ranking.starts) - 1), np.diff(ranking.starts))
        tags = self.tags.get_indexer(ranking.tags)[ranking.places]
        counts = (np.arange(len(rows)) - ranking.starts[rows] < k) & (tags >= 0)
        return int(self.true[rows[counts], tags[counts]].sum()) if counts.any() else 0


@dataclass(frozen=True)
class Scores:
    """All that the criteria need of some rows. Those of several batches add up."""

    by_tag: pd.DataFrame
    """How often each is right, true and predicted."""
    row_f1: Array
    exact_rows: int
    hits: int
    """The true tags among each row's best k."""
    unknown_rows: int

    @classmethod
    def united(cls, parts: Sequence[Scores]) -> Scores:
        if len(parts) == 1:
            return parts[0]
        return cls(
            pd.concat([part.by_tag for part in parts]).groupby(level=0).sum(),
            np.concatenate([part.row_f1 for part in parts]),
            sum(part.exact_rows for part in parts),
            sum(part.hits for part in parts),
            sum(part.unknown_rows for part in parts),
        )

    def criteria(self, k: int) -> dict[str, float]:
        by_tag, rows, tags = self.by_tag.to_numpy().T, len(self.row_f1), len(self.by_tag)
        right, true, predicted = by_tag.sum(axis=1)
        return {
            "micro_f1": float(_f1(right, true, predicted)),
            "macro_f1": float(_share(_f1(*by_tag).sum(), tags)),
            "example_f1": float(self.row_f1.mean()),
            "micro_precision": float(_share(right, predicted)),
            "micro_recall": float(_share(right, true)),
            "hamming_loss": float(_share(true + predicted - 2 * right, rows * tags)),
            "subset_accuracy": self.exact_rows / rows,
            "precision_at_k": self.hits / (k * rows),
        }

    def per_tag(self) -> Table:
        """The commonest first."""
        by_tag = self.by_tag.to_numpy().T
        order = np.argsort(-by_tag[1], kind="stable")
        right, true, predicted = by_tag[:, order]
        cells = [
            nominal(self.by_tag.index[order]),
            *(pd.array(total.astype(int), dtype="Int64") for total in (true, predicted, right)),
            _share(right, predicted),
            _share(right, true),
            _f1(right, true, predicted),
        ]
        return Table.of(dict(zip(PER_TAG_SCHEMA.columns, cells, strict=True)))


@dataclass(frozen=True)
class Ranking:
    """Row r has `tags[places[starts[r]:starts[r + 1]]]`, the best first."""

    tags: pd.Index[str]
    starts: Array
    places: Array

    @classmethod
    def of(cls, table: Table, prediction: Column) -> Ranking:
        block = next((block for block in table.blocks if block.name == "confidence"), None)
        if block is None:
            return cls(*label_lists(table.frame[prediction.name], prediction.separator))
        matrix = block.matrix
        rows = np.repeat(np.arange(len(table)), np.diff(matrix.indptr))
        tags = block.columns.str.removeprefix("confidence(").str.removesuffix(")")
        return cls(tags, matrix.indptr, matrix.indices[np.lexsort([-matrix.data, rows])])


def scores_of(table: Table, job: tuple[Column, Column, int]) -> Scores:
    label, prediction, k = job
    comparison = Comparison.of(table, label, prediction)
    right, true, predicted = comparison.totals(1)
    return Scores(
        pd.DataFrame(np.transpose(comparison.totals(0)), comparison.tags),
        _f1(right, true, predicted),
        int((2 * right == true + predicted).sum()),
        comparison.hits_at(k, Ranking.of(table, prediction)) if len(table) else 0,
        int(table.frame[label.name].isna().sum()),
    )


def _f1(right: Any, true: Any, predicted: Any) -> Array:
    return _share(2 * right, true + predicted)


def _share(part: Any, whole: Any) -> Array:
    """Of nothing, it is 0."""
    return np.asarray(part / np.maximum(whole, 1))
