"""Naming and making columns."""

from typing import Any

from portwire.operators.columns.date_to_numerical import WITHIN
from portwire.operators.expressions.vocabulary import column_reference
from portwire.rapidminer.entry import Entry, Only, Step, Take
from portwire.rapidminer.formulas import formulas, listed_formulas, literal
from portwire.rapidminer.parameter_groups import SEED
from portwire.rapidminer.selection import (
    OUR_COLUMN_TYPES,
    VALUE_TYPES,
    fitting_selection,
    one_column,
    selection,
)
from portwire.rapidminer.settings import Settings, names_in


def _new_names(settings: Settings) -> dict[str, Any]:
    """RapidMiner renames one after the other, so a later pair may take up an earlier name."""
    first = [(old, settings.text("new_name"))] if (old := settings.text("old_name")) else []
    settings.text("new_name")
    origins: dict[str, str] = {}
    for old, new in first + settings.pairs("rename_additional_attributes"):
        origins[new] = origins.pop(old, old)
    pairs = [(old, new) for new, old in origins.items()] + settings.pairs("rename attributes")
    return {"rename_attributes": [{"column": old, "new_name": new} for old, new in pairs]}


def _ordering(settings: Settings) -> dict[str, Any]:
    mode = settings.choice("sort_mode", ("user specified", "alphabetically", "reference data"))
    if mode == "reference data":
        settings.refuse("sort_mode")
    direction = settings.choice("sort_direction", ("ascending", "descending", "none"))
    others = settings.choice("handle_unmatched", ("remove", "prepend", "append"), "append")
    names = names_in(settings.text("attribute_ordering"))
    is_listed = mode == "user specified"
    return {
        "attribute_ordering": names if is_listed else [],
        "others": {"remove": "drop", "prepend": "before"}.get(others, "after")
        if is_listed
        else "after",
        "sort_others": direction != "none",
        "descending": direction == "descending",
    }


def _copy(settings: Settings) -> dict[str, Any]:
    return formulas(
        [(settings.text("new_name"), column_reference(settings.text("attribute_name")))]
    )


def _concatenation(settings: Settings) -> dict[str, Any]:
    names = settings.text("first_attribute"), settings.text("second_attribute")
    separator = settings.text("separator", "_")
    form = "trim(str({}))" if settings.switch("trim_values") else "str({})"
    first, second = (form.format(column_reference(name)) for name in names)
    return formulas([(separator.join(names), f"{first} + {literal(separator)} + {second}")])


def _empty_type(settings: Settings) -> list[Step]:
    kind = OUR_COLUMN_TYPES.get(settings.choice("value_type", VALUE_TYPES, "real"), "real")
    typed = {**one_column(settings.text("name")), "target_type": kind}
    return [] if kind == "real" else [Step("change_type", typed)]


def _relative_to(settings: Settings) -> dict[str, Any]:
    keys = {unit: unit.replace(" ", "_") + "_relative_to" for unit in WITHIN}
    chosen = {unit: settings.text(key, WITHIN[unit][0]) for unit, key in keys.items()}
    unit = settings.choice("time_unit", tuple(WITHIN), "millisecond")
    if chosen[unit] not in (*WITHIN[unit], "epoch"):
        settings.refuse(keys[unit])
    return {"time_unit": unit, "relative_to": chosen[unit]}


def _correlated(settings: Settings) -> dict[str, Any]:
    order = settings.choice("attribute_order", ("original", "random", "reverse"))
    if order == "random":
        settings.caveats.append("Of two correlated columns the earlier stays, not a random one.")
    return {"keep_later": order == "reverse"}


ENTRIES = (
    Entry(
        "generate_attributes blending:generate_columns",
        "generate_attributes",
        {"keep_all": Take(True, formerly=["keep_all_columns"])},
        harmless=["default_time_zone", "use_standard_constants"],
        adjust=[listed_formulas],
        remark="Two macros that spell numbers are added by +, not joined. Locales and time zones "
        "in date functions have no effect. rand() draws other numbers.",
    ),
    Entry("rename blending:rename", "rename", adjust=[_new_names]),
    Entry(
        "rename_by_replacing blending:rename_by_replacing",
        "rename",
        {"replace_what": Take(r"\W"), "replace_by": Take()},
        fixed={"rename_words": True},
        adjust=[selection],
    ),
    Entry(
        "rename_by_generic_names",
        "rename",
        {"generic_name_stem": Take("att")},
        fixed={"rename_words": True},
        adjust=[selection],
    ),
    Entry(
        "order_attributes",
        "reorder",
        {"use_regular_expressions": Take(False)},
        fixed={"skip_absent": True},
        adjust=[_ordering],
        remark="Word columns stay last, and are never dropped.",
    ),
    Entry(
        "generate_id blending:generate_id",
        "generate_id",
        {"create_nominal_ids": Take(False), "offset": Take(0)},
        fixed={"replace_id": True},
    ),
    Entry("generate_copy", "generate_attributes", adjust=[_copy]),
    Entry("generate_concatenation", "generate_attributes", adjust=[_concatenation]),
    Entry(
        "generate_empty_attribute",
        "generate_attributes",
        adjust=[lambda settings: formulas([(settings.text("name"), "MISSING_NUMERIC")])],
        after=_empty_type,
    ),
    Entry(
        "generate_aggregation",
        "aggregate_columns",
        {
            "attribute_name": Take(),
            "aggregation_function": Take("sum"),
            "keep_all": Take(True),
            "ignore_missings": Take(True),
        },
        harmless=["ignore_missing_attributes"],
        adjust=[fitting_selection],
        remark="It takes numeric columns only.",
    ),
    Entry("generate_weight_stratification", "weight_classes", {"total_weight": Take(1.0)}),
    Entry(
        "exchange_roles",
        "set_role",
        {"first_attribute": Take(to="attribute_name"), "second_attribute": Take(to="swap_with")},
    ),
    Entry(
        "date_to_numerical",
        "date_to_numerical",
        {
            "attribute_name": Take(),
            "keep_old_attribute": Take(False),
        },
        adjust=[_relative_to],
        remark="Weeks are counted as in the United States, whatever the computer's region.",
    ),
    Entry(
        "split",
        "split",
        {
            "split_pattern": Take(","),
            "split_mode": Take("ordered_split", choices=("ordered_split", "unordered_split")),
        },
        fixed={"trim_parts": False},
        adjust=[fitting_selection],
    ),
    Entry(
        "remove_useless_attributes",
        "remove_useless",
        {
            "numerical_min_deviation": Take(0.0),
            "nominal_useless_above": Take(1.0),
            "nominal_remove_id_like": Take(False),
            "nominal_useless_below": Take(0.0, when={"nominal_remove_id_like": False}),
        },
    ),
    Entry(
        "remove_correlated_attributes",
        "remove_useless",
        {
            "correlation": Take(0.95),
            "filter_relation": Only("greater", choices=("greater",)),
            "use_absolute_correlation": Take(True),
        },
        harmless=list(SEED),
        fixed={"method": "correlate"},
        adjust=[_correlated],
        remark="Nominal columns always stay, and a missing value counts as its column's mean.",
    ),
)
