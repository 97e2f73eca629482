"""The ports that take and give anything."""

from portwire.ports.port import Port, PortType

INPUTS = Port("inp", PortType.ANY, "input", optional=True, streams=True, many=True)
OUTPUTS = Port("out", PortType.ANY, "output", optional=True, streams=True, many=True)
THROUGH = Port("thr", PortType.ANY, "through", optional=True, streams=True, many=True)
