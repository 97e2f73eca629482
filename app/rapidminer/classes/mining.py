"""Rules, correlations and outliers."""

import re
from dataclasses import replace
from typing import Any

from portwire.rapidminer.classes.clustering import AS_THEY_ARE
from portwire.rapidminer.entry import Entry, Only, Rule, Step, Take, Unused
from portwire.rapidminer.our_settings import renaming
from portwire.rapidminer.parameter_groups import SEED
from portwire.rapidminer.selection import newer_selection, selection
from portwire.rapidminer.settings import Settings, names_in

FORMATS = ("item list in a column", "items in separate columns", "items in dummy coded columns")
CRITERIA = ("confidence", "lift", "conviction", "ps", "gain", "laplace")
DISTANCES = (
    "euclidian distance",
    "squared distance",
    "cosine distance",
    "inverted cosine distance",
    "angle",
)
LISTS = {"input_format": FORMATS[0]}
LOWERING: dict[str, Rule] = {
    "positive_value": Take(),
    "find_min_number_of_itemsets": Take(True),
    "min_number_of_itemsets": Take(100),
    "max_number_of_retries": Take(15),
}
SETS = (
    "The sets are a table. Without a positive value, true, yes or 1 is taken before the second "
    "value. More sets than the most are an error."
)


def _named_items(text: str) -> list[str]:
    """Of the regular expressions, those that only list names."""
    if re.search(r"[\\.*+?^$\[\](){}]", text):
        raise ValueError("It is a pattern.")
    return names_in(text)


def _correlated(settings: Settings) -> dict[str, Any]:
    """Newer files hold both ways to choose columns, and the older one no longer counts."""
    older = selection(settings)
    if "attribute_filter_type_" not in settings.values:
        return older
    values = settings.values | {"attribute_filter_type": settings.text("attribute_filter_type_")}
    chosen = newer_selection(replace(settings, values=values))
    is_whole = chosen["attribute_filter_type"] == "all" and not chosen["invert_selection"]
    return older if is_whole and not chosen["include_special_attributes"] else chosen


def _measure(*honoured: tuple[str, str]) -> Take:
    return Take(DISTANCES[0], choices=DISTANCES, to="measure", values=dict(honoured))


def _score(_: Settings) -> list[Step]:
    return [Step("rename", renaming({"outlier": "score"}))]


ENTRIES = (
    Entry(
        "concurrency:fp_growth",
        "fp_growth",
        {
            "input_format": Take(FORMATS[2], choices=FORMATS),
            "item_separators": Take("|", when=LISTS),
            "use_quotes": Only(False, when=LISTS),
            "escape_character": Only("\\", when=LISTS),
            "trim_item_names": Take(True),
            "min_requirement": Take("support", choices=("support", "frequency")),
            "min_support": Take(0.95),
            "min_frequency": Take(100),
            "min_items_per_itemset": Take(1),
            "max_items_per_itemset": Take(0),
            "max_number_of_itemsets": Take(1_000_000),
            "requirement_decrease_factor": Take(0.9),
            "must_contain_regexp": Only(),
            **LOWERING,
        },
        harmless=["quotes_character"],
        adjust=[lambda settings: {"must_contain": settings.items("must_contain_list")}],
        remark=f"{SETS} A backslash in a list escapes nothing.",
    ),
    Entry(
        "fp_growth",
        "fp_growth",
        {
            "min_support": Take(0.95),
            "max_items": Take(-1, to="max_items_per_itemset", values={"-1": 0}),
            "must_contain": Take(convert=_named_items),
            **LOWERING,
        },
        fixed={"input_format": FORMATS[2]},
        remark=SETS,
    ),
    Entry(
        "create_association_rules",
        "create_association_rules",
        {
            "criterion": Take("confidence", choices=CRITERIA),
            "min_confidence": Take(0.8),
            "min_criterion_value": Take(0.8),
            "gain_theta": Take(2.0),
            "laplace_k": Take(1.0),
        },
        harmless=["keep_frequent_item_sets"],
        remark="The rules are a table, with the best first.",
    ),
    Entry(
        "concurrency:correlation_matrix correlation_matrix",
        "correlation_matrix",
        {
            "normalize_weights": Take(True),
            "squared_correlation": Take(False),
            "create_weights": Only(False),
        },
        adjust=[_correlated],
        remark="The matrix is a table, without the nominal columns of more than two values.",
    ),
    Entry(
        "detect_outlier_distances",
        "detect_outliers",
        {
            "number_of_neighbors": Take(10),
            "number_of_outliers": Take(10),
            "distance_function": _measure(
                *((name, "Euclidean") for name in DISTANCES[:2]),
                *((name, "cosine") for name in DISTANCES[3:]),
            ),
        },
        fixed={"method": "distance", "adds": "mark", **AS_THEY_ARE},
        remark="A row is not its own neighbour. Nominal values count as columns of 0 and 1.",
    ),
    Entry(
        "detect_outlier_lof",
        "detect_outliers",
        {
            "minimal_points_lower_bound": Take(10, to="number_of_neighbors"),
            "minimal_points_upper_bound": Take(20, to="up_to_neighbors"),
            "distance_function": _measure((DISTANCES[0], "Euclidean"), (DISTANCES[3], "cosine")),
        },
        fixed={"method": "local outlier factor", "adds": "score", **AS_THEY_ARE},
        differs="Each row has exactly so many neighbours, also where distances are equal.",
    ),
    Entry(
        "anomalydetection:iforest",
        "detect_outliers",
        {
            "number_of_trees": Take(100),
            "max_leaf_size": Unused(1),
            "bootstrap_ratio": Unused(0.9),
            "use_feature_heuristic": Unused(True),
            "max_features": Unused(5),
            "score_calculation": Only("normalized_score"),
            **SEED,
        },
        fixed={
            "method": "isolation forest",
            "adds": "score",
            "measure": "Euclidean",
            **AS_THEY_ARE,
        },
        after=_score,
        differs="The forest is scikit-learn's, with 256 rows for each tree.",
    ),
)
