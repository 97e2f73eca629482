"""Weights of columns."""

from typing import Any

from portwire.process.model import EDGE, End
from portwire.rapidminer.entry import Entry, Only, Read, Rule, Take, Unused
from portwire.rapidminer.our_settings import renaming
from portwire.rapidminer.parameter_groups import SEED
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site

RELATIONS = (
    *("greater", "greater equals", "equals", "less equals", "less", "top k", "bottom k"),
    *("all but top k", "all but bottom k", "top p%", "bottom p%"),
)
MISSING = "Missing values count as a group of their own. Text columns get no weight."


def _weighting(name: str, method: str, rules: dict[str, Rule], **more: Any) -> Entry:
    return Entry(
        name,
        "weight_columns",
        {"normalize_weights": Take(False), **rules},
        harmless=["sort_weights", "sort_direction"],
        fixed={"method": method, "lightest_to_zero": True, "word_values": True},
        **more,
    )


def _as_table(site: Site) -> None:
    """The operator that made the weights says how they are sorted."""
    names = renaming({"attribute": "Attribute", "weight": "Weight"})
    fed = {"exa": site.input("attribute weights")}
    box = site.add("rename", names, fed, is_main=True)
    maker = site.feeder("attribute weights")
    if maker and maker[0].values.get("sort_direction") in ("ascending", "0"):
        order = [{"column": "Weight", "direction": "ascending"}]
        box = site.add("sort", {"sort_by": order}, {"exa": End(box, "exa")})
    site.give("example set", End(box, "exa"))


def _by_svm(site: Site) -> None:
    cost = site.settings.number("C")
    model = site.add(
        "linear_svm", {"C": cost} if cost > 0 else {}, {"tra": site.input("example set")}
    )
    box = site.add("model_weights", site.parameters(), {"mod": End(model, "mod")}, is_main=True)
    site.give("weights", End(box, "wei"))
    site.hand_on()


def _selecting(site: Site) -> None:
    canvas = site.inside(site.chain(site.parameters()))
    sinks = canvas.lay(
        site.original.level(0), lambda port: End(EDGE, "exa") if port == "example set" else None
    )
    canvas.drain(dict(zip(["per"], sinks.values(), strict=False)))


def _stepwise(direction: str, steps: str, stop: str) -> Entry:
    return Entry(
        f"optimize_selection_{direction}",
        "optimize_selection",
        {
            steps: Take(10, to="most_steps"),
            "speculative_rounds": Take(0),
            "stopping_behavior": Only(stop, at=(stop, "0")),
        },
        harmless=["use_relative_*", "m??imal_absolute_*", "m??imal_relative_*", "alpha"],
        fixed={"direction": direction},
        remark="Words and texts always stay.",
        build=_selecting,
    )


def _generations(settings: Settings) -> dict[str, Any]:
    """A limit that is off is one that no table reaches."""
    idle, most = (
        settings.number("generations_without_improval", 1),
        settings.number("maximum_number_of_generations", 10),
    )
    return {
        "speculative_rounds": max(int(idle) - 1, 0)
        if settings.switch("limit_generations_without_improval", True)
        else 10**6,
        "most_steps": int(most) if settings.switch("limit_number_of_generations") else 10**6,
    }


ENTRIES = (
    _weighting("weight_by_information_gain", "information gain", {}, remark=MISSING),
    _weighting("weight_by_information_gain_ratio", "gain ratio", {}, remark=MISSING),
    _weighting("weight_by_gini_index", "Gini index", {}, remark=MISSING),
    _weighting(
        "weight_by_chi_squared_statistic",
        "chi-squared",
        {"number_of_bins": Take(10)},
        differs="Numbers are cut into bins of equal frequency rather than equal width, and a word "
        "counts as present or absent.",
    ),
    _weighting(
        "weight_by_correlation",
        "correlation",
        {"squared_correlation": Take(False)},
        remark="With more than two nominal values it is the correlation ratio or Cramér's V.",
    ),
    _weighting(
        "weight_by_relief",
        "relief",
        {"number_of_neighbors": Take(10), "sample_ratio": Take(1.0), **SEED},
        differs="It is ReliefF, with differences over each column's range, so weights are on "
        "another scale.",
    ),
    _weighting("data_to_weights", "equal", {}),
    Entry(
        "weight_by_svm",
        "model_weights",
        {"normalize_weights": Take(False), "C": Read(0.0)},
        harmless=["sort_weights", "sort_direction"],
        passes={"example set": "example set"},
        differs="The weights are the sizes of Linear SVM's, which has another solver.",
        build=_by_svm,
    ),
    Entry(
        "weight_by_forest",
        "model_weights",
        {"normalize_weights": Take(False), "criterion": Unused("gain_ratio")},
        inputs={"random forest": "mod"},
        passes={"random forest": "random forest"},
        differs="The weights are shares of the gain by which the trees were grown.",
    ),
    _stepwise("forward", "maximal_number_of_attributes", "without increase"),
    _stepwise("backward", "maximal_number_of_eliminations", "with decrease"),
    Entry(
        "optimize_selection",
        "optimize_selection",
        {
            "selection_direction": Take("forward", choices=("forward", "backward"), to="direction"),
            "keep_best": Only(1),
            "maximal_fitness": Only("Infinity"),
            "user_result_individual_selection": Only(False),
        },
        harmless=[
            "show_*",
            "plot_generations",
            "*draw_*",
            "*local_random_seed",
            "normalize_weights",
        ],
        adjust=[_generations],
        remark="Words and texts always stay. Of equally good choices, the smaller wins.",
        build=_selecting,
    ),
    Entry(
        "select_by_weights",
        "select_by_weights",
        {
            "weight_relation": Take("greater equals", choices=RELATIONS),
            "weight": Take(1.0, when={"weight_relation": RELATIONS[:5]}),
            "k": Take(10, when={"weight_relation": RELATIONS[5:9]}),
            "p": Take(0.5, when={"weight_relation": RELATIONS[9:]}),
            "deselect_unknown": Take(True),
            "use_absolute_weights": Take(True),
        },
        passes={"weights": "weights"},
        remark="Text columns always stay.",
    ),
    Entry(
        "weights_to_data",
        "rename",
        build=_as_table,
        remark="The heaviest come first, unless the operator just before it sorts them ascending.",
    ),
    Entry("generate_tfidf", "generate_tfidf", {"calculate_term_frequencies": Take(True)}),
)
