"""Doc2vec on gensim's kernel.

gensim's own loops cannot be repeated: its threads race, and `infer_vector` starts from Python's
salted hash. These loops draw only from the seed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import regex
from gensim.models.doc2vec import Doc2Vec as Network
from gensim.models.doc2vec_inner import train_document_dbow

from portwire.operators.chunks import chunked
from portwire.operators.contract import Context
from portwire.operators.embedding.dense import require_room, unit_rows
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.embedding.doc2vec import Doc2Vec

FIRST_RATE, LAST_RATE = 0.025, 0.0001
LONGEST = 10_000
"""The kernel ignores the words after so many, so a longer text is given in parts."""
_WORD = regex.compile(r"\w+")


def trained(texts: Sequence[str], settings: Doc2Vec, seed: int, context: Context) -> dict[str, Any]:
    shared: dict[str, str] = {}  # so that a word takes memory once
    documents = [[shared.setdefault(word, word) for word in _words(text)] for text in texts]
    counts = Counter(word for document in documents for word in document)
    words = sorted(word for word, count in counts.items() if count >= settings.least_count)
    if len(words) < 2:
        raise PortwireError(
            "Nothing to learn from: its input has no rows, or too few words that occur often "
            "enough. Give it more text, or lower 'Fewest occurrences'.",
            "least_count",
        )
    require_room(len(texts) + len(words), settings.dimensions)
    fitted: dict[str, Any] = {
        "words": pd.Index(words, dtype="str"),
        "counts": np.array([counts[word] for word in words]),
        "seed": seed % 2**32,
    }
    network, random = _network(fitted, settings), np.random.default_rng(seed)
    shape = len(texts), settings.dimensions
    vectors = (random.random(shape, np.float32) - 0.5) / settings.dimensions
    for epoch, rate in enumerate(_rates(settings)):
        for done, row in enumerate(random.permutation(len(texts))):
            context.progress((epoch + done / len(texts)) / settings.epochs)
            _step(network, documents[row], vectors[row : row + 1], rate, learn_hidden=True)
    return {**fitted, "weights": network.syn1neg, "centre": unit_rows(vectors).mean(axis=0)}


def inferred(
    texts: Sequence[str], settings: Doc2Vec, fitted: Mapping[str, Any], context: Context
) -> Array:
    """Each text starts from the same state, so its vector does not depend on the others.

    All vectors lean one way, towards the common words. That part is taken out.
    """
    require_room(len(texts), settings.dimensions)
    network = _network(fitted, settings)
    network.syn1neg = np.array(fitted["weights"], np.float32)
    vectors = np.zeros((len(texts), settings.dimensions), np.float32)
    rates = _rates(settings)
    for row, words in enumerate(map(_words, texts)):
        context.progress(row / len(texts))
        network.random.seed(fitted["seed"])
        for rate in rates:
            _step(network, words, vectors[row : row + 1], rate, learn_hidden=False)
    has_words = vectors.any(axis=1, keepdims=True)
    return unit_rows(unit_rows(vectors) - fitted["centre"] * has_words)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _rates(settings: Doc2Vec) -> list[float]:
    return list(np.linspace(FIRST_RATE, LAST_RATE, settings.epochs))


def _network(fitted: Mapping[str, Any], settings: Doc2Vec) -> Any:
    network = Network(dm=0, vector_size=settings.dimensions, min_count=1, seed=fitted["seed"])
    counts = dict(zip(fitted["words"], fitted["counts"].tolist(), strict=True))
    network.build_vocab_from_freq(counts)
    return network


def _step(network: Any, words: list[str], vector: Array, rate: float, learn_hidden: bool) -> None:
    for part in chunked(words, LONGEST):
        train_document_dbow(
            network,
            part,
            [0],
            rate,
            learn_words=False,
            learn_hidden=learn_hidden,
            doctag_vectors=vector,
            doctags_lockf=np.ones(1, np.float32),
        )
