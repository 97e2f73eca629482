"""The classification criteria, as RapidMiner defines them."""

from collections.abc import Mapping

import numpy as np

from portwire.operators.evaluation.tally import Tally
from portwire.ports.performance import Confusion, or_unknown
from portwire.ports.table import Array

MEAN_LOSSES = {
    "absolute_error": "absolute",
    "relative_error": "absolute",
    "relative_error_lenient": "absolute",
    "soft_margin_loss": "absolute",
    "relative_error_strict": "strict",
    "squared_error": "squared",
    "cross-entropy": "entropy",
    "logistic_loss": "logistic",
}
OF_CONFIDENCES = frozenset(
    {*MEAN_LOSSES, "margin", "normalized_absolute_error"}
    | {"root_mean_squared_error", "root_relative_squared_error"}
)


def criterion(key: str, found: Tally, class_weights: Mapping[str, float]) -> float | None:
    """None if it is undefined for these rows."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return or_unknown(float(_value(key, found, class_weights)))


def _value(key: str, found: Tally, class_weights: Mapping[str, float]) -> float | np.floating:
    confusion, losses = found.confusion, found.mean_losses
    true, predicted, counts = confusion.true, confusion.predicted, confusion.counts
    total = counts.sum()
    accuracy = float(confusion.correct.sum() / total)
    match key:
        case "accuracy":
            return accuracy
        case "classification_error":
            return 1 - accuracy
        case "kappa":
            chance: np.float64 = confusion.totals(true) @ confusion.totals(predicted) / total**2
            return (accuracy - chance) / (1 - chance)
        case "weighted_mean_recall" | "weighted_mean_precision":
            shares = confusion.share_correct(true if key.endswith("recall") else predicted)
            labels = confusion.classes[: found.averaged_classes]
            weights = np.array([class_weights.get(label, 1.0) for label in labels])
            return float(np.nan_to_num(shares[: len(labels)]) @ weights / weights.sum())
        case "correlation" | "squared_correlation":
            r = max(0.0, float(np.nan_to_num(pearson(true, predicted, counts))))
            return r if key == "correlation" else r * r
        case "spearman_rho":
            return pearson(_ranks(confusion, true), _ranks(confusion, predicted), counts)
        case "kendall_tau":
            return _tau_b(confusion)
        case "margin":
            return found.least_confidence
        case "root_mean_squared_error":
            return float(np.sqrt(losses["squared"]))
        case "normalized_absolute_error" | "root_relative_squared_error":
            error = losses["absolute"] if key.startswith("norm") else np.sqrt(losses["squared"])
            return float(error / abs(1 - np.average(true, weights=counts)))
    return losses[MEAN_LOSSES[key]]


def pearson(x: Array, y: Array, weights: Array) -> float:
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan
    covariances = np.cov(x, y, aweights=weights, bias=True)
    return float(covariances[0, 1] / np.sqrt(covariances[0, 0] * covariances[1, 1]))


def _ranks(confusion: Confusion, side: Array) -> Array:
    """Each cell's rank on one side; tied rows share their mean rank."""
    totals = confusion.totals(side)
    return np.asarray((np.cumsum(totals) - totals / 2)[side])


def _tau_b(confusion: Confusion) -> float:
    order = np.argsort(confusion.true, kind="stable")
    earlier = np.zeros(len(confusion.classes))
    surplus = 0.0  # concordant pairs less discordant ones
    for cells in np.split(order, np.flatnonzero(np.diff(confusion.true[order])) + 1):
        predicted, counts = confusion.predicted[cells], confusion.counts[cells]
        running = np.cumsum(earlier)
        below, above = running[predicted] - earlier[predicted], running[-1] - running[predicted]
        surplus += counts @ (below - above)
        earlier[predicted] += counts
    sides = (confusion.totals(side) for side in (confusion.true, confusion.predicted))
    untied = [(totals.sum() ** 2 - totals @ totals) / 2 for totals in sides]
    return float(surplus / np.sqrt(untied[0] * untied[1]))
