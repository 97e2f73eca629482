"""A weighted sum of several similarities over the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from portwire.operators.kernel import kernel
from portwire.operators.similarity.choice import ChoosesMeasure
from portwire.operators.similarity.measures import scorer
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.pair_table import Comparison, Part
from portwire.ports.pairs import Pairs, rounded
from portwire.ports.table import Array


def scorer_of(comparison: Comparison) -> Scorer:
    """Of all pairs, whichever of them a table kept."""
    if comparison.parts:
        sources = [scorer_of(part.comparison) for part in comparison.parts]
        return CombinedScorer(sources, comparison.parts)
    settings = ChoosesMeasure.model_validate(comparison.measure)
    return scorer(settings, comparison.first, comparison.second)


def is_similarity(comparison: Comparison) -> bool:
    return bool(comparison.parts) or ChoosesMeasure.model_validate(comparison.measure).is_similarity


def factors(part: Part) -> Array:
    """What each first row's scores are multiplied by."""
    if part.sums is None:
        return part.weights
    return np.asarray(part.weights / np.where(part.sums > 0, part.sums, np.inf))


def counted(scores: Array, is_scaled: bool) -> Array:
    """A missing score adds nothing, nor does one below 0 to a row that is scaled."""
    return np.where(scores > (0 if is_scaled else -np.inf), scores, 0.0)


@dataclass(frozen=True)
class SourceScores:
    """A source's own scores, as a column of the pair table."""

    source: Scorer

    def at(self, pairs: Pairs) -> Array:
        return rounded(self.source.at(pairs.first, pairs.second))


class CombinedScorer(Scorer):
    is_similarity = True
    is_symmetric = False

    def __init__(self, sources: Sequence[Scorer], parts: Sequence[Part]) -> None:
        self.terms = [
            (source, factors(part), part.sums is not None)
            for source, part in zip(sources, parts, strict=True)
        ]
        self.height, self.size = sources[0].height, sources[0].size
        self.nbytes = sum(source.nbytes for source in sources)
        self.block_scores = max(source.block_scores for source in sources)

    def scores(self, rows: range, columns: range) -> Array:
        total = np.zeros((len(rows), len(columns)))
        for source, own, is_scaled in self.terms:
            _add(source.scores(rows, columns), own[rows.start : rows.stop], is_scaled, total)
        return total

    def at(self, first: Array, second: Array) -> Array:
        total = np.zeros(len(first))
        for source, own, is_scaled in self.terms:
            total += own[first] * counted(source.at(first, second), is_scaled)
        return total

    def rough(self, rows: range, fine: bool = False) -> tuple[Array, Array]:
        total, errors = np.zeros((len(rows), self.size)), np.zeros(len(rows))
        for source, all_factors, is_scaled in self.terms:
            for block in source.blocks(rows):
                own = all_factors[block.start : block.stop]
                if own.any():
                    place = slice(block.start - rows.start, block.stop - rows.start)
                    scores, off = source.rough(block, fine)
                    _add(scores, own, is_scaled, total[place])
                    errors[place] += own * off
        return total, errors


@kernel
def _add(scores: Array, factors: Array, is_scaled: bool, total: Array) -> None:
    """The scores as `counted` gives them."""
    floor = 0.0 if is_scaled else -np.inf
    for row in range(len(total)):
        own, sums, factor = scores[row], total[row], factors[row]
        for column in range(len(sums)):
            sums[column] += factor * (own[column] if own[column] > floor else 0.0)
