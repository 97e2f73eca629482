from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context
from portwire.operators.parameters import parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from collections.abc import Callable

    from portwire.ports.documents import Documents


SnowballLanguage = Literal[
    "English", "Arabic", "Armenian", "Basque", "Catalan", "Czech", "Danish", "Dutch",
    "Dutch Porter", "Esperanto", "Estonian", "Finnish", "French", "German", "Greek", "Hindi",
    "Hungarian", "Indonesian", "Irish", "Italian", "Lithuanian", "Nepali", "Norwegian", "Persian",
    "Polish", "Porter", "Portuguese", "Romanian", "Russian", "Serbian", "Sesotho", "Spanish",
    "Swedish", "Tamil", "Turkish", "Yiddish",
]  # fmt: skip


class Stem(DocumentStep):
    """Cuts words to their stems, so that 'connected' and 'connection' count as one.

    Stemmers expect lower case, so put Transform Cases before it.
    """

    key = "stem"
    title = "Stem"
    example = "connected, connecting and connections all become connect."
    keywords = ("stemming", "snowball", "porter", "root", "inflection")
    presets = {
        "Stem (Porter)": {"algorithm": "Porter"},
        "Stem (Snowball)": {"algorithm": "Snowball"},
    }

    algorithm: Literal["Snowball", "Porter"] = parameter(
        "Snowball", "Porter is the original algorithm, for English."
    )
    language: SnowballLanguage = parameter("English", when={"algorithm": "Snowball"})

    def apply(self, documents: Documents, context: Context) -> Documents:
        if self.algorithm == "Porter":
            stem = context.memo("porter", _porter)
            return documents.stemmed(lambda words: map(stem, words))
        import Stemmer

        # Each word comes once, so the stemmer's own cache would only cost time.
        stemmer = Stemmer.Stemmer(self.language.lower().replace(" ", "_"), 0)
        return documents.stemmed(stemmer.stemWords)


def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return cache(PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem)
