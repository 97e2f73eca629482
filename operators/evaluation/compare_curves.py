from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Words, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.chart import Trace
    from portwire.ports.curves import Ranking

AREAS_SCHEMA = Schema(
    (
        Column("curve", ColumnType.NOMINAL),
        Column("AUC", ColumnType.REAL),
        Column("average_precision", ColumnType.REAL),
    )
)


class CompareCurves(Operator):
    """Draws the ROC, precision-recall, gains or lift curves of several performances in one chart.

    To compare learners on the same folds, put them all into one Cross Validation, each with its
    own Apply Model and Performance, and wire its per ports here. Gains show how many of all
    positives the most confident rows hold; lift is how many times more than chance that is.
    """

    key = "compare_curves"
    title = "Compare Curves"
    example = "A lift of 3 at 0.1 says that the best tenth of the rows holds 30% of the positives."
    keywords = ("roc", "auc", "lift", "gains", "precision-recall", "overlay", "learners")
    presets = {"Compare ROCs": {"curve": "ROC"}, "Lift Chart": {"curve": "lift"}}
    inputs = (Port("per", PortType.PERFORMANCE, "performance", optional=True, many=True, least=2),)
    outputs = (Port("cha", PortType.CHART, "chart"), Port("are", PortType.TABLE, "areas"))

    curve: Literal["ROC", "precision and recall", "gains", "lift"] = parameter("ROC")
    names: Words = parameter([], "For the legend, in the order of the ports.")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not inputs:
            raise PortwireError("per is not wired. Wire a performance to that input.")
        return {"are": AREAS_SCHEMA}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.ports import curves
        from portwire.ports.chart import Chart, Panel
        from portwire.ports.table import Table, nominal

        scored = self._scored(inputs)
        shown = dict(list(scored.items())[: curves.MOST_CURVES])
        if self.curve in ("gains", "lift"):
            panel = Panel("", tuple(self._gains(*curve) for curve in shown.items()))
            y = "lift" if self.curve == "lift" else "share of the positives"
            chart = Chart("line", "", "share of the rows, the most confident first", y, (panel,))
        else:
            chart = (curves.roc_chart if self.curve == "ROC" else curves.precision_recall_chart)(
                shown
            )
        note = f"The first {len(shown)} of {len(scored)} curves." * (len(shown) < len(scored))
        positives = {performance.positive for performance in inputs.values()}
        title = self.curve[0].upper() + self.curve[1:]
        if len(positives) == 1 and None not in positives:
            title += f" of '{positives.pop()}'"
        areas = (
            np.array(list(map(curves.AREAS[c.name], scored.values())))
            for c in AREAS_SCHEMA.columns[1:]
        )
        table = Table.of(
            dict(zip(AREAS_SCHEMA.columns, (nominal(list(scored)), *areas), strict=True))
        )
        return {"cha": replace(chart, title=title, note=note), "are": table}

    def _scored(self, inputs: Values) -> dict[str, Ranking]:
        from portwire.ports.curves import drawable

        scored: dict[str, Ranking] = {}
        for place, (port, performance) in enumerate(inputs.items()):
            name = self.names[place] if place < len(self.names) else port
            if not (own := drawable(performance.scored or {})):
                raise PortwireError(
                    f"The performance at {port} has no curve. It needs the usual criteria or AUC, "
                    "and rows of two classes with confidences."
                )
            for label, ranked in own.items():
                scored[unused_name(f"{name}: {label}" if len(own) > 1 else name, scored)] = ranked
        return scored

    def _gains(self, name: str, ranked: Ranking) -> Trace:
        import numpy as np

        from portwire.ports.chart import Trace

        rows, found = (side.cumsum() / side.sum() for side in (ranked[1] + ranked[2], ranked[1]))
        rows, found = np.append(0, rows), np.append(0, found)
        if self.curve == "gains":
            return Trace(name, rows, found)
        shares = np.arange(1, 101) / 100  # the lift of the first few rows is mere chance
        return Trace(name, shares, np.interp(shares, rows, found) / shares)
