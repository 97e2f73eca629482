from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any, Literal, get_args

from portwire.operators.clustering import distance
from portwire.operators.contract import TABLE_OUT, Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Parameters, parameter, specs
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import ColumnType, Schema, require_role
from portwire.ports.table_forms import PERFORMANCE_SCHEMA

Criterion = Literal[
    "accuracy", "classification_error", "kappa", "weighted_mean_recall", "weighted_mean_precision",
    "spearman_rho", "kendall_tau", "absolute_error", "relative_error", "relative_error_lenient",
    "relative_error_strict", "normalized_absolute_error", "root_mean_squared_error",
    "root_relative_squared_error", "squared_error", "correlation", "squared_correlation",
    "cross-entropy", "margin", "soft_margin_loss", "logistic_loss",
    "AUC", "AUC (optimistic)", "AUC (pessimistic)", "average_precision", "precision", "recall",
    "f_measure", "lift", "fallout", "sensitivity", "specificity", "youden",
    "positive_predictive_value", "negative_predictive_value", "psep",
    "true_positive", "false_positive", "true_negative", "false_negative",
    "r_squared", "prediction_average",
    "silhouette", "davies_bouldin", "within_centroid_distance",
    "normalized_mutual_information", "adjusted_rand_index", "purity",
]  # fmt: skip
CLASSES, NUMBERS, CLUSTERS = ("classes", "two classes"), ("numbers",), ("clusters",)
USUAL = {
    "classes": ("accuracy",),
    "numbers": ("root_mean_squared_error", "absolute_error", "r_squared"),
    "clusters": ("silhouette", "davies_bouldin", "within_centroid_distance"),
}
USUAL_AGAINST_LABEL = ("normalized_mutual_information", "adjusted_rand_index", "purity")


