from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Values
from portwire.operators.expressions.vocabulary import is_volatile, needs_all_rows
from portwire.operators.parameters import Expression, Parameters, parameter
from portwire.operators.patterns import compiled
from portwire.operators.table_step import RowWiseStep
from portwire.operators.tables.selection import ChoosesFittingColumns, ValueType, has_type
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Array, Series, Table


class Mapped(Parameters):
    old_value: str = parameter("")
    new_value: str = parameter("")


class MapValues(RowWiseStep, ChoosesFittingColumns):
    """Replaces whole values by others, from a list. Write a missing value as ?.

    In a label set, each label is replaced by itself.
    """

    key = "map"
    title = "Map"
    example = "Y to yes and YES to yes make three spellings one."
    keywords = ("recode", "lookup", "translate", "merge values", "dictionary")
    presets = {
        "Declare Missing Value": {"value_mappings": [{"old_value": "N/A", "new_value": "?"}]}
    }
    binds_macros = ("condition",)

    value_mappings: list[Mapped] = parameter([], "Old value, then new value.", label="Values")
    consider_regular_expressions: bool = parameter(
        False, "The first that matches the whole value counts.", label="Old values are patterns"
    )
    add_default_mapping: bool = parameter(False, label="Replace all other values too", rare=True)
    default_value: str = parameter("?", label="By", when={"add_default_mapping": True}, rare=True)

    condition: Expression = parameter(
        "", "Left empty, in all rows.", label="Only in rows where", rare=True
    )
    source_type: ValueType = parameter(
        "any", "Chosen columns of other types stay as they are.", label="Only in", rare=True
    )

    @property
    def is_volatile(self) -> bool:
        return is_volatile(self.condition, self.macros)

    def run(self, inputs: Values, context: Context) -> Values:
        is_whole = needs_all_rows(self.condition, self.macros)
        table = inputs["exa"].whole(context) if is_whole else inputs["exa"]
        return super().run({"exa": table}, context) | {"ori": inputs["exa"]}

    def apply(self, table: Table, runner: Runner) -> Table:
        from portwire.operators.tables.conversion import mapped_labels, with_cells_at

        table, mask = table.lifted(self.named[0]), self._rows(table)
        changed = {}
        for column in self.fitting(table, "any"):
            if not has_type(column, self.source_type):
                continue
            column, old = replace(column, two_valued=False), table.series(column.name)
            if column.type is ColumnType.LABEL_SET:
                as_text = replace(column, type=ColumnType.TEXT)
                new = mapped_labels(column, old, partial(self._mapped, as_text))
            else:
                new = self._mapped(column, old)
            if mask is not None:
                new = with_cells_at(old, mask, new[mask])
            changed[column] = new
        return table.with_changed(changed)

    def _rows(self, table: Table) -> Array | None:
        from portwire.operators.expressions.evaluation import as_mask

        try:
            return as_mask(self.condition, table, self.macros) if self.condition.strip() else None
        except PortwireError as error:
            raise PortwireError(str(error), "condition") from None

    def _mapped(self, column: Column, values: Series) -> Series:
        import numpy as np
        import pandas as pd

        from portwire.ports.table import missing, nominal

        if column.type is ColumnType.NOMINAL:
            # A missing value has the code -1, which reads the last entry.
            entries = pd.concat([pd.Series(values.cat.categories), missing(ColumnType.TEXT, 1)])
            new = nominal(self._mapped(replace(column, type=ColumnType.TEXT), entries))
            return pd.Series(new.array.take(values.cat.codes.to_numpy()), copy=False)
        codes, distinct = values.factorize()
        rules = np.append(self._rules(column, pd.Series(distinct)), self._rule_for_missing())
        used = np.unique(rules[rules >= 0])
        if not len(used):
            return values
        news = [*(row.new_value for row in self.value_mappings), self.default_value]
        pool = pd.concat([pd.Series(distinct), _typed(column, [news[rule] for rule in used])])
        kept = np.append(np.arange(len(distinct)), -1)
        places = np.where(rules < 0, kept, len(distinct) + used.searchsorted(rules))
        return pd.Series(pool.array.take(places.take(codes), allow_fill=True), copy=False)

    def _rule_for_missing(self) -> int:
        return next((n for n, row in enumerate(self.value_mappings) if row.old_value == "?"), -1)

    def _rules(self, column: Column, distinct: Series) -> Array:
        """The first row of the list that each value meets; after the last for the default."""
        import numpy as np
        import pandas as pd

        from portwire.operators.tables.conditions import typed_value
        from portwire.operators.tables.conversion import as_text

        rules = np.full(len(distinct), len(self.value_mappings) if self.add_default_mapping else -1)
        texts = as_text(distinct).tolist() if self.consider_regular_expressions else []
        index = pd.Index(distinct)
        for rule, row in reversed(list(enumerate(self.value_mappings))):
            old = row.old_value
            if self.consider_regular_expressions and old != "?":
                matches = compiled(old, "value_mappings").fullmatch
                rules[[place for place, text in enumerate(texts) if matches(text)]] = rule
            with suppress(KeyError, PortwireError):  # it may be meant for another column
                value = old if column.type.is_string else typed_value(column, old, "")
                rules[index.get_loc(value)] = rule
        return rules


def _typed(column: Column, texts: list[str]) -> Series:
    import pandas as pd

    from portwire.operators.tables.conversion import convert

    cells = pd.Series([None if text in ("?", "") else text for text in texts], dtype="str")
    try:
        return convert(cells, column)
    except PortwireError:
        raise PortwireError(
            f"Column '{column.name}' is {column.type}, so it cannot take {quoted(texts)}. "
            "Make it nominal with Change Type first.",
            "value_mappings",
        ) from None
