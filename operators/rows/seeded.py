from __future__ import annotations

from portwire.operators.contract import Context, Operator
from portwire.operators.parameters import parameter


class Seeded(Operator):
    """An operator that draws at random."""

    use_local_random_seed: bool = parameter(
        False, "Off: the process's seed is used.", label="Use its own seed", rare=True
    )
    local_random_seed: int = parameter(
        1992, label="Seed", when={"use_local_random_seed": True}, rare=True, ge=0
    )

    def seed(self, context: Context) -> int:
        return self.local_random_seed if self.use_local_random_seed else context.seed
