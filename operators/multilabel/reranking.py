"""The second stage: one small neural net for all tags, which learns from held-out rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit

from portwire.operators.chunks import slices
from portwire.operators.contract import Context
from portwire.operators.multilabel.choosing import Candidates
from portwire.operators.multilabel.evidence import Evidence, records_of, with_records
from portwire.operators.multilabel.small_net import outputs_of, trained_layers
from portwire.ports.table import Array

LEAST_SPREAD = 0.1
"""What hardly varies is not magnified: it would tell only which fold a row was in."""
RECORD_PARTS = 10
CACHED_ROWS = 400
"""The net's layers for so many stay in the processor's cache."""
LEAST_DOUBT = 0.1
"""A case is drawn more often the further the first stage was off, and then counts for less."""


def reranker_of(
    evidence: Evidence, right: Array, counts: Array, seed: int, context: Context
) -> tuple[dict[str, Any], Candidates]:
    """With what it makes of these rows. `counts` are the `name_counts` of others."""
    figures = _cross_fitted(evidence, right, counts)
    cases = figures.reshape(-1, figures.shape[2])
    means = cases.mean(axis=0, dtype=np.float64).astype(np.float32)
    cases = cases - means
    spreads = np.sqrt(np.einsum("cf,cf->f", cases, cases) / len(cases))
    spreads = np.where(spreads < 1e-6, np.inf, spreads.clip(LEAST_SPREAD))
    cases /= spreads
    doubts = np.abs(right - evidence.likelihoods).ravel() + LEAST_DOUBT
    layers = trained_layers(cases, right.ravel(), doubts, seed, context)
    reranker = {
        "records": records_of(evidence, right, counts),
        "means": means,
        "spreads": spreads,
        "layers": layers,
    }
    parts = [(evidence.tags[rows], figures[rows]) for rows in slices(len(figures), CACHED_ROWS)]
    return reranker, Candidates.stacked(context.here.map(_ranked, parts, reranker))


def reranked(evidence: Evidence, reranker: Mapping[str, Any]) -> Candidates:
    return _ranked((evidence.tags, with_records(evidence, reranker["records"])), reranker)


def _cross_fitted(evidence: Evidence, right: Array, counts: Array) -> Array:
    """A row gets the records of other rows, or they would give its answer away."""
    parts = []
    for own in np.array_split(np.arange(len(right)), RECORD_PARTS):
        tagged, likelihoods, is_named = (np.delete(part, own, axis=0) for part in evidence[:3])
        others = Evidence(tagged, likelihoods, is_named, evidence.figures[:0])
        records = records_of(others, np.delete(right, own, axis=0), counts)
        parts.append(with_records(Evidence(*(part[own] for part in evidence)), records))
    return np.concatenate(parts)


def _ranked(rows: tuple[Array, Array], reranker: Mapping[str, Any]) -> Candidates:
    """Each row is a product of its own, so its result is the same alone or in a batch."""
    tags, figures = rows
    values = (figures - reranker["means"]) / reranker["spreads"]
    confidences = expit(outputs_of(reranker["layers"], values)[-1][:, :, 0].astype(np.float64))
    return Candidates.best(tags, confidences, tags.shape[1])
