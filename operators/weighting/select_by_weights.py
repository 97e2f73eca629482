from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import (
    MODEL,
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Facets,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.weighting.weight_columns import WEIGHTS, weighable
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Array, Table

THRESHOLDS = ("greater equals", "greater", "less equals", "less", "equals")
COUNTS = ("top k", "bottom k", "all but top k", "all but bottom k")
SHARES = ("top p%", "bottom p%")


class SelectByWeights(Operator):
    """Keeps the regular columns and the words whose weights are heaviest, or pass a threshold.

    Texts and columns with a role always stay. A tie goes to the earlier column. Its model keeps
    the same columns of other rows. In a validation it belongs inside, with Weight Columns.
    """

    key = "select_by_weights"
    title = "Select by Weights"
    example = "With top k and 500, of 20,000 words the 500 that tell most stay."
    keywords = ("feature selection", "best words", "top k", "prune", "reduce")
    inputs = (WHOLE_TABLE_IN, WEIGHTS)
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    in_model = "replayed"
    version = 3

    weight_relation: Literal[
        "top k",
        "top p%",
        "bottom k",
        "bottom p%",
        "all but top k",
        "all but bottom k",
        "greater equals",
        "greater",
        "less equals",
        "less",
        "equals",
    ] = parameter("top k", label="Keep")
    k: int = parameter(100, "How many.", label="k", when={"weight_relation": COUNTS}, ge=1)
    p: float = parameter(
        0.5,
        "The share that stays, rounded to whole columns.",
        label="p",
        when={"weight_relation": SHARES},
        gt=0,
        le=1,
    )
    weight: float = parameter(0.0, "The threshold.", when={"weight_relation": THRESHOLDS})
    use_absolute_weights: bool = parameter(True, "Signs do not count.", rare=True)
    deselect_unknown: bool = parameter(True, "Drop columns that have no weight.", rare=True)

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        open_to_choice = set(weighable(schema))
        sure = tuple(column for column in schema.columns if column not in open_to_choice)
        is_partial = schema.partial or bool(open_to_choice)
        return {"exa": replace(schema, columns=sure, partial=is_partial), "ori": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.ports.weights import Weights

        table, given = inputs["exa"], inputs["wei"]
        columns = pd.Index([column.name for column in weighable(table.schema)], dtype="str")
        parts = [columns, *map(table.block_names, table.blocks)]
        names = columns.append(parts[1:])
        weights = given.weights  # by position if that can be, as two blocks may hold one word
        if not names.equals(given.names):
            by_name = pd.Series(given.weights, given.names)[~given.names.duplicated()]
            # A model knows a word by itself, also where the table has a column of that name.
            plain = columns.append([block.columns for block in table.blocks])
            is_known = by_name.index.get_indexer(names) >= 0
            weights = by_name.reindex(names.where(is_known, plain)).to_numpy(float)
        if len(names) and np.isnan(weights).all():
            raise PortwireError(
                "Other columns: none of this table's has a weight. Wire weights that were made "
                "from the same columns or words."
            )
        keep = self._chosen(weights)
        if len(names) and not keep.any():
            context.warn("No weight passes, so no regular column is left.", "weight")
        of_columns, *of_blocks = np.split(keep, np.cumsum(list(map(len, parts)))[:-1])
        fitted = {
            "dropped": columns[~of_columns],
            "words": {b.name: b.columns[m] for b, m in zip(table.blocks, of_blocks, strict=True)},
            "kept": Weights(names[keep], weights[keep]),
        }
        return {"exa": _selected(table, fitted), "ori": table, "mod": self.as_model(fitted)}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        return _selected(value, step.fitted)

    def facets(self, step: FittedStep) -> Facets:
        return {"Selected": step.fitted["kept"].as_table}

    def _chosen(self, weights: Array) -> Array:
        import numpy as np

        weights = np.abs(weights) if self.use_absolute_weights else weights
        unknown = np.isnan(weights)
        if self.weight_relation in THRESHOLDS:
            tests = (np.greater_equal, np.greater, np.less_equal, np.less, np.equal)
            keep: Array = tests[THRESHOLDS.index(self.weight_relation)](weights, self.weight)
        else:
            relation, known = self.weight_relation, np.count_nonzero(~unknown)
            count = known - self.k if relation.startswith("all but") else self.k
            if relation in SHARES:
                count = math.floor(round(self.p * known, 9) + 0.5)
            keeps_lightest = relation.startswith(("bottom", "all but top"))
            order = np.argsort(weights if keeps_lightest else -weights, kind="stable")
            keep = np.zeros(len(weights), bool)
            keep[order[: max(count, 1)]] = True
        keep[unknown] = not self.deselect_unknown
        return keep


def _selected(table: Table, fitted: Mapping[str, Any]) -> Table:
    from portwire.operators.learning.features import aligned

    dropped = set(fitted["dropped"])
    blocks = {block.name: block for block in table.blocks}
    blocks |= {name: aligned(table, name, words) for name, words in fitted["words"].items()}
    kept = tuple(column for column in table.schema.columns if column.name not in dropped)
    return table.with_schema(replace(table.schema, columns=kept)).with_blocks(blocks.values())
