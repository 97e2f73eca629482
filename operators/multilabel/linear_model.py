"""Applying and showing a model of the Linear Tagger."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from portwire.operators.chunks import slices
from portwire.operators.contract import Context, Facets
from portwire.operators.learning.features import encoded, feature_names
from portwire.operators.learning.heaviest import DRAWN_WORDS, weights_table
from portwire.operators.matrices import Matrix, rows_of, with_values
from portwire.operators.multilabel.choosing import Candidates, looked_up
from portwire.operators.multilabel.evidence import evidence_of
from portwire.operators.multilabel.margins import Margins, best_margins
from portwire.operators.multilabel.predictions import heaviest_names
from portwire.operators.multilabel.reranking import reranked
from portwire.ports.chart import Chart, Panel, ranked
from portwire.ports.errors import PortwireError
from portwire.ports.model import Fitted
from portwire.ports.table import Array, Table

BATCH_ROWS = 2000
SHARPNESS = 3
"""From a margin to a confidence. At −1, where the SVM wants other rows, it is about 0.05."""
LARGEST = 1e15
DRAWN_TAGS = 5
LISTED_WORDS = 20


def scaled(matrix: Matrix, scale: float) -> csr_array[Any]:
    """In single precision, where even the square of an outlier stays finite."""
    matrix = csr_array(matrix)
    values = np.empty(matrix.nnz, np.float32)
    with np.errstate(over="ignore"):
        np.multiply(matrix.data, scale, out=values)
    return with_values(matrix, values.clip(-LARGEST, LARGEST, out=values))


def batches(matrix: Matrix) -> list[slice]:
    return slices(matrix.shape[0], BATCH_ROWS)


def plain_candidates(found: Margins) -> Candidates:
    return Candidates(found.tags, expit(SHARPNESS * found.margins.astype(np.float64)))


def candidates(table: Table, fitted: Fitted, context: Context) -> Candidates:
    matrix = encoded(table, fitted["encoding"])
    weights, tags = fitted["weights"], len(fitted["tags"])
    # The kernel trusts the positions, and a model may come from a file.
    fits = weights.shape == (matrix.shape[1], tags) and fitted["intercepts"].shape == (tags,)
    if not fits or not 0 < fitted["candidates"] <= tags:
        raise PortwireError("The model's weights are damaged. Train it again.")
    return Candidates.stacked(context.map(_candidates, batches(matrix), (matrix, fitted)))


def _candidates(rows: slice, job: tuple[Matrix, Fitted]) -> Candidates:
    fitted = job[1]
    matrix = scaled(job[0][rows], fitted["scale"])
    first = fitted["weights"], fitted["intercepts"], fitted["candidates"]
    if second := fitted.get("second stage"):
        return reranked(evidence_of(matrix, *first, second), second)
    return plain_candidates(best_margins(matrix, *first))


def reasons(table: Table, fitted: Fitted, rows: Array, tags: Array, most: int) -> list[str]:
    matrix = scaled(encoded(table, fitted["encoding"]), fitted["scale"])[rows]
    weights = looked_up(fitted["weights"], matrix.indices, tags[rows_of(matrix)])
    names = feature_names(fitted["encoding"])
    return heaviest_names(with_values(matrix, matrix.data * weights), names, most)


def facets(fitted: Fitted) -> Facets:
    return {"Heaviest words": partial(_chart, fitted), "Weights": partial(_table, fitted)}


def _panels(fitted: Fitted, tags: int, most: int) -> list[Panel]:
    names = feature_names(fitted["encoding"]).to_numpy()
    by_tag = fitted["weights"][:, :tags].tocsc()
    spans = map(slice, by_tag.indptr[:-1], by_tag.indptr[1:])
    return [
        ranked(
            tag, names[by_tag.indices[own]], by_tag.data[own].astype(float) * fitted["scale"], most
        )
        for tag, own in zip(fitted["tags"], spans, strict=False)
    ]


def _chart(fitted: Fitted) -> Chart:
    tags = len(fitted["tags"])
    note = f"The commonest {DRAWN_TAGS} of {tags:,} tags. The table has all." * (tags > DRAWN_TAGS)
    panels = tuple(_panels(fitted, DRAWN_TAGS, DRAWN_WORDS))
    return Chart(
        "ranking", "The words that speak most for each tag", "weight", "", panels, note=note
    )


def _table(fitted: Fitted) -> Table:
    panels = _panels(fitted, len(fitted["tags"]), LISTED_WORDS)
    return weights_table(panels, "tag")
