"""A chart as the numbers to be drawn, so that it is small whatever the size of its table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from portwire.ports.table import Array


@dataclass(frozen=True, eq=False)
class Trace:
    """One series. What `x` and `y` hold depends on the kind of chart.

    histogram: bin edges and counts. line, scatter: the points. bar, ranking, word cloud: positions
    among the panel's labels, and heights. box: five figures a position. heat map: one row.
    tree: each node's parent, and its class. A parent's no and yes follow each other, the weightiest
    pairs first, and a label has four lines: what is asked about, the test, the answer, the size.
    """

    name: str
    x: Array
    y: Array


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    traces: tuple[Trace, ...]
    labels: tuple[str, ...] = ()
    """The names of the positions on the x axis, where that is no scale."""


@dataclass(frozen=True, eq=False)
class Chart:
    kind: str
    title: str
    x_label: str
    y_label: str
    panels: tuple[Panel, ...]
    logarithmic: bool = False
    note: str = ""
    """What was left out or sampled."""

    @property
    def nbytes(self) -> int:
        return sum(t.x.nbytes + t.y.nbytes for panel in self.panels for t in panel.traces)


def ranked(title: str, names: Any, weights: Array, most: int) -> Panel:
    """A panel of a ranking: the heaviest of those above 0. `names` is an index or an array."""
    best = np.argsort(-weights, kind="stable")[:most]
    best = best[weights[best] > 0]
    return Panel(title, (Trace("", np.arange(len(best)), weights[best]),), tuple(names[best]))
