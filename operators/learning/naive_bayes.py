from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import Context, Facets
from portwire.operators.learning.learner import Learner
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from types import ModuleType

    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table


class NaiveBayes(Learner):
    """Picks the class in which a row's values are likeliest, taking each value by itself.

    Gaussian is RapidMiner's: each number and each word follows a bell curve within a class, nominal
    values are counted, and missing numbers are skipped. Multinomial takes all values for counts,
    and is usually far more accurate on text. Automatic is multinomial for words and Gaussian for
    all else. All are too sure of themselves unless calibrated.
    """

    key = "naive_bayes"
    title = "Naive Bayes"
    example = "If 'prize' is ten times as common in spam, it makes spam ten times as likely."
    keywords = ("bayesian", "gaussian", "multinomial", "classifier", "spam")
    presets = {"Naive Bayes (Multinomial)": {"distribution": "multinomial"}}
    learns = ("classes",)

    distribution: Literal["automatic", "gaussian", "multinomial"] = parameter(
        "automatic", "Automatic is multinomial for words, and Gaussian for other columns."
    )
    laplace_correction: bool = parameter(
        True,
        "A nominal value that a class never had does not rule it out.",
        when={"distribution": ("automatic", "gaussian")},
    )
    smoothing: float = parameter(
        0.1,
        "Added to each word's sum in each class.",
        when={"distribution": ("automatic", "multinomial")},
        gt=0,
    )

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning import bayes_gaussian, bayes_multinomial

        table = training.table
        if self.distribution == "multinomial":
            return bayes_multinomial.fit(self, training)
        are_counts = [
            block.matrix.data.min(initial=0) >= 0 for block in table.blocks if len(block.columns)
        ]
        if self.distribution == "gaussian" or not (are_counts and all(are_counts)):
            return bayes_gaussian.fit(self, training)
        words = table.with_schema(replace(table.schema, columns=()))
        fitted = bayes_multinomial.fit(self, replace(training, table=words))
        if any(column.type not in self.ignores for column in table.schema.regular):
            columns = table.with_schema(replace(table.schema, blocks=()))
            fitted["columns"] = bayes_gaussian.fit(self, replace(training, table=columns))
        return fitted

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        scores: Array = _formulas(fitted).scores(table, fitted)
        if columns := fitted.get("columns"):  # both parts hold the priors
            scores = scores + self.scores(table, columns, context) - columns["priors"]
        return scores

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        return _formulas(fitted).contributions(table, fitted, chosen)

    def views(self, fitted: Mapping[str, Any]) -> Facets:
        from portwire.operators.learning.heaviest import heaviest

        formulas = _formulas(fitted)
        return heaviest(fitted, partial(formulas.telling, fitted), formulas.MEASURE)


def _formulas(fitted: Mapping[str, Any]) -> ModuleType:
    from portwire.operators.learning import bayes_gaussian, bayes_multinomial

    return bayes_gaussian if "priors" in fitted else bayes_multinomial
