from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.fixes import ADD_PROCESS_DOCUMENTS
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema, require_role
from portwire.ports.table_forms import WEIGHTS_SCHEMA

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table

WEIGHTS = Port("wei", PortType.WEIGHTS, "weights")
BY_CUTS = ("information gain", "gain ratio", "Gini index")


class WeightColumns(Seeded):
    """Gives each regular column and each word a weight for how much it tells about the label.

    Information gain, gain ratio and the Gini index cut a number at its best place. For them and
    for chi-squared a word counts as present or absent. Correlation is without its sign, and takes
    any types: for more than two classes it is the correlation ratio, and between two nominal
    columns Cramér's V. Relief compares each row with its nearest of each class, so it also finds
    columns that tell only together. Equal weights need no label: with them, Select by Weights
    keeps of another table the columns that this one has.
    """

    key = "weight_columns"
    title = "Weight Columns"
    example = "A word that is in every spam mail and no other gains 1 bit, if half are spam."
    keywords = ("feature selection", "importance", "rank", "mutual information", "chi2", "words")
    presets = {
        "Weight by Information Gain": {"method": "information gain"},
        "Weight by Chi Squared Statistic": {"method": "chi-squared"},
        "Weight by Correlation": {"method": "correlation"},
        "Weight by Information Gain Ratio": {"method": "gain ratio"},
        "Weight by Gini Index": {"method": "Gini index"},
        "Weight by Relief": {"method": "relief"},
    }
    inputs = (WHOLE_TABLE_IN,)
    outputs = (WEIGHTS, TABLE_OUT)
    handed_on = ("exa",)

    method: Literal[
        "information gain",
        "gain ratio",
        "Gini index",
        "chi-squared",
        "correlation",
        "relief",
        "equal",
    ] = parameter(
        "information gain", "Information gain is in bits. Gain ratio does not favour many values."
    )
    number_of_neighbors: int = parameter(
        10, "Of each class.", label="Neighbours", when={"method": "relief"}, ge=1
    )
    sample_ratio: float = parameter(
        1.0, "The share of the rows that are compared.", when={"method": "relief"}, gt=0, le=1
    )
    squared_correlation: bool = parameter(False, when={"method": "correlation"}, rare=True)
    word_values: bool = parameter(
        False,
        "Slower: a word's values are cut as a number's are.",
        when={"method": BY_CUTS},
        rare=True,
    )
    normalize_weights: bool = parameter(False, "Divide by the largest, so that it becomes 1.")
    lightest_to_zero: bool = parameter(
        False, "The sizes then range from 0 to 1.", when={"normalize_weights": True}, rare=True
    )
    number_of_bins: int = parameter(
        10,
        "Of equal frequency: for a numeric label, and for chi-squared of a numeric column.",
        when={"method": (*BY_CUTS, "chi-squared", "relief")},
        rare=True,
        ge=2,
        le=1000,
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        label = None if self.method == "equal" else require_role(schema, "label")
        if label and not label.type.is_string and not label.type.is_number:
            raise PortwireError(
                f"Wrong label: '{label.name}' must hold classes or numbers. Use Change Type."
            )
        if not weighable(schema) and not schema.blocks:
            raise PortwireError(
                "No regular column to weigh. Clear a role, or turn texts into words.",
                fixes=[ADD_PROCESS_DOCUMENTS] * bool(schema.regular),
            )
        return {"wei": WEIGHTS_SCHEMA, "exa": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.weighting.relevance import names_of
        from portwire.ports.weights import Weights

        table = inputs["exa"]
        weights = self._weights(table, context).round(12)  # so that equal weights are ties
        if self.normalize_weights and self.lightest_to_zero:
            weights = spread_out(weights)
        elif self.normalize_weights and weights.any():
            weights /= abs(weights).max()
        return {"wei": Weights(names_of(table, weighable(table.schema)), weights), "exa": table}

    def _weights(self, table: Table, context: Context) -> Array:
        import numpy as np

        from portwire.operators.weighting.relevance import in_classes, names_of, weighed

        columns, bins = weighable(table.schema), self.number_of_bins
        if self.method == "equal":
            return np.ones(len(names_of(table, columns)))
        if self.method == "relief":
            from portwire.operators.weighting.relief import relief

            training = in_classes(table, bins)
            rows = np.random.default_rng(self.seed(context)).permutation(len(training.target))
            sampled = np.sort(rows[: max(round(self.sample_ratio * len(rows)), 1)])
            found = relief(training, self.number_of_neighbors, sampled, context)
            of_columns = found.reindex([column.name for column in columns], fill_value=0)
            words = sum(len(block.columns) for block in table.blocks)
            return np.append(of_columns, found.to_numpy()[len(found) - words :])
        weights = weighed(table, columns, self.method, bins, self.word_values, context)
        is_squared = self.method == "correlation" and self.squared_correlation
        return np.asarray(weights**2) if is_squared else weights


def spread_out(weights: Array) -> Array:
    """Their sizes, from 0 to 1. If all are alike, 1."""
    sizes: Array = abs(weights)
    if not len(sizes) or sizes.min() == sizes.max():
        sizes[:] = 1
        return sizes
    sizes -= sizes.min()
    sizes /= sizes.max()
    return sizes


def weighable(schema: Schema) -> list[Column]:
    whole_texts = (ColumnType.TEXT, ColumnType.LABEL_SET)
    return [column for column in schema.regular if column.type not in whole_texts]
