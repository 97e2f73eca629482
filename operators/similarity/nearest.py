"""Each row's k nearest rows."""

from collections.abc import Callable, Sequence

import numpy as np

from portwire.operators.chunks import chunked
from portwire.operators.similarity.all_pairs import SEARCH_PAIRS
from portwire.operators.similarity.choice import ChoosesMeasure
from portwire.operators.similarity.measures import scorer as scorer_for
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.memory import require_memory
from portwire.ports.pairs import ListedPairs, Pairs
from portwire.ports.runner import Result, Runner, Shared
from portwire.ports.table import Array, Table

PEAK_BYTES_PER_PAIR = 48
SMALL_GROUP = 64
"""Up to this size, a row's group is searched along with the rest, and dropped afterwards."""


def nearest_rows(
    measure: ChoosesMeasure, requests: Table, references: Table | None, k: int, runner: Runner
) -> Pairs:
    """Each request's k nearest references, or without those its k nearest other requests."""
    if not len(requests) or (references is not None and not len(references)):
        return Pairs.joined([])
    groups = np.arange(len(requests)) if references is None else None
    return nearest_pairs(scorer_for(measure, requests, references), groups, False, k, runner).pairs


def nearest_pairs(
    scorer: Scorer, groups: Array | None, once: bool, k: int, runner: Runner
) -> ListedPairs:
    """Nearest first; a tie goes to the earlier row. A missing score is no neighbour.

    Nor is a row with the same number in `groups`.
    """
    k = min(k, scorer.size)
    needed = f"The {k:,} nearest of {scorer.height:,} rows take"
    require_memory(PEAK_BYTES_PER_PAIR * scorer.height * k, needed, "Ask for fewer.")
    scorer.prepare_search(runner)
    members = None if groups is None else np.bincount(groups)[groups]
    pairs = Pairs.joined(over_rows(_nearest, scorer, (scorer, groups, members, k), runner))
    if once:
        _, earliest = np.unique(pairs.unordered().keys(), return_index=True)
        pairs = pairs.take(np.sort(earliest))
    return ListedPairs(pairs)


def over_rows(
    function: Callable[[range, Shared], Result], scorer: Scorer, shared: Shared, runner: Runner
) -> Sequence[Result]:
    """The function's results for all first rows, a stretch at a time."""
    together = scorer.rows_together
    step = together * max(1, SEARCH_PAIRS // scorer.size // together)
    return list(runner.map(function, chunked(range(scorer.height), step), shared))


def best_first(pairs: Pairs, is_similarity: bool, k: int) -> Pairs:
    """Each first row's k best pairs."""
    farness = -pairs.scores if is_similarity else pairs.scores
    pairs = pairs.take(np.lexsort((pairs.second, farness, pairs.first)))
    ranks = np.arange(len(pairs.first)) - pairs.first.searchsorted(pairs.first)
    return pairs.take(ranks < k)


def _nearest(rows: range, job: tuple[Scorer, Array | None, Array | None, int]) -> Pairs:
    scorer, groups, members, k = job
    if groups is None or members is None:
        pairs = scorer.near(rows, k)
    elif (spare := int(members[rows.start : rows.stop].max())) <= SMALL_GROUP:
        pairs = scorer.near(rows, k + spare)
        pairs = pairs.take(groups[pairs.first] != groups[pairs.second])
    else:
        pairs = scorer.near_outside(rows, k, groups)
    return best_first(pairs, scorer.is_similarity, k)
