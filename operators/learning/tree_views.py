"""One tree as a picture and as rules."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.learning.features import DAY, feature_names
from portwire.operators.learning.heaviest import class_names
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.errors import counted
from portwire.ports.memory import require_memory
from portwire.ports.model import Fitted
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table, nominal

MOST_NODES = 255
SECOND = pd.Timedelta(1, "s").as_unit("s")


def drawn(fitted: Fitted) -> Chart:
    """The nodes with the most rows, which are those near the top. Drawing shows as many as fit."""
    children, rows, classes = fitted["children"], fitted["rows"], class_names(fitted)
    names = feature_names(fitted["encoding"])
    shown, parents, waiting = [0], [-1], [0]
    while waiting and len(shown) < MOST_NODES:
        place = max(waiting, key=lambda own: rows[shown[own]])
        waiting.remove(place)
        if children[shown[place], 0]:
            waiting += [len(shown), len(shown) + 1]
            shown += children[shown[place]].tolist()
            parents += [place, place]
    labels = []
    for node in shown:
        values = fitted["values"][node]
        answer = classes[values.argmax()] if classes else _number(values[0])
        size = counted(int(rows[node]), "row")
        question = _question(fitted, names, node) if children[node, 0] else ("", "", "")
        lines = *question[:2], answer, f"{values.max():.0%} of {size}" if classes else size
        labels.append("\n".join(" ".join(line.split()) for line in lines))
    colours = fitted["values"][shown].argmax(axis=1)
    title = f"The tree for '{fitted['label'].name}', with {counted(len(rows) // 2, 'question')}"
    return Chart(
        "tree", title, "", "", (Panel("", (Trace("", np.array(parents), colours),), tuple(labels)),)
    )


def rules(fitted: Fitted) -> Table:
    """A row for each leaf, the largest first."""
    children, classes = fitted["children"], class_names(fitted)
    names = feature_names(fitted["encoding"])
    depths = np.zeros(len(children), int)
    for node in (inner := np.flatnonzero(children[:, 0]).tolist()):
        depths[children[node]] = depths[node] + 1
    require_memory(100 * float(depths.sum()), "The rules would take", "Limit the tree's depth.")
    paths = {0: ""}
    for node in inner:
        subject, yes, no = _question(fitted, names, node)
        before = paths.pop(node)
        for child, answer in zip(children[node], (no, yes), strict=True):
            paths[child] = f"{before}{' and ' * bool(before)}{subject} {answer}"
    leaves = sorted(paths, key=lambda leaf: -fitted["rows"][leaf])
    values = fitted["values"][leaves]
    answers: dict[Column, Any] = {Column("then", ColumnType.REAL): values[:, 0]}
    if classes:
        answers = {
            Column("then", ColumnType.NOMINAL): nominal(np.take(classes, values.argmax(axis=1))),
            Column("confidence", ColumnType.REAL): values.max(axis=1),
        }
    conditions = pd.array([paths[leaf] or "always" for leaf in leaves], dtype="str")
    sizes = pd.array(fitted["rows"][leaves], dtype="Int64")
    return Table.of(
        {Column("if", ColumnType.TEXT): conditions}
        | answers
        | {Column("rows", ColumnType.INTEGER): sizes}
    )


def _question(fitted: Fitted, names: pd.Index[str], node: int) -> tuple[str, str, str]:
    """What a node asks about, and how yes and no read."""
    encoding, threshold = fitted["encoding"], fitted["thresholds"][node]
    feature = fitted["asked"][fitted["features"][node]]
    place, limit = feature - len(encoding["numeric"]), _number(threshold)
    if place < 0 and encoding["numeric"][feature].type is ColumnType.DATE_TIME:
        moment = pd.Timestamp(0).as_unit("s") + round(threshold * DAY.total_seconds()) * SECOND
        limit = moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    for name, values in encoding["nominal"].items():
        if 0 <= place < len(values):
            return name, f"= {values[place]}", f"≠ {values[place]}"
        place -= len(values)
    return names[feature], f"> {limit}", f"≤ {limit}"


def _number(value: float) -> str:
    return f"{value:,.1f}".removesuffix(".0") if 100 <= abs(value) < 1e12 else f"{value:.4g}"
