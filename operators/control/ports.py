"""The ports that take and give anything."""

from collections.abc import Mapping
from typing import TypeVar

from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema

INPUTS = Port("inp", PortType.ANY, "input", optional=True, streams=True, many=True)
OUTPUTS = Port("out", PortType.ANY, "output", optional=True, streams=True, many=True)
THROUGH = Port("thr", PortType.ANY, "through", optional=True, streams=True, many=True)
MOST_UNKNOWN_OUTPUTS = 50

Carried = TypeVar("Carried")


def at_ports(kind: Port, values: Mapping[str, Carried]) -> dict[str, Carried]:
    """Each under its own number: what was at `inp 2` is then at `out 2`."""
    return {f"{kind.name} {port.rpartition(' ')[2]}": value for port, value in values.items()}


def unknown_outputs() -> dict[str, Schema]:
    """For a box of which only a run can tell how many results it has."""
    return {f"out {n}": Schema(partial=True) for n in range(1, MOST_UNKNOWN_OUTPUTS + 1)}
