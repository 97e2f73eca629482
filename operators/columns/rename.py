from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.operators.patterns import replaced
from portwire.operators.table_step import RowWiseStep
from portwire.operators.tables.selection import FilterType, SelectsColumns
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Schema

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class NewName(Parameters):
    column: ColumnName = parameter("")
    new_name: str = parameter("", min_length=1)


class Rename(RowWiseStep, SelectsColumns):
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

    generic_name_stem: str = parameter(
        "", "With att, the other names become att1, att2, ...", label="Number them as", rare=True
    )
    attribute_filter_type: FilterType = parameter(
        "all", "The columns that a pattern or a numbering renames.", label="Choose by", rare=True
    )
    invert_selection: bool = parameter(False, "Take the other columns instead.", rare=True)
    include_special_attributes: bool = parameter(True, label="Include special columns", rare=True)
    rename_words: bool = parameter(False, label="Include word columns", rare=True)

    def apply(self, table: Table, runner: Runner) -> Table:
        import pandas as pd

        from portwire.ports.table import Table

        wanted = {
            table.schema.require(r.column, "rename_attributes").name: r.new_name
            for r in self.rename_attributes
        }
        table = table.lifted(wanted)
        others = [c.name for c in self.chosen(table.schema, table) if c.name not in wanted]
        wanted |= zip(others, self._by_rule(others, 0), strict=True)
        new = _distinct([wanted.get(old, old) for old in table.schema.names])
        cells = zip(new, table.arrays().items(), strict=True)
        values = {replace(column, name=name): own for name, (column, own) in cells}
        blocks, count = list(table.blocks), len(others)
        for place, block in enumerate(table.blocks * self.rename_words):
            words, mask = (
                block.columns.to_numpy(object, copy=True),
                self.chosen_in_block(table, block),
            )
            words[mask] = self._by_rule(words[mask].tolist(), count)
            blocks[place] = replace(block, columns=pd.Index(_distinct(words.tolist()), dtype="str"))
            count += int(mask.sum())
        return Table.of(values, len(table), blocks)

    def _by_rule(self, names: list[str], numbered: int) -> list[str]:
        import pandas as pd

        if self.generic_name_stem:
            return [f"{self.generic_name_stem}{numbered + n + 1}" for n in range(len(names))]
        if not self.replace_what:
            return names
        texts = pd.Series(names, dtype="str")
        return replaced(texts, self.replace_what, self.replace_by, "replace_what").tolist()

    def origins(self, name: str, step: FittedStep, before: Schema) -> set[str]:
        from portwire.ports.table import Table

        after = self.apply(Table.outline(before), INLINE).schema.names
        return {dict(zip(after, before.names, strict=False)).get(name, name), *before.blocks}


def _distinct(names: list[str]) -> list[str]:
    if clashes := [name for name, count in Counter(names).items() if count > 1 or not name]:
        raise PortwireError(
            f"Names must differ and not be empty, unlike {quoted(clashes)}. Choose others.",
            "rename_attributes",
        )
    return names
