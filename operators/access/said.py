"""What a reader has warned of and guessed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from portwire.operators.contract import Notes
from portwire.ports.errors import Fix


@dataclass
class Said:
    """Notes that are kept, and handed on if anyone listens."""

    listener: Notes | None = None
    guesses: dict[str, object] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)

    def warn(self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()) -> None:
        self.warnings.append(message)
        self.fixes += (fixes := list(fixes))
        if self.listener:
            self.listener.warn(message, parameter, fixes)

    def guessed(self, parameter: str, value: object) -> None:
        self.guesses[parameter] = value
        if self.listener:
            self.listener.guessed(parameter, value)

    def set_macro(self, name: str, value: str | None) -> None:
        pass
