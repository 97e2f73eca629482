"""Cleaning and scaling values."""

import sys
from collections.abc import Iterable
from typing import Any

from portwire.rapidminer.entry import Entry, Only, Rows, Rule, Take, Unused
from portwire.rapidminer.formulas import require_functions
from portwire.rapidminer.parameter_groups import SEED
from portwire.rapidminer.selection import fitting_selection, one_column
from portwire.rapidminer.settings import Settings, by_position

FILLS = ("none", "minimum", "maximum", "average", "zero", "value")
SCALINGS = (
    *("Z-transformation", "range transformation", "proportion transformation"),
    "interquartile range",
)
INFINITE_FILLS = {
    "none": ("inf", "-inf"),
    "zero": ("0", "0"),
    "max_byte": ("127", "-128"),
    "max_int": (str(2**31 - 1), str(-(2**31))),
    "max_double": (str(sys.float_info.max), str(-sys.float_info.max)),
    "missing": ("?", "?"),
}
"""For a positive and for a negative infinity."""
RANGE_NAMES = ("long", "short", "interval")
WITH_WORDS = {"include_words": True}


def _fills(settings: Settings) -> dict[str, Any]:
    pairs = settings.pairs("columns")
    return {"columns": [{"column": c, "fill": by_position(fill, FILLS)} for c, fill in pairs]}


