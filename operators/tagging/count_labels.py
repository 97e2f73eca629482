from __future__ import annotations

from functools import partial

from portwire.operators.contract import (
    TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import (
    ColumnName,
)
from portwire.operators.tagging.choice import chosen_label_set, label_set_parameter
from portwire.ports.port import Port, PortType
from portwire.ports.schema import (
    Column,
    ColumnType,
    Schema,
)

LABELS = Schema(
    (
        Column("rank", ColumnType.INTEGER),
        Column("label", ColumnType.NOMINAL),
        Column("rows", ColumnType.INTEGER),
        Column("coverage", ColumnType.REAL),
    )
)
SIZES = Schema((Column("labels in a row", ColumnType.INTEGER), Column("rows", ColumnType.INTEGER)))


class CountLabels(Operator):
    """Counts the rows that have each label of a label set, the commonest first.

    Coverage is the share of the labelled rows that keep a label if all rarer ones are dropped:
    chart it against the rank to choose how many to keep. The port siz counts the rows by their
    number of labels.
    """

    key = "count_labels"
    title = "Count Labels"
    example = "Rank 500 with coverage 0.9 says that the top 500 tags reach nine in ten questions."
    keywords = ("tag frequencies", "coverage", "tags per question", "multi-label", "explore")
    inputs = (TABLE_IN,)
    outputs = (Port("lab", PortType.TABLE, "labels"), Port("siz", PortType.TABLE, "labels per row"))

    attribute: ColumnName = label_set_parameter()

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        chosen_label_set(inputs["exa"], self.attribute)
        return {"lab": LABELS, "siz": SIZES}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.operators.tagging.frequencies import frequencies
        from portwire.ports.table import Table, nominal

        table = inputs["exa"]
        column = chosen_label_set(table.schema, self.attribute)
        cells = (
            table.with_schema(table.schema.only([column.name])).whole(context).frame[column.name]
        )
        found = frequencies(cells, column.separator)
        whole = partial(pd.array, dtype="Int64")
        labels = (
            whole(np.arange(len(found.labels)) + 1),
            nominal(found.labels),
            whole(found.rows),
            found.coverage,
        )
        sizes = map(whole, np.unique(found.per_row, return_counts=True))
        return {
            "lab": Table.of(dict(zip(LABELS.columns, labels, strict=True))),
            "siz": Table.of(dict(zip(SIZES.columns, sizes, strict=True))),
        }
