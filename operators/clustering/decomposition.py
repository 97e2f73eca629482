from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal

from portwire.operators.clustering import distance
from portwire.operators.clustering.step import require_points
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
from portwire.ports.errors import counted
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table

MOST_COLUMNS = 20
"""More components than this are a block."""
USUAL_FOR_WORDS = 100
USUAL_SHARE = 0.95
_FIXED = {"dimensionality_reduction": "fixed number"}
_AUTOMATIC = (
    f"Automatic is {USUAL_FOR_WORDS} for words, else a share of {USUAL_SHARE}; with many nominal "
    f"values, at most {USUAL_FOR_WORDS}."
)


class Decomposition(Operator):
    """Puts a few components in the place of many columns or words."""

    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    in_model = "replayed"
    version = 2
    prefix: ClassVar[str]
    centres: ClassVar[bool]

    @property
    def is_fitted(self) -> bool:
        return True

    def wish(self) -> tuple[int | None, float | None]:
        """The number of components or the share to keep, if either is set."""
        raise NotImplementedError

    def scaling(self) -> tuple[bool, bool]:
        """Whether to standardise, and whether words count alone."""
        raise NotImplementedError

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        require_points(schema)
        is_alone = self.scaling()[1] and schema.blocks
        used = [c.name for c in schema.regular if c.type is not ColumnType.TEXT and not is_alone]
        kept = tuple(column for column in schema.columns if column.name not in used)
        number = self.wish()[0]
        if number and number <= MOST_COLUMNS:
            added = component_columns(self.prefix, number, [column.name for column in kept])
            found = Schema((*kept, *added))
        else:
            is_block = bool(number or schema.blocks)
            found = Schema(kept, (self.prefix,) * is_block, partial=not is_block)
        return {"exa": replace(found, partial=found.partial or schema.partial), "ori": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.clustering.components import decomposed, projected
        from portwire.operators.clustering.space import UNMOVED, points_of, space_of
        from portwire.operators.matrices import is_sparse

        table, (number, share) = inputs["exa"], self.wish()
        space = space_of(table, "Euclidean" if self.centres else UNMOVED, *self.scaling())
        points, most = points_of(table, space), number
        if (
            not number and not share
        ):  # of thousands of sparse columns, a share would take nearly all
            most = USUAL_FOR_WORDS if table.blocks or is_sparse(points) else None
            share = None if table.blocks else USUAL_SHARE
        fitted = decomposed(points, self.centres, most, share)
        found = len(fitted["singular values"])
        if number and found < number:
            context.warn(f"The rows have only {counted(found, 'component')} that are not all 0.")
        is_block = (number or found) > MOST_COLUMNS or bool(table.blocks and not number)
        fitted |= {"space": space, "columns": 0 if is_block else number or found}
        result = projected(table, fitted, self.prefix)
        return {"exa": result, "ori": table, "mod": self.as_model(fitted)}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.clustering.components import projected

        return projected(value, step.fitted, self.prefix)

    def origins(self, name: str, step: FittedStep, before: Schema) -> set[str]:
        from portwire.operators.clustering.components import sources_of

        is_kept = name in before.names and name not in sources_of(step.fitted)
        return {name} if is_kept else sources_of(step.fitted)

    def facets(self, step: FittedStep) -> Facets:
        from portwire.operators.clustering import component_views as views

        title = "Top words" if step.fitted["space"]["words"] else "Top columns"
        return {
            "Components": partial(views.overview, step.fitted, self.prefix),
            "Variance": partial(views.variance_chart, step.fitted, self.centres),
            title: partial(views.loadings_chart, step.fitted, self.prefix),
        }


class Pca(Decomposition):
    """Replaces the regular columns, or the words, by the directions in which the rows vary most.

    Up to 20 components are the columns pc_1, pc_2 and so on. More, or a share of words, come as a
    block with those names. A missing number counts as the mean, and each nominal value as a column
    of 0 and 1. The heaviest weight of each component is positive.
    """

    key = "pca"
    title = "PCA"
    example = "With the fixed number 2, a scatter chart of pc_1 and pc_2 is a map of the rows."
    keywords = ("principal component analysis", "dimensionality reduction", "projection", "map")
    prefix = "pc"
    centres = True

    dimensionality_reduction: Literal["automatic", "fixed number", "keep variance"] = parameter(
        "automatic", _AUTOMATIC, label="Components"
    )
    number_of_components: int = parameter(2, when=_FIXED, ge=1)
    variance_threshold: float = parameter(
        USUAL_SHARE,
        "The share of the variance to keep.",
        when={"dimensionality_reduction": "keep variance"},
        gt=0,
        le=1,
    )
    standardise: bool = distance.standardise()
    words_alone: bool = distance.words_alone()

    def wish(self) -> tuple[int | None, float | None]:
        if self.dimensionality_reduction == "fixed number":
            return self.number_of_components, None
        is_automatic = self.dimensionality_reduction == "automatic"
        return None, None if is_automatic else self.variance_threshold

    def scaling(self) -> tuple[bool, bool]:
        return self.standardise, self.words_alone


class Svd(Decomposition):
    """Replaces the words, or the regular columns, by their strongest singular vectors.

    On words this is latent semantic analysis: texts become similar if their words tend to occur
    together. A row's values are U·S, so cosines and distances equal those in the matrix of that
    rank. Unlike PCA it does not centre the values.

    A fixed number of up to 20 gives the columns svd_1, svd_2 and so on; words otherwise become a
    block with those names. The heaviest weight of each component is positive.
    """

    key = "svd"
    title = "SVD"
    example = "20,000 words become 100 dimensions, in which 'car' and 'vehicle' lie close."
    keywords = ("singular value decomposition", "lsa", "lsi", "dimensionality reduction")
    presets = {"Latent Semantic Analysis": {"dimensionality_reduction": "fixed number"}}
    prefix = "svd"
    centres = False

    dimensionality_reduction: Literal["automatic", "fixed number", "keep percentage"] = parameter(
        "automatic", _AUTOMATIC, label="Components"
    )
    dimensions: int = parameter(USUAL_FOR_WORDS, "The rank.", when=_FIXED, ge=1)
    percentage_threshold: float = parameter(
        USUAL_SHARE,
        "The share of the sum of all singular values to keep, from 0 to 1.",
        label="Share",
        when={"dimensionality_reduction": "keep percentage"},
        gt=0,
        le=1,
    )
    words_alone: bool = distance.words_alone()

    def wish(self) -> tuple[int | None, float | None]:
        if self.dimensionality_reduction == "fixed number":
            return self.dimensions, None
        is_automatic = self.dimensionality_reduction == "automatic"
        return None, None if is_automatic else self.percentage_threshold

    def scaling(self) -> tuple[bool, bool]:
        return False, self.words_alone


def component_columns(prefix: str, count: int, taken: list[str]) -> list[Column]:
    names = (f"{prefix}_{place + 1}" for place in range(count))
    return [Column(unused_name(name, taken), ColumnType.REAL) for name in names]
