"""Keeping what a plug-in does wrong to its own box."""

from collections.abc import Iterator
from contextlib import contextmanager

from portwire.engine.problem import Problem
from portwire.engine.status import Stopped
from portwire.operators.catalogue import plug_ins
from portwire.operators.contract import Operator
from portwire.ports.errors import PortwireError
from portwire.ports.runner import StaysHere
from portwire.ports.schema import Schema

_NO_FAULTS = (PortwireError, Stopped, StaysHere, MemoryError)


def broken_plug_ins() -> list[Problem]:
    return [Problem("", "warning", fault) for fault in plug_ins().faults]


@contextmanager
def blaming(operator: Operator) -> Iterator[None]:
    """Around an operator's own code."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if not operator.plug_in or isinstance(error, _NO_FAULTS):
            raise
        from portwire.operators.plug_ins import described

        raise PortwireError(
            f"Its plug-in failed. {described(error)} Report that to the makers of "
            f"'{operator.plug_in}', with the output of portwire run --traceback."
        ) from error


def require_schemas(schemas: object) -> None:
    if not (isinstance(schemas, dict) and all(isinstance(s, Schema) for s in schemas.values())):
        raise TypeError("predict must return a dict with a Schema for each table output")


def require_values(operator: Operator, values: object) -> None:
    from portwire.ports.values import Value, port_type_of

    if not isinstance(values, dict):
        raise TypeError("run must return a dict with a value for each output")
    types = {port.name: port.type for port in operator.outputs_for(operator.model_dump())}
    for name, value in values.items():
        wanted = types.get(str(name).partition(" ")[0])
        if wanted and not (isinstance(value, Value) and wanted.accepts(port_type_of(value))):
            raise TypeError(f"{name} must be {wanted.with_article}, not a {type(value).__name__}")
