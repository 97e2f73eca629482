from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.parameters import Words, parameter
from portwire.operators.table_step import TableStep
from portwire.operators.tables.selection import ChoosesFittingColumns
from portwire.ports.runner import Runner
from portwire.ports.schema import ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Table


class OrderValues(TableStep, ChoosesFittingColumns):
    """Sets the order of a nominal column's values, and forgets those that no row has.

    No cell changes. The order lays out a confusion matrix and breaks ties between classes.
    """

    key = "order_values"
    title = "Order Values"
    example = "Type low, medium and high, and a confusion matrix lists the classes in that order."
    keywords = ("levels", "categories", "dictionary", "remap binominals", "positive class")
    presets = {"Remove Unused Values": {"attribute_filter_type": "all", "remove_unused": True}}
    in_model = "replayed"

    first_values: Words = parameter(
        [], "They come first, in each column that has them all.", label="First"
    )
    sort_alphabetically: bool = parameter(False, label="Sort the others")
    remove_unused: bool = parameter(False, label="Forget values that no row has")

    def apply(self, table: Table, runner: Runner) -> Table:
        import pandas as pd

        from portwire.operators.tables.conversion import in_use

        first = pd.Index(self.first_values, dtype="str").unique()
        changed = {}
        for column in self.fitting(table, "nominal"):
            if column.type is ColumnType.NOMINAL:
                values = table.frame[column.name]
                values = in_use(values) if self.remove_unused else values
                order = values.cat.categories
                order = order.sort_values() if self.sort_alphabetically else order
                if len(first) and (places := order.get_indexer(first)).min() >= 0:
                    order = order[places].append(order.delete(places))
                changed[column] = values.cat.reorder_categories(order)
        return table.with_changed(changed)
