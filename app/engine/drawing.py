"""Drawing a chart with matplotlib, for the screen and for files alike."""

from __future__ import annotations

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import setp
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.ticker import FuncFormatter, NullFormatter

from portwire.engine.line_text import shortened
from portwire.engine.tree_drawing import draw_tree
from portwire.engine.views import Canvas, Drawing
from portwire.engine.word_spots import mark_cloud, word_spots
from portwire.ports.chart import Chart, Panel

COLOURS = (
    "#4c6ef5",
    "#f08c00",
    "#12a594",
    "#d6409f",
    "#8e6ce0",
    "#e5484d",
    "#66a80f",
    "#1098c9",
    "#a1794f",
    "#868e96",
)
_LOCK = threading.Lock()  # matplotlib's settings are global


def draw(chart: Chart, canvas: Canvas) -> bytes:
    return drawing_of(chart, canvas).data


def drawing_of(chart: Chart, canvas: Canvas) -> Drawing:
    with _styled(canvas):
        figure = _figure(chart, canvas)
        picture = io.BytesIO()
        figure.savefig(
            picture, format=canvas.format, metadata={"Date": None} if canvas.format == "svg" else {}
        )
        shown = zip(figure.axes, chart.panels, strict=False)
        words = [word for axes, panel in shown for word in word_spots(axes, panel, chart, canvas)]
    return Drawing(picture.getvalue(), tuple(words))


def figure_of(chart: Chart, canvas: Canvas) -> Figure:
    with _styled(canvas):
        return _figure(chart, canvas)


@contextmanager
def _styled(canvas: Canvas) -> Iterator[None]:
    with _LOCK, matplotlib.rc_context(_style(canvas)), warnings.catch_warnings(action="ignore"):
        yield


