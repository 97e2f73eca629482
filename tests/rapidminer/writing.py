"""RapidMiner XML from nested calls: `op("sort", {...}, {"example set input": rows})[port]`."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from making import apply

from portwire.ports.table import Table

_made = count()


@dataclass(eq=False)
class Operator:
    kind: str
    parameters: dict
    inputs: dict
    inside: tuple
    name: str
    attributes: dict
    number: int

    def __getitem__(self, port):
        return Output(self, port)


class Output(NamedTuple):
    operator: Operator | None
    port: str


def op(kind, parameters=None, inputs=None, *inside, name=None, **attributes):
    """One operator. The file lists operators in the order in which they were made.

    A parameter is a plain value, a list of pairs (a list) or a list of values (an enumeration).
    An input is another operator's output, an `edge`, or a table, which a Retrieve then reads.
    Each of `inside` is a sub-process: by sink, what reaches it. Under the key None it may list
    operators that lead to no sink.
    """
    number = next(_made)
    name = name or f"{kind.rpartition(':')[2]} {number}"
    return Operator(kind, parameters or {}, inputs or {}, inside, name, attributes, number)


def edge(port):
    """A source port of the sub-process."""
    return Output(None, port)


def write(folder, results, also=(), macros=None, respelled=None, name="process.rmp"):
    """A process file with these outputs as its results, and `also` those operators."""
    root = Element("process", version="9.10.001")
    known = SubElement(SubElement(root, "context"), "macros")
    for key, value in (macros or {}).items():
        macro = SubElement(known, "macro")
        SubElement(macro, "key").text, SubElement(macro, "value").text = key, str(value)
    sinks = {f"result {place}": output for place, output in enumerate(results, 1)}
    _add(root, op("process", {}, {}, {**sinks, None: also}), folder)
    for element in root.iter("operator"):
        element.set("class", (respelled or {}).get(element.get("class"), element.get("class")))
    (folder / name).write_bytes(tostring(root, encoding="utf-8"))
    return folder / name


def _spelled(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


def _add(parent, operator, folder):
    attributes = {key: _spelled(value) for key, value in operator.attributes.items()}
    element = SubElement(
        parent, "operator", {"class": operator.kind, "name": operator.name, **attributes}
    )
    for key, value in operator.parameters.items():
        if not isinstance(value, list):
            SubElement(element, "parameter", key=key, value=_spelled(value))
            continue
        is_list = all(isinstance(item, tuple) for item in value)
        listed = SubElement(element, "list" if is_list else "enumeration", key=key)
        for inner_key, item in value if is_list else [("item", item) for item in value]:
            SubElement(listed, "parameter", key=_spelled(inner_key), value=_spelled(item))
    for sinks in operator.inside:
        _add_level(SubElement(element, "process"), sinks, folder)


def _add_level(element, sinks, folder):
    operators, wires = set(), []

    def visit(operator):
        if operator and operator not in operators:
            operators.add(operator)
            for port, source in operator.inputs.items():
                connect(source, {"to_op": operator.name, "to_port": port})

    def connect(source, target):
        if isinstance(source, Table):
            entry = f"table {next(_made)}"
            apply("store", {"file": str(folder / "repository" / f"{entry}.pwdata")}, inp=source)
            source = op("retrieve", {"repository_entry": entry})["output"]
            source.operator.number = -1
        visit(source.operator)
        start = {"from_op": source.operator.name} if source.operator else {}
        wires.append({**start, "from_port": source.port, **target})

    for operator in sinks.get(None, ()):
        visit(operator)
    for port, source in sinks.items():
        if port:
            connect(source, {"to_port": port})
    for operator in sorted(operators, key=lambda operator: operator.number):
        _add(element, operator, folder)
    for wire in wires:
        SubElement(element, "connect", wire)
