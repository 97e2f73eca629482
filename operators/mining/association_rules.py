from __future__ import annotations

from typing import Literal, get_args

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.mining.fp_growth import FREQUENCY, ITEMS, SEPARATOR, SUPPORT
from portwire.operators.parameters import parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema

Criterion = Literal["confidence", "lift", "conviction", "ps", "gain", "laplace"]
CRITERIA = get_args(Criterion)
RULES_SCHEMA = Schema(
    (
        *(Column(n, ColumnType.LABEL_SET, separator=SEPARATOR) for n in ("premises", "conclusion")),
        FREQUENCY,
        SUPPORT,
        *(Column(name, ColumnType.REAL) for name in CRITERIA),
    )
)
ITEM_SETS = Port("ite", PortType.TABLE, "item sets")


class CreateAssociationRules(Operator):
    """Makes rules of frequent item sets: rows that hold the premises tend to hold the conclusion.

    With the supports s of the whole set, p of the premises and c of the conclusion, the confidence
    is s/p, the lift s/(p·c), the conviction p·(1 − c)/(p − s), ps is s − p·c, the gain s − θ·p, and
    laplace (s + 1)/(p + k). The best rules by the chosen criterion come first.
    """

    key = "create_association_rules"
    title = "Create Association Rules"
    example = (
        "If 30 of the 40 baskets with butter hold bread, butter → bread has the confidence 0.75."
    )
    keywords = ("market basket", "apriori", "confidence", "lift", "recommend", "if then")
    inputs = (ITEM_SETS,)
    outputs = (Port("rul", PortType.TABLE, "rules"), ITEM_SETS)
    handed_on = ("ite",)

    criterion: Criterion = parameter("confidence", "A lift above 1 is more than chance would give.")
    min_confidence: float = parameter(
        0.8, label="Least confidence", when={"criterion": "confidence"}, ge=0, le=1
    )
    min_criterion_value: float = parameter(
        0.8, label="Least value", when={"criterion": CRITERIA[1:]}
    )
    gain_theta: float = parameter(2.0, label="θ of the gain", rare=True)
    laplace_k: float = parameter(1.0, label="k of laplace", rare=True, ge=1)
    most_rules: int = parameter(
        1_000_000, "With more, it stops and says so.", rare=True, ge=1, le=20_000_000
    )

    @property
    def least(self) -> tuple[float, str]:
        """The value that a rule must reach, and the parameter that holds it."""
        name = "min_confidence" if self.criterion == "confidence" else "min_criterion_value"
        return getattr(self, name), name

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        found = {(column.name, column.type) for column in inputs["ite"].columns}
        if not {(column.name, column.type) for column in (ITEMS, FREQUENCY, SUPPORT)} <= found:
            raise PortwireError(
                "These are no item sets. Put Frequent Item Sets before it.",
                fixes=[Fix("Add Frequent Item Sets", insert="fp_growth")],
            )
        return {"rul": RULES_SCHEMA, "ite": inputs["ite"]}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.mining.rules import rules_of

        rules = rules_of(inputs["ite"], self, context)
        if len(inputs["ite"]) and not len(rules):
            context.warn(
                "No rule is good enough. Ask for less, here or of the sets.", self.least[1]
            )
        return {"rul": rules, "ite": inputs["ite"]}