def _mappings(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Of two with the same old value, the later counts."""
    rows = [{"old_value": old, "new_value": new} for old, new in dict(pairs).items()]
    return {"value_mappings": rows}


def _listed_mappings(settings: Settings) -> dict[str, Any]:
    first = settings.text("replace_what"), settings.text("replace_by")
    return _mappings([first] * all(first) + settings.pairs("value_mappings"))


def _declared_missing(settings: Settings) -> dict[str, Any]:
    modes = ("numeric", "nominal", "expression")
    values = {mode: settings.text(f"{mode}_value") for mode in modes}
    if (mode := settings.choice("mode", modes)) != "expression":
        return {**_mappings([(values[mode], "?")]), "source_type": mode}
    require_functions(settings, values[mode])
    return {"condition": values[mode], "add_default_mapping": True, "default_value": "?"}


def _finite(settings: Settings) -> dict[str, Any]:
    signs = ("positive_infinity", "negative_infinity")
    side = signs.index(settings.choice("replenish_what", signs))
    fills = INFINITE_FILLS | {"value": (settings.text("replenishment_value"),) * 2}
    fill = fills[settings.choice("default", tuple(fills), "max_double")]
    return _mappings([(fills["none"][side], fill[side])])


def _cell(settings: Settings) -> dict[str, Any]:
    value = settings.text("value")
    return {
        **one_column(settings.text("attribute_name")),
        **_mappings([("?", value)]),
        "condition": f"row_number() == {settings.text('example_index')}",
        "add_default_mapping": True,
        "default_value": value,
    }


def _merged(settings: Settings) -> dict[str, Any]:
    values = settings.text("first_value"), settings.text("second_value")
    merged = _mappings((value, "_".join(values)) for value in values)
    return {**one_column(settings.text("attribute_name")), **merged}


def _cut(settings: Settings) -> dict[str, Any]:
    skipped = max(int(settings.number("first_character_index", 1)) - 1, 0)
    length = max(int(settings.number("last_character_index", 2**31 - 1)) - skipped, 0)
    kept = ".*" if length > 10**6 else f".{{0,{length}}}"
    return {"replace_what": f"(?s)^.{{0,{skipped}}}({kept}).*", "replace_by": "$1"}


def _range_names(settings: Settings) -> dict[str, Any]:
    form = settings.choice("range_name_type", RANGE_NAMES)
    digits = int(settings.number("number_of_digits", -1))
    if settings.switch("automatic_number_of_digits", True) or digits < 1:
        digits = 1
    return {"range_name_type": form, "number_of_digits": digits if form == "interval" else 3}


def _discretizing(name: str, method: str, rules: dict[str, Rule], **more: Any) -> Entry:
    fixed = {"method": method, **WITH_WORDS}
    adjust = [fitting_selection, _range_names]
    return Entry(name, "discretize", rules, fixed=fixed, adjust=adjust, **more)


BOUNDED = {"define_boundaries": True}

ENTRIES = (
    Entry(
        "replace_missing_values",
        "replace_missing_values",
        {"default": Take("average", choices=FILLS), "replenishment_value": Take()},
        adjust=[fitting_selection, _fills],
        remark="The average fills dates too, and zero does not.",
    ),
    Entry(
        "impute_missing_values",
        "impute_missing_values",
        {
            "learn_on_complete_cases": Take(True),
            "iterate": Unused(False),
            "order": Unused("chronological", when={"iterate": True}),
            "sort": Unused("ascending", when={"iterate": True}),
        },
        harmless=list(SEED),
        inner={"example set source": "tra", "model sink": "mod"},
        adjust=[fitting_selection],
        differs="Each column is predicted from the table as it came, not from one in which "
        "earlier columns are filled.",
    ),
    Entry("declare_missing_value", "map", adjust=[fitting_selection, _declared_missing]),
    Entry(
        "replace_infinite_values",
        "map",
        fixed={"source_type": "real"},
        adjust=[fitting_selection, _finite],
    ),
    Entry(
        "map",
        "map",
        {
            "consider_regular_expressions": Take(False),
            "add_default_mapping": Take(False),
            "default_value": Take(when={"add_default_mapping": True}),
        },
        adjust=[fitting_selection, _listed_mappings],
        remark="Only ? matches a missing value, never a pattern or the default.",
    ),
    Entry("set_data", "map", {"count_backwards": Only(False)}, adjust=[_cell]),
    Entry("merge", "map", adjust=[_merged]),
    Entry(
        "replace",
        "replace",
        {"replace_what": Take(), "replace_by": Take()},
        adjust=[fitting_selection],
        remark="Classes such as \\w and \\d know all scripts, not only ASCII.",
    ),
    Entry(
        "replace_dictionary",
        "replace_dictionary",
        {
            "from_attribute": Take(),
            "to_attribute": Take(),
            "use_regular_expressions": Take(False),
            "convert_to_lowercase": Take(False),
            "first_match_only": Take(False),
        },
        adjust=[fitting_selection],
    ),
    Entry("trim", "trim", adjust=[fitting_selection]),
    Entry("cut", "replace", adjust=[fitting_selection, _cut]),
    Entry(
        "normalize",
        "normalize",
        {
            "method": Take(SCALINGS[0], choices=SCALINGS),
            "min": Take(0.0, when={"method": SCALINGS[1]}),
            "max": Take(1.0, when={"method": SCALINGS[1]}),
            "allow_negative_values": Only(False, when={"method": SCALINGS[2]}),
        },
        fixed=WITH_WORDS,
        adjust=[fitting_selection],
        remark="Quartiles are interpolated, and a column without spread is only shifted.",
    ),
    Entry(
        "denormalize",
        "denormalize",
        {
            "missing_attribute_handling": Take(
                "proceed on missing",
                to="skip_absent",
                choices=("proceed on missing", "fail on missing"),
                values={"proceed on missing": True, "fail on missing": False},
            )
        },
        passes={"original model output": "model input"},
    ),
    _discretizing(
        "discretize_by_bins",
        "equal width",
        {
            "number_of_bins": Take(2),
            "define_boundaries": Take(False),
            "min_value": Take(when=BOUNDED),
            "max_value": Take(when=BOUNDED),
        },
    ),
    _discretizing(
        "discretize_by_frequency",
        "equal count",
        {
            "use_sqrt_of_examples": Take(False),
            "number_of_bins": Take(2, when={"use_sqrt_of_examples": False}),
        },
        remark="Missing values are not counted, and many ties give fewer ranges, not an error.",
    ),
    _discretizing(
        "discretize_by_size",
        "rows each",
        {
            "size_of_bins": Take(),
            "sorting_direction": Take(
                "decreasing",
                to="from_the_top",
                choices=("increasing", "decreasing"),
                values={"increasing": False, "decreasing": True},
            ),
        },
    ),
    _discretizing(
        "discretize_by_entropy",
        "entropy",
        {"remove_useless": Take(True)},
        differs="It cuts by Fayyad and Irani's rule, halfway between two values. RapidMiner's "
        "limits may lie elsewhere.",
    ),
    Entry(
        "discretize_by_user_specification",
        "discretize",
        {"classes": Rows(fields=("name", "upper_limit"))},
        harmless=["attribute_type"],
        fixed={"method": "limits", **WITH_WORDS},
        adjust=[fitting_selection],
    ),
)
