"""Drawing a tree of questions from left to right, with as many of its nodes as can be read."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path

from portwire.ports.chart import Panel

BOX_HEIGHT = 30
"""Like all sizes here, in pixels of 1/96 inch."""
ROW_HEIGHTS = (34, 64)
LEVEL_WIDTHS = (168, 290)
GAP = 38
CHARACTER = 6.3
MORE = 12
"""Room for the dots behind a box where the tree goes on."""
SMALL = {"fontsize": 6.8, "alpha": 0.75}

Short = Callable[[str, int], str]


def draw_tree(axes: Axes, panel: Panel, colours: Sequence[str], short: Short) -> None:
    figure = axes.get_figure(root=True)
    assert figure
    axes.set_axis_off()
    figure.draw_without_rendering()  # the layout settles how much room there is
    width, height = (side / figure.dpi * 96 for side in axes.get_window_extent().size)
    parents, classes = panel.traces[0].x.tolist(), panel.traces[0].y.tolist()
    levels, children = _fitting(parents, width // LEVEL_WIDTHS[0], height // ROW_HEIGHTS[0])
    rows, depth = _rows(children), max(levels.values()) + 1
    across = min((width + GAP - MORE) / depth, LEVEL_WIDTHS[1])
    down = min(height / (len(levels) - len(children)), ROW_HEIGHTS[1])
    left = (width - depth * across + GAP - MORE) / 2 + 1
    top = (height - max(rows.values()) * down) / 2
    corners = {node: (left + levels[node] * across, top + rows[node] * down) for node in levels}
    axes.set(xlim=(0, width), ylim=(height, 0))
    for node, (x, y) in corners.items():
        lines, colour = panel.labels[node].split("\n"), colours[classes[node] % len(colours)]
        _box(axes, (x, y), across - GAP, lines, node in children, colour, short)
        for child, answer in zip(children.get(node, ()), ("no", "yes"), strict=False):
            _branch(axes, (x + across - GAP, y), corners[child], answer)
    for text in axes.texts:
        text.set_in_layout(False)


def _fitting(
    parents: list[int], most_levels: float, most_rows: float
) -> tuple[dict[int, int], dict[int, tuple[int, int]]]:
    """Each shown node's level, and the children of those that are opened."""
    levels, children = {0: 0}, dict[int, tuple[int, int]]()
    for first in range(1, len(parents), 2):
        parent = parents[first]
        if levels.get(parent, most_levels) + 1 < most_levels and len(children) + 1 < most_rows:
            children[parent] = first, first + 1
            levels |= dict.fromkeys(children[parent], levels[parent] + 1)
    return levels, children


def _rows(children: dict[int, tuple[int, int]]) -> dict[int, float]:
    """The ends get a row each, yes above no, and a question stands between its answers."""
    rows: dict[int, float] = {}

    def place(node: int, first: int) -> int:
        if node not in children:
            rows[node] = first
            return first + 1
        no, yes = children[node]
        end = place(no, place(yes, first))
        rows[node] = (rows[no] + rows[yes]) / 2
        return end

    place(0, 0)
    return rows


def _box(
    axes: Axes,
    start: tuple[float, float],
    width: float,
    lines: list[str],
    is_open: bool,
    colour: str,
    short: Short,
) -> None:
    (x, y), (subject, test, answer, size) = start, lines
    room = int((width - 12) / CHARACTER)
    title, below = short(answer, room * 6 // 7), size  # bold letters are wider
    is_split = is_open and len(subject) + 1 + len(test) > room
    if is_split:
        title, below = short(subject, room), short(test, room)
    elif is_open:
        title, below = f"{subject} {test}", size.rpartition(" of ")[2]
    elif test:
        axes.text(x + width + 2, y, "⋯", va="center", alpha=0.7)
    fill, edge = ("#868e9614", "#868e96") if is_open else (colour + "33", colour)
    corner, shape = (x, y - BOX_HEIGHT / 2), "round,pad=0,rounding_size=5"
    box = FancyBboxPatch(corner, width, BOX_HEIGHT, shape, fc=fill, ec=edge, lw=0.8, clip_on=False)
    axes.add_patch(box).set_in_layout(False)
    axes.text(x + 7, y - 2, title, weight="normal" if is_open else "bold")
    axes.text(x + 7, y + 10.5, below, None if is_split else SMALL)


def _branch(axes: Axes, start: tuple[float, float], end: tuple[float, float], answer: str) -> None:
    bend = start[0] + GAP * 0.3
    points = [start, (bend, start[1]), (bend, end[1]), end]
    axes.add_patch(PathPatch(Path(points), fc="none", ec="#868e96", lw=0.8, joinstyle="round"))
    axes.text(end[0] - 4, end[1] - 3, answer, SMALL, ha="right")
