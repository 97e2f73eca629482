"""Columns and rows."""

from typing import Any

from portwire.rapidminer.entry import Entry, Take
from portwire.rapidminer.selection import newer_selection, selection
from portwire.rapidminer.settings import Settings, tuple_fields

CONDITION_CLASSES = (
    *("all", "correct_predictions", "wrong_predictions", "no_missing_attributes"),
    *("missing_attributes", "no_missing_labels", "missing_labels", "attribute_value_filter"),
    *("expression", "custom_filters"),
)


def _roles(settings: Settings) -> dict[str, Any]:
    pairs = settings.pairs("set_additional_roles") + settings.pairs("set_roles")
    return {"set_additional_roles": [{"column": column, "role": role} for column, role in pairs]}


def _conditions(settings: Settings) -> dict[str, Any]:
    conditions = []
    for entry in settings.items("filters_list"):
        column, comparator, value, *_ = (*tuple_fields(entry), "", "", "")
        comparator = {"equals": "eq", "does_not_equal": "ne"}.get(comparator, comparator)
        conditions.append({"column": column, "comparator": comparator, "value": value})
    return {"filters_list": conditions}


def _retyping(name: str, source: str, target: str) -> Entry:
    fixed = {"source_type": source, "target_type": target}
    return Entry(name, "change_type", fixed=fixed, adjust=[selection])


ENTRIES = (
    Entry("select_attributes", "select_attributes", adjust=[selection]),
    Entry("blending:select_attributes", "select_attributes", adjust=[newer_selection]),
    Entry(
        "set_role blending:set_role",
        "set_role",
        {
            "attribute_name": Take(formerly=["name"]),
            "target_role": Take("regular", formerly=["role"]),
        },
        adjust=[_roles],
    ),
    _retyping("nominal_to_text", "nominal", "text"),
    _retyping("text_to_nominal", "text", "nominal"),
    _retyping("numerical_to_polynominal", "numeric", "nominal"),
    _retyping("numerical_to_real", "numeric", "real"),
    Entry(
        "filter_examples",
        "filter_examples",
        {
            "condition_class": Take("custom_filters", choices=CONDITION_CLASSES),
            "parameter_string": Take(when={"condition_class": "attribute_value_filter"}),
            "parameter_expression": Take(when={"condition_class": "expression"}),
            "filters_logic_and": Take(True),
            "invert_filter": Take(False),
        },
        harmless=["filters_check_metadata"],
        adjust=[_conditions],
    ),
)
