"""The operators and presets that can be added, and the search among them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Protocol, TypeVar

from portwire.operators.catalogue import catalogue
from portwire.operators.contract import Operator
from portwire.ports.port import Port, PortType

TELLING_PORTS = ("sim", "lab", "tra")
"""Their names say what kind of table they carry."""


class Findable(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def keywords(self) -> Sequence[str]: ...


Found = TypeVar("Found", bound=Findable)


@dataclass(frozen=True)
class Offer:
    title: str
    kind: type[Operator]
    keywords: Sequence[str] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_preset(self) -> bool:
        return bool(self.parameters)

    def remoteness(self, at: Port, is_input: bool) -> int:
        """Those made for that very port come first, then those made for its type."""
        port_type = at.type
        needed = [port for port in self.kind.inputs if not port.optional]
        ports = self.kind.outputs[:1] if is_input else needed
        if at.name in TELLING_PORTS:
            main = (self.kind.outputs if is_input else self.kind.inputs)[:1]
            if main and main[0].name == at.name:
                return -1
        if not any(p.type is not PortType.ANY and p.type.accepts(port_type) for p in ports):
            return 2
        return int(not self.title.lower().endswith(port_type.value))

    def fits(self, port_type: PortType, is_input: bool) -> bool:
        """Whether it can be wired to such a port."""
        if is_input:
            return any(port_type.accepts(port.type) for port in self.kind.outputs)
        return any(port.type.accepts(port_type) for port in self.kind.inputs)


@cache
def offers() -> list[Offer]:
    kinds = catalogue().values()
    presets = (
        Offer(title, kind, (), values) for kind in kinds for title, values in kind.presets.items()
    )
    return [*(Offer(kind.title, kind, kind.keywords) for kind in kinds), *presets]


def search(entries: Iterable[Found], query: str) -> list[Found]:
    """Those that have every typed word, the best first."""
    query = " ".join(query.lower().split())

    def rank(entry: Found) -> int | None:
        title, keywords = entry.title.lower(), [keyword.lower() for keyword in entry.keywords]
        title_words = title.replace("(", " ").split()
        tests = (
            title == query,
            title.startswith(query),
            all(any(word.startswith(typed) for word in title_words) for typed in query.split()),
            query in keywords,
            any(keyword.startswith(query) for keyword in keywords),
            all(typed in " ".join([title, *keywords]) for typed in query.split()),
        )
        return tests.index(True) if any(tests) else None

    ranked = [(found, entry) for entry in entries if (found := rank(entry)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]
