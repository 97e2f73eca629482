from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.access.files import decode, read_bytes
from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.parameters import InputFile, Parameters, parameter
from portwire.operators.patterns import compiled, replaced
from portwire.operators.text.step import DocumentStep
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class PatternReplacement(Parameters):
    pattern: str = parameter("", min_length=1)
    by: str = parameter("", "$1 stands for the first group.")


class ReplacePatterns(DocumentStep):
    """Replaces the matches of regular expressions: in the text before Tokenize, else in each token.

    The rows apply from the top down. A stem dictionary is a file with lines such as
    `weekday: .*day sabbath`: a token that matches a pattern as a whole becomes the word before the
    colon, and the first such line wins.
    """

    key = "replace_patterns"
    title = "Replace Patterns"
    example = "With `https?://\\S+` replaced by URL, all links count as one word."
    keywords = ("regex", "regular expression", "replace tokens", "mask", "urls", "numbers")
    presets = {"Stem (Dictionary)": {"source": "stem dictionary"}}

    source: Literal["list", "stem dictionary"] = parameter("list", label="Patterns from")
    replacements: list[PatternReplacement] = parameter([], when={"source": "list"})
    whole_tokens: bool = parameter(
        False,
        "On: the first pattern that matches a whole token replaces it, by plain text.",
        when={"source": "list"},
    )
    file: InputFile = parameter("", when={"source": "stem dictionary"})

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        rows = self.without_files(notes).replacements
        for row in rows:
            compiled(row.pattern, "replacements" if self.source == "list" else "file")
        if not rows:
            notes.warn("Nothing is replaced yet. Add a pattern.")
        return {}

    def run(self, inputs: Values, context: Context) -> Values:
        listed = context.memo("listed", lambda: self.without_files(context), owner=self)
        return {"doc": listed.apply(inputs["doc"], context), "mod": listed.as_model()}

    def apply(self, documents: Documents, context: Context) -> Documents:
        return documents.map_words(self._wholly if self.whole_tokens else self._partly)

    def _partly(self, words: list[str]) -> list[str]:
        import pandas as pd

        values = pd.Series(words, dtype="str")
        for row in self.replacements:
            values = replaced(values, row.pattern, row.by, "replacements")
        return values.tolist()

    def _wholly(self, words: list[str]) -> list[str]:
        tests = [(compiled(r.pattern, "replacements").fullmatch, r.by) for r in self.replacements]
        return [next((by for matches, by in tests if matches(word)), word) for word in words]

    def without_files(self, notes: Notes) -> ReplacePatterns:
        """With the file's patterns as its own, so that a model needs no file."""
        if self.source == "list":
            return self
        rows = []
        for number, line in enumerate(decode(read_bytes(self.file), "", notes).splitlines(), 1):
            stem, colon, patterns = line.partition(":")
            if line.strip() and not colon:
                message = f"Line {number} has no colon. Write it as 'stem: pattern pattern'."
                raise PortwireError(message, "file")
            rows += [PatternReplacement(pattern=own, by=stem.strip()) for own in patterns.split()]
        return ReplacePatterns(replacements=rows, whole_tokens=True)
