from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import (
    MODEL,
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Forecasts,
    Holder,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.replaying import Asked, applied, require_columns
from portwire.operators.tables.selection import ChoosesFittingColumns, FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, Column, ColumnType, Schema, require_role

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Series, Table


class ImputeMissingValues(Holder, ChoosesFittingColumns):
    """Fills gaps with what a learner, which you put inside, predicts from the other columns.

    The learner is trained once for each chosen numeric or nominal column that has gaps, with that
    column as its label and the other chosen ones as its features. The model at mod fills the same
    columns of new rows.
    """

    key = "impute_missing_values"
    title = "Impute Missing Values"
    example = "With k-NN inside, a missing age becomes the mean age of the most similar rows."
    keywords = ("knn imputer", "fill", "gaps", "predict missing")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    inner_sources = (Port("tra", PortType.TABLE, "training set"),)
    inner_sinks = (MODEL,)
    usual_group = "learning"
    first_steps = ("k_nn",)
    in_model = "replayed"

    attribute_filter_type: FilterType = choose_by("all")
    learn_on_complete_cases: bool = parameter(
        False, "Off: rows with other gaps are learned from too.", label="Learn from whole rows only"
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_choice()
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        return {"tra": Schema(partial=True)}

    def gathered(self, sinks: Forecasts) -> Forecasts:
        return {}

    def foreseen_rounds(self, inputs: Schemas) -> None:
        return None

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        table = inputs["exa"]
        names = (c.name for c in self._columns(table) if table.frame[c.name].hasnans)
        return [Round(name, index) for index, name in enumerate(names)]

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        import numpy as np

        table = _labelled(
            inputs["exa"], [c.name for c in self._columns(inputs["exa"])], round.title
        )
        needed = table.schema.names if self.learn_on_complete_cases else [round.title]
        rows = np.flatnonzero(table.frame[needed].notna().all(axis=1))
        if not len(rows):
            raise PortwireError(
                "Every row has a gap, so there are no rows to learn from. Choose fewer columns.",
                "learn_on_complete_cases",
            )
        return {"tra": table.take(rows)}

    def run(self, inputs: Values, context: Context) -> Values:
        table, rounds = inputs["exa"], self.rounds(inputs, context)
        fitted = {
            "columns": [column.name for column in self._columns(table)],
            "filled": [round.title for round in rounds],
        }
        model = self.as_model(fitted, [result["mod"] for result in context.inner.results(rounds)])
        return {"exa": self.replay(table, model.steps[0], context), "ori": table, "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        import numpy as np

        require_columns(value.schema, step.fitted["columns"])
        filled = value
        for name, model in zip(step.fitted["filled"], step.inner, strict=True):
            if len(gaps := np.flatnonzero(value.frame[name].isna())):
                rows = _labelled(value, step.fitted["columns"], name).take(gaps)
                scored = applied(model, Asked(), rows, context)
                guesses = scored.frame[require_role(scored.schema, "prediction").name]
                column = value.schema.require(name)
                filled = filled.with_column(column, _filled(column, value.frame[name], guesses))
        return filled

    def _columns(self, table: Table) -> list[Column]:
        """A column without any value can be neither learned nor learned from."""
        return [
            column
            for column in self.fitting(table, "any")
            if (column.type.is_number or column.type is ColumnType.NOMINAL)
            and table.frame[column.name].count()
        ]


def _labelled(table: Table, names: Sequence[str], label: str) -> Table:
    columns = (replace(table.schema.require(name), role=REGULAR) for name in names)
    return table.with_schema(Schema(tuple(columns)).assigning(label, "label"))


def _filled(column: Column, values: Series, guesses: Series) -> Series:
    from portwire.operators.tables.conversion import with_cells_at

    if column.type is ColumnType.INTEGER:
        guesses = ((guesses + 0.5) // 1).astype("Int64")
    return with_cells_at(values, values.isna().to_numpy(), guesses)
