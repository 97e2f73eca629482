from typing import Literal

from portwire.operators.contract import (
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema, require_role
from portwire.ports.table_forms import WEIGHTS_SCHEMA

WEIGHTS = Port("wei", PortType.WEIGHTS, "weights")


class WeightColumns(Operator):
    """Gives each regular column and each word a weight for how much it tells about the label.

    For information gain and chi-squared a word counts as present or absent. Correlation is
    without its sign, and takes any types: for more than two classes it is the correlation ratio,
    and between two nominal columns Cramér's V.
    """

    key = "weight_columns"
    title = "Weight Columns"
    example = "A word that is in every spam mail and no other gains 1 bit, if half are spam."
    keywords = ("feature selection", "importance", "rank", "mutual information", "chi2", "words")
    presets = {
        "Weight by Information Gain": {"method": "information gain"},
        "Weight by Chi Squared Statistic": {"method": "chi-squared"},
        "Weight by Correlation": {"method": "correlation"},
    }
    inputs = (WHOLE_TABLE_IN,)
    outputs = (WEIGHTS, TABLE_OUT)
    handed_on = ("exa",)

    method: Literal["information gain", "chi-squared", "correlation"] = parameter(
        "information gain", "Information gain is in bits, and cuts a number at its best place."
    )
    normalize_weights: bool = parameter(False, "Divide by the largest, so that it becomes 1.")
    number_of_bins: int = parameter(
        10,
        "Of equal frequency: for a numeric label, and for chi-squared of a numeric column.",
        when={"method": ("information gain", "chi-squared")},
        rare=True,
        ge=2,
        le=1000,
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        label = require_role(schema, "label")
        if not label.type.is_string and not label.type.is_number:
            raise PortwireError(
                f"Wrong label: '{label.name}' must hold classes or numbers. Use Change Type."
            )
        if not weighable(schema) and not schema.blocks:
            raise PortwireError(
                "No regular column to weigh. Clear a role, or turn texts into words.",
                fixes=[Fix("Add Process Documents", insert="process_documents")]
                * bool(schema.regular),
            )
        return {"wei": WEIGHTS_SCHEMA, "exa": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.weighting.relevance import weighed
        from portwire.ports.weights import Weights

        table = inputs["exa"]
        names, weights = weighed(
            table, weighable(table.schema), self.method, self.number_of_bins, context
        )
        if self.normalize_weights and weights.any():
            weights /= weights.max()
        return {"wei": Weights(names, weights), "exa": table}


def weighable(schema: Schema) -> list[Column]:
    whole_texts = (ColumnType.TEXT, ColumnType.LABEL_SET)
    return [column for column in schema.regular if column.type not in whole_texts]
