"""The words or columns that count most in a model, as a chart and as a table."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.contract import Facets
from portwire.operators.learning.features import feature_names
from portwire.ports.chart import Chart, Panel, ranked
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table, nominal

WORD = Column("word", ColumnType.TEXT)
DRAWN_WORDS = 12
DRAWN_CLASSES = 10
LISTED_WORDS = 100


def class_names(fitted: Mapping[str, Any]) -> list[str]:
    return list(fitted["classes"][fitted["seen"]])


def heaviest(fitted: Mapping[str, Any], weights: Callable[[], Array], measure: str) -> Facets:
    """`weights` gives features by classes; for a number, one column with signs."""
    classes, what = class_names(fitted), _what(fitted)

    def panels(most: int) -> list[Panel]:
        names, found = feature_names(fitted["encoding"]), weights()
        sides = zip(
            classes or ["raises it", "lowers it"],
            found.T if classes else [found[:, 0], -found[:, 0]],
            strict=True,
        )
        return [ranked(title, names, own, most) for title, own in sides]

    def chart() -> Chart:
        title = f"The {what} that say most about '{fitted['label'].name}', by {measure}"
        note = f"The first {DRAWN_CLASSES} of {len(classes):,} classes. The table has all."
        shown = tuple(panels(DRAWN_WORDS)[:DRAWN_CLASSES])
        return Chart("ranking", title, measure, "", shown, note=note * (len(shown) < len(classes)))

    def table() -> Table:
        return weights_table(panels(LISTED_WORDS), "class" if classes else "effect")

    return {f"Heaviest {what}": chart, "Weights": table}


def weights_table(panels: list[Panel], side: str) -> Table:
    """A row for each word of each panel. The column `side` holds the panels' titles."""
    titles = nominal([panel.title for panel in panels for _ in panel.labels])
    return Table.of({Column(side, ColumnType.NOMINAL): titles} | _cells(panels, "weight"))


def important(fitted: Mapping[str, Any], importances: Array) -> Facets:
    def panel(most: int) -> Panel:
        return ranked("", feature_names(fitted["encoding"]), importances, most)

    what = _what(fitted)
    title = f"The {what} that say most about '{fitted['label'].name}', by share of the splits' gain"
    return {
        f"Important {what}": lambda: Chart("ranking", title, "share", "", (panel(DRAWN_WORDS),)),
        "Importances": lambda: Table.of(_cells([panel(len(importances))], "importance")),
    }


def _what(fitted: Mapping[str, Any]) -> str:
    return "words" if fitted["encoding"]["words"] else "columns"


def _cells(panels: list[Panel], measure: str) -> dict[Column, Any]:
    return {
        WORD: pd.array([word for panel in panels for word in panel.labels], dtype="str"),
        Column(measure, ColumnType.REAL): np.concatenate([panel.traces[0].y for panel in panels]),
    }
