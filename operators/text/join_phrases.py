from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.parameters import Words, parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class JoinPhrases(DocumentStep):
    """Makes one token of each phrase that you list, in place of its words.

    Write the phrases as the tokens are at this step, in lower case if they are. Where two overlap,
    the first wins, and then the longest. A table of phrases, such as Find Phrases makes, goes into
    the phr input of Process Documents instead.
    """

    key = "join_phrases"
    title = "Join Phrases"
    example = "With 'new york' listed, in, new, york becomes in, new_york."
    keywords = ("multi-word", "collocations", "compounds", "terms", "names")

    phrases: Words = parameter([])

    @property
    def sequences(self) -> list[list[str]]:
        return [unicodedata.normalize("NFC", phrase).split() for phrase in self.phrases]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not self.phrases:
            notes.warn("Nothing is joined yet. Type a phrase.", "phrases")
        return {}

    def apply(self, documents: Documents, context: Context) -> Documents:
        from portwire.operators.text.sequences import joined

        return joined(documents, self.sequences)[0]
