from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import (
    MODEL,
    Context,
    Holder,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.control.ports import INPUTS, OUTPUTS
from portwire.operators.control.value_lists import (
    MOST_ROUNDS,
    Varied,
    grid_of,
    grid_round,
    require_few,
    size_of,
)
from portwire.operators.parameters import (
    parameter,
)
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import (
    Column,
    ColumnType,
    Schema,
)

if TYPE_CHECKING:
    from portwire.ports.table import Table


PERFORMANCE = Port("per", PortType.PERFORMANCE, "performance")


class OptimizeParameters(Holder, Seeded):
    """Tries values for parameters of the boxes inside it, and gives the results of the best.

    Inside, wire a performance to per, usually that of a Cross Validation; its main criterion
    decides, and of equals the first wins. The port tri lists every trial. The best figure flatters,
    as it was picked for being best: to judge the choice, test the model on other rows.
    """

    key = "optimize_parameters"
    title = "Optimize Parameters"
    example = (
        "With SVM.C from '0.1 to 100 times 10', four models are validated, and the best leaves."
    )
    keywords = ("grid search", "random search", "tune", "hyperparameters", "best")
    presets = {
        "Optimize Parameters (Grid)": {"search": "grid"},
        "Optimize Parameters (Random)": {"search": "random"},
    }
    inputs = inner_sources = (INPUTS,)
    outputs = (PERFORMANCE, MODEL, Port("tri", PortType.TABLE, "trials"), OUTPUTS)
    inner_sinks = (PERFORMANCE, replace(MODEL, optional=True), OUTPUTS)
    in_model = "replayed"

    parameters: list[Varied] = parameter([], "Of the boxes inside, each with its values.")
    search: Literal["grid", "random"] = parameter(
        "grid", "All combinations, or some of them at random."
    )
    trials: int = parameter(20, when={"search": "random"}, ge=1, le=MOST_ROUNDS)

    @property
    def round_macros(self) -> Sequence[str]:
        return [row.name for row in self.parameters if "." not in row.name]

    @property
    def round_parameters(self) -> Sequence[str]:
        return [row.name for row in self.parameters if "." in row.name]

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        grid = grid_of(self.parameters)
        if self.search == "random":
            return None
        require_few(size_of(grid), "parameters")
        return [grid_round(grid, index) for index in range(size_of(grid))]

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        if self.search == "grid":
            return super().rounds(inputs, context)
        grid, draw = grid_of(self.parameters), random.Random(self.seed(context))
        chosen: set[int] = set()
        while len(chosen) < min(self.trials, size_of(grid)):
            chosen.add(draw.randrange(size_of(grid)))
        return [grid_round(grid, index) for index in sorted(chosen)]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.foreseen_rounds(inputs)
        return {"tri": Schema(partial=True)}

    def run(self, inputs: Values, context: Context) -> Values:
        rounds = self.rounds(inputs, context)
        best, highest, trials = None, -math.inf, []
        tried = context.inner.results([replace(round, without=("mod", "out")) for round in rounds])
        for place, result in enumerate(tried):
            if result["per"].merit > highest:
                best, highest = (place, result["per"]), result["per"].merit
            trials.append(replace(result["per"], confusion=None, findings={}, scored=None))
        if best is None:
            raise PortwireError(
                "The main criterion is unknown in every trial. Choose another in Performance."
            )
        outputs = {"per": best[1], "tri": _trial_table(rounds, trials, best[0])}
        if context.wants("mod") or context.wants("out"):
            idle = ("per", *(port for port in ("mod", "out") if not context.wants(port)))
            outputs |= next(
                context.inner.results([replace(rounds[best[0]], without=idle, is_extra=True)])
            )
        if context.wants("mod") and "mod" not in outputs:
            raise PortwireError(
                "Nothing reaches mod inside. Wire a model to that port on the right edge."
            )
        return outputs


def _trial_table(rounds: Sequence[Round], trials: list[Any], best: int) -> Table:
    import numpy as np
    import pandas as pd

    from portwire.operators.control.gathering import criteria_table, with_settings
    from portwire.operators.tables.conversion import truths

    added: dict[Column, Any] = {}
    if trials[0].rounds:
        deviations = [next(iter(trial.deviations.values()), None) for trial in trials]
        added[Column("deviation", ColumnType.REAL)] = np.array(deviations, float)
    added[Column("best", ColumnType.NOMINAL, two_valued=True)] = truths(
        pd.Series(np.arange(len(rounds)) == best)
    )
    settings = [{**round.macros, **round.parameters} for round in rounds]
    return with_settings(criteria_table(trials).with_columns(added), settings, [1] * len(rounds))
