"""A value in a few lines, for `print` and a plain prompt."""

import textwrap

from portwire.engine.blocks import size_of
from portwire.engine.cells import cell_texts
from portwire.engine.line_text import shortened, visible
from portwire.operators.catalogue import catalogue
from portwire.ports.any_table import AnyTable
from portwire.ports.chart import Chart
from portwire.ports.collection import Collection
from portwire.ports.errors import counted
from portwire.ports.model import Model
from portwire.ports.performance import Performance
from portwire.ports.schema import REGULAR
from portwire.ports.values import Value, as_table, port_type_of

ROWS = 10
ITEMS = 5
WIDTH = 120
CELL_WIDTH = 32


def plain_text(value: Value) -> str:
    if isinstance(value, Chart):
        return visible(f"Chart ({value.kind}): {value.title}")
    if isinstance(value, Model):
        kinds = ((step.operator, catalogue().get(step.operator)) for step in value.steps)
        titles = (kind.title if kind else key for key, kind in kinds if key != "subprocess")
        return visible("Model: " + " > ".join(titles))
    if isinstance(value, Performance):
        lines = (f"  {key}: {value.text(key)}" for key in value.criteria)
        return "\n".join(map(visible, [f"Performance {value.summary}", *lines]))
    if isinstance(value, Collection):
        items = zip(value.names[:ITEMS], value.items, strict=False)
        texts = (textwrap.indent(f"{visible(n)}: {plain_text(item)}", "  ") for n, item in items)
        more = ["  …"] * (len(value.items) > ITEMS)
        return "\n".join([f"Collection of {counted(len(value.items), 'item')}", *texts, *more])
    return _table_text(port_type_of(value).value.capitalize(), as_table(value))


def _table_text(kind: str, table: AnyTable) -> str:
    head = table.page(0, ROWS)
    rows = table.known_rows
    sizes = [
        "rows on demand" if rows is None else counted(rows, "row"),
        counted(len(head.schema.columns), "column"),
        *map(size_of, head.blocks),
    ]
    lines = [""] * (len(head) + 1) * bool(head.schema.columns)
    for column in head.schema.columns:
        title = column.name + f" ({column.role})" * (column.role != REGULAR)
        title = column.name if column.role.partition("_")[0] in column.name else title
        cells = [_short(cell) for cell in (title, *cell_texts(head.frame[column.name], CELL_WIDTH))]
        width = max(map(len, cells))
        if len(lines[0]) + width > WIDTH:
            lines = [f"{line}  …" for line in lines]
            break
        align = str.rjust if column.type.is_number else str.ljust
        lines = [f"{line}  {align(cell, width)}" for line, cell in zip(lines, cells, strict=True)]
    more = ["  …"] * (rows != len(head) and bool(lines))
    return "\n".join([f"{kind}: {', '.join(sizes)}", *map(str.rstrip, lines), *more])


def _short(cell: str | None) -> str:
    return "?" if cell is None else visible(shortened(cell, CELL_WIDTH))
