"""Ways to hold Portwire's result against the peer's. Those that allow a gap say what they found."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from operator_cases.data import Words


def equal(ours, theirs, tolerance=1e-9):
    """In all that the peer gives: columns, words, criteria (a dict) or weights (a series)."""
    if isinstance(theirs, Words):
        block = ours.blocks[0]
        assert sorted(block.columns) == sorted(theirs.names), "other words"
        matrix = block.matrix[:, block.columns.get_indexer(theirs.names)]
        assert abs(matrix - theirs.matrix).max() < tolerance, "other word weights"
    elif isinstance(theirs, dict):
        found = {name: ours.criteria[name] for name in theirs}
        assert np.allclose([*found.values()], [*theirs.values()], tolerance), (found, theirs)
    elif isinstance(theirs, pd.Series):
        weights = pd.Series(ours.weights, ours.names)
        assert len(weights) == len(theirs), "other columns"
        equal_cells("weights", weights[theirs.index], theirs, tolerance)
    else:
        assert len(ours) == len(theirs), f"{len(ours):,} rows, not {len(theirs):,}"
        for name, values in theirs.items():
            equal_cells(name, ours.series(name), values, tolerance)


def equal_cells(name, own, other, tolerance=1e-9):
    if pd.api.types.is_numeric_dtype(own):
        numbers = (side.to_numpy(float, na_value=np.nan) for side in (own, other))
        assert np.allclose(*numbers, tolerance, tolerance, equal_nan=True), f"{name} differs"
    else:
        assert own.astype("str").array.equals(other.astype("str").array), f"{name} differs"


def equal_columns(ours, theirs):
    assert ours.schema.names == list(theirs.columns), ours.schema.names
    equal(ours, theirs)


def near(tolerance):
    def same(ours, theirs):
        equal(ours, theirs, tolerance)
        return f"within {tolerance:g}"

    return same


def in_any_order(*keys):
    def same(ours, theirs):
        order = ours.frame.astype(theirs[list(keys)].dtypes).sort_values(list(keys)).index
        equal(ours.take(order.to_numpy()), theirs.sort_values(list(keys)))

    return same


def drawn_alike(column):
    """For random draws, whose generators differ."""

    def same(ours, theirs):
        own, other = ours.series(column), theirs[column]
        assert abs(len(own) - len(other)) <= 5, f"{len(own):,} rows, not {len(other):,}"
        assert abs(own.mean() - other.mean()) < 7 * other.std() / len(other) ** 0.5
        return "same size and mean"

    return same


def agreeing(column, least=0.98):
    def same(ours, theirs):
        own = ours.series(column).to_numpy()
        is_same = np.isclose(own, theirs, atol=1e-3) if own.dtype.kind == "f" else own == theirs
        assert is_same.mean() >= least, f"only {is_same.mean():.1%} agree"
        return f"{is_same.mean():.1%} agree"

    return same


def same_groups(column, least=0.98):
    def same(ours, theirs):
        index = adjusted_rand_score(ours.series(column).factorize()[0], theirs)
        assert index >= least, f"an adjusted Rand index of only {index:.2f}"
        return f"Rand index {index:.2f}"

    return same


def as_good(quality, slack):
    """For methods that differ in their details. `quality(ours, theirs)` gives both scores."""

    def same(ours, theirs):
        own, other = quality(ours, theirs)
        assert own >= other - slack, f"a quality of {own:.3f} against {other:.3f}"
        return f"quality {own:.2f}, peer {other:.2f}"

    return same
