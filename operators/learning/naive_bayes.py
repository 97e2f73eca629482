from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import Context, Facets
from portwire.operators.learning.learner import Learner
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from types import ModuleType

    from portwire.operators.learning.features import Matrix
    from portwire.operators.learning.training import Training
    from portwire.ports.table import Array, Table


class NaiveBayes(Learner):
    """Picks the class in which a row's values are likeliest, taking each value by itself.

    Gaussian is RapidMiner's: each number and each word follows a bell curve within a class, nominal
    values are counted, and missing numbers are skipped. Multinomial takes all values for counts,
    and is usually far more accurate on text. Both are too sure of themselves unless calibrated.
    """

    key = "naive_bayes"
    title = "Naive Bayes"
    example = "If 'prize' is ten times as common in spam, it makes spam ten times as likely."
    keywords = ("bayesian", "gaussian", "multinomial", "classifier", "spam")
    presets = {"Naive Bayes (Multinomial)": {"distribution": "multinomial"}}
    learns = ("classes",)

    distribution: Literal["gaussian", "multinomial"] = parameter(
        "gaussian", "Multinomial suits words."
    )
    laplace_correction: bool = parameter(
        True,
        "A nominal value that a class never had does not rule it out.",
        when={"distribution": "gaussian"},
    )
    smoothing: float = parameter(
        0.1, "Added to each word's sum in each class.", when={"distribution": "multinomial"}, gt=0
    )

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        return dict(self._formulas().fit(self, training))

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        scores: Array = self._formulas().scores(table, fitted)
        return scores

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        return self._formulas().contributions(table, fitted, chosen)

    def views(self, fitted: Mapping[str, Any]) -> Facets:
        from portwire.operators.learning.heaviest import heaviest

        formulas = self._formulas()
        return heaviest(fitted, partial(formulas.telling, fitted), formulas.MEASURE)

    def _formulas(self) -> ModuleType:
        from portwire.operators.learning import bayes_gaussian, bayes_multinomial

        return bayes_gaussian if self.distribution == "gaussian" else bayes_multinomial
