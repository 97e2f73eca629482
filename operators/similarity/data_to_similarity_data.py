from portwire.operators.contract import WHOLE_TABLE_IN, Context, Notes, Schemas, Values
from portwire.operators.parameters import ColumnName, ColumnNames, parameter
from portwire.operators.similarity.choice import COSINE, JACCARD, SET_JACCARD, ComparesRows
from portwire.operators.similarity.pair_columns import (
    PAIRS_OUT,
    SIDES,
    Origins,
    laid_out,
    pair_columns,
)
from portwire.ports.errors import PortwireError
from portwire.ports.schema import METADATA, REGULAR, Schema


class DataToSimilarityData(ComparesRows):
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
        "Jaccard Similarity of Sets": SET_JACCARD,
        "Nearest Neighbours": {**COSINE, "only_top_k": True, "self_pairs": False},
    }
    inputs = (WHOLE_TABLE_IN,)
    outputs = (PAIRS_OUT,)

    self_pairs: bool = parameter(
        True, "Off: no row is paired with itself.", label="Pair each row with itself"
    )
    each_pair_once: bool = parameter(False, "Of (a, b) and (b, a), keep the first.")
    only_top_k: bool = parameter(False, "Nearest first.", label="Only each row's nearest")
    k: int = parameter(10, label="How many", when={"only_top_k": True}, ge=1)
    group_column: ColumnName = parameter(
        "",
        "Rows with the same value here are not each other's nearest. It is not compared.",
        label="Outside its own",
        when={"only_top_k": True},
    )
    carry_columns: ColumnNames = parameter(
        [], "Each comes out twice, as FIRST_ and SECOND_ with its name.", label="Carry along"
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_fit(schema := self.compared(inputs["exa"]), notes)
        return {"sim": Schema(tuple(self._columns(schema)))}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.similarity.all_pairs import AllPairs
        from portwire.operators.similarity.groups import left_out
        from portwire.operators.similarity.measures import scorer
        from portwire.operators.similarity.nearest import nearest_pairs
        from portwire.ports.pair_table import Comparison, PairTable
        from portwire.ports.pairs import PairSource

        table = inputs["exa"]
        if not len(table):
            raise PortwireError("Its input has no rows to compare. Check the operators before it.")
        if (schema := self.compared(table.schema)) != table.schema:
            table = table.with_schema(schema)
        comparison = Comparison(table, None, self.measure_parameters, once=self.each_pair_once)
        pairs: PairSource
        if self.only_top_k:
            groups = left_out(comparison, self.self_pairs, self.group_column)
            pairs = nearest_pairs(scorer(self, table), groups, comparison.once, self.k, context)
        else:
            pairs = AllPairs(scorer(self, table), self.self_pairs, comparison.once)
        pairs.batch_rows(0, 0, 1)  # loads the kernels now, so that the first page is quick too
        return {"sim": PairTable(comparison, pairs, laid_out(self._columns(schema), comparison))}

    def compared(self, source: Schema) -> Schema:
        source = super().compared(source)
        if not (self.only_top_k and self.group_column):
            return source
        group = Schema(source.columns).require(self.group_column, "group_column")
        return source.assigning(group.name, METADATA) if group.role == REGULAR else source

    def _columns(self, source: Schema) -> Origins:
        columns = [source.require(name, "carry_columns") for name in self.carry_columns]
        carried = [(side, column) for column in columns for side in SIDES]
        return pair_columns(source, source, self.is_similarity, carried)
