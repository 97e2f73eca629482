"""From the counts of words to their weights: term frequency × inverse document frequency."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from portwire.ports.table import Array

TermFrequency = Literal["count", "binary", "share of the document", "logarithm", "BM25"]
InverseFrequency = Literal["none", "ln(D/df)", "smoothed", "log10(D/(1+df))", "BM25"]
RowScaling = Literal["none", "length 1", "sum 1"]


@dataclass(frozen=True)
class Weighting:
    term_frequency: TermFrequency
    inverse_frequency: InverseFrequency
    row_scaling: RowScaling
    power: float = 1.0
    k1: float = 0.0
    b: float = 0.0

    @property
    def depends_on_other_rows(self) -> bool:
        uses_mean_length = self.term_frequency == "BM25" and self.k1 * self.b > 0
        return uses_mean_length or (self.inverse_frequency != "none" and self.power > 0)

    def term_frequencies(
        self, counts: Array, row_starts: Array, lengths: Array, mean_length: float
    ) -> Array:
        """For the entries of a sparse matrix, whose rows have these numbers of tokens."""
        import numpy as np

        match self.term_frequency:
            case "binary":
                return np.ones(len(counts))
            case "share of the document":
                return np.asarray(counts / np.repeat(lengths, np.diff(row_starts)))
            case "logarithm":
                # A column's weight can make a count so small that 1 + ln(count) is negative.
                return np.where(counts < 1, counts, 1 + np.log(counts))
            case "BM25":
                half_way = self.k1 * (1 - self.b + self.b * lengths / (mean_length or 1))
                return np.asarray(counts / (counts + np.repeat(half_way, np.diff(row_starts))))
        return counts

    def word_factors(self, in_documents: Array, documents: int) -> Array:
        import numpy as np

        match self.inverse_frequency:
            case "none":
                return np.ones(len(in_documents))
            case "ln(D/df)":
                factors = np.log(documents / in_documents)
            case "smoothed":
                factors = 1 + np.log((1 + documents) / (1 + in_documents))
            case "log10(D/(1+df))":
                factors = np.log10(documents / (1 + in_documents))
            case "BM25":
                factors = np.log1p((documents - in_documents + 0.5) / (in_documents + 0.5))
        # The sign stays, or a square would reward the words that stand in every document.
        signs = np.where((factors < 0) & (self.power > 0), -1, 1)
        return np.asarray(signs * np.abs(factors) ** self.power)


NAMED = {
    "TF-IDF": Weighting("count", "ln(D/df)", "length 1"),
    "Term Frequency": Weighting("count", "none", "length 1"),
    "Term Occurrences": Weighting("count", "none", "none"),
    "Binary Term Occurrences": Weighting("binary", "none", "none"),
}
