from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.parameters import parameter
from portwire.operators.patterns import compiled
from portwire.operators.text.step import DocumentStep
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from collections.abc import Callable

    from portwire.ports.documents import Documents


BY_LENGTH = {"condition": "length"}
BY_TEXT = {"condition": ("equals", "contains")}
BY_PATTERN = {"condition": ("matches", "contains match")}


class FilterTokens(DocumentStep):
    """Keeps the tokens of a certain length or content, and removes the others."""

    key = "filter_tokens"
    title = "Filter Tokens"
    example = "With 4 to 25 characters, 'a very big house' becomes very, house."
    keywords = ("length", "short", "long", "content", "remove", "pattern", "regex")
    presets = {
        "Filter Tokens (by Length)": {"condition": "length"},
        "Filter Tokens (by Content)": {"condition": "contains"},
    }

    condition: Literal["length", "equals", "contains", "matches", "contains match"] = parameter(
        "length", "'Matches' tests the whole token.", label="Keep by"
    )
    min_chars: int = parameter(4, label="Fewest characters", when=BY_LENGTH, ge=0)
    max_chars: int = parameter(25, label="Most characters", when=BY_LENGTH, ge=0)
    string: str = parameter("", label="Text", when=BY_TEXT)
    regular_expression: str = parameter("", when=BY_PATTERN)
    case_sensitive: bool = parameter(
        False, when={"condition": BY_TEXT["condition"] + BY_PATTERN["condition"]}
    )
    invert_condition: bool = parameter(False, "Remove these tokens, and keep the others.")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.min_chars > self.max_chars:
            message = "The fewest characters exceed the most, so no token would stay. Swap them."
            raise PortwireError(message, "min_chars")
        self._content_test()
        return {}

    def apply(self, documents: Documents, context: Context) -> Documents:
        import pyarrow as pa
        import pyarrow.compute as pc

        def passes(words: pa.Array) -> pa.Array:
            if self.condition == "length":
                lengths = pc.utf8_length(words)
                fits = (
                    pc.greater_equal(lengths, self.min_chars),
                    pc.less_equal(lengths, self.max_chars),
                )
                return pc.and_(*fits)
            test = self._content_test()
            return pa.array((bool(test(word or "")) for word in words.to_pylist()), pa.bool_())

        return documents.keep_words(lambda words: pc.xor(passes(words), self.invert_condition))

    def _content_test(self) -> Callable[[str], object]:
        is_literal = self.condition in BY_TEXT["condition"]
        written = re.escape(self.string) if is_literal else self.regular_expression
        pattern = compiled(
            unicodedata.normalize("NFC", written), "regular_expression", self.case_sensitive
        )
        return pattern.search if self.condition.startswith("contains") else pattern.fullmatch
