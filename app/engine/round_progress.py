"""One bar for rounds that run side by side, which also moves while each of them runs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from portwire.operators.contract import Round


@dataclass
class RoundProgress:
    """It never falls back. Threads may race on its sums, which only blurs the bar."""

    report: Callable[[float], None]
    rounds: int
    shares: dict[int, float] = field(default_factory=dict)
    total: float = 0.0
    shown: float = 0.0

    def reach(self, share: float) -> None:
        self.shown = min(max(self.shown, share), 1)
        self.report(self.shown)

    def in_step(self, round: Round, place: int, steps: int, share: float) -> None:
        """A round's steps count alike."""
        gain = (place + share) / steps - self.shares.get(id(round), 0.0)
        if gain > 0:
            self.shares[id(round)] = (place + share) / steps
            self.total += gain
        self.reach(self.total / self.rounds)
