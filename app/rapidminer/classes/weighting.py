"""Weights of columns."""

from typing import Any

from portwire.process.model import End
from portwire.rapidminer.common import SEED
from portwire.rapidminer.entry import Entry, Rule, Take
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
    names = [{"column": name, "new_name": name.title()} for name in ("attribute", "weight")]
    fed = {"exa": site.input("attribute weights")}
    box = site.add("rename", {"rename_attributes": names}, fed, is_main=True)
    maker = site.feeder("attribute weights")
    if maker and maker[0].values.get("sort_direction") in ("ascending", "0"):
        order = [{"column": "Weight", "direction": "ascending"}]
        box = site.add("sort", {"sort_by": order}, {"exa": End(box, "exa")})
    site.give("example set", End(box, "exa"))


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
