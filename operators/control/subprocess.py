from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.control.ports import INPUTS, OUTPUTS
from portwire.operators.replaying import OPTIONAL, Predictor, operator_of, require_columns
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, Schema

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class Subprocess(Operator):
    """Holds a part of the process in one box, to keep the canvas tidy.

    Double-click it to look inside. Its operators run, are cached and can be inspected just as if
    they stood outside.

    The model at mod holds the steps that lead to out 1, so Apply Model can do the same to new
    rows. It leaves out those that only pick rows, such as filters: a model never drops a row.
    """

    key = "subprocess"
    title = "Subprocess"
    example = "Select the boxes that clean your table and choose 'Wrap in Subprocess'."
    keywords = ("group", "wrap", "nest", "metanode", "component", "pipeline")
    inputs = inner_sources = (INPUTS,)
    outputs = (OUTPUTS, Port("mod", PortType.MODEL, "its steps as a model"))
    inner_sinks = (OUTPUTS,)
    inlined = True
    in_model = "replayed"

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {"mod": list(inputs.values())[-1]} if len(inputs) > 1 else {}

    def run(self, inputs: Values, context: Context) -> Values:
        """Only makes the model, from the table that enters (`inp`) and each step's own model."""
        from portwire.ports.model import Model

        schema = getattr(inputs["inp"], "schema", Schema())
        steps = [step for port, model in inputs.items() if port != "inp" for step in model.steps]
        needed = _needed_columns(schema, steps, context.detached())
        optional = [name for name in schema.names if name not in needed]
        first = self.as_model({"columns": schema.columns, OPTIONAL: optional})
        return {"mod": Model((*first.steps, *steps))}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        """Give new rows the columns, types and roles that the steps were made for."""
        from portwire.operators.tables.conversion import convert
        from portwire.ports.table import missing

        columns, optional = step.fitted["columns"], set(step.fitted[OPTIONAL])
        require_columns(value.schema, (c.name for c in columns if c.name not in optional))
        cells = {}
        for column in columns:
            found = value.schema.find(column.name)
            if found is None:
                cells[column] = missing(column.type, len(value))
            elif (
                found.type is column.type
                or (column.name in optional and not column.type.is_string)
                or (found.type.is_number and column.type.is_number)
            ):
                cells[replace(found, role=column.role)] = value.frame[column.name]
            else:
                column = replace(column, two_valued=False)
                cells[column] = convert(value.frame[column.name], column)
        extra = {
            replace(column, role=METADATA): own
            for column, own in value.cells().items()
            if not Schema(columns).find(column.name)
        }
        return value.with_cells(cells | extra)


def _needed_columns(schema: Schema, steps: list[FittedStep], context: Context) -> set[str]:
    """Those from which the regular columns and the blocks at the end are made."""
    from portwire.ports.table import Table

    if steps and isinstance(operator_of(steps[-1]), Predictor):  # its findings are no features
        steps = steps[:-1]
    table, schemas = Table.outline(schema), []
    for step in steps:
        schemas.append(table.schema)
        table = operator_of(step).replay(table, step, context)
    needed = {*(column.name for column in table.schema.regular), *table.schema.blocks}
    for step, before in zip(reversed(steps), reversed(schemas), strict=True):
        origins = operator_of(step).origins
        needed = {origin for name in needed for origin in origins(name, step, before)}
    return needed
