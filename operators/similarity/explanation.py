"""Why two rows match: each column's and each word's share of their score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from portwire.operators.similarity.choice import ChoosesMeasure
from portwire.operators.similarity.nominal import Codes
from portwire.operators.similarity.numbers import Numbers
from portwire.operators.similarity.terms import Term, folds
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


@dataclass(frozen=True)
class Shares:
    """Of a similarity, or of a distance. They sum to 1 unless nothing adds to the score."""

    columns: dict[str, float]
    words: dict[str, float]
    """Largest first."""
    shared_words: frozenset[str]


def shares(settings: ChoosesMeasure, two_rows: Table) -> Shares:
    regular = two_rows.schema.regular
    strings = [column for column in regular if column.type.is_string]
    others = [column for column in regular if not column.type.is_string]
    values = Numbers.of(two_rows, others).all_dense(settings.measure)
    words = pd.Index([], dtype="str").append([block.columns for block in two_rows.blocks])
    parts = np.concatenate(
        [_of_strings(settings, Codes(two_rows, strings)), _of_numbers(settings, values)]
    )
    parts = np.nan_to_num(parts / (parts.sum() or 1))
    of_words = parts[len(regular) :]
    order = [place for place in np.argsort(-of_words, kind="stable") if of_words[place]]
    return Shares(
        {column.name: float(part) for column, part in zip(strings + others, parts, strict=False)},
        dict(zip(words[order], of_words[order].tolist(), strict=True)),
        frozenset(words[(values[len(others) :] != 0).all(axis=1)]),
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
