"""What was fitted to some rows, as data, so that it can be stored and applied to others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table, nominal

SHOWN_ITEMS = 12
Fitted = Mapping[str, Any]
"""What a step has learned, as plain data."""


@dataclass(frozen=True, eq=False)
class FittedStep:
    operator: str
    """The key of the operator that applies it."""
    parameters: Mapping[str, Any]
    fitted: Mapping[str, Any] = field(default_factory=dict)
    """Figures, arrays and whatever else the codec can write."""
    inner: tuple[Model, ...] = ()


@dataclass(frozen=True, eq=False)
class Model:
    steps: tuple[FittedStep, ...]

    @property
    def nbytes(self) -> int:
        return sum(_size(step.fitted) + _size(step.inner) for step in self.steps)

    def walk(self) -> Iterator[FittedStep]:
        for step in self.steps:
            yield step
            for model in step.inner:
                yield from model.walk()

    def as_table(self) -> Table:
        lines = [
            (step.operator, name, _brief(part))
            for step in self.walk()
            for name, part in (step.fitted or {"": ""}).items()
        ]
        operators, names, figures = ([line[place] for line in lines] for place in range(3))
        return Table.of(
            {
                Column("operator", ColumnType.NOMINAL): nominal(operators),
                Column("part", ColumnType.NOMINAL): nominal(names),
                Column("fitted", ColumnType.TEXT): pd.array(figures, dtype="str"),
            }
        )


def _size(part: Any) -> int:
    if isinstance(part, Mapping | tuple | list):
        return sum(map(_size, part.values() if isinstance(part, Mapping) else part))
    return int(12 * part.nnz if hasattr(part, "nnz") else getattr(part, "nbytes", 8))


def _brief(part: Any) -> str:
    if isinstance(part, Mapping):
        shown = (f"{name} {_brief(part[name])}" for name in list(part)[:SHOWN_ITEMS])
        return "; ".join(shown) + "; …" * (len(part) > SHOWN_ITEMS)
    if getattr(part, "ndim", 1) > 1:
        return " × ".join(f"{size:,}" for size in part.shape) + " numbers"
    if isinstance(part, Column):
        return part.name
    if hasattr(part, "words"):
        return _brief(part.words)
    if isinstance(part, str | int | float) or part is None:
        return f"{part:.6g}" if isinstance(part, float) else str(part)
    if isinstance(part, Table) or not hasattr(part, "__len__"):
        return str(part) if hasattr(part, "dtype") or hasattr(part, "year") else "…"
    return ", ".join(map(_brief, list(part[:SHOWN_ITEMS]))) + ", …" * (len(part) > SHOWN_ITEMS)
