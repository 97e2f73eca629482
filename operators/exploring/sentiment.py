from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.parameters import parameter
from portwire.operators.table_step import RowWiseStep
from portwire.operators.text.raw_text import ReadsRawText
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table

CLASSES = ("negative", "neutral", "positive")


class Sentiment(RowWiseStep, ReadsRawText):
    """Rates English text from −1, most negative, to 1, most positive. It needs no training.

    It uses VADER's word list and rules (Hutto and Gilbert, 2014) on the text as it was written, so
    negation, 'very', 'but', capitals, exclamation marks and emoji count. VADER was made for short,
    informal text; with labelled rows, a trained model does much better. An empty text gets no
    rating. Other languages mostly come out neutral: use Score by Dictionary for them.
    """

    key = "sentiment"
    title = "Sentiment"
    example = "'The staff were helpful' is positive, and 'The staff were not helpful' negative."
    keywords = ("vader", "opinion", "polarity", "positive", "negative", "tone", "extract sentiment")

    neutral_within: float = parameter(
        0.05, "A score nearer to 0 than this is neutral.", label="Neutral within", ge=0, le=1
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd

        from portwire.operators.exploring.vader import scores_of

        scores = scores_of(table.frame[self.text_column(table.schema).name], runner)
        signs = np.where(abs(scores) < self.neutral_within, 0, np.sign(scores))
        codes = np.nan_to_num(signs + 1, nan=-1).astype(int)
        classes = pd.Categorical.from_codes(codes, pd.Index(CLASSES, dtype="str"))
        name = unused_name("sentiment", table.schema.names)
        score = Column(unused_name(f"{name} score", table.schema.names), ColumnType.REAL)
        return table.with_columns({Column(name, ColumnType.NOMINAL): classes, score: scores})
