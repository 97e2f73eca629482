"""What sets each cluster apart, and the views of that."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.clustering.membership import names_of
from portwire.operators.clustering.space import Space, centres_of
from portwire.operators.learning.features import feature_names
from portwire.operators.matrices import Matrix, dense
from portwire.ports.chart import Chart, Panel, Trace, ranked
from portwire.ports.errors import counted
from portwire.ports.schema import Column, ColumnType, unused_name
from portwire.ports.table import Array, Table, nominal

MARKS = 10
MOST_DESCRIBED = 500
MOST_PANELS = 10
MOST_BARS = 40
MOST_MEANS = 50


def described(points: Matrix, clusters: Array, space: Space) -> dict[str, Any]:
    """A cluster's marks are the words or columns in which it is furthest from all rows."""
    encoding, inside = space["encoding"], clusters >= 0
    sizes, numeric = np.bincount(clusters[inside]), len(encoding["numeric"])
    numeric *= not encoding["sparse"]  # then they are words
    centres = centres_of(points, np.where(inside, clusters, len(sizes)))[: len(sizes)]
    usual, names = dense(points.mean(axis=0)), feature_names(encoding)
    spreads = dense(points[:, :numeric]).std(axis=0)
    marks, weights, owners = [], [], []
    for cluster in range(min(len(sizes), MOST_DESCRIBED)):
        gaps = dense(centres[[cluster]]).ravel() - usual
        sides = np.where(gaps[:numeric] < 0, " low", " high")
        gaps[:numeric] = np.abs(gaps[:numeric]) / np.where(spreads > 0, spreads, np.inf)
        above = np.flatnonzero(gaps > 1e-9)
        for place in above[np.argsort(-gaps[above], kind="stable")[:MARKS]]:
            marks.append(names[place] + (sides[place] if place < numeric else ""))
            weights.append(gaps[place])
            owners.append(cluster)
    found = {
        "sizes": sizes,
        "noise": int(np.count_nonzero(~inside)),
        "marks": pd.Index(marks, dtype="str"),
        "mark weights": np.array(weights, float),
        "mark clusters": np.array(owners, np.int64),
    }
    if numeric and not space["cosine"]:
        found["means"] = dense(centres[:, :numeric]) * encoding["spreads"] + encoding["means"]
    return found


def overview(fitted: Mapping[str, Any]) -> Table:
    names = names_of(fitted)
    sizes = np.append(fitted["sizes"], fitted["noise"])[: len(names)]
    marks = pd.Series(fitted["marks"]).groupby(fitted["mark clusters"]).agg(", ".join)
    texts = marks.reindex(range(len(sizes))).astype("str")
    values = {
        Column("cluster", ColumnType.NOMINAL): nominal(names),
        Column("rows", ColumnType.INTEGER): pd.array(sizes, "Int64"),
        Column("share", ColumnType.REAL): sizes / sizes.sum(),
        Column("stands out by", ColumnType.TEXT): texts,
    }
    numeric = fitted["space"]["encoding"]["numeric"] if "means" in fitted else ()
    for place, column in enumerate(numeric[:MOST_MEANS]):
        if column.type.is_number:
            name = unused_name(f"mean {column.name}", [own.name for own in values])
            means = np.append(fitted["means"][:, place], np.nan)
            values[Column(name, ColumnType.REAL)] = means[: len(sizes)]
    return Table.of(values)


def marks_chart(fitted: Mapping[str, Any]) -> Chart:
    names, sizes, panels = names_of(fitted), fitted["sizes"], []
    most = MARKS if len(sizes) <= MOST_PANELS // 2 else MARKS // 2  # then they stand in two rows
    for cluster, size in enumerate(sizes[:MOST_PANELS]):
        own = fitted["mark clusters"] == cluster
        title = f"{names[cluster]} ({size:,})"
        panels.append(ranked(title, fitted["marks"][own], fitted["mark weights"][own], most))
    note = _largest(MOST_PANELS, len(sizes))
    return Chart("ranking", "What sets each cluster apart", "", "", tuple(panels), note=note)


def sizes_chart(fitted: Mapping[str, Any]) -> Chart:
    sizes = fitted["sizes"][:MOST_BARS]
    names = tuple(names_of(fitted)[: len(sizes)])
    panel = Panel("", (Trace("", np.arange(len(sizes)), sizes),), names)
    note = _largest(MOST_BARS, len(fitted["sizes"]))
    if "epsilon" in fitted:
        note += f" Noise, at epsilon {fitted['epsilon']:.3g}: {counted(fitted['noise'], 'row')}."
    return Chart("bar", "Rows in each cluster", "", "rows", (panel,), note=note.strip())


def _largest(shown: int, count: int) -> str:
    return f"The {shown} largest of {count:,} clusters." * (count > shown)