def _figure(chart: Chart, canvas: Canvas) -> Figure:
    figure = Figure(
        (canvas.width / 96, canvas.height / 96), 96 * canvas.scale, layout="constrained"
    )
    count = len(chart.panels)
    across = min(count, math.ceil(math.sqrt(count * canvas.width / canvas.height / 1.5)))
    if chart.kind == "ranking":  # they need height more than width
        across = min(count, max(across, canvas.width // 190))
    is_scale = not any(panel.labels for panel in chart.panels)
    grid = figure.subplots(
        -(-count // across),
        across,
        squeeze=False,
        sharex=is_scale,
        sharey=chart.kind not in ("heat map", "word cloud", "ranking"),
    )
    for axes in grid.flat[count:]:
        axes.remove()
    for axes in grid.flat[count - across : count]:
        axes.tick_params(labelbottom=True)
    figure.suptitle(
        _short(chart.title, canvas.width // 9), x=0.01, ha="left", fontsize=10, weight="bold"
    )
    if chart.note:
        figure.supxlabel(chart.note, x=0.01, ha="left", fontsize=7.5, alpha=0.7, wrap=True)
    for axes, panel in zip(grid.flat, chart.panels, strict=False):
        axes.set_title(_short(panel.title, 40), fontsize=9)
        _DRAWERS[chart.kind](axes, panel, chart)
    handles, _ = grid.flat[0].get_legend_handles_labels()
    if len(handles) > 1:
        names = [_short(trace.name) for trace in chart.panels[0].traces]
        legend = figure.legend(handles, names, loc="outside right center", frameon=False)
        for mark in filter(None, legend.legend_handles) if chart.kind == "scatter" else ():
            setp(mark, alpha=1, sizes=[24])
    return figure


def _style(canvas: Canvas) -> dict[Any, Any]:
    inked = ("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor")
    return {
        **dict.fromkeys(inked, canvas.ink),
        **dict.fromkeys(
            ("axes.edgecolor", "grid.color", "xtick.color", "ytick.color"), canvas.rules
        ),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), canvas.background),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
        "text.parse_math": False,  # users' dollar signs stay text
        "font.size": 8,
        "axes.axisbelow": True,
        "date.converter": "concise",
        "svg.hashsalt": "portwire",
    }


def _short(text: str, longest: int = 22) -> str:
    return shortened(" ".join(text.split()), longest)


def _tick(value: float, _: object) -> str:
    """With as many digits as tell it from its neighbours, but not those of rounding noise."""
    return f"{value:,.10g}" if 1e-4 <= abs(value) < 1e10 else f"{value:g}"


def _frame(axes: Axes, panel: Panel, chart: Chart) -> None:
    axes.grid(axis="y")
    if chart.logarithmic:
        axes.set_yscale("log")
        axes.yaxis.set_minor_formatter(NullFormatter())
    elif chart.y_label == "rows":
        axes.locator_params(axis="y", integer=True)
    axes.yaxis.set_major_formatter(FuncFormatter(_tick))
    if len(chart.panels) == 1:
        axes.set(
            xlabel=_short(chart.x_label, 50),
            ylabel=_short(chart.y_label, int(axes.bbox.height / axes.figure.dpi * 13)),
        )
    _name_places(axes, panel)


def _name_places(axes: Axes, panel: Panel) -> None:
    room = axes.get_window_extent().width / axes.figure.dpi * 14  # characters
    if labels := [_short(name, max(16, int(room) // len(panel.labels))) for name in panel.labels]:
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(
            range(len(labels)),
            labels,
            **(slant if max(map(len, labels)) * len(labels) > room else {}),
        )


def _side_by_side(panel: Panel) -> tuple[float, Any]:
    width = 0.8 / len(panel.traces)
    return width, zip(
        panel.traces, cycle(COLOURS), np.arange(len(panel.traces)) * width - 0.4 + width / 2
    )


def _histogram(axes: Axes, panel: Panel, chart: Chart) -> None:
    for trace, colour in zip(panel.traces, cycle(COLOURS)):
        alpha = 0.9 if len(panel.traces) == 1 else 0.5
        edge = axes.get_facecolor()
        axes.bar(
            trace.x[:-1],
            trace.y,
            np.diff(trace.x),
            align="edge",
            color=colour,
            alpha=alpha,
            edgecolor=edge,
            linewidth=0.4,
            label="series",
        )
    _frame(axes, panel, chart)


def _bar(axes: Axes, panel: Panel, chart: Chart) -> None:
    width, series = _side_by_side(panel)
    for trace, colour, shift in series:
        axes.bar(trace.x + shift, trace.y, width, color=colour, label="series")
    _frame(axes, panel, chart)


def _ranking(axes: Axes, panel: Panel, chart: Chart) -> None:
    """Bars that lie, the first on top, so that their words can be read."""
    for trace, colour in zip(
        panel.traces, cycle(COLOURS[chart.panels.index(panel) % len(COLOURS) :] + COLOURS)
    ):
        axes.barh(trace.x, trace.y, 0.72, color=colour, label="series")
    room = axes.get_window_extent().height / axes.figure.dpi * 72 / max(len(panel.labels), 1)
    labels = [_short(label) for label in panel.labels]
    axes.set_yticks(range(len(labels)), labels, fontsize=min(8, max(room * 0.85, 5)))
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="x")


def _line(axes: Axes, panel: Panel, chart: Chart) -> None:
    for trace, colour in zip(panel.traces, cycle(COLOURS)):
        axes.plot(
            trace.x,
            trace.y,
            color=colour,
            marker="o" if len(trace.x) < 60 else "",
            markersize=3,
            label="series",
        )
    _frame(axes, panel, chart)


def _scatter(axes: Axes, panel: Panel, chart: Chart) -> None:
    many = sum(len(trace.x) for trace in panel.traces) > 1000
    for trace, colour in zip(panel.traces, cycle(COLOURS)):
        axes.scatter(
            trace.x,
            trace.y,
            6 if many else 20,
            colour,
            alpha=0.4 if many else 0.8,
            linewidths=0,
            label="series",
        )
    _frame(axes, panel, chart)


def _box(axes: Axes, panel: Panel, chart: Chart) -> None:
    width, series = _side_by_side(panel)
    for trace, colour, shift in series:
        least, low, middle, high, greatest = trace.y.reshape(-1, 5).T
        x, half = trace.x + shift, width * 0.4
        axes.vlines(np.tile(x, 2), np.append(least, high), np.append(low, greatest), colour)
        axes.bar(
            x, high - low, 2 * half, low, color=colour + "55", edgecolor=colour, label="series"
        )
        axes.hlines(middle, x - half, x + half, colour, linewidth=2)
    axes.use_sticky_edges = False
    _frame(axes, panel, chart)


def _heat_map(axes: Axes, panel: Panel, chart: Chart) -> None:
    cells = np.array([trace.y for trace in panel.traces])
    if not cells.size:
        return
    tints = [COLOURS[0] + "14", COLOURS[0]]
    norm: Normalize | None = LogNorm() if chart.logarithmic and (cells > 0).any() else None
    if norm is None and (cells < 0).any():  # 0 stays pale
        tints, norm = [COLOURS[5], COLOURS[5] + "14", *tints], CenteredNorm()
        stops = zip((0, 0.499, 0.501, 1), tints, strict=True)
    else:
        stops = zip((0, 1), tints, strict=True)
    shades = LinearSegmentedColormap.from_list("", list(stops))
    image = axes.imshow(cells, shades, norm, aspect="auto", interpolation="nearest")
    axes.figure.colorbar(
        image, ax=axes, format=FuncFormatter(_tick), label=_short(chart.y_label, 30), pad=0.02
    ).ax.yaxis.set_minor_formatter(NullFormatter())
    axes.set_yticks(range(len(cells)), [_short(trace.name) for trace in panel.traces])
    _name_places(axes, panel)


def _word_cloud(axes: Axes, panel: Panel, chart: Chart) -> None:
    from wordcloud import WordCloud

    axes.set_axis_off()
    sizes = zip(panel.labels, panel.traces[0].y.tolist(), strict=True)
    if weights := {_short(word, 30): size for word, size in sizes if size > 0 and word.strip()}:
        box, colours = axes.get_window_extent(), cycle(COLOURS[:5])
        cloud = WordCloud(
            findfont("DejaVu Sans"),
            width=int(box.width * 1.25),
            height=int(box.height * 1.1),
            mode="RGBA",
            background_color=None,
            color_func=lambda *_, **__: next(colours),
            prefer_horizontal=1,
            max_words=len(weights),
            margin=4,
            random_state=0,
        )
        axes.imshow(cloud.generate_from_frequencies(weights).to_array())
        mark_cloud(axes, cloud, {_short(word, 30): word for word in panel.labels})


def _tree(axes: Axes, panel: Panel, chart: Chart) -> None:
    draw_tree(axes, panel, COLOURS, _short)


_DRAWERS = {
    "histogram": _histogram,
    "bar": _bar,
    "ranking": _ranking,
    "line": _line,
    "scatter": _scatter,
    "box": _box,
    "heat map": _heat_map,
    "word cloud": _word_cloud,
    "tree": _tree,
}
