from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.operators.patterns import compiled
from portwire.operators.text.step import DocumentStep
from portwire.ports.errors import Fix

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class Tokenize(DocumentStep):
    """Splits text into tokens.

    'Words' keeps runs of letters, of any script, with their accents and vowel signs. Digits,
    apostrophes and underscores split. 'Letters and digits' keeps mp3 and 2024 too. 'Technical
    terms' also keeps c#, c++, .net, utf-8, node.js, max_size and 3.2.1 whole. All three find the
    words of Chinese, Japanese and Thai, which no spaces part, by ICU's dictionaries. 'Non letters'
    leaves such runs whole, as RapidMiner does. 'Word breaks' follows Unicode's rules throughout.
    """

    key = "tokenize"
    title = "Tokenize"
    version = 3
    example = "\"It's 5 o'clock\" becomes It, s, o, clock."
    keywords = (
        "split",
        "words",
        "tokens",
        "sentences",
        "digits",
        "code",
        "versions",
        "chinese",
        "japanese",
        "thai",
    )

    mode: Literal[
        "words",
        "letters and digits",
        "technical terms",
        "non letters",
        "word breaks",
        "specify characters",
        "regular expression",
        "linguistic sentences",
        "linguistic tokens",
    ] = parameter("words", "Where the text is split.")
    characters: str = parameter(
        ".:", "Each of them splits.", when={"mode": "specify characters"}, min_length=1
    )
    expression: str = parameter(
        r"\s+", "Its matches split.", when={"mode": "regular expression"}, min_length=1
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        compiled(self.expression, "expression")
        return {}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.text.splitting import has_unspaced_text

        tokens = self.apply(inputs["doc"], context)
        size = inputs["doc"].vocabulary.nbytes
        if self.mode == "non letters" and has_unspaced_text(tokens.vocabulary, size):
            context.warn(
                "Some text has no spaces between its words, as in Chinese, Japanese or Thai, so "
                "whole clauses become one token. Split it at word breaks.",
                "mode",
                [Fix("Split at word breaks", {"mode": "words"})],
            )
        return {"doc": tokens}

    def apply(self, documents: Documents, context: Context) -> Documents:
        from portwire.operators.text import splitting
        from portwire.operators.text.sentences import sentences

        match self.mode:
            case "words":
                return splitting.into_words(documents)
            case "letters and digits" | "technical terms":
                return splitting.into_words(documents, self.mode)
            case "non letters":
                return splitting.at_non_letters(documents)
            case "word breaks":
                return splitting.at_word_breaks(documents)
            case "specify characters":
                return splitting.at_characters(documents, self.characters)
            case "regular expression":
                return splitting.at_matches(documents, compiled(self.expression, "expression"))
            case "linguistic sentences":
                return splitting.split_each(documents, sentences)
        return splitting.into_words_and_punctuation(documents)
