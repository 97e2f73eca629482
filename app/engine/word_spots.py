"""Where the words of a drawn chart stand, so that they can be clicked."""

from collections.abc import Iterator, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox
from PIL import ImageFont

from portwire.engine.views import Canvas
from portwire.ports.chart import Chart, Panel


def mark_cloud(axes: Axes, cloud: Any, whole_words: Mapping[str, str]) -> None:
    """Put an unseen frame around each word of a cloud that the axes show."""
    for (word, _), size, (top, left), *_ in cloud.layout_:
        x0, y0, x1, y1 = ImageFont.truetype(cloud.font_path, size).getbbox(word)
        frame = Rectangle((left + x0, top), x1 - x0, y1 - y0, visible=False, gid=whole_words[word])
        axes.add_artist(frame)


def word_spots(
    axes: Axes, panel: Panel, chart: Chart, canvas: Canvas
) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    boxes: list[tuple[str, Bbox]] = []
    if chart.kind == "word cloud":
        boxes = [(str(frame.get_gid()), frame.get_window_extent()) for frame in axes.patches]
    elif chart.kind == "ranking" or (chart.kind == "bar" and chart.x_label == "word"):
        names = axes.get_yticklabels() if chart.kind == "ranking" else axes.get_xticklabels()
        for artists in (axes.patches, names):
            boxes += [
                (word, a.get_window_extent())
                for word, a in zip(panel.labels, artists, strict=False)
            ]
    for word, box in boxes:
        left, bottom, width, height = (
            float(side) / canvas.scale for side in Bbox.union([box]).bounds
        )
        yield word, (left, canvas.height - bottom - height, width, height)
