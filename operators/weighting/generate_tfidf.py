from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import MODEL, ORIGINAL, TABLE_OUT, Context, Values
from portwire.operators.parameters import parameter
from portwire.operators.table_step import TableStep
from portwire.ports.runner import Runner
from portwire.ports.schema import ColumnType

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class GenerateTfidf(TableStep):
    """Turns counts that you already have, in numeric columns or words, into TF-IDF.

    Each count is multiplied by ln(N/df), where df of the N rows have a count above 0. For texts,
    Process Documents does this by itself.
    """

    key = "generate_tfidf"
    title = "Generate TF-IDF"
    example = "A product that every customer has bought gets the weight 0."
    keywords = ("tfidf", "inverse document frequency", "counts", "term frequency")
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    in_model = "replayed"

    calculate_term_frequencies: bool = parameter(
        True, "Each count is first divided by its row's sum.", label="Use shares of the row"
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def apply(self, table: Table, runner: Runner) -> Table:
        return self._weighed(table, _fitted(table))

    def run(self, inputs: Values, context: Context) -> Values:
        table, fitted = inputs["exa"], _fitted(inputs["exa"])
        return {"exa": self._weighed(table, fitted), "ori": table, "mod": self.as_model(fitted)}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        return self._weighed(value, step.fitted)

    def _weighed(self, table: Table, fitted: Mapping[str, Any]) -> Table:
        import numpy as np

        from portwire.operators.learning.features import aligned, numbers_of
        from portwire.operators.replaying import require_columns

        require_columns(table.schema, (column.name for column in fitted["numeric"]))
        numbers = numbers_of(table, fitted["numeric"])
        blocks = {name: aligned(table, name, words) for name, words in fitted["words"].items()}
        sums = np.nansum(numbers, axis=1) + sum(b.matrix.sum(axis=1) for b in blocks.values())
        scales = np.ones((len(table), 1))
        if self.calculate_term_frequencies:
            scales[:, 0] = 1 / np.where(sums == 0, np.inf, sums)
        for name, block in blocks.items():
            matrix = (block.matrix * scales * fitted["word factors"][name]).tocsr()
            matrix.eliminate_zeros()
            blocks[name] = replace(block, matrix=matrix)
        columns = (replace(column, type=ColumnType.REAL) for column in fitted["numeric"])
        weighed = dict(zip(columns, (numbers * scales * fitted["factors"]).T, strict=True))
        table = table.with_changed(weighed)
        return table.with_blocks(blocks.get(block.name, block) for block in table.blocks)


def _fitted(table: Table) -> dict[str, Any]:
    import numpy as np

    from portwire.operators.learning.features import numbers_of

    def factors(counts: Any) -> Any:
        holders = (counts > 0).sum(axis=0)
        return np.log(max(len(table), 1) / np.maximum(holders, 1)) * (holders > 0)

    numeric = tuple(column for column in table.schema.regular if column.type.is_number)
    return {
        "numeric": numeric,
        "factors": factors(numbers_of(table, numeric)),
        "words": {block.name: block.columns for block in table.blocks},
        "word factors": {block.name: factors(block.matrix) for block in table.blocks},
    }
