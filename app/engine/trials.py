"""Trying settings on a few rows, while the user is still typing them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from portwire.engine.cells import cell_texts
from portwire.engine.context import RunContext
from portwire.engine.preparing import prepare
from portwire.engine.problem import Problem
from portwire.engine.views import Trial
from portwire.operators.access.reading import read_file
from portwire.operators.access.retrieve import Retrieve
from portwire.operators.expressions.evaluation import as_column
from portwire.operators.expressions.parsing import ExpressionError
from portwire.ports.errors import PortwireError
from portwire.ports.table import Table
from portwire.process.model import Process

TRIED_ROWS = 4


def head_of_file(process: Process, name: str, said: RunContext) -> Table | None:
    """What the Retrieve of that name makes of the start of its file. Faults go to `said`."""
    try:
        settings = prepare(process.nodes[name], process.macros, process.folder)
        assert isinstance(settings, Retrieve)
        value = read_file(settings, said, head_only=True)
    except Exception as error:
        said.warnings.append(Problem.of(name, error))
        return None
    return value if isinstance(value, Table) else None


def try_expression(
    text: str, earlier: Sequence[tuple[str, str]], rows: Table, macros: Mapping[str, str]
) -> Trial:
    """`earlier` are the names and expressions of the columns that are made before it."""
    for name, expression in earlier:
        try:
            rows = rows.with_column(*as_column(name, expression, rows, macros))
        except PortwireError:
            continue  # its own editor says why
    try:
        column, values = as_column("", text, rows, macros)
    except PortwireError as error:
        return Trial(str(error), error.position if isinstance(error, ExpressionError) else 0)
    shown = ", ".join("?" if cell is None else cell for cell in cell_texts(values, 24))
    kind = "true or false" if column.two_valued else str(column.type)
    return Trial(f"{kind}: {shown}" + ", …" * (len(rows) == TRIED_ROWS) if shown else kind)
