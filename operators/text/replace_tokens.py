from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class Replacement(Parameters):
    word: str = parameter("")
    by: str = parameter("", "Left empty, the word is removed.")


class ReplaceTokens(DocumentStep):
    """Replaces whole tokens, so that spellings and synonyms count as one word.

    The rows apply from the top down, each to the result of those above it.
    """

    key = "replace_tokens"
    title = "Replace Tokens"
    example = "With colour replaced by color, 'colour, color' counts color twice."
    keywords = ("merge", "synonyms", "spelling", "thesaurus", "dictionary", "normalize")

    replacements: list[Replacement] = parameter([])
    case_sensitive: bool = parameter(False, "On: 'US' is not 'us'.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not self.replacements:
            notes.warn("Nothing is replaced yet. Add a row.", "replacements")
        return {}

    def apply(self, documents: Documents, context: Context) -> Documents:
        final: dict[str, str] = {}
        for row in reversed(self.replacements):
            by = unicodedata.normalize("NFC", row.by.strip())
            final[self._folded(row.word.strip())] = final.get(self._folded(by), by)
            final.pop("", None)
        return documents.map_words(lambda words: [final.get(self._folded(w), w) for w in words])

    def _folded(self, word: str) -> str:
        return unicodedata.normalize("NFC", word if self.case_sensitive else word.lower())
