from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Operator
from portwire.operators.parameters import parameter
from portwire.ports.schema import Schema, require_role

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table


class Seeded(Operator):
    """An operator that draws at random."""

    draws = True

    use_local_random_seed: bool = parameter(
        False, "Off: the process's seed is used.", label="Use its own seed", rare=True
    )
    local_random_seed: int = parameter(
        1992, label="Seed", when={"use_local_random_seed": True}, rare=True, ge=0
    )

    def seed(self, context: Context) -> int:
        return self.local_random_seed if self.use_local_random_seed else context.seed


class Splits(Seeded):
    """An operator that divides rows as RapidMiner does."""

    sampling_type: Literal[
        "automatic", "linear sampling", "shuffled sampling", "stratified sampling", "every n-th row"
    ] = parameter(
        "automatic",
        "Automatic is stratified if there is a nominal label, else shuffled. Every n-th "
        "row deals in turn: with 0.8 and 0.2, rows 5, 10, 15, ... are the second part.",
    )

    def require_label(self, schema: Schema) -> None:
        if self.sampling_type == "stratified sampling":
            require_role(schema, "label")

    def parts(self, table: Table, ratios: Sequence[float], context: Context) -> Array:
        """Each row's part."""
        from portwire.operators.rows.drawing import partition

        method = self.sampling_type.split()[0]
        if method == "automatic":
            label = table.schema.with_role("label")
            method = "stratified" if label and label.type.is_string else "shuffled"
        return partition(table, ratios, method, self.seed(context))
