from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context
from portwire.operators.parameters import parameter
from portwire.operators.text.languages import CODES
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents

LemmaLanguage = Literal[
    "English", "Albanian", "Ancient Greek", "Arabic", "Armenian", "Asturian", "Bulgarian",
    "Catalan", "Czech", "Danish", "Dutch", "Esperanto", "Estonian", "Finnish", "French",
    "Galician", "Georgian", "German", "Greek", "Hebrew", "Hindi", "Hungarian", "Icelandic",
    "Indonesian", "Irish", "Italian", "Latin", "Latvian", "Lithuanian", "Luxembourgish",
    "Macedonian", "Malay", "Malayalam", "Manx", "Middle English", "Northern Sami", "Norwegian",
    "Norwegian Nynorsk", "Persian", "Polish", "Portuguese", "Romanian", "Russian",
    "Scottish Gaelic", "Serbo-Croatian", "Slovak", "Slovenian", "Spanish", "Swahili", "Swedish",
    "Tagalog", "Turkish", "Ukrainian", "Welsh",
]  # fmt: skip


class Lemmatize(DocumentStep):
    """Replaces each word by its dictionary form, which unlike a stem is a real word.

    It looks at one word at a time, so 'saw' the tool and 'saw' the verb get the same lemma. A word
    in lower case stays in lower case.
    """

    key = "lemmatize"
    title = "Lemmatize"
    example = "mice, were, running becomes mouse, be, run."
    keywords = ("lemma", "lemmatization", "base form", "dictionary form", "inflection")

    language: LemmaLanguage = parameter("English")

    def apply(self, documents: Documents, context: Context) -> Documents:
        from simplemma import Lemmatizer

        # Norwegian's dictionary is that of Bokmål.
        code = "nb" if self.language == "Norwegian" else CODES[self.language]
        lemmatizer = Lemmatizer(cache_max_size=0)  # each word comes once
        context.memo(code, lambda: lemmatizer.lemmatize("a", code))  # one thread loads it

        def lemma(word: str) -> str:
            found = lemmatizer.lemmatize(word, code) if word.strip() else word
            return found.lower() if word.islower() else found

        return documents.map_words(lambda words: map(lemma, words))