def _for(tasks: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    return {"task": ("automatic", *tasks)}


def _tick(help: str, tasks: tuple[str, ...] = CLASSES, **more: Any) -> Any:
    return parameter(False, help, when=_for(tasks), rare=True, **more)


def _named_tick(help: str, name: str) -> Any:
    return _tick(help, alias=name, label=name)


class ClassWeight(Parameters):
    label: str = parameter("", label="Class")
    weight: float = parameter(1.0, ge=0)


class MeasurePerformance(Operator):
    """Measures how good predicted classes, predicted numbers or clusters are.

    The usual criteria for classes are accuracy and, for two classes with confidences, AUC,
    precision, recall and F. For numbers they are the root mean squared error, the absolute error
    and r squared. For clusters they are the silhouette, Davies-Bouldin and the distance to the
    centre; with a label also normalized mutual information, adjusted Rand index and purity.

    With more than two classes and no positive one, AUC, precision and the like are means over
    the classes, each against the rest. For classes, an error is 1 − p, where p is the true class's
    confidence. Criteria that need confidence columns are unknown without them.
    """

    key = "performance"
    title = "Performance"
    example = "If 71 of 89 rows have the same label and prediction, the accuracy is 79.78%."
    version = 3
    keywords = (
        *("accuracy", "precision", "recall", "confusion matrix", "evaluate", "classification"),
        *("auc", "roc", "f1", "regression", "rmse", "silhouette", "cluster"),
    )
    presets = {
        "Performance (Binominal Classification)": {"task": "two classes"},
        "Performance (Regression)": {"task": "numbers"},
        "Performance (Cluster Distance)": {"task": "clusters"},
    }
    inputs = (
        Port("lab", PortType.TABLE, "labelled data", streams=True),
        Port("per", PortType.PERFORMANCE, "performance to add to", optional=True),
    )
    outputs = (Port("per", PortType.PERFORMANCE, "performance"), TABLE_OUT)

    task: Literal["automatic", "classes", "two classes", "numbers", "clusters"] = parameter(
        "automatic", "Automatic goes by the table's roles and types.", label="What is measured"
    )
    main_criterion: Literal["first", Criterion] = parameter(
        "first", "Always computed, and listed first. A search goes by it."
    )
    usual_criteria: bool = parameter(True, "Off: only those that are ticked, and no curves.")
    positive_class: str = parameter(
        "", "Empty: of two, the one called true, yes or 1, else the second.", when=_for(CLASSES)
    )

    second_is_positive: bool = parameter(
        False, "Also if the first is called true, yes or 1.", when=_for(CLASSES), rare=True
    )

    accuracy: bool = parameter(
        True, "The share of right predictions.", when=_for(CLASSES), rare=True
    )
    classification_error: bool = _tick("The share of wrong predictions.")
    kappa: bool = _tick("Accuracy beyond what chance would give.")
    weighted_mean_recall: bool = _tick("The mean of each class's recall.")
    weighted_mean_precision: bool = _tick("The mean of each class's precision.")
    auc: bool = _named_tick("The area under the ROC curve.", "AUC")
    auc_optimistic: bool = _named_tick("Among ties, positives come first.", "AUC (optimistic)")
    auc_pessimistic: bool = _named_tick("Among ties, negatives come first.", "AUC (pessimistic)")
    average_precision: bool = _tick("The area under the precision-recall curve.")
    precision: bool = _tick("TP / (TP + FP).")
    recall: bool = _tick("TP / (TP + FN).")
    f_measure: bool = _tick("2 TP / (2 TP + FP + FN).")
    lift: bool = _tick("Precision over the share of positives.")
    fallout: bool = _tick("FP / (FP + TN).")
    sensitivity: bool = _tick("The same as recall.")
    specificity: bool = _tick("TN / (TN + FP).")
    youden: bool = _tick("Sensitivity + specificity − 1.")
    positive_predictive_value: bool = _tick("The same as precision.")
    negative_predictive_value: bool = _tick("TN / (TN + FN).")
    psep: bool = _tick("The two predictive values − 1.")
    true_positive: bool = _tick("TP: positives that were found.")
    false_positive: bool = _tick("FP: negatives that were taken for positive.")
    true_negative: bool = _tick("TN: negatives that were taken for that.")
    false_negative: bool = _tick("FN: positives that were missed.")
    cross_entropy: bool = _tick("Mean −log₂ p.", alias="cross-entropy")
    margin: bool = _tick("The smallest p.")
    soft_margin_loss: bool = _tick("Mean 1 − p.")
    logistic_loss: bool = _tick("Mean ln(1 + exp(−p)).")

    root_mean_squared_error: bool = _tick("The root of the squared error.", CLASSES + NUMBERS)
    squared_error: bool = _tick("The mean of the errors' squares.", CLASSES + NUMBERS)
    absolute_error: bool = _tick("The mean size of the errors.", CLASSES + NUMBERS)
    relative_error: bool = _tick("Each error over the label, unless 0.", CLASSES + NUMBERS)
    relative_error_lenient: bool = _tick(
        "Over the larger of label and prediction.", CLASSES + NUMBERS
    )
    relative_error_strict: bool = _tick("Over the smaller of the two.", CLASSES + NUMBERS)
    normalized_absolute_error: bool = _tick(
        "Over that of predicting the mean; for classes, over |1 − the label's mean position|.",
        CLASSES + NUMBERS,
    )
    root_relative_squared_error: bool = _tick(
        "The same for the root mean squared error.", CLASSES + NUMBERS
    )
    correlation: bool = _tick(
        "Pearson's; for classes, of their positions and at least 0.", CLASSES + NUMBERS
    )
    squared_correlation: bool = _tick("The square of that.", CLASSES + NUMBERS)
    spearman_rho: bool = _tick("Rank correlation.", CLASSES + NUMBERS)
    kendall_tau: bool = _tick("Tau-b.", CLASSES + NUMBERS)
    r_squared: bool = _tick("The share of the label's variance that is explained.", NUMBERS)
    prediction_average: bool = _tick("The mean prediction.", NUMBERS)

    silhouette: bool = _tick("From −1 to 1: how much nearer a row's own cluster is.", CLUSTERS)
    davies_bouldin: bool = _tick("Spread over separation; less is better.", CLUSTERS)
    within_centroid_distance: bool = _tick("The mean squared distance to the centre.", CLUSTERS)
    normalized_mutual_information: bool = _tick("With the label, from 0 to 1.", CLUSTERS)
    adjusted_rand_index: bool = _tick("Agreement with the label; chance gives 0.", CLUSTERS)
    purity: bool = _tick("The share of rows with their cluster's commonest label.", CLUSTERS)
    measure: distance.Measure = distance.measure(when=_for(CLUSTERS), rare=True)
    standardise: bool = distance.standardise(when=_for(CLUSTERS), rare=True)
    words_alone: bool = distance.words_alone(when=_for(CLUSTERS), rare=True)
    sample_size: int = parameter(
        3000, "The most rows for the silhouette.", when=_for(CLUSTERS), rare=True, ge=10, le=50_000
    )

    class_weights: list[ClassWeight] = parameter(
        [], "For the weighted means; 1 unless set here.", when=_for(CLASSES), rare=True
    )
    count_absent_classes: bool = parameter(
        False,
        "As in RapidMiner: each class of the label counts, even if no row has it any more.",
        when=_for(CLASSES),
        rare=True,
    )
    use_example_weights: bool = parameter(
        True, "Use the column with the role weight.", when=_for(CLASSES + NUMBERS), rare=True
    )
    skip_undefined_labels: bool = parameter(
        True,
        "Off: a row without a label or a prediction is an error.",
        when=_for(CLASSES + NUMBERS),
        rare=True,
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["lab"]
        task = self._task(schema)
        for role in ("cluster",) if task == "clusters" else ("label", "prediction"):
            column = require_role(schema, role)
            # Whether a learner takes whole numbers for classes, only their values tell.
            if role == "label" or (role == "prediction" and task == "numbers"):
                _require_type(column.name, column.type, role, task)
        weight = schema.with_role("weight")
        if weight and self.use_example_weights and not weight.type.is_number:
            raise PortwireError(
                f"The weight '{weight.name}' is no number. Change its type or role."
            )
        return {"per": PERFORMANCE_SCHEMA, "exa": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["lab"]
        task = self._task(table.schema)
        keys = self._keys(task, table.schema, context)
        if task == "classes":
            from portwire.operators.evaluation.classification import of_classes

            prediction = require_role(table.schema, "prediction")
            _require_type(prediction.name, prediction.type, "prediction", task)
            found = of_classes(table, keys, self, context)
        elif task == "numbers":
            from portwire.operators.evaluation.regression import of_numbers

            found = of_numbers(table, keys, self, context)
        else:
            from portwire.operators.evaluation.cluster_quality import of_clusters

            found = of_clusters(table, keys, self, context)
        if "per" in inputs:
            earlier = {k: v for k, v in inputs["per"].criteria.items() if k not in found.criteria}
            found = replace(found, criteria={**found.criteria, **earlier})
        return {"per": found, "exa": table}

    @property
    def names_two_classes(self) -> bool:
        return self.task == "two classes" or bool(self.positive_class)

    def weight_in(self, schema: Schema) -> str | None:
        weight = schema.with_role("weight")
        return weight.name if weight and self.use_example_weights else None

    def mind_skipped(self, skipped: int, abstained: int, notes: Notes) -> None:
        if skipped and not self.skip_undefined_labels:
            message = f"{skipped:,} rows lack a label or a prediction. Filter them out."
            raise PortwireError(message, "skip_undefined_labels")
        if abstained:
            notes.warn("Rows without a prediction are left out: the figures hold for the others.")

    def _task(self, schema: Schema) -> str:
        if self.task != "automatic":
            return "classes" if self.task in CLASSES else self.task
        label, prediction = schema.with_role("label"), schema.with_role("prediction")
        if not label or not prediction:
            return "clusters" if schema.with_role("cluster") else "classes"
        types = label.type, prediction.type
        is_number = ColumnType.REAL in types and all(kind.is_number for kind in types)
        return "numbers" if is_number else "classes"

    def _keys(self, task: str, schema: Schema, notes: Notes) -> list[str]:
        fitting = _criteria_for(task)
        if self.main_criterion not in ("first", *fitting):
            raise PortwireError(
                f"'{self.main_criterion}' does not measure {task}. Choose another main criterion.",
                "main_criterion",
                [Fix("Use the usual one", {"main_criterion": "first"})],
            )
        ticked = [key for key, name in _fields().items() if getattr(self, name)]
        misfits = [key for key in ticked if key not in fitting and key != "accuracy"]
        if misfits and self.task != "automatic":
            notes.warn(f"Left out, as not for {task}: {quoted(misfits)}.", misfits[0])
        keys = [key for key in (self.main_criterion, *ticked) if key in fitting]
        if self.usual_criteria and task != "classes":
            has_label = task == "clusters" and schema.with_role("label") is not None
            first = keys[:1] if self.main_criterion != "first" else []
            keys = [*first, *USUAL[task], *USUAL_AGAINST_LABEL * has_label, *keys]
        return list(dict.fromkeys(keys or USUAL[task][:1]))


def _require_type(name: str, kind: ColumnType, role: str, task: str) -> None:
    if kind is ColumnType.LABEL_SET:
        raise PortwireError(
            f"The {role} '{name}' is a label set, which may be partly right. Use Performance "
            "(Tags), or make it nominal with Change Type."
        )
    if task == "numbers" and not kind.is_number:
        raise PortwireError(
            f"The {role} '{name}' is {kind}, but numbers are needed. Measure classes instead, or "
            "use Change Type.",
            "task",
            [Fix("Go by the table", {"task": "automatic"})],
        )
    if task == "classes" and not kind.is_string and kind is not ColumnType.INTEGER:
        raise PortwireError(
            f"The {role} '{name}' is {kind}, but classes are needed. "
            "Make it nominal with Change Type."
        )


@cache
def _fields() -> dict[str, str]:
    """Each criterion's field."""
    names = {field.alias or name: name for name, field in MeasurePerformance.model_fields.items()}
    return {key: names[key] for key in get_args(Criterion)}


@cache
def _criteria_for(task: str) -> frozenset[str]:
    return frozenset(
        key for key in _fields() if task in specs(MeasurePerformance)[key].when["task"]
    )
