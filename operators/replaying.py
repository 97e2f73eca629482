"""Doing to new rows what the steps of a model stand for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import Context, Operator
from portwire.ports.errors import PortwireError, quoted, suggestion
from portwire.ports.schema import Column, Schema

if TYPE_CHECKING:
    from portwire.ports.block import Block
    from portwire.ports.model import FittedStep, Model
    from portwire.ports.table import Table

OPTIONAL = "optional columns"
"""In a step: what new rows may lack, since no prediction depends on it."""


@dataclass(frozen=True)
class Asked:
    """What Apply Model wants beside the plain prediction."""

    least_confidence: float = 0.0
    deciding_words: int = 0


class Predictor(Operator):
    """Its step of a model adds findings, such as a prediction or a cluster, to the rows."""

    in_model = "replayed"

    @property
    def is_fitted(self) -> bool:
        return True

    def findings(self, table: Table, step: FittedStep, asked: Asked, context: Context) -> Findings:
        raise NotImplementedError

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        return self.findings(value, step, Asked(), context).added_to(value)


@dataclass(frozen=True)
class Findings:
    columns: dict[Column, Any]
    blocks: tuple[Block, ...] = ()

    def added_to(self, table: Table) -> Table:
        table = table.with_columns(self.columns)
        if not self.blocks:
            return table
        by_name = {block.name: block for block in (*table.blocks, *self.blocks)}
        return table.with_blocks(by_name.values())


def operator_of(step: FittedStep) -> Operator:
    from portwire.operators.catalogue import catalogue

    kind = catalogue().get(step.operator)
    if kind is None or kind.in_model != "replayed":
        raise PortwireError(f"The model needs the operator '{step.operator}'. Install it.")
    return kind.model_validate(step.parameters)


def replayed(model: Model, value: Any, context: Context) -> Any:
    for step in model.steps:
        value = operator_of(step).replay(value, step, context)
    return value


def predicts(model: Model) -> bool:
    return bool(model.steps) and isinstance(operator_of(model.steps[-1]), Predictor)


def applied(model: Model, asked: Asked, table: Table, context: Context) -> Table:
    """If the last step predicts, the rows stay as they came, and get only its findings."""
    if not model.steps or not isinstance(last := operator_of(model.steps[-1]), Predictor):
        result: Table = replayed(model, table, context)
        return result
    prepared = replayed(replace(model, steps=model.steps[:-1]), table, context)
    findings = last.findings(prepared, model.steps[-1], asked, context)
    return findings.added_to(table if prepared is table else _with_roles(table, prepared, model))


def _with_roles(table: Table, prepared: Table, model: Model) -> Table:
    """With the id, the label and the weight as the model's steps made them."""
    optional = (name for step in model.steps for name in step.fitted.get(OPTIONAL, ()))
    is_complete = all(map(table.schema.find, optional))
    for role in ("id", "label", "weight"):
        column = prepared.schema.with_role(role)
        if column and (is_complete or table.schema.find(column.name)):
            table = table.with_column(column, prepared.frame[column.name])
            table = table.with_schema(table.schema.assigning(column.name, role))
    return table


def require_columns(schema: Schema, names: Iterable[str]) -> None:
    known = set(schema.names)
    if absent := [name for name in names if name not in known]:
        hint = suggestion(absent[0], known)
        raise PortwireError(
            f"Wrong columns: the model needs {quoted(absent)}, which the table lacks. "
            + (hint + " " if hint.startswith("Did") else "")
            + "Rename its columns, or wire the table that the model was made for."
        )
