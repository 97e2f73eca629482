from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import (
    MODEL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Forecasts,
    Holder,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.rows.seeded import Splits
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.performance import Performance
    from portwire.ports.table import Array, Table


KEPT_BYTES = 512 << 20
PERFORMANCES = Port("per", PortType.PERFORMANCE, "performance", many=True)
TESTED = Port("tes", PortType.TABLE, "test results", optional=True)
_STEPS_BY_LABEL = {
    ColumnType.LABEL_SET: ("linear_tagger", "apply_model", "performance_tags"),
    ColumnType.REAL: ("linear_regression", "apply_model", "performance"),
}


class Validation(Holder, Splits):
    """Trains on some rows and tests on the others, once or several times."""

    inputs = (WHOLE_TABLE_IN,)
    outputs = (PERFORMANCES, MODEL, TESTED, TABLE_OUT)
    inner_sources = (
        Port("tra", PortType.TABLE, "training set"),
        Port("tes", PortType.TABLE, "test set"),
    )
    inner_sinks = (PERFORMANCES, replace(MODEL, optional=True), TESTED)
    usual_group = "learning"
    first_steps = ("logistic_regression", "apply_model", "performance")
    validates = True
    in_model = "replayed"
    handed_on = ("exa",)

    def test_rounds(self, table: Table, context: Context) -> Array:
        """For each row, the round that tests it, or -1."""
        raise NotImplementedError

    def rounds_of(self, count: int) -> list[Round]:
        return [
            Round(f"fold {index + 1}" * (count > 1), index, without=("mod",))
            for index in range(count)
        ]

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        return self.rounds_of(int(self._tested_in(inputs["exa"], context).max()) + 1)

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        from portwire.ports.table import SetAside

        table = inputs["exa"]
        if round.index < 0:
            return {"tra": table}
        tested_in = self._tested_in(table, context)

        def split() -> Values:
            is_test = tested_in == round.index
            return {"tra": SetAside(table, ~is_test), "tes": SetAside(table, is_test)}

        # The trials of a search get the same tables, and with them whatever was derived from those.
        is_small = context.memo(
            "is small", lambda: table.nbytes * (tested_in.max() + 1) < KEPT_BYTES, owner=tested_in
        )
        return context.memo(("fold", round.index), split, owner=tested_in) if is_small else split()

    def offered_steps(self, inputs: Schemas) -> list[Fix]:
        label = inputs.get("exa", Schema()).with_role("label")
        steps = _STEPS_BY_LABEL.get(label.type) if label else None
        return [replace(fix, fill=steps or fix.fill) for fix in super().offered_steps(inputs)]

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        return {"tra": inputs["exa"], "tes": inputs["exa"]}

    def gathered(self, sinks: Forecasts) -> Forecasts:
        return {
            port: (kind, replace(schema, partial=True) if kind is PortType.PERFORMANCE else schema)
            for port, (kind, schema) in sinks.items()
        }

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_label(inputs["exa"])
        return {"exa": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        wants_model, wants_rows = context.wants("mod"), context.wants("tes")
        tests = not wants_model or wants_rows or context.wants("per")
        rounds = self.rounds(inputs, context) if tests else []
        on_all_rows = [
            Round("on all rows", -1, without=("tes", "per"), is_extra=True)
        ] * wants_model
        results = list(context.inner.results([*on_all_rows, *rounds]))
        outputs = {"exa": inputs["exa"], **(results.pop(0) if wants_model else {})}
        for port in results[0] if results else ():
            values = [result[port] for result in results]
            if port != "tes":
                outputs[port] = _averaged(values, inputs["exa"])
            elif wants_rows:
                outputs[port] = self._in_order(values, inputs["exa"], context)
        for port, kind in (("mod", "a model"), ("tes", "the test results")):
            if context.wants(port) and port not in outputs:
                raise PortwireError(
                    f"Nothing reaches {port} inside. Wire {kind} to that port on the right edge."
                )
        return outputs

    def _in_order(self, parts: list[Table], table: Table, context: Context) -> Table:
        """As the rows came, unless a round has dropped some."""
        import numpy as np

        from portwire.operators.combining.append import appended

        tested_in, tested = self._tested_in(table, context), appended(parts, context)
        tested_in = tested_in[tested_in >= 0]
        if np.bincount(tested_in).tolist() != list(map(len, parts)):
            return tested
        return tested.take(np.argsort(np.argsort(tested_in, kind="stable")), context)

    def _tested_in(self, table: Table, context: Context) -> Array:
        if not len(table):
            raise PortwireError("Its input has no rows to test on. Check the operators before it.")
        key = self.key, self.seed(context), *self.model_dump(exclude={"macros"}).values()
        return context.memo(key, lambda: self.test_rounds(table, context), owner=table)


def _averaged(parts: list[Performance], table: Table) -> Performance:
    """A fold may lack some classes, so their order comes from the label."""
    from portwire.operators.evaluation.confusion import in_order_of
    from portwire.ports.performance import averaged

    whole, label = averaged(parts), table.schema.with_role("label")
    if not (whole.confusion and label and label.type is ColumnType.NOMINAL):
        return whole
    dictionary = table.array(label.name).categories.tolist()
    return replace(whole, confusion=in_order_of(whole.confusion, dictionary))
