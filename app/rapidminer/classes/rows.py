"""Choosing and ordering rows."""

from typing import Any

from portwire.rapidminer.entry import Entry, Rule, Take, Unused
from portwire.rapidminer.parameter_groups import SAMPLING_TYPES, SEED
from portwire.rapidminer.selection import fitting_selection
from portwire.rapidminer.settings import Settings, by_position

OTHER_ROWS = "It draws other rows than RapidMiner, by the same rule."
SIZES = ("absolute", "relative", "probability")
AMOUNT_KEYS = {
    "absolute": "sample_size",
    "relative": "sample_ratio",
    "probability": "sample_probability",
}
SPLITTING: dict[str, Rule] = {
    **SEED,
    # Without a nominal label, RapidMiner shuffles even when asked to stratify.
    "sampling_type": Take(
        "automatic",
        choices=SAMPLING_TYPES,
        values={"stratified sampling": "automatic"},
        is_close=True,
    ),
}


def _partitions(settings: Settings) -> dict[str, Any]:
    return {"partitions": [{"ratio": ratio} for ratio in settings.items("partitions")]}


def _sizes(default: str, ratio: float) -> dict[str, Rule]:
    return {
        **SEED,
        "sample": Take(default, choices=SIZES),
        "sample_size": Take(100, when={"sample": "absolute"}),
        "sample_ratio": Take(ratio, when={"sample": "relative"}),
    }


def _amounts(settings: Settings) -> dict[str, Any]:
    """When it balances, a class that is not listed gives no row."""
    mode = settings.choice("sample", SIZES)
    listed = {own: settings.pairs(f"{key}_per_class") for own, key in AMOUNT_KEYS.items()}[mode]
    chance = settings.text("sample_probability", "0.1")
    if settings.switch("balance_data"):
        classes = [{"value": value, "amount": amount} for value, amount in listed]
        return {"sampling": "per class", "classes": classes, "sample_size": 0, "sample_ratio": 0}
    return {"sample_ratio": chance} if mode == "probability" else {}


def _sort_keys(settings: Settings) -> dict[str, Any]:
    direction = settings.choice("sorting_direction", ("increasing", "decreasing"))
    first = (
        settings.text("attribute_name"),
        "ascending" if direction == "increasing" else "descending",
    )
    keys = settings.pairs("sort_by") or [first]
    directions = ("ascending", "descending")
    return {"sort_by": [{"column": c, "direction": by_position(d, directions)} for c, d in keys]}


def _minority(settings: Settings) -> dict[str, Any]:
    name = settings.text("minority_class")
    return {"minority_class": "" if settings.switch("auto_detect_minority_class", True) else name}


ENTRIES = (
    Entry("split_data", "split_data", SPLITTING, adjust=[_partitions]),
    Entry(
        "blending:split_data",
        "split_data",
        SPLITTING,
        adjust=[_partitions],
        differs="The parts are those of the older Split Data. The newer one may draw other rows.",
    ),
    Entry("sample", "sample", _sizes("absolute", 0.1), adjust=[_amounts], differs=OTHER_ROWS),
    Entry(
        "sample_stratified",
        "sample",
        _sizes("absolute", 0.1),
        fixed={"sampling": "stratified"},
        differs=OTHER_ROWS,
    ),
    Entry(
        "sample_bootstrapping",
        "sample",
        _sizes("relative", 1.0),
        harmless=["use_weights"],
        fixed={"sampling": "bootstrap"},
        differs="It draws other rows than RapidMiner, each as likely whatever its weight.",
    ),
    Entry(
        "operator_toolbox:smote",
        "smote",
        {
            **SEED,
            "number_of_neighbours": Take(5),
            "normalize": Take(True),
            "equalize_classes": Take(True),
            "upsampling_size": Take(1000, when={"equalize_classes": False}),
            "nominal_change_rate": Take(0.5),
            "round_integers": Unused(True),
        },
        outputs={"ups": "exa"},
        adjust=[_minority],
        differs="It makes up other rows than RapidMiner.",
    ),
    Entry("shuffle", "shuffle", SEED, differs="It draws another order than RapidMiner."),
    Entry(
        "sort blending:sort",
        "sort",
        adjust=[_sort_keys],
        remark="Missing values come last in both directions.",
    ),
    Entry(
        "filter_example_range",
        "filter_range",
        {"first_example": Take(), "last_example": Take(), "invert_filter": Take(False)},
    ),
    Entry(
        "remove_duplicates",
        "remove_duplicates",
        {"treat_missing_values_as_duplicates": Take(False)},
        adjust=[fitting_selection],
    ),
)
