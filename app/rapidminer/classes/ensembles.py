"""Ensembles, thresholds, curves and other aids to learning."""

from typing import Any

from portwire.process.model import EDGE, End
from portwire.rapidminer.entry import Entry, Only, Rule, Take, Unused
from portwire.rapidminer.parameter_groups import SAMPLING_TYPES, SEED
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site

BIASES = ("pessimistic", "neutral", "optimistic")
TABLE_FIGURES = {
    "number_of_examples": "rows",
    "number_of_attributes": "regular columns",
    "data_value": "cell",
    "statistics": "",
}
STATISTICS = {
    "average": "mean",
    "min": "min",
    "max": "max",
    "variance": "variance",
    "unknown": "missing values",
}


def _inside(site: Site) -> None:
    canvas = site.inside(site.chain(site.parameters()))
    sinks = canvas.lay(site.original.level(0), lambda port: End(EDGE, "tra"))
    canvas.drain({f"mod {place}": model for place, model in enumerate(sinks.values(), 1)})


def _ensemble(name: str, method: str, rules: dict[str, Rule], **more: Any) -> Entry:
    return Entry(
        name,
        "ensemble",
        rules,
        fixed={"method": method, "average_confidences": False},
        build=_inside,
        **more,
    )


def _compared(site: Site) -> None:
    """One validation tests all the learners."""
    settings, level, parameters = site.settings, site.original.level(0), site.parameters()
    folds, ratio = settings.text("number_of_folds", "10"), settings.text("split_ratio", "0.7")
    kind, splitting = "cross_validation", {"number_of_folds": folds}
    if folds.startswith("-"):
        kind, splitting = "split_validation", {"split_ratio": ratio}
    box = site.add(kind, parameters | splitting, {"exa": site.input("example set")})
    canvas, names, fed = site.inside(box), [], {}
    measuring = {
        "task": "two classes",
        "second_is_positive": True,
        "use_example_weights": settings.switch("use_example_weights", True),
    }
    for place, (port, model) in enumerate(canvas.lay(level, lambda _: End(EDGE, "tra")).items(), 1):
        names.append(name := level.graph.sources[End(EDGE, port)].node)
        tested = canvas.add(
            f"Apply {name}", "apply_model", {}, {"unl": End(EDGE, "tes"), "mod": model}
        )
        judged = canvas.add(
            f"Performance of {name}", "performance", measuring, {"lab": End(tested, "lab")}
        )
        canvas.drain({f"per {place}": End(judged, "per")})
        fed[f"per {place}"] = End(box, f"per {place}")
    site.give(
        "rocComparison", End(site.add("compare_curves", {"names": names}, fed, is_main=True), "cha")
    )
    site.hand_on()


def _lift(site: Site) -> None:
    tested = site.add(
        "apply_model", {}, {"unl": site.input("example set"), "mod": site.input("model")}
    )
    positive = {"positive_class": site.settings.text("target_class"), "AUC": True}
    judged = site.add("performance", positive, {"lab": End(tested, "lab")})
    box = site.add("compare_curves", site.parameters(), {"per 1": End(judged, "per")}, is_main=True)
    site.give("lift pareto chart", End(box, "cha"))
    site.hand_on()


def _figure(settings: Settings) -> dict[str, Any]:
    figure = TABLE_FIGURES[settings.choice("performance_type", tuple(TABLE_FIGURES))]
    if figure:
        settings.text("statistics")
    return {"figure": figure or STATISTICS[settings.choice("statistics", tuple(STATISTICS))]}


ENTRIES = (
    Entry(
        "extract_performance",
        "extract_performance",
        {
            "attribute_name": Take(to="attribute"),
            "example_index": Take(1, to="row"),
            "optimization_direction": Take(
                "maximize",
                choices=("maximize", "minimize"),
                to="less_is_better",
                values={"minimize": True},
            ),
        },
        adjust=[_figure],
        remark="The criterion is called score, or loss.",
    ),
    Entry(
        "polynomial_regression",
        "polynomial_regression",
        {
            "max_degree": Take(5),
            "max_iterations": Unused(5000),
            "replication_factor": Unused(1),
            "min_coefficient": Unused(-100),
            "max_coefficient": Unused(100),
        },
        harmless=["*local_random_seed"],
        differs="Each column gets all powers up to the degree, by least squares, not by evolution.",
    ),
    _ensemble("vote", "vote", {}, remark="A tie goes to the earlier class."),
    _ensemble(
        "bagging",
        "bagging",
        {
            "sample_ratio": Take(0.9),
            "iterations": Take(10),
            "average_confidences": Take(True),
            **SEED,
        },
        differs="The samples are other random ones, drawn with replacement.",
    ),
    _ensemble(
        "adaboost",
        "boosting",
        {"iterations": Take(10)},
        differs="It is SAMME, which serves any number of classes, and gives other confidences.",
    ),
    _ensemble(
        "classification_by_regression",
        "regression for each class",
        {},
        differs="The confidences are the softmax of the predicted numbers.",
    ),
    _ensemble(
        "polynomial_by_binomial_classification",
        "one against the rest",
        {"classification_strategies": Only("1 against all", at=("1 against all", "0"))},
        harmless=["random_code_multiplicator", "*local_random_seed"],
        remark="The confidences are scaled to sum to 1.",
    ),
    Entry(
        "create_threshold",
        "threshold",
        {"threshold": Take(0.5), "second_class": Take(to="positive_class")},
        harmless=["first_class"],
        outputs={"output": "mod"},
        remark="A threshold is a model.",
    ),
    Entry(
        "find_threshold",
        "threshold",
        {
            "define_labels": Only(False, at=(False, True)),
            "second_label": Take(to="positive_class", when={"define_labels": True}),
            "misclassification_costs_first": Take(1.0, to="false_positive_cost"),
            "misclassification_costs_second": Take(1.0, to="false_negative_cost"),
            "use_example_weights": Take(True),
            "roc_bias": Unused("optimistic", choices=BIASES),
        },
        harmless=["first_label", "show_roc_plot"],
        fixed={"choose": "least cost"},
        inputs={"example set": "lab"},
        outputs={"threshold": "mod"},
        passes={"example set": "example set"},
        differs="The threshold lies halfway between two confidences, where the costs are least.",
    ),
    Entry(
        "apply_threshold",
        "apply_model",
        inputs={"example set": "unl", "threshold": "mod"},
        outputs={"example set": "lab"},
    ),
    Entry(
        "compare_rocs",
        "cross_validation",
        {
            "sampling_type": Take("stratified sampling", choices=SAMPLING_TYPES),
            "roc_bias": Unused("optimistic", choices=BIASES),
            **SEED,
        },
        passes={"exampleSet": "example set"},
        differs="Each curve is that of all folds' rows together, and runs straight through ties.",
        build=_compared,
    ),
    Entry(
        "create_lift_chart",
        "compare_curves",
        harmless=["binning_type", "*_of_bins", "*number_of_digits", "*_labels"],
        fixed={"curve": "gains"},
        passes={"example set": "example set", "model": "model"},
        differs="It draws the cumulative share of the class as a curve, without bins.",
        build=_lift,
    ),
)
