"""Short ways to make tables and processes, and to run one operator."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire import api
from portwire.engine.context import RunContext
from portwire.engine.preparing import prepare
from portwire.operators.tables.change_type import retyped
from portwire.ports.block import Block
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.table import Table, nominal
from portwire.process import edits
from portwire.process.model import ROOT, End, Process, Wire
from portwire.process.wiring import visible_ports

STORAGE = {
    "integer": "Int64",
    "real": "float64",
    "text": "str",
    "label_set": "str",
    "date_time": "datetime64[us]",
}


def table(columns, words=None):
    """From `{"name:type:role": values}`. `words` is a dense array, whose columns are w0, w1, ..."""
    values = {}
    for description, cells in columns.items():
        name, kind, role = [*description.split(":"), "regular"][:3]
        column = retyped(Column(name, ColumnType.REAL, role), kind)
        values[column] = (
            pd.Series(cells, dtype=STORAGE[kind]) if kind in STORAGE else nominal(cells)
        )
    if words is None:
        return Table.of(values)
    names = pd.Index([f"w{place}" for place in range(words.shape[1])], dtype="str")
    return Table.of(values, words.shape[0], [Block("word", names, csr_array(words, dtype=float))])


def numbers(array):
    return table({f"c{place}:real": cells for place, cells in enumerate(np.transpose(array))})


def cells(result, name):
    """A column as a list, with None where a value is missing."""
    return [None if pd.isna(cell) else cell for cell in result.whole().series(name).tolist()]


def apply(key, parameters=None, context=None, **inputs):
    """Run one operator, after the check that the engine makes too."""
    operator = prepare(edits.new_node(key, key, parameters), {}, Path.cwd())
    context = context or RunContext()
    if inputs:
        operator.predict({p: getattr(v, "schema", Schema()) for p, v in inputs.items()}, context)
    return operator.run(inputs, context)


def chain(process, level, steps, source=None):
    """Add operators in a row, each wired to the one before, and the last to the right edge."""
    for place, (name, key, parameters) in enumerate(steps):
        process = edits.add(
            process, level, edits.new_node(name, key, parameters, (180 * place, 40))
        )
        inputs, outputs = visible_ports(process, level, name)
        if source:
            process = edits.connect(process, level, Wire(source, End(name, inputs[0].name)))
        source = End(name, outputs[0].name)
    sinks, taken = visible_ports(process, level, "").inputs, process.graph_at(level).sources
    sink = next(port for port in sinks if End("", port.name) not in taken)
    return edits.connect(process, level, Wire(source, End("", sink.name)))


def at_least(limit):
    condition = {"column": "SIMILARITY", "comparator": "ge", "value": str(limit)}
    return "Filter", "filter_examples", {"filters_list": [condition]}


def wired(process, *wires, level=ROOT):
    """Each wire as `"Operator:port > Operator:port"`."""
    for wire in wires:
        process = edits.connect(process, level, Wire(*map(End.parse, wire.split(" > "))))
    return process


def built(process, level, boxes, *wires):
    """With `(name, key, parameters)` boxes added to a level, and wired as by `wired`."""
    for place, (name, key, parameters) in enumerate(boxes):
        process = edits.add(
            process, level, edits.new_node(name, key, parameters, (180 * place, 40))
        )
    return wired(process, *wires, level=level)


def text_process(path, steps, **parameters):
    """Retrieve, then Process Documents around `(key, parameters)` steps."""
    outer = [("Read", "retrieve", {"file": str(path)}), ("Words", "process_documents", parameters)]
    inner = [(f"{key} {place}", key, values) for place, (key, values) in enumerate(steps)]
    return chain(chain(Process(), ROOT, outer), "Words", inner, End("", "doc"))


def result(process, port=None):
    outcome = api.run(process, ports=[port] if port else (), cache=False)
    assert not outcome.failed, [problem.traceback or problem for problem in outcome.problems]
    return outcome.results[port or "res 1"]
