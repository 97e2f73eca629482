"""Each row's k nearest rows."""

import numpy as np

from portwire.operators.similarity.all_pairs import SEARCH_PAIRS
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.memory import require_memory
from portwire.ports.pairs import ListedPairs, Pairs
from portwire.ports.runner import Runner

PEAK_BYTES_PER_PAIR = 48


def nearest_pairs(
    scorer: Scorer, self_pairs: bool, once: bool, k: int, runner: Runner
) -> ListedPairs:
    """Nearest first; a tie goes to the earlier row. A missing score is no neighbour."""
    size = scorer.size
    k = min(k, size)
    needed = f"The {k:,} nearest of {size:,} rows take"
    require_memory(PEAK_BYTES_PER_PAIR * size * k, needed, "Ask for fewer.")
    height = max(1, SEARCH_PAIRS // size)
    chunks = [range(size)[start : start + height] for start in range(0, size, height)]
    pairs = Pairs.joined(list(runner.map(_nearest, chunks, (scorer, self_pairs, k))))
    if once:
        low, high = np.minimum(pairs.first, pairs.second), np.maximum(pairs.first, pairs.second)
        _, earliest = np.unique(low.astype(np.int64) * size + high, return_index=True)
        pairs = pairs.take(np.sort(earliest))
    return ListedPairs(pairs)


def _nearest(rows: range, job: tuple[Scorer, bool, int]) -> Pairs:
    scorer, self_pairs, k = job
    pairs = scorer.near(rows, k + (not self_pairs))
    if not self_pairs:
        pairs = pairs.take(pairs.first != pairs.second)
    farness = -pairs.scores if scorer.is_similarity else pairs.scores
    pairs = pairs.take(np.lexsort((pairs.second, farness, pairs.first)))
    ranks = np.arange(len(pairs.first)) - pairs.first.searchsorted(pairs.first)
    return pairs.take(ranks < k)
