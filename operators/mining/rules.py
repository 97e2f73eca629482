"""Each way of parting each item set in two, judged by the supports of its parts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from portwire.operators.chunks import chunked
from portwire.operators.contract import Context
from portwire.operators.mining.association_rules import CRITERIA, RULES_SCHEMA
from portwire.operators.mining.item_sets import listed
from portwire.ports.errors import PortwireError
from portwire.ports.label_sets import label_lists
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.mining.association_rules import CreateAssociationRules

MOST_CANDIDATES = 5e8
CANDIDATES_AT_ONCE = 1 << 20


def rules_of(sets: Table, settings: CreateAssociationRules, context: Context) -> Table:
    names, starts, places = label_lists(sets.frame["items"], sets.schema.require("items").separator)
    sizes, supports = np.diff(starts), sets.frame["support"].to_numpy()
    if (candidates := np.exp2(sizes.clip(max=99)).sum()) > MOST_CANDIDATES:
        raise PortwireError(
            f"Too many possible rules: {candidates:,.0f}. Find sets with fewer items, or fewer "
            "sets."
        )
    # A set is known by the sum of its items' random keys, which wraps around.
    keys = np.random.default_rng(0).integers(2**64, size=len(names), dtype=np.uint64)
    sums = np.diff(np.append(np.uint64(0), keys[places].cumsum())[starts])
    distinct, firsts = np.unique(sums, return_index=True)
    known, (least, parameter) = pd.Index(distinct), settings.least
    parts, total, done = [Table.outline(RULES_SCHEMA)], 0, 0
    for rows, ways in _batches(sizes):
        items = places[starts[rows, None] + np.arange(ways.shape[1])]
        premises = keys[items] @ ways.T.astype(np.uint64)
        found = known.get_indexer(pd.Index(np.ravel([premises, sums[rows, None] - premises])))
        if (found < 0).any():
            raise PortwireError(
                "Some sets lack their subsets, whose supports the rules need. Wire all frequent "
                "sets, from one item upwards, and filter the rules instead."
            )
        shares = np.vstack(
            [supports[rows].repeat(len(ways)), supports[firsts[found]].reshape(2, -1)]
        )
        kept = np.flatnonzero(_criterion(settings.criterion, shares, settings) >= least)
        if (total := total + len(kept)) > settings.most_rules:
            message = f"Too many rules: more than {settings.most_rules:,}. Ask for better ones."
            raise PortwireError(message, parameter)
        own, way = np.divmod(kept, len(ways))
        cells = (
            *(listed(names, np.where(side, items[own], -1)) for side in (ways[way], ~ways[way])),
            sets.array("frequency").take(rows[own]),
            shares[0, kept],
            *(_criterion(name, shares[:, kept], settings) for name in CRITERIA),
        )
        parts.append(Table.of(dict(zip(RULES_SCHEMA.columns, cells, strict=True))))
        context.progress((done := done + premises.size) / candidates)
    rules = stacked(parts)
    return rules.take(
        np.lexsort([-rules.frame[name].to_numpy() for name in ("support", settings.criterion)])
    )


def _batches(sizes: Array) -> Iterator[tuple[Array, Array]]:
    """Rows with sets of one size, and some ways to mark a part of so many items."""
    for size in np.unique(sizes[sizes > 1]).tolist():
        rows, count = np.flatnonzero(sizes == size), 2**size - 1
        for first in range(1, count, CANDIDATES_AT_ONCE):
            numbers = np.arange(first, min(first + CANDIDATES_AT_ONCE, count))
            ways = (numbers[:, None] >> np.arange(size) & 1).astype(bool)
            for some in chunked(rows, CANDIDATES_AT_ONCE // count):
                yield some, ways


@np.errstate(divide="ignore", invalid="ignore")
def _criterion(name: str, shares: Array, settings: CreateAssociationRules) -> Array:
    """Rounded, so that 4 of 5 rows reach 0.8."""
    both, premises, conclusion = shares
    formulas = {
        "confidence": lambda: both / premises,
        "lift": lambda: both / (premises * conclusion),
        "conviction": lambda: premises * (1 - conclusion) / (premises - both),
        "ps": lambda: both - premises * conclusion,
        "gain": lambda: both - settings.gain_theta * premises,
        "laplace": lambda: (both + 1) / (premises + settings.laplace_k),
    }
    return np.asarray(formulas[name]().round(12))
