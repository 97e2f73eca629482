from __future__ import annotations

from typing import Literal

from portwire.operators.clustering import distance
from portwire.operators.clustering.step import require_points
from portwire.operators.contract import (
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.schema import METADATA, Column, ColumnType, Schema, unused_name

FOREST = {"method": "isolation forest"}


class DetectOutliers(Seeded):
    """Scores how unusual each row is, and marks the most unusual.

    Distance is that to the k-th nearest row. The local outlier factor compares a row's density with
    its neighbours': about 1 is usual. An isolation forest measures how few random cuts set a row
    apart, from 0 to 1; it suits many rows of numbers, but not words. Rows are compared as in
    k-Means, and a text without words gets no score.
    """

    key = "detect_outliers"
    title = "Detect Outliers"
    example = "Among product reviews, a recipe that was pasted by mistake gets the highest score."
    keywords = ("anomaly", "lof", "local outlier factor", "unusual", "novelty", "fraud")
    presets = {
        "Detect Outlier (Distances)": {"method": "distance"},
        "Detect Outlier (LOF)": {"method": "local outlier factor"},
        "Isolation Forest": FOREST,
    }
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    method: Literal["distance", "local outlier factor", "isolation forest"] = parameter("distance")
    number_of_neighbors: int = parameter(
        10, label="Neighbours", when={"method": ("distance", "local outlier factor")}, ge=1
    )
    up_to_neighbors: int = parameter(
        0,
        "If it is more, the highest factor of the whole range counts.",
        label="Up to",
        when={"method": "local outlier factor"},
        rare=True,
        ge=0,
    )
    number_of_trees: int = parameter(100, when=FOREST, ge=1, le=10_000)
    adds: Literal["mark and score", "mark", "score"] = parameter(
        "mark and score", "The first is called outlier, and has that role.", rare=True
    )
    number_of_outliers: int = parameter(
        10, "So many rows are marked.", when={"adds": ("mark and score", "mark")}, ge=0
    )
    measure: distance.Measure = distance.measure()
    standardise: bool = distance.standardise(rare=True)
    words_alone: bool = distance.words_alone()

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        require_points(inputs["exa"])
        return {"exa": inputs["exa"].extended(self._added(inputs["exa"])), "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.operators.mining.outlier_scores import scores_of

        table = inputs["exa"]
        scores = scores_of(table, self, context).round(12)
        codes = np.zeros(len(table), int)
        codes[np.argsort(-scores, kind="stable")[: self.number_of_outliers]] = 1
        codes[np.isnan(scores)] = -1
        marks = pd.Categorical.from_codes(codes, pd.Index(["false", "true"], dtype="str"))
        added = {c: marks if c.two_valued else scores for c in self._added(table.schema)}
        return {"exa": table.with_columns(added), "ori": table}

    def _added(self, schema: Schema) -> list[Column]:
        name = unused_name("outlier", [c.name for c in schema.columns if c.role != "outlier"])
        if self.adds == "score":
            return [Column(name, ColumnType.REAL, "outlier")]
        taken = [column.name for column in schema.columns if column.role != METADATA]
        score = Column(unused_name(f"{name} score", taken), ColumnType.REAL, METADATA)
        return [Column(name, ColumnType.NOMINAL, "outlier", True), *[score] * (self.adds != "mark")]
