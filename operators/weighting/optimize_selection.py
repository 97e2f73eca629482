from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Holder,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.weighting.weight_columns import WEIGHTS, weighable
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema
from portwire.ports.table_forms import WEIGHTS_SCHEMA

if TYPE_CHECKING:
    from portwire.ports.performance import Performance

PERFORMANCE = Port("per", PortType.PERFORMANCE, "performance")


@dataclass(frozen=True)
class _Trial(Round):
    dropped: frozenset[str] = frozenset()


class OptimizeSelection(Holder):
    """Finds the columns with which the validation inside it does best, one column at a time.

    Forward starts with no regular column and adds the one that helps most. Backward starts with all
    and drops the one that is missed least. Words, texts and columns with a role always stay. The
    weights are 1 for the chosen, for Select by Weights. The best of many trials looks better than
    it is, so judge the choice on other rows.
    """

    key = "optimize_selection"
    title = "Optimize Selection"
    example = "Of 30 measurements, the 4 that together predict best stay."
    keywords = ("feature selection", "wrapper", "stepwise", "greedy", "best columns")
    presets = {
        "Forward Selection": {"direction": "forward"},
        "Backward Elimination": {"direction": "backward"},
    }
    inputs = inner_sources = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, WEIGHTS, PERFORMANCE)
    inner_sinks = (PERFORMANCE,)
    usual_group = "validation"
    first_steps = ("cross_validation",)

    direction: Literal["forward", "backward"] = parameter("forward")
    most_steps: int = parameter(10, "Each adds or drops one column.", ge=1)
    speculative_rounds: int = parameter(
        0, "So many steps in a row may bring no gain.", label="Patience", ge=0
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        if not (names := {column.name for column in weighable(schema)}):
            raise PortwireError("No regular column to choose. For words, use Weight Columns.")
        return {
            "exa": replace(_without(schema, frozenset(names)), partial=True),
            "wei": WEIGHTS_SCHEMA,
        }

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        return None

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        return [trial for trial, _ in self._steps(inputs["exa"].schema, context)]

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        if not isinstance(round, _Trial):
            return inputs
        return {"exa": table.with_schema(_without(table.schema, round.dropped))}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.operators.weighting.relevance import names_of
        from portwire.ports.weights import Weights

        table = inputs["exa"]
        best, performance = max(self._steps(table.schema, context), key=self._merit)
        names = names_of(table, weighable(table.schema))
        weights = Weights(names, np.where(names.isin(best.dropped), 0.0, 1.0))
        return {**self.sources(best, inputs, context), "wei": weights, "per": performance}

    def _steps(self, schema: Schema, context: Context) -> list[tuple[_Trial, Performance]]:
        """The best trial of each step."""
        names = [column.name for column in weighable(schema)]
        is_forward = self.direction == "forward"
        dropped, steps = frozenset(names if is_forward else ()), []
        if not is_forward:
            steps.append(self._best([_Trial("all columns")], context))
        for step in range(1, min(self.most_steps, len(names) - (not is_forward)) + 1):
            verb = "with" if is_forward else "without"
            trials = [
                _Trial(
                    f"step {step}, {verb} {name}", step * len(names) + at, dropped=dropped ^ {name}
                )
                for at, name in enumerate(names)
                if (name in dropped) == is_forward
            ]
            steps.append(self._best(trials, context))
            dropped = steps[-1][0].dropped
            if len(steps) - 1 - steps.index(max(steps, key=self._merit)) > self.speculative_rounds:
                break
        return steps

    def _best(self, trials: list[_Trial], context: Context) -> tuple[_Trial, Performance]:
        found = (sinks["per"] for sinks in context.inner.results(trials))
        return max(zip(trials, found, strict=True), key=self._merit)

    @staticmethod
    def _merit(tried: tuple[_Trial, Performance]) -> tuple[float, int]:
        """Of equally good ones, that with fewer columns."""
        return round(tried[1].merit, 12), len(tried[0].dropped)


def _without(schema: Schema, names: frozenset[str]) -> Schema:
    return replace(schema, columns=tuple(c for c in schema.columns if c.name not in names))
