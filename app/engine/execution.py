"""Running one prepared operator on its inputs."""

from collections.abc import Callable

from portwire.engine.cache import Result
from portwire.engine.context import RunContext
from portwire.engine.frame import kept_name
from portwire.engine.parallel import ThreadRunner
from portwire.engine.plug_ins import blaming, require_values
from portwire.engine.preparing import require_type
from portwire.engine.readings import readings_of
from portwire.engine.schedule import Step
from portwire.operators.contract import Operator, Values
from portwire.operators.table_step import TableStep
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema
from portwire.ports.table import Table
from portwire.ports.values import port_type_of
from portwire.process.model import Outlet


def require_fed(step: Step, is_there: Callable[[Outlet], bool]) -> None:
    for port, outlet in step.inputs.items():
        if not is_there(outlet):
            raise PortwireError(
                f"Nothing comes from '{outlet}' to its input {port}. Wire another port to it."
            )


def as_taken(ports: list[Port], values: Values, runner: ThreadRunner) -> Values:
    """The values in the form that their inputs take."""
    taken = {}
    for port in ports:
        if (value := values.get(port.name)) is not None:
            require_type(port, kind := port_type_of(value))
            if port.type is PortType.TABLE and kind.reads_as_table:
                value = value.as_table()
            elif kind is PortType.TABLE and not port.streams:
                value = value.whole(runner)
            taken[port.name] = value
    return taken


def execute(operator: Operator, inputs: Values, context: RunContext, may_write: bool) -> Result:
    context.read |= readings_of(operator)
    if not _run_finds_all(operator, inputs):
        schemas = {port: getattr(value, "schema", _NONE) for port, value in inputs.items()}
        with blaming(operator):
            operator.predict(schemas, context)
    if operator.writes and not may_write:
        context.warn("Not written yet. Only Run writes; looking at a port does not.")
        outputs = {operator.outputs[0].name: inputs[operator.inputs[0].name]}
    else:
        with blaming(operator):
            outputs = operator.run(inputs, context)
            if operator.plug_in:
                require_values(operator, outputs)
    if operator.in_model == "replayed" and "mod" not in outputs and context.wants("mod"):
        outputs = {**outputs, "mod": operator.as_model()}
    if operator.remembers:
        outputs = dict(outputs)
        context.kept[kept_name(operator)] = outputs.pop("kept", None)
    return Result(
        outputs,
        list(dict.fromkeys(context.warnings)),
        context.macros,
        kept=context.kept,
        read=frozenset(context.read),
    )


def _run_finds_all(operator: Operator, inputs: Values) -> bool:
    """That `predict` could. A table step's is only a run on no rows, as dear as a small round."""
    is_rehearsal = type(operator).predict is TableStep.predict
    return not inputs or (is_rehearsal and isinstance(inputs["exa"], Table))


_NONE = Schema()
