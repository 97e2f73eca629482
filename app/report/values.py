"""Any value on a wire as HTML of bounded size, for notebooks and reports."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from portwire.engine.facets import facets_of
from portwire.engine.sheets import (
    ComparisonSheet,
    ConfusionSheet,
    DocumentsSheet,
    Sheet,
    TableSheet,
)
from portwire.engine.showcase import size_text
from portwire.engine.views import Bold, Canvas, Cell, Heading, Tile, Underlined
from portwire.operators.evaluation.comparison import grid_of, is_comparison
from portwire.operators.replaying import operator_of
from portwire.ports.chart import Chart
from portwire.ports.collection import Collection
from portwire.ports.documents import Documents
from portwire.ports.errors import PortwireError, counted
from portwire.ports.model import Model
from portwire.ports.performance import Confusion, Performance
from portwire.ports.schema import REGULAR
from portwire.ports.values import Value, as_table, port_type_of
from portwire.report.rendering import Hide, printable, render

MOST_CLASSES = 20
MOST_CRITERIA = 60
MOST_COMPARED = 60
ROWS_AMONG_MANY = 10
LARGEST_VECTOR_BYTES = 40_000
"""A chart with more data is drawn as pixels, since each of its points would take a line of SVG."""


class Limits(NamedTuple):
    rows: int
    """A table of up to twice as many is shown whole."""
    columns: int
    parts: int


IN_NOTEBOOK = Limits(rows=10, columns=20, parts=8)
IN_REPORT = Limits(rows=20, columns=16, parts=30)


@dataclass(frozen=True)
class Grid:
    corner: str
    headings: list[Heading]
    rows: list[tuple[str, list[tuple[Cell, str]]]]
    """Each with its label, and its cells with their CSS classes."""
    note: str


@dataclass(frozen=True)
class Part:
    """One way to look at a value."""

    title: str = ""
    summary: str = ""
    criteria: list[tuple[str, str]] = field(default_factory=list)
    grid: Grid | None = None
    picture: str = ""
    """A data URL."""
    picture_text: str = ""
    picture_width: int = 0
    problem: str = ""


def value_html(value: Value) -> str:
    """A fragment with its own styles, which takes the colours of the page around it."""
    return str(render("fragment.html", body=value_body(value, IN_NOTEBOOK)))


def value_body(value: Value, limits: Limits, hide: Hide = str) -> Markup:
    """Without the styles."""
    facets = facets_of(value)
    if isinstance(value, Model | Collection):
        limits = limits._replace(rows=min(limits.rows, ROWS_AMONG_MANY))
    if isinstance(value, Model) and len(facets) > 1:
        del facets["Steps"]  # its summary names them
    parts = [
        _titled(title, make, limits, hide) for title, make in islice(facets.items(), limits.parts)
    ]
    if isinstance(value, Model | Collection | Chart):
        summary = _summary(value)
    else:
        summary, parts[0] = parts[0].summary, replace(parts[0], title="", summary="")
    more = list(facets)[limits.parts :]
    kind = port_type_of(value).value
    return render("value.html", hide, kind=kind, summary=summary, parts=parts, more=more)


def _summary(value: Model | Collection | Chart) -> str:
    if isinstance(value, Chart):
        return value.kind
    if isinstance(value, Collection):
        return counted(len(value.items), "item")
    titles = [operator_of(step).title for step in value.steps[:12]]
    return " → ".join(titles + ["…"] * (len(value.steps) > 12))


def _titled(title: str, make: Callable[[], Value], limits: Limits, hide: Hide) -> Part:
    try:
        return replace(_part(make(), limits, hide), title=title)
    except PortwireError as error:
        return Part(title, problem=str(error))


def _part(value: Value, limits: Limits, hide: Hide) -> Part:
    if isinstance(value, Chart):
        about = f"{value.kind.capitalize()}: {value.title}"
        return Part(
            picture=_picture(value, hide), picture_text=about, picture_width=_size_of(value)[0]
        )
    if isinstance(value, Performance):
        keys = islice(value.criteria, MOST_CRITERIA)
        criteria = [(key.replace("_", " "), value.text(key)) for key in keys]
        grid = _matrix(value.confusion) if value.confusion else None
        return Part(summary=value.summary, criteria=criteria, grid=grid)
    if isinstance(value, Documents):
        grid = _grid(DocumentsSheet(value), limits.rows, limits.columns)
        return Part(summary=counted(value.count, "document"), grid=grid)
    table = as_table(value)
    if is_comparison(table.schema):
        compared = ComparisonSheet(grid_of(table.whole()))
        return Part(grid=_grid(compared, MOST_COMPARED, MOST_COMPARED), summary="mean ± deviation")
    table.count()
    sheet = TableSheet(table)
    own = table.schema.columns
    # Labels and predictions come before other columns. A block's heaviest words stand for it.
    chosen = sorted(range(len(own)), key=lambda place: own[place].role == REGULAR)[: limits.columns]
    places = [*sorted(chosen), *range(len(own), len(sheet.headings))]
    head = TableSheet(table.page(0, len(rows := _rows(sheet, limits.rows))))
    tiles = [head.tile(rows, range(place, place + 1)) for place in places]
    grid = _shown(sheet, tiles or [head.tile(rows, range(0))], len(sheet.headings))
    return Part(summary=size_text(value, sheet), grid=grid)


def _rows(sheet: Sheet, usual: int) -> range:
    return range(sheet.rows if sheet.rows <= 2 * usual else usual)


def _grid(sheet: Sheet, rows: int, columns: int) -> Grid:
    tile = sheet.tile(_rows(sheet, rows), range(min(sheet.columns, columns)))
    return _shown(sheet, [tile], sheet.columns)


def _shown(sheet: Sheet, tiles: list[Tile], columns: int) -> Grid:
    """The tiles stand side by side."""
    headings = [heading for tile in tiles for heading in tile.headings]
    lines = [
        (
            label,
            [
                (cells[row], _style(cells[row], heading, tile.shades.get((row, place), 0)))
                for tile in tiles
                for place, (heading, cells) in enumerate(
                    zip(tile.headings, tile.columns, strict=True)
                )
            ],
        )
        for row, label in enumerate(tiles[0].labels)
    ]
    missing = {"more row": sheet.rows - len(lines), "more column": columns - len(headings)}
    left_out = " and ".join(counted(count, noun) for noun, count in missing.items() if count)
    note = " ".join(filter(None, (left_out and f"… {left_out}.", sheet.note)))
    return Grid(sheet.corner, headings, lines, note)


def _style(cell: Cell, heading: Heading, shade: float) -> str:
    styles = {
        "number": heading.is_number,
        "missing": cell is None,
        "long": isinstance(cell, str) and len(cell) > 32,
        "best": isinstance(cell, Bold),
        "near": isinstance(cell, Underlined),
        f"{'good' if shade > 0 else 'bad'}-{max(1, round(abs(shade) * 5))}": shade != 0,
    }
    return " ".join(name for name, applies in styles.items() if applies)


def _matrix(confusion: Confusion) -> Grid:
    """Of the commonest classes. Their precision and recall count the others too."""
    count, shown = len(confusion.classes), confusion.commonest(MOST_CLASSES)
    order = np.concatenate([shown, np.setdiff1d(np.arange(count), shown)])
    place = np.argsort(order)
    classes = tuple(confusion.classes[at] for at in order)
    sheet = ConfusionSheet(
        Confusion(classes, place[confusion.true], place[confusion.predicted], confusion.counts)
    )
    span = range(len(shown) + 1)
    note = f"The {len(shown)} commonest of {count:,} classes." * (count > len(shown))
    return replace(_shown(sheet, [sheet.tile(span, span)], sheet.columns), note=note)


def _size_of(chart: Chart) -> tuple[int, int]:
    """Two plain curves fit side by side."""
    if len(chart.panels) > 1:
        return 900, 300 + 50 * min(len(chart.panels), 12)
    is_plain = chart.kind == "line" and sum(len(panel.traces) for panel in chart.panels) == 1
    return (470, 320) if is_plain else (900, 460)


def _picture(chart: Chart, hide: Hide) -> Markup:
    from portwire.engine.drawing import draw

    def shown(text: str) -> str:
        return printable(hide(text))

    panels = tuple(
        replace(
            panel,
            title=shown(panel.title),
            labels=tuple(map(shown, panel.labels)),
            traces=tuple(replace(trace, name=shown(trace.name)) for trace in panel.traces),
        )
        for panel in chart.panels
    )
    chart = replace(
        chart,
        title=shown(chart.title),
        x_label=shown(chart.x_label),
        y_label=shown(chart.y_label),
        note=shown(chart.note),
        panels=panels,
    )
    is_vector = chart.nbytes < LARGEST_VECTOR_BYTES and chart.kind != "word cloud"
    data = draw(chart, Canvas(*_size_of(chart), format="svg" if is_vector else "png"))
    return Markup(
        f"data:image/{'svg+xml' if is_vector else 'png'};base64,{b64encode(data).decode()}"
    )
