"""What the operators have in common that take rows as points."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from portwire.operators.clustering import distance
from portwire.operators.contract import (
    MODEL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Facets,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.fixes import ADD_PROCESS_DOCUMENTS
from portwire.operators.replaying import Asked, Findings, Predictor
from portwire.ports.errors import PortwireError, counted
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.operators.matrices import Matrix
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Array, Table


def require_points(schema: Schema) -> None:
    if schema.blocks or any(column.type is not ColumnType.TEXT for column in schema.regular):
        return
    if schema.regular:
        raise PortwireError(
            "Whole texts cannot be compared. Put Process Documents before it.",
            fixes=[ADD_PROCESS_DOCUMENTS],
        )
    raise PortwireError("No regular column to go by. Select more columns, or clear a role.")


class Clusterer(Predictor):
    """Adds the column `cluster`, in which cluster_0 is the largest."""

    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, MODEL)

    measure: distance.Measure = distance.measure()
    standardise: bool = distance.standardise(rare=True)
    words_alone: bool = distance.words_alone()

    def fit(
        self, points: Matrix, is_cosine: bool, context: Context
    ) -> tuple[Array, dict[str, Any]]:
        """Each row's cluster or -1 for noise, and what decides that for new rows.

        That is `anchors`, of which a row gets the nearest, their `clusters`, and any `reach`.
        """
        raise NotImplementedError

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        require_points(inputs["exa"])
        added = (_cluster_column(inputs["exa"]),)
        return {"exa": inputs["exa"].extended(added), "mod": Schema(added)}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.operators.clustering import membership, profiles
        from portwire.operators.clustering.space import has_place, points_of, space_of
        from portwire.operators.threads import one_blas_thread

        table = inputs["exa"]
        space = space_of(table, self.measure, self.standardise, self.words_alone)
        points = points_of(table, space)
        placed = has_place(points, space)
        if not placed.any():
            raise PortwireError(
                "All rows are empty, so the cosine cannot compare them. Check the steps before it."
            )
        if empty := int(np.count_nonzero(~placed)):
            context.warn(f"No cluster for {counted(empty, 'row')} without a word or a value but 0.")
            points = points[placed]
        with one_blas_thread:
            clusters, fitted = self.fit(points, space["cosine"], context)
        ranks = membership.ranks_by_size(clusters)
        clusters = ranks[clusters]
        fitted |= {"space": space, "clusters": ranks[fitted["clusters"]]}
        fitted |= profiles.described(points, clusters, space)
        values = membership.named(clusters, placed, fitted)
        return {
            "exa": table.with_columns({_cluster_column(table.schema): values}),
            "mod": self.as_model(fitted),
        }

    def findings(self, table: Table, step: FittedStep, asked: Asked, context: Context) -> Findings:
        from portwire.operators.clustering.membership import assigned

        return Findings({_cluster_column(table.schema): assigned(table, step.fitted, context)})

    def facets(self, step: FittedStep) -> Facets:
        from portwire.operators.clustering import profiles

        facets: Facets = {"Clusters": partial(profiles.overview, step.fitted)}
        if len(step.fitted["marks"]):
            title = "Top words" if step.fitted["space"]["words"] else "Top columns"
            facets[title] = partial(profiles.marks_chart, step.fitted)
        if len(step.fitted["sizes"]):
            facets["Sizes"] = partial(profiles.sizes_chart, step.fitted)
        return facets


def warn_if_fewer(found: int, asked: int, parameter: str, notes: Notes) -> None:
    if found < asked:
        message = f"Only {counted(found, 'cluster')}: too few rows differ for {asked:,}."
        notes.warn(message, parameter)


def _cluster_column(schema: Schema) -> Column:
    """It takes the place of an earlier clustering, but of no other column."""
    others = [column.name for column in schema.columns if column.role != "cluster"]
    return Column(unused_name("cluster", others), ColumnType.NOMINAL, "cluster")
