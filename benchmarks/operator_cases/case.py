"""What a case is, and the process that it stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from making import wired

from operator_cases.comparing import equal
from operator_cases.data import Both, Data, made, plain, stored
from portwire.operators.catalogue import catalogue
from portwire.ports.port import PortType
from portwire.process import edits
from portwire.process.model import ROOT, End, Process, Wire
from portwire.process.wiring import visible_ports

CASES = []
READER = "input"
"""The boxes that read a case's inputs have this name, and a number."""


class Box(NamedTuple):
    name: str
    key: str
    parameters: dict[str, Any]
    inside: tuple["Box", ...]
    wires: tuple[str, ...]
    out: str


def box(key, /, inside=(), wires=(), out="", called="", **parameters):
    """The boxes inside it stand in a row, unless `wires` say otherwise. `out` names the output
    that leads on, if that is not the first. A parameter may be `Data`, which the peer gets too.
    """
    return Box(called or key, key, parameters, tuple(inside), tuple(wires), out)


EDGE = box("")


def only(*names):
    return {"attribute_filter_type": "subset", "attributes": list(names)}


@dataclass(frozen=True)
class Case:
    key: str
    title: str
    inputs: list[Data]
    boxes: tuple[Box, ...]
    peer: Callable
    same: Callable
    power: int
    """The job grows with this power of the size."""

    @property
    def group(self):
        return catalogue()[self.key].group()

    @property
    def data(self):
        values = [value for own in self.boxes for value in own.parameters.values()]
        return [*self.inputs, *(value for value in values if isinstance(value, Data))]

    def arguments(self, draw):
        return [plain(data, draw) for data in self.data]

    def process(self, draw):
        """The boxes in a row. A Retrieve for each input feeds the first port that is still free."""
        readers = [
            box("retrieve", called=f"{READER} {place}", file=stored(data, draw))
            for place, data in enumerate(self.inputs)
        ]
        process = _added(Process(), ROOT, [*readers, *self.boxes], draw)
        process = _in_a_row(process, ROOT, [*self.boxes, EDGE])
        for reader in readers:
            process = _fed(process, ROOT, End(reader.name, "out"), PortType.ANY, self.boxes)
        return process


def case(inputs, *boxes, of="", same=equal, power=1, title=""):
    """Over a peer, which takes the inputs in order. It is a case of the first box, or `of`."""

    def register(peer):
        key, name = of or boxes[0].key, title or peer.__name__.replace("_", " ")
        listed = inputs if isinstance(inputs, list) else [inputs]
        is_first = all(earlier.key != key for earlier in CASES)
        heading = catalogue()[key].title + ("" if is_first else f", {name}")
        CASES.append(Case(key, heading, listed, boxes, peer, same, power))
        return peer

    return register


def _added(process, level, boxes, draw):
    for place, own in enumerate(boxes):
        node = edits.new_node(own.name, own.key, _parameters(own, draw), (180 * place, 40))
        process = edits.add(process, level, node)
        process = _added(process, own.name, own.inside, draw)
        if own.wires:
            process = wired(process, *own.wires, level=own.name)
        elif own.inside:
            process = _in_a_row(process, own.name, [EDGE, *own.inside, EDGE])
    return process


def _in_a_row(process, level, boxes):
    for own, following in pairwise(boxes):
        ports = visible_ports(process, level, own.name)
        port = ports.find(own.out, is_input=False) or ports.outputs[0]
        process = _fed(process, level, End(own.name, port.name), port.type, [following])
    return process


def _parameters(own, draw):
    def ours(value):
        value = made(value, draw) if isinstance(value, Data) else value
        return value.ours if isinstance(value, Both) else value

    return {name: ours(value) for name, value in own.parameters.items()}


def _fed(process, level, source, kind, boxes):
    free = (
        End(own.name, port.name)
        for own in boxes
        for port in visible_ports(process, level, own.name).inputs
        if End(own.name, port.name) not in process.graph_at(level).sources
        and port.type.accepts(kind)
    )
    return edits.connect(process, level, Wire(source, next(free)))
