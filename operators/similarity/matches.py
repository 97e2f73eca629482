"""The parameters that say which pairs are right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Operator, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema

if TYPE_CHECKING:
    from portwire.operators.contract import Notes
    from portwire.operators.similarity.truth import Truth
    from portwire.ports.pair_table import Comparison

KNOWN = Port("kno", PortType.TABLE, "known pairs", optional=True)
Matches = Literal["known pairs", "shared categories"]
MATCHES_HELP = "The pairs at kno, or the rows that have a category in common."


class KnowsMatches(Operator):
    matches: Matches = parameter("known pairs", MATCHES_HELP, label="Right are")
    category_column: str = parameter(
        "",
        "A nominal or label set column of the compared rows. Empty: their label.",
        label="Categories",
        when={"matches": "shared categories"},
    )
    first_column: str = parameter(
        "",
        "At kno. Empty: its first column.",
        label="One id",
        when={"matches": "known pairs"},
        rare=True,
    )
    second_column: str = parameter(
        "",
        "At kno. Empty: its second column.",
        label="The other id",
        when={"matches": "known pairs"},
        rare=True,
    )
    group_column: str = parameter(
        "",
        "A column of the compared rows. Pairs with the same value in it are ignored.",
        label="Outside its own",
    )

    def require_matches(self, inputs: Schemas) -> None:
        if self.matches == "known pairs":
            if "kno" not in inputs:
                raise PortwireError(
                    "No known pairs. Wire a table with two columns of ids to kno, or judge by "
                    "shared categories.",
                    "matches",
                    [Fix("Judge by shared categories", {"matches": "shared categories"})],
                )
            self._id_columns(inputs["kno"])

    def truth(self, comparison: Comparison, inputs: Values, notes: Notes) -> Truth:
        from portwire.operators.similarity.truth import KnownPairs, SharedCategories

        if self.matches == "shared categories":
            return SharedCategories(comparison, self.group_column, self.category_column)
        one, other = (inputs["kno"].frame[name] for name in self._id_columns(inputs["kno"].schema))
        if not len(one):
            raise PortwireError("Its input kno has no rows. Check the operators before it.")
        known = KnownPairs(comparison, self.group_column, one, other)
        if known.unknown:
            notes.warn(
                f"{known.unknown:,} of the {len(one):,} known pairs are left out, since they "
                "name an id that no compared row has."
            )
        return known

    def _id_columns(self, known: Schema) -> tuple[str, str]:
        chosen = {"first_column": self.first_column, "second_column": self.second_column}
        free = [name for name in known.names if name not in chosen.values()]
        if len(known.columns) < 2:
            raise PortwireError("The known pairs need two columns of ids. Check the table at kno.")
        one, other = (
            Schema(known.columns).require(name, key).name if name else free.pop(0)
            for key, name in chosen.items()
        )
        return one, other
