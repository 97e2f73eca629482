from __future__ import annotations

from typing import Literal

from portwire.operators.contract import (
    ORIGINAL,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnNames, parameter
from portwire.operators.text.filter_stopwords import StopLanguage, packaged_stop_words
from portwire.operators.text.reading import chosen_texts
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

PHRASES = (
    Column("phrase", ColumnType.TEXT),
    Column("count", ColumnType.INTEGER),
    Column("log-likelihood", ColumnType.REAL),
    Column("normalised PMI", ColumnType.REAL),
)


class FindPhrases(Operator):
    """Finds pairs of words that stand side by side far more often than by chance.

    It reads words of letters and digits in lower case, and no pair spans punctuation. Wire phr to
    the phr input of Process Documents to count each phrase as one word.
    """

    key = "find_phrases"
    title = "Find Phrases"
    example = "Among film reviews it finds special effects, low budget and new york."
    keywords = ("collocations", "bigrams", "multi-word", "association", "pmi", "log-likelihood")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (Port("phr", PortType.TABLE, "phrases"), ORIGINAL)

    columns: ColumnNames = parameter([], "With none, all text columns.")
    measure: Literal["log-likelihood", "normalised PMI"] = parameter(
        "log-likelihood",
        "The first favours common phrases, the second words that rarely stand apart.",
        label="Rank by",
    )
    min_log_likelihood: float = parameter(
        10.83,
        "Chance reaches 10.83 about once in a thousand pairs.",
        label="Least score",
        when={"measure": "log-likelihood"},
        ge=0,
    )
    min_pmi: float = parameter(
        0.5,
        "0 is chance, 1 is always together.",
        label="Least score",
        when={"measure": "normalised PMI"},
        ge=0,
        le=1,
    )
    min_count: int = parameter(3, label="Fewest occurrences", ge=1, le=10**9)
    most: int = parameter(200, label="Most phrases", ge=1, le=10**9)
    without_stop_words: bool = parameter(True, "Leaves out pairs such as 'of the'.")
    language: StopLanguage = parameter("English", when={"without_stop_words": True})

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        chosen_texts(inputs["exa"], self.columns, "columns")
        return {"phr": Schema(PHRASES), "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.operators.text.association import neighbours
        from portwire.operators.text.text_columns import TextColumns
        from portwire.ports.table import Table

        table = inputs["exa"]
        names = chosen_texts(table.schema, self.columns, "columns")
        pairs = neighbours(TextColumns(table, dict.fromkeys(names, 1.0)), self.min_count, context)
        is_stop = pairs.words.isin(packaged_stop_words(self.language)) & self.without_stop_words
        scores, least = pairs.log_likelihood, self.min_log_likelihood
        if self.measure == "normalised PMI":
            scores, least = pairs.normalised_pmi, self.min_pmi
        fits = (scores >= least) & (pairs.normalised_pmi > 0)
        kept = np.flatnonzero(fits & ~is_stop[pairs.first] & ~is_stop[pairs.second])
        kept = kept[np.lexsort((-pairs.counts[kept], -scores[kept]))[: self.most]]
        cells = (
            (pairs.words[pairs.first[kept]] + " " + pairs.words[pairs.second[kept]]).array,
            pd.array(pairs.counts[kept], dtype="Int64"),
            pairs.log_likelihood[kept],
            pairs.normalised_pmi[kept],
        )
        return {"phr": Table.of(dict(zip(PHRASES, cells, strict=True))), "ori": table}
