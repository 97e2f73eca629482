"""From the chosen measure and a table to the scorer that computes it."""

from functools import partial

import numpy as np

from portwire.operators.similarity import formulas
from portwire.operators.similarity.choice import ChoosesMeasure
from portwire.operators.similarity.cosine_search import CosineScorer
from portwire.operators.similarity.formulas import Formula, FormulaScorer
from portwire.operators.similarity.nominal import Codes, NominalScorer
from portwire.operators.similarity.numbers import Numbers
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.similarity.terms import Term
from portwire.operators.similarity.time_warping import TimeWarpingScorer
from portwire.ports.errors import PortwireError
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
# These take values above 0 and below the limit.
DOMAINS = {
    "GeneralizedIDivergence": np.inf,
    "ItakuraSaitoDistance": np.inf,
    "LogarithmicLoss": np.inf,
    "LogisticLoss": 1.0,
}


def scorer(settings: ChoosesMeasure, table: Table) -> Scorer:
    measure, columns = settings.measure, table.schema.regular
    strings = [column for column in columns if column.type.is_string]
    if settings.measure_types == "NominalMeasures":
        return NominalScorer(measure, Codes(table, strings))
    others = [column for column in columns if not column.type.is_string]
    numbers = Numbers.of(table, others, all_sparse=measure == "CosineSimilarity")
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
            return TimeWarpingScorer(numbers.all_dense(measure))
        case "MahalanobisDistance":
            numbers = Numbers(_whitened(numbers))
        case "CorrelationSimilarity" if numbers.sparse is None:
            # Shifting a row changes no correlation, and spares its sums a cancellation.
            numbers = Numbers(numbers.dense - numbers.dense[0])
    return FormulaScorer(formula, numbers, settings.is_similarity)


def _require_domain(measure: str, numbers: Numbers) -> None:
    limit, sparse = DOMAINS[measure], numbers.sparse
    outside = ((numbers.dense <= 0) | (numbers.dense >= limit)).any(axis=0)
    if sparse is not None:
        outside |= np.diff(sparse.indptr) < sparse.shape[1]
    if outside.any():
        wanted = "above 0" if limit == np.inf else f"between 0 and {limit:g}"
        raise PortwireError(
            f"{measure} needs values {wanted}, and row {outside.argmax() + 1:,} has another. "
            "Filter such rows out, or choose another measure.",
            "divergence",
        )


def _whitened(numbers: Numbers) -> Array:
    """Coordinates in which Mahalanobis distance is Euclidean."""
    if np.count_nonzero(~numbers.incomplete) > numbers.width:
        dense = numbers.all_dense("MahalanobisDistance")
        complete = dense[:, ~numbers.incomplete]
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
