from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING, Literal

from portwire.operators.access.files import ENCODINGS, decode, read_bytes
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import InputFile, Words, parameter
from portwire.operators.text.step import DOCUMENTS
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.documents import Case


STOP_WORD = Column("stop word", ColumnType.TEXT)
StopLanguage = Literal[
    "English", "Arabic", "Armenian", "Basque", "Brazilian", "Bulgarian", "Catalan", "Chinese",
    "Czech", "Danish", "Dutch", "Finnish", "French", "Galician", "German", "Greek", "Hindi",
    "Hungarian", "Indonesian", "Irish", "Italian", "Japanese", "Korean", "Kurdish", "Latin",
    "Latvian", "Lithuanian", "Marathi", "Norwegian", "Persian", "Polish", "Portuguese", "Romanian",
    "Russian", "Slovak", "Slovenian", "Spanish", "Swedish", "Thai", "Turkish", "Ukrainian", "Urdu",
]  # fmt: skip


class FilterStopwords(Operator):
    """Removes very common words, such as 'the' and 'of'.

    The list comes from a language or from a file with one word on each line. You can add words
    and make exceptions; the lis port shows the list that results.
    """

    key = "filter_stopwords"
    title = "Filter Stopwords"
    example = "In English, 'the end of the road' becomes end, road."
    keywords = ("stop words", "stoplist", "common", "remove", "dictionary")
    presets = {"Filter Stopwords (Dictionary)": {"source": "file"}}
    inputs = (DOCUMENTS,)
    outputs = (DOCUMENTS, Port("lis", PortType.TABLE, "stop list"))
    in_model = "replayed"

    source: Literal["language", "file", "none"] = parameter(
        "language", "With none, only the added words are removed.", label="List from"
    )
    language: StopLanguage = parameter("English", when={"source": "language"})
    file: InputFile = parameter("", "One word on each line.", when={"source": "file"})
    encoding: str = parameter(
        "", "Left empty, it is found from the file.", suggestions=ENCODINGS, when={"source": "file"}
    )
    additional_words: Words = parameter([], "Removed as well.", label="Also remove")
    exceptions: Words = parameter([], "Kept although they are on the list.", label="Always keep")
    case_sensitive: bool = parameter(False, "On: 'The' stays if only 'the' is listed.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self._words(notes)
        return {"lis": Schema((STOP_WORD,))}

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd
        import pyarrow.compute as pc

        from portwire.ports.documents import normalised, strings
        from portwire.ports.table import Table

        listed = context.memo("words", lambda: self._words(context), owner=self)
        words = strings(listed)
        case: Case | None = None if self.case_sensitive else "lower"
        kept = inputs["doc"].keep_words(lambda w: pc.invert(pc.is_in(normalised(w, case), words)))
        outputs = {"doc": kept, "lis": Table.of({STOP_WORD: pd.array(words, dtype="str")})}
        if context.wants("mod"):  # a model holds the list itself
            return {**outputs, "mod": self._holding(listed).as_model()}
        return outputs

    def without_files(self, notes: Notes) -> Operator:
        return self._holding(self._words(notes)) if self.file else self

    def _holding(self, words: list[str]) -> Operator:
        return FilterStopwords(
            source="none", additional_words=words, case_sensitive=self.case_sensitive
        )

    def _words(self, notes: Notes) -> list[str]:
        listed: list[str] = []
        if self.source == "file":
            listed = decode(read_bytes(self.file), self.encoding, notes).splitlines()
        elif self.source == "language":
            listed = packaged_stop_words(self.language)
        return sorted(
            self._spelled([*listed, *self.additional_words]) - self._spelled(self.exceptions)
        )

    def _spelled(self, words: list[str]) -> set[str]:
        cased = words if self.case_sensitive else map(str.lower, words)
        return {unicodedata.normalize("NFC", word.strip()) for word in cased} - {""}


def packaged_stop_words(language: str) -> list[str]:
    from stopwords import get_stopwords

    words = get_stopwords({"Ukrainian": "ukranian"}.get(language, language.lower()))
    # Tokenize makes "don" and "t" of "don't".
    return [*words, *(piece for word in words if "'" in word for piece in word.split("'"))]
