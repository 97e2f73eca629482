from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context
from portwire.operators.parameters import parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class GenerateNGrams(DocumentStep):
    """Adds runs of neighbouring tokens, such as 'new_york', or splits tokens into pieces.

    Runs of terms bridge tokens that were removed earlier, but not two text columns.
    """

    key = "generate_n_grams"
    title = "Generate n-Grams"
    example = "new, york, city becomes new, new_york, york, york_city, city."
    keywords = ("bigrams", "trigrams", "phrases", "ngrams", "shingles", "characters")
    presets = {"Generate n-Grams (Characters)": {"unit": "characters"}}

    unit: Literal["terms", "characters"] = parameter("terms", label="Made of")
    max_length: int = parameter(
        2, "Single tokens stay.", label="Longest run", when={"unit": "terms"}, ge=1, le=20
    )
    length: int = parameter(3, "Shorter tokens stay whole.", when={"unit": "characters"}, ge=1)
    keep_terms: bool = parameter(False, "Keep each token too.", when={"unit": "characters"})

    def apply(self, documents: Documents, context: Context) -> Documents:
        from portwire.operators.text.n_grams import character_grams, term_grams

        if self.unit == "terms":
            return term_grams(documents, self.max_length)
        return character_grams(documents, self.length, self.keep_terms)
