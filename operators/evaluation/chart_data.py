"""Reducing a table to the numbers that a chart draws."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from portwire.operators.tables.conversion import as_text, convert
from portwire.operators.tagging.label_rows import row_per_label
from portwire.ports.any_table import AnyTable
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table

if TYPE_CHECKING:
    from portwire.operators.evaluation.chart import MakeChart

SAMPLED_ROWS = 2_000_000
MOST_SERIES = 10
MOST_PANELS = 12
MOST_POINTS = 20_000


@dataclass
class _Source:
    settings: MakeChart
    table: Table
    scale: float
    """How many rows each row of a sample stands for."""
    notes: list[str] = field(default_factory=list)

    def categories(self, name: str) -> tuple[Array, list[str]]:
        """Each row's code, and the names of the codes. Missing values are a category too."""
        values = self.table.series(name)
        codes: Array
        if values.dtype.kind in "ifM":
            codes, distinct = pd.factorize(values, sort=True)
            names = as_text(pd.Series(distinct)).tolist()
        else:
            values = convert(values, Column(name, ColumnType.NOMINAL))
            codes, names = values.cat.codes.to_numpy(np.int64), values.cat.categories.tolist()
        return np.where(codes < 0, len(names), codes), [*names, "(missing)"]

    def groups(self, name: str, most: int) -> dict[str, Array]:
        """A row mask for each of a column's commonest values."""
        if not name:
            return {"": np.ones(len(self.table), bool)}
        codes, names = self.categories(name)
        shown = self.largest(np.bincount(codes), most, f"values of {name}")
        return {names[code]: codes == code for code in np.sort(shown)}

    def largest(self, sizes: Array, most: int, what: str) -> Array:
        present = np.flatnonzero(np.nan_to_num(sizes))
        if len(present) > most:
            self.notes.append(f"The {most} largest of {len(present):,} {what}.")
        return present[np.argsort(-sizes[present], kind="stable")[:most]]


Layer = tuple[str, Array, Array | None]
"""A series' name, its rows as a mask, and its values if it does not count rows."""


def chart_of(data: AnyTable, settings: MakeChart, runner: Runner) -> Chart:
    total = data.count(runner)
    if not total:
        raise PortwireError("Its input has no rows to draw. Check the operators before it.")
    named = [name for name in (settings.x, *settings.y, settings.series, settings.panels) if name]
    if not isinstance(data, Table):
        data = data.with_schema(data.schema.only(named))
    sample = data.sample(SAMPLED_ROWS, runner)
    source = _Source(settings, sample, total / len(sample))
    if len(source.table) < total:
        source.notes.append(
            f"Estimated from a sample of {len(source.table):,} of the {total:,} rows."
        )
    for name in dict.fromkeys((settings.x, settings.series, settings.panels)):
        if (column := sample.schema.find(name)) and column.type is ColumnType.LABEL_SET:
            source.table = row_per_label(source.table, column, runner)
    kind = settings.chart_type
    series = source.groups(settings.series, settings.most if kind == "heat map" else MOST_SERIES)
    values: dict[str, Array | None] = {
        name: _scale(source.table.series(name)) for name in settings.y
    }
    build = {"histogram": _histogram, "line": _line, "scatter": _scatter, "box": _boxes}.get(
        kind, _bars
    )
    panels = []
    for title, rows in source.groups(settings.panels, MOST_PANELS).items():
        layers = [
            (" · ".join(filter(None, (name * (len(values) > 1), group))), rows & members, numbers)
            for name, numbers in (values or {"": None}).items()
            for group, members in series.items()
        ]
        panels.append(Panel(title, *build(source, layers)))
    y_label = ", ".join(settings.y) or ("rows" if settings.x else "total weight")
    if settings.y and kind not in ("scatter", "box"):
        y_label = f"{settings.aggregation} of {y_label}"
    x_label = settings.x or ("" if kind == "box" else "word")
    title = settings.heading or " by ".join(
        filter(None, (y_label[0].upper() + y_label[1:], x_label))
    )
    if kind == "word cloud" and not (settings.heading or settings.y):
        title = f"The commonest in {settings.x}" if settings.x else "The heaviest words"
    note = " ".join(dict.fromkeys(source.notes))
    return Chart(kind, title, x_label, y_label, tuple(panels), settings.logarithmic, note)


Drawn = tuple[tuple[Trace, ...], tuple[str, ...]]


def _scale(values: Series) -> Array:
    """Dates as they are, numbers as floats with NaN for all that cannot be placed."""
    if values.dtype.kind == "M":
        return values.to_numpy()
    numbers = values.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def histogram_edges(known: Array, bins: int) -> Array:
    """Few whole numbers get a bin each."""
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    if high - low < bins and (known == np.round(known)).all() and abs(high) < 1e15:
        return np.arange(low - 0.5, high + 1)
    margin = max(abs(low), 1.0) * 1e-6 * (high - low < abs(low) * 1e-9)
    return np.linspace(low - margin, high + margin, bins + 1)


