from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.fits import fitted_apart
from portwire.operators.parameters import ColumnNames, Parameters, SecondColumnName, parameter
from portwire.operators.similarity.choice import COSINE, ComparesRows
from portwire.operators.similarity.pair_columns import (
    PAIRS_OUT,
    Origins,
    Side,
    laid_out,
    pair_columns,
)
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, Schema

if TYPE_CHECKING:
    from portwire.ports.block import Block
    from portwire.ports.table import Table

SEARCH = {**COSINE, "numerical_measure": "InnerProductSimilarity", "only_top_k": True}


class ReferenceColumn(Parameters):
    column: SecondColumnName = parameter("")


class CrossDistances(ComparesRows):
    """Compares each row of one table with each row of another, to search or to link records.

    FIRST_ID is the request and SECOND_ID the reference. Columns are matched by name, nominal
    values by their text, and words by the word. Pairs are computed as they are needed.

    So that both sides weigh words alike, wire the references' word list into the requests'
    Process Documents. To rank by BM25, weigh the references by BM25, only count the requests'
    words, and choose the inner product.
    """

    key = "cross_distances"
    title = "Cross Distances"
    example = "3 questions at req and 1,000 answers at ref give 3,000 pairs, or each one's best 10."
    keywords = ("search", "query", "record linkage", "match", "lookup", "retrieval", "bm25")
    presets = {"Link Records": {**COSINE, "only_top_k": True, "k": 1}, "Search": SEARCH}
    inputs = (
        Port("req", PortType.TABLE, "request set"),
        Port("ref", PortType.TABLE, "reference set"),
    )
    outputs = (PAIRS_OUT,)

    only_top_k: bool = parameter(False, "Nearest first.", label="Only each request's nearest")
    k: int = parameter(10, label="How many", when={"only_top_k": True}, ge=1)
    carry_request: ColumnNames = parameter(
        [], "Each comes out as FIRST_ with its name.", label="Carry from requests"
    )
    carry_reference: list[ReferenceColumn] = parameter(
        [], "Each comes out as SECOND_ with its name.", label="Carry from references"
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        inputs = {port: self.compared(schema) for port, schema in inputs.items()}
        self.require_same_columns(inputs["req"], inputs["ref"])
        self.require_types(inputs["req"])
        self.require_fit(inputs["ref"], notes)
        return {"sim": Schema(tuple(self._columns(inputs["req"], inputs["ref"])))}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.similarity.all_pairs import AllPairs
        from portwire.operators.similarity.measures import scorer
        from portwire.operators.similarity.nearest import nearest_pairs
        from portwire.ports.pair_table import Comparison, PairTable

        for port in ("req", "ref"):
            if not len(inputs[port]):
                raise PortwireError(
                    f"Its input {port} has no rows to compare. Check the operators before it."
                )
        requests, references = (
            inputs[port].with_schema(self.compared(inputs[port].schema)) for port in ("req", "ref")
        )
        _require_same_fit(requests, references)
        if self.measure_types != "SetMeasures" and _weighed_apart(requests, references):
            context.warn(
                "The two sides have different word lists, so a word may weigh differently in "
                "each. Wire wor of the references' Process Documents into the requests' one."
            )
        found = scorer(self, requests, references)
        pairs = (
            nearest_pairs(found, None, False, self.k, context)
            if self.only_top_k
            else AllPairs(found, True, False)
        )
        pairs.batch_rows(0, 0, 1)  # loads the kernels now, so that the first page is quick too
        comparison = Comparison(requests, references, self.measure_parameters)
        layout = laid_out(self._columns(requests.schema, references.schema), comparison)
        return {"sim": PairTable(comparison, pairs, layout)}

    def _columns(self, requests: Schema, references: Schema) -> Origins:
        carried: list[tuple[Side, Column]] = [
            ("first", requests.require(name, "carry_request")) for name in self.carry_request
        ]
        for row in self.carry_reference:
            carried.append(("second", references.require(row.column, "carry_reference")))
        return pair_columns(requests, references, self.is_similarity, carried)


def _require_same_fit(requests: Table, references: Table) -> None:
    if apart := fitted_apart([requests, references]):
        raise PortwireError(
            f"Fitted apart: {quoted(apart, 3)} means something else on each side. Fit on the "
            "references alone, and wire that mod to an Apply Model for the requests."
        )


def _weighed_apart(requests: Table, references: Table) -> bool:
    """Counts mean the same with any word list; other weights may not."""
    own = {block.name: block for block in requests.blocks}
    return any(
        not (own[block.name].columns.equals(block.columns) or _holds_counts(own[block.name]))
        for block in references.blocks
    )


def _holds_counts(block: Block) -> bool:
    return bool(block.matrix.nnz) and not (block.matrix.data % 1).any()
