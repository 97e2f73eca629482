"""Why two rows match: each column's and each word's share of their score."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.similarity.choice import ChoosesMeasure, strings_and_numbers
from portwire.operators.similarity.measures import compared
from portwire.operators.similarity.nominal import Codes
from portwire.operators.similarity.numbers import Numbers
from portwire.operators.similarity.picking import TIE
from portwire.operators.similarity.sides import one_below_other
from portwire.operators.similarity.terms import Term, folds
from portwire.ports.block import Block
from portwire.ports.pair_table import Comparison
from portwire.ports.schema import WORDS
from portwire.ports.table import Array, Table

# The term that each column adds to the sum which a measure grows with.
TERMS = {
    "CamberraDistance": Term.CANBERRA,
    "ChebychevDistance": Term.LARGEST_DIFFERENCE,
    "GeneralizedIDivergence": Term.I_DIVERGENCE,
    "KLDivergence": Term.KULLBACK_LEIBLER,
    "ManhattanDistance": Term.DIFFERENCE,
    "MaxProductSimilarity": Term.LARGEST_PRODUCT,
    "OverlapSimilarity": Term.MINIMUM,
}
NOT_BY_COLUMN = ("DynamicTimeWarpingDistance", "MahalanobisDistance")
MOST_NAMED = 5


@dataclass(frozen=True)
class Shares:
    """Of a similarity, or of a distance. They sum to 1 unless nothing adds to the score."""

    columns: dict[str, float]
    vectors: dict[str, float]
    """The blocks whose columns mean nothing one by one, such as an embedding."""
    words: dict[str, float]
    """With the labels of label sets. Largest first."""
    shared_words: frozenset[str]
    has_words: bool
    is_similarity: bool
    is_opposed: bool
    """The similarity is below 0."""


def shares(comparison: Comparison, first: int, second: int) -> Shares:
    """For a comparison by one measure."""
    settings = ChoosesMeasure.model_validate(comparison.measure)
    keeps_zeros = settings.measure == "CorrelationSimilarity"
    sides = zip(comparison.sides, (first, second), strict=True)
    two_rows = one_below_other(*compared(settings, *(_row(*side, keeps_zeros) for side in sides)))
    strings, others = strings_and_numbers(two_rows.schema)
    values = Numbers.of(two_rows, others).all_dense(settings.measure)
    parts = np.concatenate(
        [_of_strings(settings, Codes(two_rows, strings)), _of_numbers(settings, values)]
    )
    if settings.is_similarity and abs(parts.sum()) < TIE:  # what is left of a cancellation
        parts[:] = 0
    is_opposed = bool(settings.is_similarity and parts.sum() < 0)
    parts = np.nan_to_num(parts / (parts.sum() or 1))
    columns = {c.name: float(part) for c, part in zip(strings + others, parts, strict=False)}
    vectors: dict[str, float] = {}
    words: defaultdict[str, float] = defaultdict(float)
    shared: set[str] = set()
    parts = parts[len(columns) :]
    for block in two_rows.blocks:
        own, parts = np.split(parts, [len(block.columns)])
        if block.name.startswith(WORDS) or settings.measure_types == "SetMeasures":
            for place in np.flatnonzero(own).tolist():
                words[block.columns[place]] += float(own[place])
            shared.update(block.columns[np.flatnonzero(block.matrix.toarray().all(axis=0))])
        else:
            vectors[block.name] = float(own.sum())
    ordered = dict(sorted(words.items(), key=lambda item: (-item[1], item[0])))
    has_words = len(vectors) < len(two_rows.blocks)
    return Shares(
        columns, vectors, ordered, frozenset(shared), has_words, settings.is_similarity, is_opposed
    )


def reason(comparison: Comparison, first: int, second: int) -> str:
    """A few words on what makes the score. Empty if nothing does."""
    if comparison.parts:
        parts = (part for part in comparison.parts if part.weights[first])
        reasons = ((part.name, reason(part.comparison, first, second)) for part in parts)
        return "; ".join(f"{name}: {text}" for name, text in reasons if text)
    found = shares(comparison, first, second)
    if found.is_opposed:
        return ""
    columns = sorted(filter(found.columns.get, found.columns), key=lambda c: -found.columns[c])
    names = [*found.words, *columns][:MOST_NAMED]
    names += [f"{name} vectors" for name, share in found.vectors.items() if share]
    return ("" if found.is_similarity or not names else "differs in ") + ", ".join(names)


def _row(table: Table, row: int, keeps_zeros: bool) -> Table:
    """Without the words that it lacks, which are nearly all."""
    alone = table.page(row, row + 1)
    if keeps_zeros:
        return alone
    return alone.with_blocks(
        Block(block.name, block.columns[block.matrix.indices], csr_array(block.matrix.data[None]))
        for block in alone.blocks
    )


def _of_strings(settings: ChoosesMeasure, codes: Codes) -> Array:
    first, second = codes.codes.T
    known = codes.present.all(axis=1)
    if not settings.is_similarity:
        return np.asarray(known & (first != second), float)
    counts_negatives = settings.measure in ("RogersTanimotoSimilarity", "SimpleMatchingSimilarity")
    both_negative = codes.two_valued & (first == 0) & (not counts_negatives)
    return np.asarray(known & (first == second) & ~both_negative, float)


def _of_numbers(settings: ChoosesMeasure, values: Array) -> Array:
    parts = np.zeros(len(values))
    if settings.measure in NOT_BY_COLUMN:
        return parts
    if settings.measure == "CorrelationSimilarity":
        values = values - values.mean(axis=0)
    term = TERMS.get(
        settings.measure, Term.PRODUCT if settings.is_similarity else Term.SQUARED_DIFFERENCE
    )
    for place in np.flatnonzero(values.any(axis=1)):  # each column as a table of its own
        folds(term).dense(values[place : place + 1].copy(), 0, 1, parts[None, place : place + 1])
    if term >= Term.LARGEST_DIFFERENCE:
        parts *= parts == parts.max(initial=0)
    return np.nan_to_num(parts, posinf=0, neginf=0)
