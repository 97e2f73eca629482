from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context
from portwire.operators.parameters import parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class TransformCases(DocumentStep):
    """Puts all letters in lower or upper case, so that 'Error' and 'error' are one word."""

    key = "transform_cases"
    title = "Transform Cases"
    example = "'New York' becomes 'new york'."
    keywords = ("lowercase", "uppercase", "fold", "normalize")

    transform_to: Literal["lower case", "upper case"] = parameter("lower case")

    def apply(self, documents: Documents, context: Context) -> Documents:
        return documents.with_case("lower" if self.transform_to == "lower case" else "upper")
