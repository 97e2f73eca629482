from __future__ import annotations

import math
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
from portwire.operators.parameters import Words, parameter
from portwire.operators.patterns import compiled
from portwire.ports.errors import Fix, PortwireError, counted, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

SEPARATOR = ", "
ITEMS = Column("items", ColumnType.LABEL_SET, separator=SEPARATOR)
FREQUENCY = Column("frequency", ColumnType.INTEGER)
SUPPORT = Column("support", ColumnType.REAL)
SETS_SCHEMA = Schema((ITEMS, Column("size", ColumnType.INTEGER), FREQUENCY, SUPPORT))
LISTS, DUMMIES = "item list in a column", "items in dummy coded columns"
LOWERING = {"find_min_number_of_itemsets": True}


class FpGrowth(Operator):
    """Finds the sets of items, tags or words that often occur in the same row.

    By itself it takes for items each word, each label of a label set, each column of yes and no or
    of 1 and 0, and each value of any other nominal column. Columns with a role are left out.
    The support of a set is the share of the rows that hold all its items.
    """

    key = "fp_growth"
    title = "Frequent Item Sets"
    example = "If 30 of 100 baskets hold bread and butter, that set has the support 0.3."
    keywords = ("fp-growth", "apriori", "eclat", "market basket", "co-occurrence", "patterns")
    presets = {"FP-Growth": {}}
    inputs = (WHOLE_TABLE_IN,)
    outputs = (Port("fre", PortType.TABLE, "frequent sets"), TABLE_OUT)
    handed_on = ("exa",)

    input_format: Literal[
        "automatic",
        "item list in a column",
        "items in separate columns",
        "items in dummy coded columns",
    ] = parameter("automatic", "A list stands in the first nominal or text column.", label="Items")
    item_separators: str = parameter(
        ",", "One character, or a regular expression.", when={"input_format": LISTS}, min_length=1
    )
    trim_item_names: bool = parameter(True, when={"input_format": LISTS}, rare=True)
    positive_value: str = parameter(
        "", "Empty: true, yes or 1, else the second value.", when={"input_format": DUMMIES}
    )
    min_requirement: Literal["support", "frequency"] = parameter("support", label="Sets need a")
    min_support: float = parameter(
        0.05,
        "A share of the rows.",
        label="Least support",
        when={"min_requirement": "support"},
        ge=0,
        le=1,
    )
    min_frequency: int = parameter(
        100, label="Fewest rows", when={"min_requirement": "frequency"}, ge=1
    )
    min_items_per_itemset: int = parameter(
        1, "Rules need the smaller sets too.", label="Fewest items", rare=True, ge=1
    )
    max_items_per_itemset: int = parameter(0, "0: any number.", label="Most items", ge=0)
    must_contain: Words = parameter([], "Only sets with all these items.", rare=True)
    max_number_of_itemsets: int = parameter(
        1_000_000,
        "With more, it stops and says so.",
        label="Most sets",
        rare=True,
        ge=1,
        le=20_000_000,
    )
    find_min_number_of_itemsets: bool = parameter(
        False, label="Lower the need until enough are found"
    )
    min_number_of_itemsets: int = parameter(100, label="Enough sets", when=LOWERING, ge=0)
    max_number_of_retries: int = parameter(
        15, label="Most tries", when=LOWERING, rare=True, ge=1, le=1000
    )
    requirement_decrease_factor: float = parameter(
        0.9, label="Factor for each try", when=LOWERING, rare=True, gt=0, le=1
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if len(self.item_separators) > 1:
            compiled(self.item_separators, "item_separators")
        return {"fre": SETS_SCHEMA, "exa": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        from portwire.operators.mining.baskets import baskets_of
        from portwire.operators.mining.item_sets import TooMany, as_table, frequent_sets

        table = inputs["exa"]
        names, marks = baskets_of(table, self, context)
        if absent := [name for name in self.must_contain if name not in names]:
            context.warn(f"No row holds {quoted(absent)}.", "must_contain")
        needed = names.get_indexer(pd.Index(self.must_contain, dtype="str").unique())
        sizes = self.min_items_per_itemset, self.max_items_per_itemset or len(names)
        for fewest in (needs := self._needs(len(table))):
            try:
                sets = frequent_sets(
                    marks, fewest, needed, sizes, self.max_number_of_itemsets, context
                )
            except TooMany:
                raise self._too_many(fewest) from None
            if sum(map(len, sets)) >= self.min_number_of_itemsets:
                break
        found = as_table(sets, names, len(table))
        if fewest < needs[0]:
            context.warn(
                f"To find enough sets, the need was lowered to {counted(fewest, 'row')}.",
                "min_number_of_itemsets",
            )
        if len(table) and not len(found):
            context.warn(
                f"No set is in {counted(fewest, 'row')} or more. Ask for fewer.",
                f"min_{self.min_requirement}",
            )
        return {"fre": found, "exa": table}

    def _needs(self, rows: int) -> list[int]:
        """The fewest rows, for each try."""
        first = self.min_support * rows if self.min_requirement == "support" else self.min_frequency
        tries = range(self.max_number_of_retries if self.find_min_number_of_itemsets else 1)
        needs = (first * self.requirement_decrease_factor**done for done in tries)
        return list(dict.fromkeys(max(math.ceil(round(need, 9)), 1) for need in needs))

    def _too_many(self, fewest: int) -> PortwireError:
        return PortwireError(
            f"Too many sets: more than {self.max_number_of_itemsets:,} are in "
            f"{counted(fewest, 'row')} or more. Ask for more rows, or for fewer items in a set.",
            f"min_{self.min_requirement}",
            [Fix("Find pairs only", {"max_items_per_itemset": 2})]
            * (self.max_items_per_itemset != 2),
        )
