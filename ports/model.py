"""What was fitted to some rows, as data, so that it can be stored and applied to others."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table, nominal


@dataclass(frozen=True, eq=False)
class FittedStep:
    operator: str
    """The key of the operator that applies it."""
    parameters: Mapping[str, Any]
    fitted: Mapping[str, Mapping[str, Any]]
    """For each column, named figures or arrays."""


@dataclass(frozen=True, eq=False)
class Model:
    steps: tuple[FittedStep, ...]

    @property
    def nbytes(self) -> int:
        parts = (
            part for step in self.steps for own in step.fitted.values() for part in own.values()
        )
        return sum(getattr(part, "nbytes", 8) for part in parts)

    def as_table(self) -> Table:
        lines = [
            (
                step.operator,
                column,
                "; ".join(f"{name} {_brief(part)}" for name, part in own.items()),
            )
            for step in self.steps
            for column, own in step.fitted.items()
        ]
        operators, columns, figures = ([line[place] for line in lines] for place in range(3))
        return Table.of(
            {
                Column("operator", ColumnType.NOMINAL): nominal(operators),
                Column("column", ColumnType.NOMINAL): nominal(columns),
                Column("fitted", ColumnType.TEXT): pd.array(figures, dtype="str"),
            }
        )


def _brief(part: Any) -> str:
    if isinstance(part, str) or not hasattr(part, "__len__"):
        return f"{part:.6g}" if isinstance(part, float) else str(part)
    return ", ".join(map(_brief, list(part[:12]))) + ", …" * (len(part) > 12)