def _histogram(source: _Source, layers: list[Layer]) -> Drawn:
    x = _scale(source.table.series(source.settings.x))
    known, numbers = ~pd.isna(x), x.astype(np.int64).astype(float) if x.dtype.kind == "M" else x
    edges = histogram_edges(numbers[known], source.settings.bins)
    shown = edges.astype(np.int64).astype(x.dtype) if x.dtype.kind == "M" else edges
    counts = ((name, np.histogram(numbers[rows & known], edges)[0]) for name, rows, _ in layers)
    return tuple(Trace(name, shown, heights * source.scale) for name, heights in counts), ()


def _combined(source: _Source, codes: Array, size: int, rows: Array, values: Array | None) -> Array:
    if values is None:
        return np.bincount(codes[rows], minlength=size) * source.scale
    rows = rows & ~np.isnan(values)
    counts, sums = (np.bincount(codes[rows], weights, size) for weights in (None, values[rows]))
    divisor = counts if source.settings.aggregation == "mean" else 1 / source.scale
    return np.asarray(sums / np.where(counts, divisor, np.nan))


def _bars(source: _Source, layers: list[Layer]) -> Drawn:
    settings, table = source.settings, source.table
    is_ordered = False
    if not settings.x:
        block = table.blocks[-1]
        names = block.columns.tolist()
        heights = [rows.astype(float) @ block.matrix for _, rows, _ in layers]
    elif (
        settings.chart_type == "word cloud"
        and not settings.y
        and table.series(settings.x).dtype == "str"
    ):
        names, heights = _word_counts(table.series(settings.x), layers[0][1])
    else:
        codes, names = source.categories(settings.x)
        heights = [_combined(source, codes, len(names), rows, values) for _, rows, values in layers]
        is_ordered = table.series(settings.x).dtype.kind in "ifM"
    most = settings.most * (5 if settings.chart_type == "word cloud" else 1)
    # The small addition keeps a category whose value is 0.
    sizes = np.nansum(np.abs(heights) + 1e-300 * bool(settings.y), axis=0)
    are_values = settings.x and settings.chart_type != "word cloud"
    shown = source.largest(sizes, most, f"values of {settings.x}" if are_values else "words")
    shown = np.sort(shown) if is_ordered else shown
    traces = (
        Trace(layer[0], np.arange(len(shown)), y[shown])
        for layer, y in zip(layers, heights, strict=True)
    )
    return tuple(traces), tuple(names[code] for code in shown)


def _word_counts(texts: Series, rows: Array) -> tuple[list[str], list[Array]]:
    """Of raw text: in lower case, without English stop words."""
    from portwire.operators.text.counting import count_words
    from portwire.operators.text.filter_stopwords import packaged_stop_words
    from portwire.operators.text.splitting import into_words
    from portwire.operators.text.text_columns import TextColumns

    table = Table.of({Column("text", ColumnType.TEXT): texts[rows]})
    documents = into_words(TextColumns(table, {"text": 1}).batch(0, len(table)).with_case("lower"))
    counts = count_words(documents, np.full(len(table), -1), 0)
    words = pd.Index(counts.words.to_pylist())
    return words.tolist(), [counts.totals[:, 0] * ~words.isin(packaged_stop_words("English"))]


def _line(source: _Source, layers: list[Layer]) -> Drawn:
    values = source.table.series(source.settings.x)
    if values.dtype.kind not in "ifM":
        return _bars(source, layers)
    x = _scale(values)
    known = ~pd.isna(x)
    distinct, codes = np.unique(x, return_inverse=True)
    if len(distinct) > MOST_POINTS:
        step = -(-len(distinct) // 1000)
        distinct, codes = distinct[::step], codes // step
        source.notes.append(f"Each point stands for {step:,} neighbouring values.")
    traces = []
    for name, rows, numbers in layers:
        y = _combined(source, codes, len(distinct), rows & known, numbers)
        drawn = ~np.isnan(y) & ~pd.isna(distinct)
        traces.append(Trace(name, distinct[drawn], y[drawn]))
    return tuple(traces), ()


def _scatter(source: _Source, layers: list[Layer]) -> Drawn:
    x, drawn = _scale(source.table.series(source.settings.x)), np.ones(len(source.table), bool)
    if len(x) > MOST_POINTS:
        drawn = np.random.default_rng(0).permutation(len(x)) < MOST_POINTS
        source.notes.append(f"{MOST_POINTS:,} rows are drawn, chosen at random.")
    return tuple(
        Trace(n, x[rows & drawn], y[rows & drawn]) for n, rows, y in layers if y is not None
    ), ()


def _boxes(source: _Source, layers: list[Layer]) -> Drawn:
    """Least value, the three quartiles, and the greatest."""
    groups = source.groups(source.settings.x, source.settings.most)
    traces = []
    for name, rows, values in layers:
        assert values is not None
        samples = [values[rows & members & ~np.isnan(values)] for members in groups.values()]
        filled = [place for place, sample in enumerate(samples) if len(sample)]
        figures = [np.quantile(samples[place], [0, 0.25, 0.5, 0.75, 1]) for place in filled]
        traces.append(Trace(name, np.array(filled, int), np.ravel(figures)))
    return tuple(traces), tuple(groups)
