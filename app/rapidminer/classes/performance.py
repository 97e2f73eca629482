"""Performance."""

from portwire.rapidminer.entry import Entry, Rows, Rule, Take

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


ENTRIES = (
    Entry(
        "performance_classification",
        "performance",
        {**_criteria(OF_CLASSES), "class_weights": Rows(fields=("label", "weight"))},
        fixed={"usual_criteria": False},
    ),
)
