from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import TABLE_IN, Context, Values
from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.operators.table_step import TableStep
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner

if TYPE_CHECKING:
    from portwire.ports.table import Table


class SortKey(Parameters):
    column: ColumnName = parameter("")
    direction: Literal["ascending", "descending"] = parameter("ascending")


class Sort(TableStep):
    """Orders the rows by some columns. Missing values come last, and ties keep their order."""

    key = "sort"
    title = "Sort"
    example = (
        "By Project ascending and then Date descending, each project's newest task comes first."
    )
    keywords = ("order", "rank", "arrange", "top")
    in_model = "skipped"
    inputs = (TABLE_IN,)

    sort_by: list[SortKey] = parameter([], "Text is ordered by code point: Z before a.")

    def apply(self, table: Table, runner: Runner) -> Table:
        from portwire.ports.sorting import sort_keys, stable_order

        if not self.sort_by:
            raise PortwireError("No column is chosen. Add one.", "sort_by")
        names = (table.schema.require(key.column, "sort_by").name for key in self.sort_by)
        keys = [
            sort_keys(table.series(n), key.direction == "descending", fold_case=False)
            for n, key in zip(names, self.sort_by, strict=True)
        ]
        rows = stable_order(keys.pop())
        for earlier in reversed(keys):
            rows = rows[stable_order(earlier[rows])]
        return table.take(rows, runner)

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.ports.memory import require_memory
        from portwire.ports.pair_table import PairTable

        table = inputs["exa"]
        if not isinstance(table, PairTable):
            return {"exa": self.apply(table.whole(context), context), "ori": table}
        rows = table.count(context)
        require_memory(
            64 * rows, f"Sorting {rows:,} pairs takes", "Put a Filter Examples before it."
        )
        for key in reversed(self.sort_by):  # it stays a pair table, which knows its source rows
            table = table.sorted(
                key.column, key.direction == "descending", rows, context, fold_case=False
            )
        return {"exa": table, "ori": inputs["exa"]}
