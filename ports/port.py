"""Port types, and which may be wired to which."""

from dataclasses import dataclass
from enum import StrEnum


class PortType(StrEnum):
    TABLE = "table"
    DOCUMENTS = "documents"
    WORD_LIST = "word list"
    PERFORMANCE = "performance"
    MODEL = "model"
    WEIGHTS = "weights"
    CHART = "chart"
    COLLECTION = "collection"
    ANY = "anything"

    @property
    def reads_as_table(self) -> bool:
        return self in (PortType.WORD_LIST, PortType.PERFORMANCE, PortType.WEIGHTS)

    def accepts(self, other: "PortType") -> bool:
        if self is PortType.TABLE and other.reads_as_table:
            return True
        return self is other or PortType.ANY in (self, other)

    @property
    def with_article(self) -> str:
        is_plural = self in (PortType.DOCUMENTS, PortType.WEIGHTS, PortType.ANY)
        return self.value if is_plural else f"a {self.value}"


@dataclass(frozen=True)
class Port:
    name: str
    type: PortType
    title: str
    optional: bool = False
    streams: bool = False
    """An input that takes an on-demand table as it is; others get the table whole."""
    many: bool = False
    """Stands for `name 1`, `name 2`, ...: as many as are wired, and a spare."""
    least: int = 1
    """Of a port that stands for many: how many are shown before any is wired."""
    varies: bool = False
    """Its type follows the operator's parameters."""
