from typing import Literal, get_args

from portwire.operators.contract import TABLE_OUT, Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Parameters, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import ColumnType, require_role
from portwire.ports.table_forms import PERFORMANCE_SCHEMA

Criterion = Literal[
    "accuracy", "classification_error", "kappa", "weighted_mean_recall", "weighted_mean_precision",
    "spearman_rho", "kendall_tau", "absolute_error", "relative_error", "relative_error_lenient",
    "relative_error_strict", "normalized_absolute_error", "root_mean_squared_error",
    "root_relative_squared_error", "squared_error", "correlation", "squared_correlation",
    "cross-entropy", "margin", "soft_margin_loss", "logistic_loss",
]  # fmt: skip


class ClassWeight(Parameters):
    label: str = parameter("", label="Class")
    weight: float = parameter(1.0, ge=0)


class ClassificationPerformance(Operator):
    """Compares the prediction column with the label column, and counts a confusion matrix.

    The weighted means run over all classes of the label, each with weight 1 unless you set
    another. Criteria that need confidence columns are unknown without them.
    """

    key = "performance"
    title = "Performance"
    example = "If 71 of 89 rows have the same label and prediction, the accuracy is 79.78%."
    keywords = ("accuracy", "precision", "recall", "confusion matrix", "evaluate", "classification")
    inputs = (
        Port("lab", PortType.TABLE, "labelled data", streams=True),
        Port("per", PortType.PERFORMANCE, "performance to add to", optional=True),
    )
    outputs = (Port("per", PortType.PERFORMANCE, "performance"), TABLE_OUT)

    accuracy: bool = parameter(True, "The share of right predictions.")
    classification_error: bool = parameter(False, "The share of wrong predictions.")
    kappa: bool = parameter(False, "Accuracy beyond what chance would give.")
    weighted_mean_recall: bool = parameter(False, "The mean of each class's recall.")
    weighted_mean_precision: bool = parameter(False, "The mean of each class's precision.")
    spearman_rho: bool = parameter(False, "Rank correlation of the classes' positions.", rare=True)
    kendall_tau: bool = parameter(False, "Tau-b of the classes' positions.", rare=True)
    correlation: bool = parameter(False, "Of the classes' positions; at least 0.", rare=True)
    squared_correlation: bool = parameter(False, "The square of that.", rare=True)
    absolute_error: bool = parameter(
        False, "Mean 1 − p; p is the true class's confidence.", rare=True
    )
    relative_error: bool = parameter(False, "Mean 1 − p.", rare=True)
    relative_error_lenient: bool = parameter(False, "Mean 1 − p.", rare=True)
    relative_error_strict: bool = parameter(False, "Mean (1 − p) / p.", rare=True)
    normalized_absolute_error: bool = parameter(
        False, "Mean 1 − p, over |1 − the label's mean position|.", rare=True
    )
    root_mean_squared_error: bool = parameter(False, "Root of mean (1 − p)².", rare=True)
    root_relative_squared_error: bool = parameter(
        False, "That root, over |1 − the label's mean position|.", rare=True
    )
    squared_error: bool = parameter(False, "Mean (1 − p)².", rare=True)
    cross_entropy: bool = parameter(False, "Mean −log₂ p.", rare=True, alias="cross-entropy")
    margin: bool = parameter(False, "The smallest p.", rare=True)
    soft_margin_loss: bool = parameter(False, "Mean 1 − p.", rare=True)
    logistic_loss: bool = parameter(False, "Mean ln(1 + exp(−p)).", rare=True)
    main_criterion: Literal["first", Criterion] = parameter(
        "first", "Always computed, and listed first.", rare=True
    )
    class_weights: list[ClassWeight] = parameter([], "For the weighted means.", rare=True)
    use_example_weights: bool = parameter(True, "Use the column with the role weight.", rare=True)
    skip_undefined_labels: bool = parameter(
        True, "Off: a row without a label or a prediction is an error.", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["lab"]
        for role in ("label", "prediction"):
            column = require_role(schema, role)
            if not column.type.is_string and column.type is not ColumnType.INTEGER:
                raise PortwireError(
                    f"The {role} '{column.name}' is {column.type}, but classes are needed. "
                    "Make it nominal with Change Type."
                )
        weight = schema.with_role("weight")
        if weight and self.use_example_weights and not weight.type.is_number:
            raise PortwireError(
                f"The weight '{weight.name}' is no number. Change its type or role."
            )
        return {"per": PERFORMANCE_SCHEMA, "exa": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.evaluation.criteria import criterion
        from portwire.operators.evaluation.tally import tally
        from portwire.ports.performance import Performance

        found = tally(inputs["lab"], self.use_example_weights, context)
        if found.skipped and not self.skip_undefined_labels:
            message = f"{found.skipped:,} rows lack a label or a prediction. Filter them out."
            raise PortwireError(message, "skip_undefined_labels")
        ticked = self.model_dump()
        keys = [key for key in get_args(Criterion) if ticked[key]]
        keys = [self.main_criterion, *keys] if self.main_criterion != "first" else keys
        weights = {row.label: row.weight for row in self.class_weights}
        for unknown in sorted(set(weights) - set(found.confusion.classes)):
            context.warn(
                f"No class is called '{unknown}', so its weight is unused.", "class_weights"
            )
        criteria = {key: criterion(key, found, weights) for key in keys or ["accuracy"]}
        earlier = inputs["per"].criteria if "per" in inputs else {}
        criteria |= {key: value for key, value in earlier.items() if key not in criteria}
        return {"per": Performance(criteria, found.confusion, found.rows), "exa": inputs["lab"]}
