from __future__ import annotations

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
from portwire.operators.exploring.word_vectors import require_words, words_of
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema


class CompareWords(Operator):
    """Finds the words that set each group of rows apart from the other rows.

    It reads the word vectors of Process Documents. The log-likelihood (G²) says how sure a
    difference is: beyond ±3.84 is significant at 5% for one word, beyond ±15.13 at 0.01%. It is
    negative where the group uses the word less. The log ratio says how large the difference is:
    1 means twice as often, 2 four times.

    A word is listed for a group that uses it, or would by chance. Rows without a group or without
    words are left out.
    """

    key = "compare_words"
    title = "Compare Words"
    example = (
        "By Region, it may show that 'parking' is in 30% of the north's answers, 4% elsewhere."
    )
    keywords = ("keyness", "keywords", "distinctive", "log-likelihood", "groups", "enrichment")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, Port("cha", PortType.CHART, "chart"))

    attribute: ColumnName = parameter(
        "", "Left empty, the label, or else the topic or cluster.", label="Groups from"
    )
    count: Literal["rows", "occurrences"] = parameter(
        "rows",
        "Rows that hold the word can be told from any vectors. Occurrences need Term Occurrences, "
        "and suit long texts, and groups whose texts differ in length.",
    )
    period: Literal["year", "month", "day"] = parameter(
        "month", "If the column holds dates.", label="Group dates by", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        require_words(inputs["exa"])
        notes.guessed("attribute", self._grouping(inputs["exa"]).name)
        return {"exa": Schema(self._columns())}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.exploring.keyness import chart_of, compared, groups_of
        from portwire.ports.table import Table

        table, block = inputs["exa"], words_of(inputs["exa"])
        counts = block.matrix.sign() if self.count == "rows" else block.matrix
        if (counts.data % 1).any():
            raise PortwireError(
                "The vectors hold weights, not occurrences. In Process Documents, set Vectors to "
                "Term Occurrences; or count rows.",
                "count",
                [Fix("Count the rows that hold each word", {"count": "rows"})],
            )
        column = self._grouping(table.schema)
        groups = groups_of(table.series(column.name), column, self.period)
        cells = compared(counts, block.columns, groups, by_rows=self.count == "rows")
        result = Table.of(dict(zip(self._columns(), cells, strict=True)))
        return {"exa": result, "cha": chart_of(result, column.name)}

    def _grouping(self, schema: Schema) -> Column:
        if self.attribute:
            return Schema(schema.columns).require(self.attribute, "attribute")
        if column := schema.with_role("label") or schema.with_role("cluster"):
            return column
        nominal = [column.name for column in schema.regular if column.type is ColumnType.NOMINAL]
        raise PortwireError(
            "No groups to compare. Choose the column that holds them.",
            "attribute",
            [Fix(f"Compare by '{name}'", {"attribute": name}) for name in nominal[:3]],
        )

    def _columns(self) -> tuple[Column, ...]:
        counts = (self.count, f"{self.count} elsewhere")
        figures = ("share", "share elsewhere", "log-likelihood", "log ratio")
        return (
            Column("group", ColumnType.NOMINAL),
            Column("word", ColumnType.TEXT),
            *(Column(name, ColumnType.INTEGER) for name in counts),
            *(Column(name, ColumnType.REAL) for name in figures),
        )
