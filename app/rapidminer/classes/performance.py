"""Performance."""

from functools import partial
from typing import Any

from portwire.rapidminer.entry import Entry, Rows, Rule, Take
from portwire.rapidminer.our_settings import renaming
from portwire.rapidminer.settings import Settings, same

OF_ERRORS = (
    *("absolute_error", "relative_error", "relative_error_lenient", "relative_error_strict"),
    *("normalized_absolute_error", "root_mean_squared_error", "root_relative_squared_error"),
    *("squared_error", "correlation", "squared_correlation"),
)
# These lists are in RapidMiner's order, which a main criterion that is a position counts by.
OF_CLASSES = (
    *("accuracy", "classification_error", "kappa", "weighted_mean_recall"),
    *("weighted_mean_precision", "spearman_rho", "kendall_tau", *OF_ERRORS),
    *("cross-entropy", "margin", "soft_margin_loss", "logistic_loss"),
)
OF_TWO_CLASSES = (
    *("accuracy", "classification_error", "kappa", "AUC (optimistic)", "AUC", "AUC (pessimistic)"),
    *("precision", "recall", "lift", "fallout", "f_measure", "false_positive", "false_negative"),
    *("true_positive", "true_negative", "sensitivity", "specificity", "youden"),
    *("positive_predictive_value", "negative_predictive_value", "psep"),
)
OF_NUMBERS = (
    "root_mean_squared_error",
    *(name for name in OF_ERRORS if name != "root_mean_squared_error"),
    *("prediction_average", "spearman_rho", "kendall_tau"),
)


def _criteria(names: tuple[str, ...]) -> dict[str, Rule]:
    return {
        "main_criterion": Take("first", choices=("first", *names)),
        **{name: Take(name == names[0]) for name in names},
        "skip_undefined_labels": Take(True),
        "use_example_weights": Take(True),
    }


def _first_of(names: tuple[str, ...], settings: Settings) -> dict[str, Any]:
    """Our criteria come in another order, so the first is named."""
    ticked = [name for name in names if same(settings.text(name), "true")]
    return (
        {"main_criterion": ticked[0]}
        if ticked and settings.text("main_criterion") == "first"
        else {}
    )


def _positive_class(settings: Settings) -> dict[str, Any]:
    name = settings.text("positive_class")
    return {"positive_class": name if settings.switch("manually_set_positive_class") else ""}


OF_ANY_TASK = ("kappa", "AUC (optimistic)", "AUC (pessimistic)", "squared_error")

ENTRIES = (
    Entry(
        "performance",
        "performance",
        {"use_example_weights": Take(True)},
        fixed=dict.fromkeys((*OF_ANY_TASK, "second_is_positive"), True),
        remark="It gives a few more criteria.",
    ),
    Entry(
        "performance_classification",
        "performance",
        {**_criteria(OF_CLASSES), "class_weights": Rows(fields=("label", "weight"))},
        fixed={"task": "classes", "usual_criteria": False, "count_absent_classes": True},
        remark="Cross-entropy is divided by n, not n + 1. Whole numbers count as classes too.",
        adjust=[partial(_first_of, OF_CLASSES)],
    ),
    Entry(
        "performance_binominal_classification",
        "performance",
        _criteria(OF_TWO_CLASSES),
        fixed={"task": "two classes", "usual_criteria": False, "second_is_positive": True},
        remark="The ROC curve always starts at the origin, and may have just two points.",
        adjust=[partial(_first_of, OF_TWO_CLASSES), _positive_class],
    ),
    Entry(
        "performance_regression",
        "performance",
        _criteria(OF_NUMBERS),
        fixed={"task": "numbers", "usual_criteria": False},
        adjust=[partial(_first_of, OF_NUMBERS)],
    ),
    Entry(
        "performance_to_data",
        "rename",
        fixed=renaming({"criterion": "Criterion", "value": "Value"}),
        inputs={"performance vector": "exa"},
        passes={"performance vector": "performance vector"},
        remark="There is no variance column, and `deviation` only after a validation.",
    ),
)
