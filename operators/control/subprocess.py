from portwire.operators.contract import Operator
from portwire.ports.port import Port, PortType


class Subprocess(Operator):
    """Holds a part of the process in one box, to keep the canvas tidy.

    Double-click it to look inside. Its operators run, are cached and can be inspected just as if
    they stood outside.
    """

    key = "subprocess"
    title = "Subprocess"
    example = "Select the boxes that clean your table and choose 'Wrap in Subprocess'."
    keywords = ("group", "wrap", "nest", "metanode", "component")
    inputs = inner_sources = (Port("inp", PortType.ANY, "input", optional=True, many=True),)
    outputs = inner_sinks = (Port("out", PortType.ANY, "output", optional=True, many=True),)
    inlined = True
