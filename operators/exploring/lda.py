"""Latent Dirichlet allocation: each word of a row comes from one of the row's few topics.

Within a row, the topics of the words are found by collapsed variational updates (CVB0).
"""

import numpy as np

from portwire.operators.exploring.topic_counts import Sparse
from portwire.operators.kernel import vector_kernel
from portwire.ports.table import Array

WORD_PRIOR = 0.3
TOPIC_PRIOR = 0.5
"""Shared among the topics by their size."""
PASSES = 4
LEAST_START = 0.02
"""A row starts in its likeliest topic, with this much spread over all, so that others can grow."""


def with_prior(totals: Array) -> Array:
    """The prior follows each topic's size. An equal one would drown the small topics."""
    sizes = totals.sum(axis=0, dtype=float)
    return np.asarray(totals + (WORD_PRIOR * sizes / sizes.mean() + 1e-4).astype(np.float32))


def chances_of(totals: Array) -> Array:
    """Words by topics: the probability of each word in each topic."""
    smoothed = with_prior(totals)
    return np.asarray(smoothed / smoothed.sum(axis=0, dtype=float).astype(np.float32))


def allocated(counts: Sparse, model: tuple[Array, Array, Array]) -> tuple[Array, Array]:
    """How much of each row, and of each word, falls to each topic.

    The model is the chances, their logarithms, and the topics' sizes, which add up to 1.
    """
    chances, logarithms, sizes = model
    scores = counts @ logarithms + np.log(sizes)
    of_rows, of_words = np.zeros_like(scores), np.zeros_like(chances)
    of_entries = np.empty((np.diff(counts.indptr).max(initial=0), len(sizes)), np.float32)
    rows = counts.indptr, counts.indices, counts.data
    _allocate(
        *rows, chances, np.float32(TOPIC_PRIOR) * sizes, scores, of_entries, of_rows, of_words
    )
    return of_rows, of_words


@vector_kernel
def _allocate(
    starts: Array,
    words: Array,
    counts: Array,
    chances: Array,
    prior: Array,
    scores: Array,
    of_entries: Array,
    of_rows: Array,
    of_words: Array,
) -> None:
    topics = len(prior)
    pull, own = np.empty(topics, np.float32), np.empty(topics, np.float32)
    for row in range(len(of_rows)):
        first, length = starts[row], starts[row + 1] - starts[row]
        if length == 1:  # spread by chance, one-word answers would blur all topics into one
            topic = scores[row].argmax()
            of_rows[row, topic] = counts[first]
            of_words[words[first], topic] += counts[first]
            continue
        best = scores[row].max()
        for topic in range(topics):
            pull[topic] = np.exp(scores[row, topic] - best) + LEAST_START / topics
            own[topic] = 0
        for turn in range(PASSES):
            for place in range(length):
                word, total = words[first + place], np.float32(0)
                if turn:  # the row's other words pull this one towards their topics
                    for topic in range(topics):
                        own[topic] = max(own[topic] - of_entries[place, topic], np.float32(0))
                        pull[topic] = own[topic] + prior[topic]
                for topic in range(topics):
                    total += chances[word, topic] * pull[topic]
                scale = counts[first + place] / total
                for topic in range(topics):
                    part = chances[word, topic] * pull[topic] * scale
                    of_entries[place, topic] = part
                    own[topic] += part
        for place in range(length):
            word = words[first + place]
            for topic in range(topics):
                of_words[word, topic] += of_entries[place, topic]
        for topic in range(topics):
            of_rows[row, topic] = own[topic]
