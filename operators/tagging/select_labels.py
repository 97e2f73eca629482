from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Facets,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.tagging.choice import chosen_label_set, label_set_parameter
from portwire.ports.errors import counted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class SelectLabels(Operator):
    """Keeps the commonest labels of a label set, and takes the others out of its cells.

    Rows that are left with no label stay. Of labels that are equally common, the first by name
    wins. The model at mod keeps the same labels in other rows: choose on the training rows, and
    apply it to the test rows.
    """

    key = "select_labels"
    title = "Select Labels"
    example = "With the top 500, 'python numpy my-own-lib' becomes 'python numpy'."
    keywords = ("tags", "top", "frequent", "rare", "coverage", "multi-label", "prune")
    in_model = "replayed"
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, Port("mod", PortType.MODEL, "preprocessing model"))

    attribute: ColumnName = label_set_parameter()
    keep: Literal["the commonest", "enough to cover"] = parameter("the commonest")
    number_of_labels: int = parameter(500, label="Labels", when={"keep": "the commonest"}, ge=1)
    coverage: float = parameter(
        0.9,
        "So large a share of the rows that have labels keeps at least one.",
        label="Share of rows",
        when={"keep": "enough to cover"},
        gt=0,
        le=1,
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        chosen_label_set(inputs["exa"], self.attribute)
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.tagging.frequencies import frequencies

        table = inputs["exa"]
        column = chosen_label_set(table.schema, self.attribute)
        found = frequencies(table.frame[column.name], column.separator)
        count = self.number_of_labels
        if self.keep == "enough to cover":
            count = int(found.coverage.searchsorted(self.coverage)) + 1
        if count < len(found.labels) and (emptied := found.covered[-1] - found.covered[count - 1]):
            context.warn(
                f"{counted(emptied, 'row')} of {len(table):,} lost all labels: {count:,} of "
                f"{len(found.labels):,} labels are kept. The rows stay."
            )
        model = self.as_model(
            {
                "column": column,
                "labels": found.labels[:count],
                "rows": found.rows[:count],
                "coverage": found.coverage[:count],
            }
        )
        return {"exa": self.replay(table, model.steps[0], context), "ori": table, "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.tables.conversion import as_label_set
        from portwire.ports.label_sets import only_labels

        fitted = step.fitted["column"]
        if not (column := value.schema.find(fitted.name)):  # new rows, still to be tagged
            return value
        column, cells = as_label_set(column, value.frame[column.name], fitted.separator)
        return value.with_column(
            column, only_labels(cells, column.separator, step.fitted["labels"])
        )

    def facets(self, step: FittedStep) -> Facets:
        from portwire.ports.table import Table, nominal

        fitted = step.fitted
        return {
            "Kept labels": lambda: Table.of(
                {
                    Column("label", ColumnType.NOMINAL): nominal(fitted["labels"]),
                    Column("rows", ColumnType.REAL): fitted["rows"].astype(float),
                    Column("coverage", ColumnType.REAL): fitted["coverage"],
                }
            )
        }
