"""A first grouping of the rows. Topic models find only the optimum nearest to where they start.

The rows are placed by their leading singular vectors and grouped by spherical k-means, several
times. The grouping that explains the words best is then refined as a mixture of multinomials.
"""

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array
from scipy.special import gammaln, xlogy

from portwire.operators.exploring.lda import WORD_PRIOR, with_prior
from portwire.operators.exploring.topic_counts import Sparse, unit_rows, with_values
from portwire.operators.kernel import vector_kernel
from portwire.ports.runner import Runner
from portwire.ports.table import Array

STARTS = 12
POWER_ROUNDS = 5
K_MEANS_ROUNDS = 12
MIXTURE_ROUNDS = 10
SUREST_ROW = 30
"""A longer row is as sure of its group as one with so many words."""
ANCHORED_SHARE = 0.1
"""So much of each group, nearest to its centre, stays in it: else large groups swallow small."""


def first_groups(counts: Sparse, rarity: Array, groups: int, seed: int, runner: Runner) -> Array:
    """Rows by groups: how likely each row belongs to each. Every row has some word."""
    places = _spectral_places(unit_rows(counts, rarity), 2 * groups + 2, seed)
    # Few dimensions find large groups, and more find small ones.
    widths = np.linspace(groups, 2 * groups + 2, STARTS).astype(int)
    job = counts, places, groups, seed
    _, labels, closeness = max(
        runner.map(_grouping, list(enumerate(widths)), job), key=lambda found: found[0]
    )
    return _refined(counts, labels, _anchors(labels, closeness), groups, runner)


def _spectral_places(vectors: Sparse, width: int, seed: int) -> Array:
    """Common words and rows that resemble many are damped, or they would fill the first axes."""
    of_words = vectors.sum(axis=0)
    damping = (of_words + of_words[of_words > 0].mean()) ** -0.5
    vectors = with_values(vectors, vectors.data * damping[vectors.indices])
    of_rows = vectors @ vectors.sum(axis=0)
    damping = np.repeat((of_rows + of_rows.mean()) ** -0.5, np.diff(vectors.indptr))
    return leading_places(with_values(vectors, vectors.data * damping), width, seed)


def leading_places(vectors: Sparse, width: int, seed: int) -> Array:
    """The rows along their leading singular vectors. There may be fewer than `width`."""
    axes = np.random.default_rng(seed).standard_normal((vectors.shape[1], width + 10), np.float32)
    for _ in range(POWER_ROUNDS):
        axes = qr(vectors.T @ (vectors @ axes), mode="economic", check_finite=False)[0]
    places = vectors @ axes
    return np.asarray(places @ np.linalg.eigh(places.T @ places)[1][:, ::-1][:, :width])


def _grouping(
    start: tuple[int, int], job: tuple[Sparse, Array, int, int]
) -> tuple[float, Array, Array]:
    """Its evidence, each row's group, and each row's cosine with that group's centre."""
    (number, width), (counts, places, groups, seed) = start, job
    points = _of_length_one(places[:, :width])
    centres = _far_apart(points, groups, np.random.default_rng([seed, number]))
    for _ in range(K_MEANS_ROUNDS):
        cosines = points @ centres.T
        labels = cosines.argmax(axis=1)
        centres = _of_length_one(_members(labels, groups).T @ points)
    return _evidence(counts, labels, groups), labels, cosines.max(axis=1)


def _of_length_one(points: Array) -> Array:
    return np.asarray(points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-20))


def _far_apart(points: Array, groups: int, random: np.random.Generator) -> Array:
    """Greedy k-means++."""
    chosen, distances = [], np.full(len(points), 2, np.float32)
    for _ in range(groups):
        reach = np.cumsum(distances, dtype=float)
        tried = reach.searchsorted(random.random(3) * reach[-1])
        left = np.clip(1 - points[tried] @ points.T, 0, distances)
        best = left.sum(axis=1).argmin()
        chosen.append(tried[best])
        distances = left[best]
    return points[chosen]


def _members(labels: Array, groups: int) -> Sparse:
    rows = len(labels)
    return csr_array((np.ones(rows, np.float32), labels, np.arange(rows + 1)), (rows, groups))


def _evidence(counts: Sparse, labels: Array, groups: int) -> float:
    """The log probability of the words and groups, if each group draws from words of its own."""
    totals = (_members(labels, groups).T.tocsr() @ counts).astype(float)
    prior, sizes = WORD_PRIOR * counts.shape[1], np.bincount(labels)
    of_words = (gammaln(totals.data + WORD_PRIOR) - gammaln(WORD_PRIOR)).sum()
    return float(of_words - gammaln(totals.sum(axis=1) + prior).sum() + xlogy(sizes, sizes).sum())


def _anchors(labels: Array, closeness: Array) -> Array:
    order = np.lexsort((-closeness, labels))
    ranks = np.arange(len(order)) - labels[order].searchsorted(labels[order])
    return order[ranks < ANCHORED_SHARE * np.bincount(labels)[labels[order]]]


def _refined(counts: Sparse, labels: Array, anchors: Array, groups: int, runner: Runner) -> Array:
    belonging = _members(labels, groups).toarray()
    anchored = belonging[anchors]
    # Each round needs the last, so `map` gets one at a time, only to heed Stop.
    for _ in range(MIXTURE_ROUNDS):
        [likely] = runner.map(_likely_groups, [belonging], counts)
        belonging = 0.3 * belonging + 0.7 * likely  # or two rows would swap groups for ever
        belonging[anchors] = anchored
    return belonging


def _likely_groups(belonging: Array, counts: Sparse) -> Array:
    """Each row is judged without its own words, or a short one would never leave its group."""
    totals = with_prior(counts.T @ belonging)
    scores = counts @ np.log(totals)
    _take_own_words_out(counts.indptr, counts.indices, counts.data, totals, belonging, scores)
    lengths = np.diff(counts.indptr).astype(np.float32)[:, None]
    scores -= lengths * np.log(totals.sum(axis=0) - lengths * belonging)
    scores = scores * np.minimum(1, SUREST_ROW / lengths) + np.log(belonging.sum(axis=0) + 1)
    likely = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    is_one_word = lengths[:, 0] == 1
    likely[is_one_word] = likely[is_one_word] == 1  # wholly in one group, as in the LDA
    return np.asarray(likely / likely.sum(axis=1, keepdims=True))


@vector_kernel
def _take_own_words_out(
    starts: Array, words: Array, counts: Array, totals: Array, belonging: Array, scores: Array
) -> None:
    for row in range(len(belonging)):
        for group in range(belonging.shape[1]):
            if belonging[row, group] > 0.01:
                for entry in range(starts[row], starts[row + 1]):
                    own = counts[entry] * belonging[row, group] / totals[words[entry], group]
                    scores[row, group] += counts[entry] * np.log(1 - own)
