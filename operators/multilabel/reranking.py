"""The second stage: one small neural net for all tags, which learns from held-out rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit

from portwire.operators.contract import Context
from portwire.operators.multilabel.choosing import Candidates
from portwire.operators.multilabel.evidence import Evidence, records_of, with_records
from portwire.ports.table import Array

HIDDEN = (48, 24)
BATCH = 512
RATES = np.geomspace(0.01, 0.0003, 6)
"""One for each stage of the training."""
FEWEST_STEPS = 100
PENALTY = 5000
LEAST_SPREAD = 0.1
"""What hardly varies is not magnified: it would tell only which fold a row was in."""
RECORD_PARTS = 10
MOST_CASES = 600_000


def reranker_of(
    evidence: Evidence, right: Array, tags: int, seed: int, context: Context
) -> tuple[dict[str, Any], Candidates]:
    """With what it makes of these rows."""
    from sklearn.neural_network import MLPClassifier

    from portwire.operators.learning.adapter import SEEDS, trained

    figures = _cross_fitted(evidence, right, tags)
    cases, answers = figures.reshape(-1, figures.shape[2])[:MOST_CASES], right.ravel()[:MOST_CASES]
    means = cases.mean(axis=0, dtype=np.float64).astype(np.float32)
    spreads = cases.std(axis=0, dtype=np.float64).astype(np.float32)
    spreads = np.where(spreads < 1e-6, np.inf, spreads.clip(LEAST_SPREAD))
    net = MLPClassifier(
        HIDDEN,
        alpha=PENALTY / len(cases),
        batch_size=min(BATCH, len(cases)),
        max_iter=1 + FEWEST_STEPS * BATCH // len(cases),
        warm_start=True,
        random_state=seed % SEEDS,
    )
    cases = (cases - means) / spreads
    for stage, rate in enumerate(RATES):
        context.progress(stage / len(RATES))
        trained(net.set_params(learning_rate_init=rate), cases, answers > 0, None)
    reranker = {
        "records": records_of(evidence, right, tags),
        "means": means,
        "spreads": spreads,
        "layers": tuple(zip(net.coefs_, net.intercepts_, strict=True)),
    }
    return reranker, _ranked(evidence.tags, figures, reranker)


def reranked(evidence: Evidence, reranker: Mapping[str, Any]) -> Candidates:
    return _ranked(evidence.tags, with_records(evidence, reranker["records"]), reranker)


def _cross_fitted(evidence: Evidence, right: Array, tags: int) -> Array:
    """A row gets the records of other rows, or they would give its answer away."""
    parts = []
    for own in np.array_split(np.arange(len(right)), RECORD_PARTS):
        tagged, likelihoods, is_named = (np.delete(part, own, axis=0) for part in evidence[:3])
        others = Evidence(tagged, likelihoods, is_named, evidence.figures[:0])
        records = records_of(others, np.delete(right, own, axis=0), tags)
        parts.append(with_records(Evidence(*(part[own] for part in evidence)), records))
    return np.concatenate(parts)


def _ranked(tags: Array, figures: Array, reranker: Mapping[str, Any]) -> Candidates:
    """Each row is a product of its own, so its result is the same alone or in a batch."""
    values = (figures - reranker["means"]) / reranker["spreads"]
    *hidden, (last, bias) = reranker["layers"]
    for weights, biases in hidden:
        values = np.maximum(values @ weights + biases, 0)
    confidences = expit((values @ last + bias)[:, :, 0].astype(np.float64))
    return Candidates.best(tags, confidences, tags.shape[1])
