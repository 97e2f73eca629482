from __future__ import annotations

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.tables.selection import ChoosesFittingColumns, FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType


class RemoveDuplicates(ChoosesFittingColumns):
    """Keeps the first of the rows that are equal in the chosen columns.

    The others come out at dup. Columns with a role, such as the id and the label, are compared
    only if you name or include them.
    """

    key = "remove_duplicates"
    title = "Remove Duplicates"
    example = "With only Email ticked, each address stays once."
    keywords = ("unique", "distinct", "deduplicate", "drop duplicates")
    in_model = "skipped"
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, Port("dup", PortType.TABLE, "duplicates"))

    attribute_filter_type: FilterType = choose_by("all")
    treat_missing_values_as_duplicates: bool = parameter(
        True,
        "Off: a row with a missing value is never a duplicate.",
        label="Missing values are equal",
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_choice()
        inputs["exa"].lifted(*self.named)
        return dict.fromkeys(("exa", "ori", "dup"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.operators.combining.grouping import group_codes
        from portwire.ports.table import SetAside

        table = inputs["exa"]
        lifted = table.lifted(self.named[0])
        keys = [lifted.frame[column.name] for column in self.chosen(lifted.schema, lifted)]
        for block in lifted.blocks:
            if len((chosen := block.select(self.chosen_in_block(lifted, block))).columns):
                keys.append(pd.Series(chosen.row_signatures()))
        if not keys:
            raise PortwireError(
                "No column is left to compare rows by. Choose some.", "attribute_filter_type"
            )
        repeated = pd.Series(group_codes(keys, context)).duplicated().to_numpy()
        if not self.treat_missing_values_as_duplicates:
            repeated = repeated & ~np.any([key.isna() for key in keys], axis=0)
        kept = table.take(np.flatnonzero(~repeated), context)
        return {"exa": kept, "ori": table, "dup": SetAside(table, repeated)}
