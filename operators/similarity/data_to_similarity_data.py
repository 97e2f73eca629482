from typing import Literal

from portwire.operators.contract import WHOLE_TABLE_IN, Context, Notes, Schemas, Values
from portwire.operators.parameters import ColumnNames, parameter
from portwire.operators.similarity.choice import COSINE, JACCARD, ChoosesMeasure
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

SIDES: tuple[Literal["first"], Literal["second"]] = ("first", "second")


class DataToSimilarityData(ChoosesMeasure):
    """Compares every row with every other, and gives a row for each pair.

    FIRST_ID and SECOND_ID hold the id column's values, or row numbers if there is none. Pairs
    are computed as they are needed, so the table may be far larger than memory.
    """

    key = "data_to_similarity_data"
    title = "Data to Similarity Data"
    example = (
        "After Process Documents, choose numerical measures and cosine. 25 rows give 625 pairs, "
        "with scores from 0 to 1."
    )
    keywords = ("distance", "pairs", "cosine", "jaccard", "nearest neighbours", "duplicates")
    presets = {
        "Cosine Similarity": COSINE,
        "Jaccard Similarity": JACCARD,
        "Nearest Neighbours": {**COSINE, "only_top_k": True, "self_pairs": False},
    }
    inputs = (WHOLE_TABLE_IN,)
    outputs = (Port("sim", PortType.TABLE, "similarity example set"),)

    self_pairs: bool = parameter(
        True, "Off: no row is paired with itself.", label="Pair each row with itself"
    )
    each_pair_once: bool = parameter(False, "Of (a, b) and (b, a), keep the first.")
    only_top_k: bool = parameter(False, "Nearest first.", label="Only each row's nearest")
    k: int = parameter(10, label="How many", when={"only_top_k": True}, ge=1)
    carry_columns: ColumnNames = parameter(
        [], "Each comes out twice, as FIRST_ and SECOND_ with its name.", label="Carry along"
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_fit(inputs["exa"], notes)
        return {"sim": Schema(tuple(self._columns(inputs["exa"])))}

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        from portwire.operators.similarity.all_pairs import AllPairs
        from portwire.operators.similarity.measures import scorer
        from portwire.operators.similarity.nearest import nearest_pairs
        from portwire.ports.pair_table import Carried, Layout, PairTable

        table = inputs["exa"]
        if not len(table):
            raise PortwireError("Its input has no rows to compare. Check the operators before it.")
        row_numbers = pd.Series(range(1, len(table) + 1), dtype="Int64")
        columns = self._columns(table.schema)
        carried = {
            column.name: Carried(origin[0], table.series(origin[1]) if origin[1] else row_numbers)
            for column, origin in columns.items()
            if origin
        }
        wanted = scorer(self, table), self.self_pairs, self.each_pair_once
        import numpy as np

        pairs = (
            nearest_pairs(
                wanted[0],
                None if self.self_pairs else np.arange(len(table)),
                self.each_pair_once,
                self.k,
                context,
            )
            if self.only_top_k
            else AllPairs(*wanted)
        )
        pairs.batch_rows(0, 0, 1)  # loads the kernels now, so that the first page is quick too
        measure = self.model_dump(include=set(ChoosesMeasure.model_fields))
        return {"sim": PairTable(table, measure, pairs, Layout(Schema(tuple(columns)), carried))}

    def _columns(
        self, source: Schema
    ) -> dict[Column, tuple[Literal["first", "second"], str] | None]:
        """Each output column, with the side and the source column that it shows."""
        columns: dict[Column, tuple[Literal["first", "second"], str] | None] = {}

        def carry(column: Column, suffix: str) -> None:
            for side in SIDES:
                name = unused_name(f"{side.upper()}_{suffix}", [taken.name for taken in columns])
                columns[Column(name, column.type, two_valued=column.two_valued)] = side, column.name

        carry(source.with_role("id") or Column("", ColumnType.INTEGER), "ID")
        columns[Column("SIMILARITY" if self.is_similarity else "DISTANCE", ColumnType.REAL)] = None
        for name in dict.fromkeys(self.carry_columns):
            carry(source.require(name, "carry_columns"), name)
        return columns
