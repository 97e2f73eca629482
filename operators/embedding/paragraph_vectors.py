"""Doc2vec's distributed bag of words, with negative sampling. It draws only from the seed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from portwire.operators.chunks import chunked, slices
from portwire.operators.contract import Context
from portwire.operators.embedding.dense import require_room, unit_rows
from portwire.operators.kernel import vector_kernel
from portwire.operators.text.splitting import into_words
from portwire.ports.documents import Documents, Field, strings
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.embedding.doc2vec import Doc2Vec

FIRST_RATE, LAST_RATE = 0.025, 0.0001
DRAWN_WORDS = 5
"""Each word of a text is told apart from so many that are drawn at random."""
COMMON_SHARE = 0.001
"""A word above about this share of all tokens is skipped now and then."""
SURE = 6
"""Beyond these log odds, a word teaches nothing."""
NUMBERS_A_CALL = 100_000_000
"""The kernel returns after about so many, so that Stop is heard."""
U64 = np.uint64


class _Texts(NamedTuple):
    """Text t has the known words `ids[offsets[t]:offsets[t + 1]]`."""

    ids: Array
    offsets: Array


class _Network(NamedTuple):
    weights: Array
    """Words by dimensions."""
    chances: Array
    """That a token of each word is used."""
    urn: Array
    """Words to draw from, each in proportion to its count to the power of 3/4."""


def trained(texts: Sequence[str], settings: Doc2Vec, seed: int, context: Context) -> dict[str, Any]:
    documents = _in_words(texts)
    counts = np.bincount(documents.ids, minlength=len(documents.vocabulary))
    often = counts >= settings.least_count
    if often.sum() < 2:
        raise PortwireError(
            "Nothing to learn from: its input has no rows, or too few words that occur often "
            "enough. Give it more text, or lower 'Fewest occurrences'.",
            "least_count",
        )
    words = pd.Index(pd.array(documents.vocabulary.filter(often), dtype="str"))
    require_room(len(texts) + len(words), settings.dimensions)
    known, random = _known(documents, words), np.random.default_rng(seed)
    network = _network(np.zeros((len(words), settings.dimensions), np.float32), counts[often])
    shape = len(texts), settings.dimensions
    vectors = (random.random(shape, np.float32) - 0.5) / settings.dimensions
    for epoch, rate in enumerate(_rates(settings)):
        parts = chunked(random.permutation(len(texts)), _rows_a_call(known, settings.dimensions))
        for done, rows in enumerate(parts):
            context.progress((epoch + done / len(parts)) / settings.epochs)
            seeds = random.integers(2**63, size=len(rows))
            _learn(rows, seeds, *known, *network, np.array([rate]), vectors, True)
    return {
        "words": words,
        "counts": counts[often],
        "seed": seed % 2**32,
        "weights": network.weights,
        "centre": unit_rows(vectors).mean(axis=0),
    }


def inferred(
    texts: Sequence[str], settings: Doc2Vec, fitted: Mapping[str, Any], context: Context
) -> Array:
    """Each text starts from the same state, so its vector does not depend on the others.

    All vectors lean one way, towards the common words. That part is taken out.
    """
    require_room(len(texts), settings.dimensions)
    words, weights, counts = fitted["words"], fitted["weights"], fitted["counts"]
    # The kernel trusts the positions, and a model may come from a file.
    if weights.shape != (len(words), settings.dimensions) or counts.shape != words.shape:
        raise PortwireError("The model's weights are damaged. Train it again.")
    known = _known(_in_words(texts), words)
    job = known, _network(np.array(weights, np.float32), counts), _rates(settings), fitted["seed"]
    parts = slices(len(texts), _rows_a_call(known, settings.dimensions * settings.epochs))
    vectors = np.zeros((len(texts), settings.dimensions), np.float32)
    for rows, found in zip(parts, context.map(_inferred, parts, job), strict=True):
        vectors[rows] = found
    has_words = vectors.any(axis=1, keepdims=True)
    return unit_rows(unit_rows(vectors) - fitted["centre"] * has_words)


def _inferred(some: slice, job: tuple[_Texts, _Network, Array, int]) -> Array:
    (ids, offsets), network, rates, seed = job
    offsets = offsets[some.start : some.stop + 1]
    rows = np.arange(len(offsets) - 1)
    vectors = np.zeros((len(rows), network.weights.shape[1]), np.float32)
    _learn(rows, np.full(len(rows), seed), ids, offsets, *network, rates, vectors, False)
    return vectors


def _in_words(texts: Sequence[str]) -> Documents:
    documents = Documents.of([strings(texts)], [Field("")], len(texts)).with_case("lower")
    return into_words(documents, "technical terms").compacted()


def _known(documents: Documents, words: pd.Index[str]) -> _Texts:
    places = words.get_indexer(pd.Index(pd.array(documents.vocabulary, dtype="str")))
    ids = places.astype(np.int32)[documents.ids]
    offsets = documents.offsets - np.flatnonzero(ids < 0).searchsorted(documents.offsets)
    return _Texts(ids[ids >= 0], offsets)


def _network(weights: Array, counts: Array) -> _Network:
    commonness = counts / (COMMON_SHARE * counts.sum())
    edges, size = np.cumsum(counts**0.75), max(8 * len(counts), 1 << 14)
    urn = edges[:-1].searchsorted((np.arange(size) + 0.5) / size * edges[-1])
    return _Network(weights, (np.sqrt(commonness) + 1) / commonness, urn.astype(np.int32))


def _rates(settings: Doc2Vec) -> Array:
    return np.linspace(FIRST_RATE, LAST_RATE, settings.epochs)


def _rows_a_call(texts: _Texts, numbers_a_token: int) -> int:
    return NUMBERS_A_CALL * len(texts.offsets) // (numbers_a_token * len(texts.ids) + 1)


@vector_kernel
def _learn(
    rows: Array,
    seeds: Array,
    ids: Array,
    offsets: Array,
    weights: Array,
    chances: Array,
    urn: Array,
    rates: Array,
    vectors: Array,
    moves_weights: bool,
) -> None:
    """For each row, one pass over its words at each rate."""
    width = weights.shape[1]
    words, steps = np.zeros(DRAWN_WORDS + 1, np.uint32), np.zeros(DRAWN_WORDS + 1, np.float32)
    vector, change = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for place in range(len(rows)):
        row, state = rows[place], U64(seeds[place])
        for at in range(width):
            vector[at] = vectors[row, at]
        for rate in rates:
            for token in range(offsets[row], offsets[row + 1]):
                state = _next(state)
                words[0] = ids[token]
                if (state >> U64(32)) >= chances[words[0]] * 2**32:
                    continue
                for drawn in range(1, len(words)):
                    state = _next(state)
                    words[drawn] = urn[(state >> U64(32)) * U64(len(urn)) >> U64(32)]
                # All products come first, so that their waits for memory overlap.
                for own in range(len(words)):
                    word, odds = words[own], np.float32(0)
                    for at in range(width):
                        odds += vector[at] * weights[word, at]
                    steps[own] = odds
                for at in range(width):
                    change[at] = 0
                for own in range(len(words)):
                    word, odds = words[own], steps[own]
                    if abs(odds) >= SURE or (own and word == words[0]):
                        continue
                    step = np.float32(rate * ((own == 0) - 1 / (1 + np.exp(-odds))))
                    for at in range(width):
                        change[at] += step * weights[word, at]
                    if moves_weights:
                        for at in range(width):
                            weights[word, at] += step * vector[at]
                for at in range(width):
                    vector[at] += change[at]
        for at in range(width):
            vectors[row, at] = vector[at]


@vector_kernel
def _next(state: np.uint64) -> np.uint64:
    """Knuth's linear congruential generator. Only its high bits are used."""
    return state * U64(6364136223846793005) + U64(1442695040888963407)
