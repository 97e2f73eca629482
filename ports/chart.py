"""A chart as the numbers to be drawn, so that it is small whatever the size of its table."""

from dataclasses import dataclass

from portwire.ports.table import Array


@dataclass(frozen=True, eq=False)
class Trace:
    """One series. What `x` and `y` hold depends on the kind of chart.

    histogram: bin edges and counts. line, scatter: the points. bar, word cloud: positions among
    the panel's labels, and heights. box: five figures for each position. heat map: one row.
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
