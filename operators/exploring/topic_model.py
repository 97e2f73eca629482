"""Fitting topics to word vectors, and finding the topics of any rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import rel_entr

from portwire.operators.exploring import lda, nmf
from portwire.operators.exploring.coherence import coherences
from portwire.operators.exploring.topic_counts import (
    Sparse,
    counts_of,
    rarity_of,
    unit_rows,
    word_factors,
)
from portwire.operators.exploring.topic_start import first_groups
from portwire.operators.threads import one_blas_thread
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.table import Array

Method = Literal["LDA", "NMF"]
SAMPLE_ROWS = 50_000
SAMPLE_ENTRIES = 2_000_000
"""All rounds but the last use a sample of about this size."""
BATCH_ENTRIES = 250_000
SETTLED = 0.005
"""The rounds end when less than this share of the text changes its topic."""


class Settings(NamedTuple):
    method: Method
    topics: int
    most_rounds: int
    seed: int


@dataclass(frozen=True)
class Topics:
    fitted: dict[str, Any]
    """What a model holds. Its topics are in the order of the fit, and `order` ranks them."""
    shares: Array
    """Rows by topics, the largest topic first."""
    typicality: Array
    """Of each row, for its main topic."""


def fit(block: Block, settings: Settings, runner: Runner) -> Topics:
    rarity = rarity_of(block.matrix)
    used = np.flatnonzero(rarity)
    if not len(used):
        raise PortwireError(
            "No word stands in several rows but not in all, so there are no topics to find. "
            "Give it more text, or check the steps inside Process Documents."
        )
    require_memory(
        40 * settings.topics * (block.matrix.shape[0] + 2 * len(used)) + 40 * block.matrix.nnz,
        f"{settings.topics} topics need too much memory",
        "Ask for fewer, or prune the words.",
    )
    vectors, rarity = block.matrix[:, used], rarity[used]
    fitted: dict[str, Any] = {"words": block.columns, "used": used, "rarity": rarity}
    fitted["factors"] = word_factors(vectors, rarity)
    counts = counts_of(vectors, fitted["factors"])
    with one_blas_thread:
        fitted |= _topics(counts, rarity, settings, runner)
        shares = _shares(counts, fitted, settings.method, runner)
    main = main_topics(shares)
    rows = np.bincount(main[main >= 0], minlength=settings.topics)
    first_rows = np.full(settings.topics, len(main))
    np.minimum.at(first_rows, main[main >= 0], np.flatnonzero(main >= 0))
    order = np.lexsort((first_rows, -rows))  # so that the seed does not number equally large topics
    shares, weights = shares[:, order], word_weights(fitted["totals"][:, order])
    fitted |= {"order": order, "rows": rows[order], "coherences": coherences(counts, weights)}
    return Topics(fitted, shares, _typicality(counts, shares, weights))


def shares_of(block: Block, fitted: Mapping[str, Any], method: Method, runner: Runner) -> Array:
    """The block has the words of the training."""
    # The kernels trust the positions, and a model may come from a file.
    if fitted["totals"].shape != (len(fitted["used"]), len(fitted["sizes"])):
        raise PortwireError("The model's topics are damaged. Train it again.")
    counts = counts_of(block.matrix[:, fitted["used"]], fitted["factors"])
    with one_blas_thread:
        return _shares(counts, fitted, method, runner)[:, fitted["order"]]


def main_topics(shares: Array) -> Array:
    """-1 for a row without shares."""
    return np.where(np.isnan(shares[:, 0]), -1, shares.argmax(axis=1))


def word_weights(totals: Array) -> Array:
    """A word's share of the topic, times the logarithm of how much that exceeds its usual share."""
    of_topic = _fractions(totals.astype(float), axis=0)
    usual = _fractions(totals.sum(axis=1, keepdims=True, dtype=float), axis=0)
    # The small extra gives words to a lone topic, which exceeds nothing.
    return np.asarray(np.maximum(rel_entr(of_topic, usual) + 1e-3 * of_topic, 0))


def _topics(counts: Sparse, rarity: Array, settings: Settings, runner: Runner) -> dict[str, Array]:
    filled = np.flatnonzero(np.diff(counts.indptr))
    size = min(SAMPLE_ROWS, max(SAMPLE_ENTRIES * len(filled) // counts.nnz, 100 * settings.topics))
    sample = counts[np.sort(np.random.default_rng(settings.seed).permutation(filled)[:size])]
    if settings.method == "NMF":
        sample, counts = unit_rows(sample, rarity), unit_rows(counts, rarity)
        of_rows = nmf.first_factor(sample, settings.topics, settings.seed)
    else:
        of_rows = first_groups(sample, rarity, settings.topics, settings.seed, runner)
    # A topic that no row needs would otherwise have the size 0, which has no logarithm.
    sizes = (of_rows.sum(axis=0) + np.float32(1e-3)) / len(of_rows)
    model = {"totals": sample.T @ of_rows, "sizes": sizes}
    for _ in range(settings.most_rounds - 1):
        before = _fractions(of_rows, axis=1)
        of_rows, model["totals"] = _round(sample, model, settings.method, runner)
        if np.abs(_fractions(of_rows, axis=1) - before).sum(axis=1).mean() / 2 < SETTLED:
            break
    return model | {"totals": _round(counts, model, settings.method, runner)[1]}


def _round(
    matrix: Sparse, model: Mapping[str, Any], method: Method, runner: Runner
) -> tuple[Array, Array]:
    """How much of each row falls to the model's topics, and then how much of each word."""
    if method == "NMF":
        [of_rows] = runner.map(nmf.best_factor, [matrix], _fractions(model["totals"], axis=0))
        return of_rows, nmf.best_factor(matrix.T, of_rows) * of_rows.sum(axis=0)
    chances = lda.chances_of(model["totals"])
    job = chances, np.log(chances), model["sizes"]
    parts, totals = [], np.zeros_like(chances)
    for of_rows, of_words in runner.map(lda.allocated, _batches(matrix), job):
        parts.append(of_rows)
        totals += of_words
    return np.concatenate(parts), totals


def _batches(matrix: Sparse) -> list[Sparse]:
    """They do not follow the number of threads, so sums are made in the same order."""
    cuts = matrix.indptr.searchsorted(np.arange(BATCH_ENTRIES, matrix.nnz, BATCH_ENTRIES))
    return [matrix[start:stop] for start, stop in pairwise([0, *cuts, matrix.shape[0]])]


def _shares(counts: Sparse, fitted: Mapping[str, Any], method: Method, runner: Runner) -> Array:
    matrix = unit_rows(counts, fitted["rarity"]) if method == "NMF" else counts
    amounts = _round(matrix, fitted, method, runner)[0].astype(float)
    return np.where(amounts.any(axis=1, keepdims=True), _fractions(amounts, axis=1), np.nan)


def _typicality(counts: Sparse, shares: Array, weights: Array) -> Array:
    """The main topic's share, times the weight of the row's words in it, damped by length."""
    main, lengths = main_topics(shares), np.diff(counts.indptr)
    overlaps = (counts.sign() @ np.sqrt(weights, dtype=np.float32))[np.arange(len(main)), main]
    return np.asarray(shares.max(axis=1) * overlaps / np.sqrt(np.maximum(lengths, 1)))


def _fractions(amounts: Array, axis: int) -> Array:
    return np.asarray(amounts / np.maximum(amounts.sum(axis=axis, keepdims=True), 1e-30))
