"""Which label set an operator works on."""

from typing import Any

from portwire.operators.parameters import parameter
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.schema import Column, ColumnType, Schema


def label_set_parameter() -> Any:
    return parameter("", "Left empty: the label, or else the only label set.", label="Column")


def chosen_label_set(schema: Schema, name: str) -> Column:
    if name:
        return require_label_set(schema.require(name, "attribute"))
    sets = [column for column in schema.columns if column.type is ColumnType.LABEL_SET]
    label = schema.with_role("label")
    if label and (label in sets or not sets):
        return require_label_set(label)
    if len(sets) == 1:
        return sets[0]
    if sets:
        names = [column.name for column in sets]
        fixes = [Fix(f"Take '{name}'", {"attribute": name}) for name in names[:3]]
        raise PortwireError(f"Several label sets: choose from {quoted(names)}.", "attribute", fixes)
    likely = [c for c in schema.columns if c.type.is_string and "tag" in c.name.lower()]
    raise PortwireError(
        "No column is a label set. Make one with Change Type.", fixes=map(_retyping, likely[:3])
    )


def require_label_set(column: Column) -> Column:
    if column.type is not ColumnType.LABEL_SET:
        raise PortwireError(
            f"Wrong type: '{column.name}' is {column.type}. Make it a label set with Change Type.",
            fixes=[_retyping(column)],
        )
    return column


def _retyping(column: Column) -> Fix:
    settings = {"attributes": [column.name], "target_type": "label_set"}
    return Fix(f"Make '{column.name}' a label set", settings, insert="change_type")
