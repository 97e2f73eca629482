from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.parameters import parameter
from portwire.operators.patterns import compiled
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class Tokenize(DocumentStep):
    """Splits text into tokens.

    'Non letters' keeps runs of letters, of any script, with their accents and vowel signs.
    Digits, apostrophes and underscores split. 'Letters and digits' keeps mp3 and 2024 too.
    'Technical terms' also keeps c#, c++, .net, utf-8, node.js, max_size and 3.2.1 whole.
    """

    key = "tokenize"
    title = "Tokenize"
    example = "\"It's 5 o'clock\" becomes It, s, o, clock."
    keywords = ("split", "words", "tokens", "sentences", "digits", "code", "versions")

    mode: Literal[
        "non letters",
        "letters and digits",
        "technical terms",
        "specify characters",
        "regular expression",
        "linguistic sentences",
        "linguistic tokens",
    ] = parameter("non letters", "Where the text is split.")
    characters: str = parameter(
        ".:", "Each of them splits.", when={"mode": "specify characters"}, min_length=1
    )
    expression: str = parameter(
        r"\s+", "Its matches split.", when={"mode": "regular expression"}, min_length=1
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        compiled(self.expression, "expression")
        return {}

    def apply(self, documents: Documents, context: Context) -> Documents:
        from portwire.operators.text import splitting

        match self.mode:
            case "non letters" | "letters and digits" | "technical terms":
                return splitting.at_non_letters(documents, self.mode)
            case "specify characters":
                return splitting.at_characters(documents, self.characters)
            case "regular expression":
                return splitting.at_matches(documents, compiled(self.expression, "expression"))
        return splitting.linguistically(documents, words=self.mode == "linguistic tokens")
