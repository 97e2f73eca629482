"""Ways to look at the model of PCA or SVD."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.clustering.components import component_names
from portwire.operators.clustering.decomposition import MOST_COLUMNS
from portwire.operators.clustering.profiles import MARKS
from portwire.operators.learning.features import feature_names
from portwire.operators.matrices import largest_first
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table, nominal

MOST_PANELS = 5


def overview(fitted: Mapping[str, Any], prefix: str) -> Table:
    shares, names = _shares(fitted), feature_names(fitted["space"]["encoding"]).to_numpy()
    heaviest = [
        ", ".join("−" * int(axis[place] < 0) + names[place] for place in _heaviest(axis))
        for axis in fitted["axes"].T
    ]
    return Table.of(
        {
            Column("component", ColumnType.NOMINAL): nominal(component_names(prefix, len(shares))),
            Column("singular value", ColumnType.REAL): fitted["singular values"],
            Column("share", ColumnType.REAL): shares,
            Column("cumulative share", ColumnType.REAL): shares.cumsum(),
            Column("heaviest", ColumnType.TEXT): pd.array(heaviest, dtype="str"),
        }
    )


def variance_chart(fitted: Mapping[str, Any], is_centred: bool) -> Chart:
    kept = np.append(0, _shares(fitted).cumsum())
    title = f"Share of the {'variance' if is_centred else 'sum of squares'} that is kept"
    whole_numbers = tuple(map(str, range(len(kept)))) if len(kept) <= MOST_COLUMNS else ()
    panel = Panel("", (Trace("", np.arange(len(kept)), kept),), whole_numbers)
    return Chart("line", title, "components", "share", (panel,))


def loadings_chart(fitted: Mapping[str, Any], prefix: str) -> Chart:
    shares, names = _shares(fitted), feature_names(fitted["space"]["encoding"])
    panels = []
    for place, name in enumerate(component_names(prefix, min(len(shares), MOST_PANELS))):
        axis = fitted["axes"][:, place]
        shown = _heaviest(axis)
        shown = shown[np.argsort(-axis[shown], kind="stable")]
        trace = Trace("", np.arange(len(shown)), axis[shown])
        panels.append(Panel(f"{name} ({shares[place]:.1%})", (trace,), tuple(names[shown])))
    note = f"The first {MOST_PANELS} of {len(shares):,}." * (len(shares) > MOST_PANELS)
    return Chart("ranking", "Heaviest in each component", "", "", tuple(panels), note=note)


def _shares(fitted: Mapping[str, Any]) -> Array:
    return np.asarray(fitted["singular values"] ** 2 / fitted["sum of squares"])


def _heaviest(axis: Array) -> Array:
    places = largest_first(np.abs(axis), MARKS)
    return places[np.abs(axis[places]) > 1e-9]
