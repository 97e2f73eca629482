from __future__ import annotations

from portwire.operators.contract import WHOLE_TABLE_IN, Context, Notes, Operator, Schemas, Values
from portwire.operators.fixes import ADD_PROCESS_DOCUMENTS
from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.text.reading import WORDS_MODEL, row_column, row_names
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

KEYWORDS = (
    Column("rank", ColumnType.INTEGER),
    Column("word", ColumnType.NOMINAL),
    Column("score", ColumnType.REAL),
)


class ExtractKeywords(Operator):
    """Lists each document's heaviest words, and draws them as bars and as word clouds.

    The scores are the weights that Process Documents gave. To count words or to leave out those
    of the title, it needs that operator's model at mod: the title then goes through the same
    steps, so 'Tables' also rules out the stem 'tabl'. Ties go by the alphabet.
    """

    key = "extract_keywords"
    title = "Extract Keywords"
    example = "After TF-IDF, an article on hash tables gives hash, table, hashing, load and bucket."
    keywords = ("top words", "key terms", "important words", "tf-idf", "word cloud", "summary")
    inputs = (WHOLE_TABLE_IN, WORDS_MODEL)
    outputs = (
        Port("key", PortType.TABLE, "keywords"),
        Port("bar", PortType.CHART, "bars"),
        Port("clo", PortType.CHART, "word clouds"),
    )

    k: int = parameter(5, label="Keywords a document", ge=1, le=10**6)
    title_column: ColumnName = parameter(
        "", "Names the documents. Left empty, the id or the row number does.", label="Title"
    )
    without_title_words: bool = parameter(False, label="Leave out the title's words")
    among_most_frequent: int = parameter(
        0, "Only so many of a document's commonest words compete. 0: all do.", ge=0, le=10**9
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        if not schema.blocks:
            fixes = [ADD_PROCESS_DOCUMENTS]
            raise PortwireError("No word vectors. Put Process Documents before it.", fixes=fixes)
        if self.title_column or self.without_title_words:
            Schema(schema.columns).require(self.title_column, "title_column")
        for name in ("without_title_words", "among_most_frequent"):
            if getattr(self, name) and "mod" not in inputs:
                raise PortwireError(
                    "This needs the text steps. Wire the mod of Process Documents to mod.", name
                )
        return {"key": Schema((row_column(schema, KEYWORDS, self.title_column), *KEYWORDS))}

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        from portwire.operators.text.keywords import best, candidates, charts
        from portwire.ports.table import Table, nominal

        table = inputs["exa"]
        scores, words = candidates(table, inputs.get("mod"), self, context)
        rows, ranks, entries = best(scores, self.k)
        cells = (
            pd.array(ranks + 1, dtype="Int64"),
            nominal(words[scores.indices[entries]]),
            scores.data[entries],
        )
        names = {
            row_column(table.schema, KEYWORDS, self.title_column): row_names(
                table, rows, self.title_column
            )
        }
        listed = Table.of(names | dict(zip(KEYWORDS, cells, strict=True)))
        bars, clouds = charts(table, scores, words, self)
        return {"key": listed, "bar": bars, "clo": clouds}
