"""The numerical measures and divergences, as formulas over sums."""

from collections.abc import Callable

import numpy as np

from portwire.operators.similarity.choice import ChoosesMeasure
from portwire.operators.similarity.nominal import Codes
from portwire.operators.similarity.numbers import Numbers, Sums
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.similarity.terms import Term
from portwire.ports.table import Array

Formula = Callable[[Sums], Array]


class FormulaScorer(Scorer):
    def __init__(self, formula: Formula, numbers: Numbers, is_similarity: bool) -> None:
        self.formula, self.numbers, self.is_similarity = formula, numbers, is_similarity
        self.height, self.size, self.nbytes = numbers.size, numbers.searched, numbers.nbytes

    def scores(self, rows: range, columns: range) -> Array:
        with np.errstate(all="ignore"):  # 0/0 is a missing score
            return self.formula(Sums(self.numbers, rows, columns))


def cosine_of(products: Array, first_squares: Array, second_squares: Array) -> Array:
    """An empty row is like no other row, not even an empty one."""
    lengths = np.sqrt(first_squares) * np.sqrt(second_squares)
    cosines: Array = np.clip(products / np.where(lengths == 0, 1.0, lengths), -1, 1)
    return cosines


def cosine(sums: Sums) -> Array:
    return sums.if_compared(cosine_of(sums(Term.PRODUCT), *sums.sides(squared=True)))


def correlation(sums: Sums) -> Array:
    width, (x, y), (xx, yy) = sums.numbers.width, sums.sides(), sums.sides(squared=True)
    spread = np.sqrt(width * xx - x * x) * np.sqrt(width * yy - y * y)
    r = (width * sums(Term.PRODUCT) - x * y) / np.where(spread == 0, np.nan, spread)
    return sums.if_complete(np.clip(r, -1, 1))


def dice(sums: Sums) -> Array:
    return np.asarray(2 * sums(Term.PRODUCT) / np.add(*sums.sides()))


def jaccard(sums: Sums) -> Array:
    products = sums(Term.PRODUCT)
    return np.asarray(products / (np.add(*sums.sides()) - products))


def overlap(sums: Sums) -> Array:
    return np.asarray(sums(Term.MINIMUM) / np.minimum(*sums.sides()))


def max_product(sums: Sums) -> Array:
    largest = sums(Term.LARGEST_PRODUCT)
    return np.where(largest > 0, largest, np.nan)


def euclidean(sums: Sums) -> Array:
    return sums.if_compared(np.sqrt(sums(Term.SQUARED_DIFFERENCE)))


def mahalanobis(whitened: Sums) -> Array:
    return whitened.if_complete(euclidean(whitened))


def skipping_missing(term: Term, sums: Sums) -> Array:
    return sums.if_compared(sums(term))


def spreading_missing(term: Term, sums: Sums) -> Array:
    return sums.if_complete(sums(term))


def mixed_euclidean(codes: Codes, sums: Sums) -> Array:
    differing, compared = codes.differences(sums.rows, sums.columns)
    distances = np.sqrt(sums(Term.SQUARED_DIFFERENCE) + differing)
    return np.where(np.add(compared, sums.compared(), dtype=float), distances, np.nan)


def kernel_euclidean(settings: ChoosesMeasure, sums: Sums) -> Array:
    """K(x, x) + K(y, y) − 2 K(x, y)."""

    def of_product(products: Array) -> Array:
        if settings.kernel_type == "sigmoid":
            return np.asarray(np.tanh(settings.kernel_a * products + settings.kernel_b))
        return np.asarray(products**settings.kernel_degree)

    if settings.kernel_type in ("radial", "dot"):
        distances = sums(Term.SQUARED_DIFFERENCE)
        if settings.kernel_type == "radial":
            distances = 2 - 2 * np.exp(-settings.kernel_gamma * distances)
    else:
        xx, yy = sums.sides(squared=True)
        distances = of_product(xx) + of_product(yy) - 2 * of_product(sums(Term.PRODUCT))
    return sums.if_compared(distances)
