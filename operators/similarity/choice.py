"""The parameters that choose a measure, and which columns each measure accepts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from portwire.operators.contract import Notes, Operator
from portwire.operators.fixes import leaving_out
from portwire.operators.parameters import parameter
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.schema import METADATA, REGULAR, Column, ColumnType, Schema

ONE_COLUMN = ("ItakuraSaitoDistance", "LogarithmicLoss", "LogisticLoss", "SquaredLoss")
COSINE = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}
EUCLIDEAN = {"measure_types": "NumericalMeasures", "numerical_measure": "EuclideanDistance"}
JACCARD = {"measure_types": "NominalMeasures", "nominal_measure": "JaccardSimilarity"}
SET_JACCARD = {"measure_types": "SetMeasures", "set_measure": "JaccardSimilarity"}
_SETS = (ColumnType.LABEL_SET, ColumnType.NOMINAL)
_MEASURE_PARAMETERS = {
    "MixedMeasures": "mixed_measure",
    "NominalMeasures": "nominal_measure",
    "NumericalMeasures": "numerical_measure",
    "BregmanDivergences": "divergence",
    "SetMeasures": "set_measure",
}


class ChoosesMeasure(Operator):
    measure_types: Literal[
        "MixedMeasures", "NominalMeasures", "NumericalMeasures", "BregmanDivergences", "SetMeasures"
    ] = parameter(
        "MixedMeasures",
        "Nominal measures compare whole cells; numerical ones, numbers and word vectors; set "
        "measures, which labels and words are present.",
        label="Measure type",
    )
    mixed_measure: Literal["MixedEuclideanDistance"] = parameter(
        "MixedEuclideanDistance", when={"measure_types": "MixedMeasures"}
    )
    nominal_measure: Literal[
        "NominalDistance",
        "DiceSimilarity",
        "JaccardSimilarity",
        "KulczynskiSimilarity",
        "RogersTanimotoSimilarity",
        "RussellRaoSimilarity",
        "SimpleMatchingSimilarity",
    ] = parameter("NominalDistance", when={"measure_types": "NominalMeasures"})
    numerical_measure: Literal[
        "EuclideanDistance",
        "CamberraDistance",
        "ChebychevDistance",
        "CorrelationSimilarity",
        "CosineSimilarity",
        "DiceSimilarity",
        "DynamicTimeWarpingDistance",
        "InnerProductSimilarity",
        "JaccardSimilarity",
        "KernelEuclideanDistance",
        "ManhattanDistance",
        "MaxProductSimilarity",
        "OverlapSimilarity",
    ] = parameter(
        "EuclideanDistance",
        "Cosine suits word vectors.",
        when={"measure_types": "NumericalMeasures"},
    )
    divergence: Literal[
        "GeneralizedIDivergence",
        "ItakuraSaitoDistance",
        "KLDivergence",
        "LogarithmicLoss",
        "LogisticLoss",
        "MahalanobisDistance",
        "SquaredEuclideanDistance",
        "SquaredLoss",
    ] = parameter("GeneralizedIDivergence", when={"measure_types": "BregmanDivergences"})
    set_measure: Literal["JaccardSimilarity", "DiceSimilarity", "OverlapSimilarity"] = parameter(
        "JaccardSimilarity",
        "The shared members over all members, the mean size, or the smaller size.",
        when={"measure_types": "SetMeasures"},
    )
    kernel_type: Literal["radial", "dot", "polynomial", "sigmoid"] = parameter(
        "radial", when={"numerical_measure": "KernelEuclideanDistance"}
    )
    kernel_gamma: float = parameter(1.0, "exp(−γ‖x−y‖²)", when={"kernel_type": "radial"})
    kernel_degree: float = parameter(
        3.0, "(x·y) to this power.", when={"kernel_type": "polynomial"}
    )
    kernel_a: float = parameter(1.0, "tanh(a x·y + b)", when={"kernel_type": "sigmoid"})
    kernel_b: float = parameter(0.0, when={"kernel_type": "sigmoid"})

    @property
    def measure(self) -> str:
        return str(getattr(self, _MEASURE_PARAMETERS[self.measure_types]))

    @property
    def is_similarity(self) -> bool:
        return self.measure.endswith("Similarity")

    @property
    def measure_parameters(self) -> dict[str, Any]:
        return self.model_dump(include=set(ChoosesMeasure.model_fields))

    def require_types(self, schema: Schema) -> None:
        columns = schema.regular
        if not columns and not schema.blocks:
            raise PortwireError(
                "The table has no regular column to compare. Select more columns, or clear a role."
            )
        if self.measure_types == "SetMeasures":
            if misfits := [column.name for column in columns if column.type not in _SETS]:
                compares = f"label sets, nominal columns and words, not {quoted(misfits)}"
                raise self._misfit(schema, compares, misfits)
        elif self.measure_types == "NominalMeasures":
            if schema.blocks:
                raise self._misfit(schema, "nominal columns, but the table has word columns")
            if misfits := [column.name for column in strings_and_numbers(schema)[1]]:
                raise self._misfit(schema, f"nominal columns, not {quoted(misfits)}")
        elif self.measure_types != "MixedMeasures":
            if misfits := [column.name for column in columns if not column.type.is_number]:
                raise self._misfit(schema, f"numeric columns, not {quoted(misfits)}", misfits)
            if self.measure in ONE_COLUMN and (len(columns) != 1 or schema.blocks):
                message = f"{self.measure} compares exactly one column. Select one."
                raise PortwireError(message, "divergence")

    def require_fit(self, schema: Schema, notes: Notes) -> None:
        self.require_types(schema)
        columns = schema.regular
        if schema.blocks and columns:
            names = [column.name for column in columns]
            notes.warn(
                f"Not only words are compared, but also {quoted(names)}, which may outweigh them. "
                "Leave those columns out, or give them a role.",
                fixes=[leaving_out(names)],
            )
        elif self.measure_types != "SetMeasures" and (
            sets := [column.name for column in columns if column.type is ColumnType.LABEL_SET]
        ):
            notes.warn(
                f"Label sets are compared whole: {quoted(sets)}. To count the labels that two "
                "rows share, choose a set measure.",
                "measure_types",
                [Fix("Use Jaccard on sets", SET_JACCARD)],
            )
        elif texts := [column.name for column in columns if column.type is ColumnType.TEXT]:
            notes.warn(
                f"Texts are compared whole: {quoted(texts)}. To compare their words, put Process "
                "Documents before it."
            )

    def require_same_columns(self, requests: Schema, references: Schema) -> None:
        asked, held = _compared(requests), _compared(references)
        for side, own, other in (("requests", asked, held), ("references", held, asked)):
            if alone := [name for name in own if name not in other]:
                raise PortwireError(
                    f"Columns are matched by name, and only the {side} have {quoted(alone)}. "
                    "Rename them, leave them out, or give them a role."
                )
        for name, kind in asked.items():
            if kind != held[name]:
                raise PortwireError(
                    f"'{name}' holds {kind} in the requests, but {held[name]} in the references. "
                    "Use Change Type on one side."
                )

    def _misfit(self, schema: Schema, compares: str, others: Sequence[str] = ()) -> PortwireError:
        title, parameters = _fitting_measure(schema)
        fixes = [Fix(f"Use {title}", parameters)]
        if others and schema.blocks:
            fixes.insert(0, leaving_out([column.name for column in schema.regular]))
        elif 0 < len(others) < len(schema.regular):
            fixes.insert(0, leaving_out(others))
        return PortwireError(
            f"Measure does not fit: {self.measure} compares {compares}. Choose another, such as "
            f"{title}, or leave those columns out with Select Attributes.",
            "measure_types",
            fixes,
        )


class ComparesRows(ChoosesMeasure):
    """One that gives a pair table."""

    words_alone: bool = parameter(
        True,
        "If there are words, the other columns do not count, and one called id names the rows.",
        rare=True,
    )

    def compared(self, source: Schema) -> Schema:
        """With a role for each column that does not count. Components of the words do."""
        if not (self.words_alone and source.blocks):
            return source
        called_id = next((c for c in source.regular if c.name.lower() == "id"), None)
        naming = None if source.with_role("id") else called_id
        columns = (
            replace(c, role="id" if c is naming else METADATA)
            if c.role == REGULAR and not c.fit
            else c
            for c in source.columns
        )
        return replace(source, columns=tuple(columns))


def strings_and_numbers(schema: Schema) -> tuple[list[Column], list[Column]]:
    """The regular columns. A date counts as a number, and a label set as one string."""
    numbers = [c for c in schema.regular if c.type.is_number or c.type is ColumnType.DATE_TIME]
    return [column for column in schema.regular if column not in numbers], numbers


def _compared(schema: Schema) -> dict[str, str]:
    kinds = {
        c.name: "numbers"
        if c.type.is_number
        else "dates"
        if c.type is ColumnType.DATE_TIME
        else "strings"
        for c in schema.regular
    }
    return kinds | {f"{name} columns": "vectors" for name in schema.blocks}


def _fitting_measure(schema: Schema) -> tuple[str, dict[str, str]]:
    types = [column.type for column in schema.regular]
    if all(kind.is_number for kind in types):
        return ("cosine", COSINE) if schema.blocks else ("Euclidean distance", EUCLIDEAN)
    if ColumnType.LABEL_SET in types and all(kind in _SETS for kind in types):
        return "Jaccard on sets", SET_JACCARD
    if all(kind.is_string for kind in types) and not schema.blocks:
        return "nominal Jaccard", JACCARD
    return "mixed Euclidean", {"measure_types": "MixedMeasures"}
