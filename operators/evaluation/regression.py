"""The performance of predicted numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from portwire.operators.contract import Context
from portwire.operators.evaluation.criteria import pearson
from portwire.operators.evaluation.tally import nothing_to_measure, weights_of
from portwire.ports.any_table import AnyTable
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.performance import Performance, or_unknown
from portwire.ports.schema import require_role
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.evaluation.performance import MeasurePerformance

MOST_POINTS = 2000


def of_numbers(
    table: AnyTable, keys: list[str], settings: MeasurePerformance, context: Context
) -> Performance:
    label, prediction = (require_role(table.schema, role).name for role in ("label", "prediction"))
    names = label, prediction, settings.weight_in(table.schema) or ""
    if not isinstance(table, Table):
        require_memory(table.count(context) * 80, "Measuring all rows", "Filter or sample them.")
    rows = np.concatenate(list(table.map_batches(_rows, names, context, names)), axis=1)
    has_label, has_prediction = ~np.isnan(rows[:2])
    true, predicted, weights = rows[:, has_label & has_prediction & (rows[2] > 0)]
    if not len(true):
        raise nothing_to_measure(rows.size > 0, "both a label and a prediction")
    if np.isinf(true).any() or np.isinf(predicted).any():
        raise PortwireError("A label or a prediction is infinite. Filter that row out.")
    abstained = int((has_label & ~has_prediction).sum())
    settings.mind_skipped(int((~has_label).sum()) + abstained, abstained, context)
    with np.errstate(all="ignore"):
        criteria = {key: or_unknown(_value(key, true, predicted, weights)) for key in keys}
    findings = {"Predictions": _scatter(label, true, predicted)}
    return Performance(criteria, None, len(true), findings=findings, abstained=abstained)


def _rows(batch: Table, names: tuple[str, str, str]) -> Array:
    true, predicted = batch.numbers(names[0]), batch.numbers(names[1])
    weights = np.ones(len(batch))
    if names[2]:
        known = ~np.isnan(true) & ~np.isnan(predicted)
        weights[known] = weights_of(batch, names[2], known)
    return np.array([true, predicted, weights])


def _value(key: str, true: Array, predicted: Array, weights: Array) -> float:
    def mean(values: Array) -> float:
        return float(values @ weights / weights.sum())

    errors = np.abs(true - predicted)
    match key:
        case "absolute_error":
            return mean(errors)
        case "squared_error":
            return mean(errors**2)
        case "root_mean_squared_error":
            return float(np.sqrt(mean(errors**2)))
        case "prediction_average":
            return mean(predicted)
        case "relative_error" | "relative_error_lenient" | "relative_error_strict":
            pick = np.maximum if key.endswith("lenient") else np.minimum
            sizes = np.abs(true) if key == "relative_error" else pick(abs(true), abs(predicted))
            counted = weights * ((sizes > 0) | (errors == 0))
            return float((errors / np.where(sizes > 0, sizes, 1)) @ counted / counted.sum())
    if not np.ptp(true):
        return np.nan
    match key:
        case "normalized_absolute_error":
            return mean(errors) / mean(np.abs(true - mean(true)))
        case "r_squared" | "root_relative_squared_error":
            unexplained = np.divide(mean(errors**2), mean((true - mean(true)) ** 2))
            return float(1 - unexplained if key == "r_squared" else np.sqrt(unexplained))
        case "correlation" | "squared_correlation":
            return pearson(true, predicted, weights) ** (1 if key == "correlation" else 2)
    from scipy.stats import kendalltau, rankdata

    if key == "kendall_tau":
        return float(kendalltau(true, predicted).statistic)
    return pearson(rankdata(true), rankdata(predicted), np.ones(len(true)))


def _scatter(label: str, true: Array, predicted: Array) -> Chart:
    step = -(-len(true) // MOST_POINTS)
    panel = Panel("", (Trace("", true[::step].copy(), predicted[::step].copy()),))
    note = f"One row in {step:,}." * (step > 1)
    return Chart("scatter", "Predicted against true", label, "prediction", (panel,), note=note)
