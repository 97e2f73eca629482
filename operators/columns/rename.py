from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.operators.patterns import replaced
from portwire.operators.table_step import RowWiseStep
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Schema

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class NewName(Parameters):
    column: ColumnName = parameter("")
    new_name: str = parameter("", min_length=1)


class Rename(RowWiseStep):
    """Gives columns new names, one by one or by a pattern."""

    key = "rename"
    title = "Rename"
    example = "Replacing '^att' by 'answer ' turns att1 and att2 into answer 1 and answer 2."
    keywords = ("name", "header", "column names")

    rename_attributes: list[NewName] = parameter(
        [], "All are renamed at once, so names can swap.", label="Columns"
    )
    replace_what: str = parameter(
        "", "A regular expression, applied to the other names.", rare=True
    )
    replace_by: str = parameter("", "$1 stands for its first group.", rare=True)

    def apply(self, table: Table, runner: Runner) -> Table:
        import pandas as pd

        from portwire.ports.table import Table

        wanted = {
            table.schema.require(r.column, "rename_attributes").name: r.new_name
            for r in self.rename_attributes
        }
        table = table.lifted(wanted)
        names = by_pattern = table.schema.names
        if self.replace_what:
            texts = pd.Series(names, dtype="str")
            by_pattern = replaced(
                texts, self.replace_what, self.replace_by, "replace_what"
            ).tolist()
        new = [wanted.get(old, changed) for old, changed in zip(names, by_pattern, strict=True)]
        if clashes := [name for name, count in Counter(new).items() if count > 1 or not name]:
            raise PortwireError(
                f"Names must differ and not be empty, unlike {quoted(clashes)}. Choose others.",
                "rename_attributes",
            )
        columns = (replace(c, name=name) for c, name in zip(table.schema.columns, new, strict=True))
        return Table(table.frame.set_axis(new, axis=1), columns, table.blocks)

    def origins(self, name: str, step: FittedStep, before: Schema) -> set[str]:
        from portwire.ports.table import Table

        after = self.apply(Table.outline(before), INLINE).schema.names
        return {dict(zip(after, before.names, strict=False)).get(name, name), *before.blocks}
