"""The criteria of a ranking, from each row's best pairs."""

import numpy as np
import pandas as pd

from portwire.operators.contract import Context
from portwire.operators.kernel import kernel
from portwire.operators.similarity.pair_columns import id_column, ids
from portwire.operators.similarity.thresholds import Thresholds, merits
from portwire.operators.similarity.truth import Truth
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.pair_table import PairTable
from portwire.ports.pairs import ListedPairs, Pairs
from portwire.ports.performance import Performance
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

NOBODY = np.iinfo(np.int32).max
USUAL_ANSWERS = 10


def ranking_performance(
    table: PairTable, truth: Truth, k: int, main: str, context: Context
) -> Performance:
    queries = np.flatnonzero(truth.counts)
    if not len(queries):
        raise PortwireError(
            "No row has a right partner outside its own group, so there is nothing to find. "
            "Check the known pairs or the categories."
        )
    first, second = table.comparison.sides
    is_automatic, k = not k, k or USUAL_ANSWERS
    depth = min(k, len(second))
    require_memory(60 * len(first) * depth, f"{k:,} answers for each row take", "Ask for fewer.")
    answers = np.full((len(first), depth), NOBODY, np.int32)
    scores = np.full(answers.shape, -np.inf)
    thresholds = Thresholds(table, truth)
    for pairs, right in table.selection.map(_judged, (table, truth), context):
        _offer(*pairs, answers, scores)
        if table.comparison.once:
            _offer(pairs.second, pairs.first, pairs.scores, answers, scores)
        thresholds.note(pairs, right)
    if is_automatic and isinstance(table.selection.source, ListedPairs):
        k = max(int((answers != NOBODY).any(axis=0).sum()), 1)
    answers = answers[queries, :k]
    rows, ranks = np.nonzero(answers != NOBODY)
    hits = np.zeros(answers.shape, bool)
    hits[rows, ranks] = truth.is_right(
        Pairs(queries[rows].astype(np.int32), answers[rows, ranks], ranks)
    )
    if isinstance(table.selection.source, ListedPairs):
        _warn_if_short(answers, truth, queries, context)
    by_query = _by_query(hits, truth.counts[queries], k)
    best, findings = thresholds.curve(context)
    criteria = {key: float(values.mean()) for key, values in by_query.items()} | best
    cells = {
        Column("FIRST_ID", id_column(first.schema).type): ids(first).array.take(queries),
        Column("right partners", ColumnType.INTEGER): pd.array(truth.counts[queries], "Int64"),
        **{Column(key.replace("_", " "), ColumnType.REAL): v for key, v in by_query.items()},
    }
    return Performance(
        {main: criteria[main]} | criteria,
        None,
        len(queries),
        findings={**findings, "Queries": Table.of(cells)},
    )


def _judged(pairs: Pairs, job: tuple[PairTable, Truth]) -> tuple[Pairs, Array]:
    pairs = merits(*job, pairs)
    return pairs, job[1].is_right(pairs)


def _warn_if_short(answers: Array, truth: Truth, queries: Array, context: Context) -> None:
    first, second = truth.groups
    possible = len(second) - np.bincount(second, minlength=first.max() + 1)[first[queries]]
    wanted = np.minimum(possible, answers.shape[1])
    if short := np.count_nonzero((answers != NOBODY).sum(axis=1) < wanted):
        context.warn(
            f"{short:,} of the {len(queries):,} queries have fewer than {answers.shape[1]:,} "
            "answers, and the lacking ones count as wrong. Keep more of the nearest, and leave out "
            "self-pairs and groups there already.",
            "k",
        )


def _by_query(hits: Array, right: Array, k: int) -> dict[str, Array]:
    """`hits` has a row for each query and a column for each rank."""
    ranks = np.arange(1, hits.shape[1] + 1)
    found, gains = hits.cumsum(axis=1), 1 / np.log2(ranks + 1)
    reachable = np.minimum(right, len(ranks))
    return {
        "precision_at_k": found[:, -1] / k,
        "recall_at_k": found[:, -1] / right,
        "hit_rate": hits.any(axis=1).astype(float),
        "mrr": (hits / ranks).max(axis=1),
        "map": (hits * found / ranks).sum(axis=1) / reachable,
        "ndcg": (hits * gains).sum(axis=1) / gains.cumsum()[reachable - 1],
    }


@kernel
def _offer(first: Array, second: Array, scores: Array, answers: Array, best: Array) -> None:
    """Keep each row's best answers in order. A tie goes to the earlier row."""
    depth = answers.shape[1]
    for pair in range(len(first)):
        row, other, score = first[pair], second[pair], scores[pair]
        place = depth
        while place and (
            score > best[row, place - 1]
            or (score == best[row, place - 1] and other < answers[row, place - 1])
        ):
            if place < depth:
                answers[row, place], best[row, place] = (
                    answers[row, place - 1],
                    best[row, place - 1],
                )
            place -= 1
        if place < depth:
            answers[row, place], best[row, place] = other, score
