"""How much each column, or each word, tells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from portwire.ports.table import Array, Table
from portwire.ports.table_forms import WEIGHTS_SCHEMA


@dataclass(frozen=True, eq=False)
class Weights:
    names: pd.Index[str]
    """As users see them in the table."""
    weights: Array

    @property
    def nbytes(self) -> int:
        return int(self.names.nbytes + self.weights.nbytes)

    def as_table(self) -> Table:
        """The heaviest first."""
        order = np.argsort(-self.weights, kind="stable")
        cells = (self.names[order].array, self.weights[order])
        return Table.of(dict(zip(WEIGHTS_SCHEMA.columns, cells, strict=True)))
