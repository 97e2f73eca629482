"""From the chosen measure and a table to the scorer that computes it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from portwire.operators.similarity import formulas
from portwire.operators.similarity.choice import ChoosesMeasure, strings_and_numbers
from portwire.operators.similarity.cosine_search import CosineScorer
from portwire.operators.similarity.dense_search import DenseScorer
from portwire.operators.similarity.formulas import Formula, FormulaScorer
from portwire.operators.similarity.nominal import Codes, NominalScorer
from portwire.operators.similarity.numbers import Numbers, by_column, joined
from portwire.operators.similarity.product_search import ProductScorer
from portwire.operators.similarity.scorer import Across, Scorer
from portwire.operators.similarity.sets import SetScorer
from portwire.operators.similarity.sides import aligned, as_sets, one_below_other
from portwire.operators.similarity.terms import Term
from portwire.operators.similarity.time_warping import TimeWarpingScorer
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, Table

FORMULAS: dict[str, Formula] = {
    "EuclideanDistance": formulas.euclidean,
    "CamberraDistance": partial(formulas.skipping_missing, Term.CANBERRA),
    "ChebychevDistance": partial(formulas.skipping_missing, Term.LARGEST_DIFFERENCE),
    "CorrelationSimilarity": formulas.correlation,
    "CosineSimilarity": formulas.cosine,
    "DiceSimilarity": formulas.dice,
    "InnerProductSimilarity": partial(formulas.skipping_missing, Term.PRODUCT),
    "JaccardSimilarity": formulas.jaccard,
    "ManhattanDistance": partial(formulas.skipping_missing, Term.DIFFERENCE),
    "MaxProductSimilarity": formulas.max_product,
    "OverlapSimilarity": formulas.overlap,
    "GeneralizedIDivergence": partial(formulas.spreading_missing, Term.I_DIVERGENCE),
    "ItakuraSaitoDistance": partial(formulas.spreading_missing, Term.ITAKURA_SAITO),
    "KLDivergence": partial(formulas.spreading_missing, Term.KULLBACK_LEIBLER),
    "LogarithmicLoss": partial(formulas.spreading_missing, Term.I_DIVERGENCE),
    "LogisticLoss": partial(formulas.spreading_missing, Term.LOGISTIC),
    "MahalanobisDistance": formulas.mahalanobis,
    "SquaredEuclideanDistance": partial(formulas.skipping_missing, Term.SQUARED_DIFFERENCE),
    "SquaredLoss": partial(formulas.spreading_missing, Term.SQUARED_DIFFERENCE),
}
PRODUCTS = ("CosineSimilarity", "InnerProductSimilarity")
FEWEST_DENSE_COLUMNS = 16
DENSE_SHARE = 0.25
"""From this share of filled cells on, BLAS beats an inverted index."""
# These take values above 0 and below the limit.
DOMAINS = {
    "GeneralizedIDivergence": np.inf,
    "ItakuraSaitoDistance": np.inf,
    "LogarithmicLoss": np.inf,
    "LogisticLoss": 1.0,
}


def scorer(settings: ChoosesMeasure, first: Table, second: Table | None = None) -> Scorer:
    """Of the first table's rows with the second's, or with each other."""
    sides = compared(settings, first, second)
    if settings.measure_types == "SetMeasures":
        marks = [joined(np.empty(0), side) for side in sides]
        return SetScorer(settings.measure, marks[0], marks[-1])
    if settings.measure in PRODUCTS and (found := _of_products(settings.measure, sides)):
        return found
    if second is None:
        return _of_one_table(settings, first, None)
    return Across(_of_one_table(settings, one_below_other(sides[1], sides[0]), len(second)))


def compared(settings: ChoosesMeasure, first: Table, second: Table | None) -> list[Table]:
    """The one or two tables, in the form that the measure reads."""
    sides = [first] if second is None else [first, second]
    if settings.measure_types == "SetMeasures":
        sides = list(map(as_sets, sides))
    return sides if second is None else list(aligned(*sides))


def _of_products(measure: str, sides: Sequence[Table]) -> Scorer | None:
    """One that is made for these numbers, if they are all finite."""
    columns = [by_column(side, side.schema.regular) for side in sides]
    searched = sides[-1]
    width = len(columns[-1]) + sum(len(block.columns) for block in searched.blocks)
    filled = columns[-1].size + sum(block.matrix.nnz for block in searched.blocks)
    is_dense = width >= FEWEST_DENSE_COLUMNS and filled >= DENSE_SHARE * width * len(searched)
    is_cosine = measure == "CosineSimilarity"
    if not all(np.isfinite(dense).all() for dense in columns):
        return None
    if is_dense:
        needed = f"{measure} over {width:,} full columns takes"
        require_memory(32 * width * sum(map(len, sides)), needed, "Use fewer rows or columns.")
        vectors = [joined(*side).toarray() for side in zip(columns, sides, strict=True)]
        return DenseScorer(vectors[0], vectors[-1], is_cosine)
    if is_cosine or not searched.blocks:
        return None
    matrices = list(map(joined, columns, sides))
    return ProductScorer(matrices[0], matrices[-1])


def _of_one_table(settings: ChoosesMeasure, table: Table, searched: int | None) -> Scorer:
    measure, (strings, others) = settings.measure, strings_and_numbers(table.schema)
    if settings.measure_types == "NominalMeasures":
        return NominalScorer(measure, Codes(table, strings), searched or len(table))
    numbers = Numbers.of(table, others, measure == "CosineSimilarity", searched)
    if measure in DOMAINS:
        _require_domain(measure, numbers)
    formula = FORMULAS.get(measure, formulas.euclidean)
    match measure:
        case "MixedEuclideanDistance" if strings:
            formula = partial(formulas.mixed_euclidean, Codes(table, strings))
        case "KernelEuclideanDistance":
            formula = partial(formulas.kernel_euclidean, settings)
        case "CosineSimilarity" if not len(numbers.dense):
            return CosineScorer(numbers)
        case "DynamicTimeWarpingDistance":
            return TimeWarpingScorer(numbers.all_dense(measure), numbers.searched)
        case "MahalanobisDistance":
            numbers = Numbers(_whitened(numbers), searched=searched)
        case "CorrelationSimilarity" if numbers.sparse is None:
            # Shifting a row changes no correlation, and spares its sums a cancellation.
            numbers = Numbers(numbers.dense - numbers.dense[0], searched=searched)
    found = FormulaScorer(formula, numbers, settings.is_similarity)
    found.is_symmetric = measure not in (*DOMAINS, "KLDivergence")
    return found


def _require_domain(measure: str, numbers: Numbers) -> None:
    limit, sparse = DOMAINS[measure], numbers.sparse
    outside = ((numbers.dense <= 0) | (numbers.dense >= limit)).any(axis=0)
    if sparse is not None:
        outside |= np.diff(sparse.indptr) < sparse.shape[1]
    if outside.any():
        wanted = "above 0" if limit == np.inf else f"between 0 and {limit:g}"
        row, size = int(outside.argmax()), numbers.searched
        which = "row" if size == numbers.size else "reference" if row < size else "request"
        raise PortwireError(
            f"{measure} needs values {wanted}, and {which} {row + 1 - size * (row >= size):,} has "
            "another. Filter such rows out, or choose another measure.",
            "divergence",
        )


def _whitened(numbers: Numbers) -> Array:
    """Coordinates in which Mahalanobis distance is Euclidean, by the searched rows' spread."""
    known = np.flatnonzero(~numbers.incomplete[: numbers.searched])
    if len(known) > numbers.width:
        dense = numbers.all_dense("MahalanobisDistance")
        complete = dense[:, known]
        spread = complete.std(axis=1, ddof=1, keepdims=True)
        if np.isfinite(spread).all() and (spread > 0).all():
            variances, axes = np.linalg.eigh(np.atleast_2d(np.corrcoef(complete)))
            if variances[0] > 1e-12 * variances[-1]:
                standard = (dense - complete.mean(axis=1, keepdims=True)) / spread
                # Not BLAS, which may give two equal rows different last bits.
                return np.asarray(np.einsum("ca,cr->ar", axes / np.sqrt(variances), standard))
    raise PortwireError(
        "MahalanobisDistance needs more rows than columns, and no column that is constant or "
        "follows from others. Drop such columns, or choose another measure.",
        "divergence",
    )
