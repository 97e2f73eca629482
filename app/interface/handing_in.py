"""What the caller hands to a port, as the value that flows there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import uuid4

from pydantic import ValidationError

from portwire.engine.evaluation import Flow
from portwire.engine.import_coverage import coverage_of
from portwire.engine.preparing import prepare
from portwire.interface.data import Origin, as_documents, content_key, converted
from portwire.interface.result import Held, Result
from portwire.interface.session import current
from portwire.operators.access.overruling import as_set
from portwire.operators.access.retrieve import Retrieve
from portwire.operators.parameters import explain
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.ports.port import PortType
from portwire.ports.table import Table
from portwire.ports.values import Value
from portwire.process.edits import new_node
from portwire.process.model import End, Node, Process


def value_of(data: Any, wanted: PortType = PortType.ANY) -> tuple[Value, Origin]:
    if isinstance(data, Result):
        return data.value, data._box.origin
    if isinstance(model := getattr(data, "model_", None), Model):
        return model, Origin()
    value, origin = converted(data)
    if wanted is PortType.DOCUMENTS and isinstance(value, Table):
        return as_documents(value), origin
    return value, origin


def table(
    data: Any,
    *,
    label: str | None = None,
    id: str | None = None,
    text: str | Sequence[str] = (),
    roles: Mapping[str, str] | None = None,
    types: Mapping[str, str] | None = None,
    columns: Sequence[Any] | None = None,
) -> Result:
    """A copy of a data frame, a matrix or a list of texts as a table, with roles and types.

    Operators take such data as it is, so this is needed only to say what its columns are.
    `text` are the columns that Process Documents reads. `columns` names those of a matrix.
    """
    value, origin = value_of(data) if isinstance(data, Result) else converted(data, columns)
    if not isinstance(value, Table):
        raise PortwireError("That is no table in memory. Use op.set_role and op.change_type.")
    named = [(label, "label"), (id, "id"), *(roles or {}).items()]
    all_roles = {str(name): role for name, role in named if name is not None}
    texts = dict.fromkeys([text] if isinstance(text, str) else text, "text")
    all_types = {str(name): kind for name, kind in {**texts, **(types or {})}.items()}
    held = {column.name: column.role for column in value.schema.columns}
    rows = [
        {"column": name, "type": all_types.get(name, "automatic"), "role": role}
        for name, role in ({n: held.get(n, "regular") for n in all_types} | all_roles).items()
    ]
    try:
        settings = Retrieve.model_validate({"columns": rows})
    except ValidationError as error:
        raise explain(error, Retrieve) from None
    return Result(Held(as_retrieved(value, settings), origin, current().settings()))


def as_retrieved(table: Table, settings: Retrieve) -> Table:
    """With the types and roles that a Retrieve lists."""
    return as_set(table, settings, "," if settings.decimal_character == "," else ".")


def flows_of(process: Process, inputs: Any, cache: bool) -> tuple[dict[str, Flow], Origin]:
    """By port. A frame's key follows its content, so an earlier result is found again."""
    flows, origins = {}, Origin()
    for address, data in _by_port(process, inputs).items():
        node = process.nodes.get(address) or process.nodes.get(End.parse(address).node)
        if node and node.kind is Retrieve and not isinstance(data, Result | Model):
            settings = _settings_of(node, process)
            value, origin = converted(data, guess_text=settings.guess_text)
            try:
                value = as_retrieved(value, settings) if isinstance(value, Table) else value
            except PortwireError as error:
                raise PortwireError(f"{node.name}: {error}") from None
        else:
            value, origin = value_of(data)
        key = data._key if isinstance(data, Result) else uuid4().hex
        if cache and isinstance(value, Table) and not isinstance(data, Result):
            key = content_key(value)
        flows[address], origins = Flow(value, key), origins | origin
    return flows, origins


def _settings_of(node: Node, process: Process) -> Retrieve:
    """Those that say what the columns are, and none that needs the file."""
    names = ("columns", "guess_text", "date_format", "decimal_character", "unreadable_as_missing")
    kept = {name: value for name, value in node.parameters.items() if name in names}
    settings = prepare(new_node(node.name, node.operator, kept), process.macros, process.folder)
    assert isinstance(settings, Retrieve)
    return settings


def _by_port(process: Process, inputs: Any) -> Mapping[str, Any]:
    if inputs is None or isinstance(inputs, Mapping):
        return inputs or {}
    values = inputs if isinstance(inputs, tuple) else (inputs,)
    if any(not wire.source.node for wire in process.graph.wires):
        return {f"inp {number}": value for number, value in enumerate(values, 1)}
    readers = [node.name for node in coverage_of(process).operators if node.kind is Retrieve]
    if len(readers) == len(values) == 1:
        return {readers[0]: values[0]}
    raise PortwireError(
        f"It is not clear where the data goes: no inp port is wired, and there are "
        f"{len(readers)} Retrieve boxes. Name the place, as in "
        f"{{{(readers or list(process.nodes) or ['inp 1'])[0]!r}: frame}}."
    )
