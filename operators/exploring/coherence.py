"""Whether a topic's first words belong together, judged by the rows that hold them."""

import numpy as np

from portwire.operators.exploring.topic_counts import Sparse
from portwire.operators.matrices import largest_first
from portwire.ports.table import Array

JUDGED_WORDS = 10


def first_words(weights: Array, most: int) -> list[Array]:
    """For each topic, the positions of its heaviest words."""
    best = (largest_first(own, most) for own in weights.T)
    return [words[weights[words, topic] > 0] for topic, words in enumerate(best)]


def coherences(counts: Sparse, weights: Array) -> Array:
    """For each topic, the mean normalised pointwise mutual information of its pairs of words.

    Words that never meet score -1, and so does a topic without a pair.
    """
    holders = counts.sign().tocsc()
    rows = np.count_nonzero(np.diff(counts.indptr))
    found = np.full(weights.shape[1], -1.0)
    for topic, words in enumerate(first_words(weights, JUDGED_WORDS)):
        if len(words) > 1:
            own = holders[:, words].astype(float)
            found[topic] = _pair_scores((own.T @ own).toarray() / rows).mean()
    return found


def diversity(weights: Array) -> float:
    """The share of distinct words among all topics' first words."""
    words = np.concatenate(first_words(weights, JUDGED_WORDS))
    return len(np.unique(words)) / len(words)


def _pair_scores(together: Array) -> Array:
    first, second = np.triu_indices(len(together), 1)
    both, by_chance = together[first, second], together[first, first] * together[second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(both / by_chance) / -np.log(both)
    return np.select([both == 0, both == 1], [-1.0, 1.0], scores)
