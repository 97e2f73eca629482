from __future__ import annotations

from typing import Literal

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import ColumnName, Parameters, SecondColumnName, parameter
from portwire.ports.port import Port, PortType
from portwire.ports.runner import INLINE


class KeyPair(Parameters):
    left: ColumnName = parameter("")
    right: SecondColumnName = parameter("")


class Join(Operator):
    """Puts rows of two tables side by side where their keys are equal.

    A missing key matches nothing. A right column with a left column's name becomes 'name (2)'.
    Word vectors are merged: each side's words get its prefix and its weight, and words that then
    have the same name are added.
    """

    key = "join"
    title = "Join"
    version = 2
    example = "A left join of tickets and customers adds each customer's city to their tickets."
    keywords = ("merge", "lookup", "vlookup", "match", "combine")
    presets = {
        "Set Minus": {"join_type": "without a match"},
        "Intersect": {"join_type": "with a match"},
        "Cartesian Product": {"join_type": "every pair"},
    }
    inputs = (Port("lef", PortType.TABLE, "left"), Port("rig", PortType.TABLE, "right"))
    outputs = (Port("joi", PortType.TABLE, "join"),)

    join_type: Literal[
        "inner", "left", "right", "outer", "with a match", "without a match", "every pair"
    ] = parameter(
        "inner",
        "Left, right and outer also keep rows without a match. With and without a match only "
        "pick left rows. Every pair needs no key.",
    )
    key_attributes: list[KeyPair] = parameter(
        [], "Left, then right. With none, the id columns are used.", label="Keys"
    )
    remove_double_attributes: bool = parameter(
        False,
        "Drops a right column that has a left column's name.",
        label="Drop repeated names",
        rare=True,
    )
    right_suffix: str = parameter(
        "", "Put after a repeated name, in place of a number.", label="Suffix", rare=True
    )
    keep_both_join_attributes: bool = parameter(False, label="Keep the right keys too", rare=True)
    left_prefix: str = parameter("", "Put before each of the left table's words.", rare=True)
    left_weight: float = parameter(1.0, "Multiplies their values.", rare=True, gt=0)
    right_prefix: str = parameter("", rare=True)
    right_weight: float = parameter(1.0, rare=True, gt=0)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.operators.combining.joining import joined
        from portwire.ports.table import Table

        return {
            "joi": joined(
                Table.outline(inputs["lef"]), Table.outline(inputs["rig"]), self, INLINE
            ).schema
        }

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.combining.joining import joined

        table = joined(inputs["lef"], inputs["rig"], self, context)
        is_expected = self.join_type == "without a match"
        if not (len(table) or is_expected) and len(inputs["lef"]) and len(inputs["rig"]):
            context.warn(
                "No keys match, so the result is empty. Check their spelling and spaces.",
                "key_attributes",
            )
        return {"joi": table}
