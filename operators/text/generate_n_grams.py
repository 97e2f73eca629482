from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context
from portwire.operators.parameters import parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents

CHARACTERS = {"unit": "characters"}


class GenerateNGrams(DocumentStep):
    """Adds runs of neighbouring tokens, such as 'new_york', or splits tokens into pieces.

    Runs of terms bridge tokens that were removed earlier, but not two text columns. Runs of
    characters match names and short titles in spite of typing errors.
    """

    key = "generate_n_grams"
    title = "Generate n-Grams"
    example = "new, york, city becomes new, new_york, york, york_city, city."
    keywords = ("bigrams", "trigrams", "phrases", "ngrams", "shingles", "characters")
    presets = {
        "Generate n-Grams (Characters)": CHARACTERS,
        "Generate n-Grams (Names and Titles)": {
            **CHARACTERS,
            "length": 2,
            "up_to_length": 4,
            "word_edges": True,
        },
    }

    unit: Literal["terms", "characters"] = parameter("terms", label="Made of")
    max_length: int = parameter(
        2, "Single tokens stay.", label="Longest run", when={"unit": "terms"}, ge=1, le=20
    )
    length: int = parameter(3, "Shorter tokens stay whole.", when=CHARACTERS, ge=1, le=100)
    up_to_length: int = parameter(
        0, "If greater, all the lengths between count too.", when=CHARACTERS, ge=0, le=100
    )
    word_edges: bool = parameter(
        False, "Puts _ around each token, so that its start and end tell.", when=CHARACTERS
    )
    keep_terms: bool = parameter(False, "Keep each token too.", when=CHARACTERS)

    @property
    def lengths(self) -> range:
        return range(self.length, max(self.length, self.up_to_length) + 1)

    def apply(self, documents: Documents, context: Context) -> Documents:
        from portwire.operators.text.character_grams import character_grams
        from portwire.operators.text.n_grams import term_grams

        if self.unit == "terms":
            return term_grams(documents, self.max_length)
        return character_grams(documents, self.lengths, self.word_edges, self.keep_terms)
