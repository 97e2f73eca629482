"""Choosing columns, roles and rows."""

from typing import Any

from portwire.rapidminer.entry import Entry, Take
from portwire.rapidminer.formulas import require_functions
from portwire.rapidminer.selection import newer_selection, role_rows, selection
from portwire.rapidminer.settings import Settings, first_fields

CONDITION_CLASSES = (
    *("all", "correct_predictions", "wrong_predictions", "no_missing_attributes"),
    *("missing_attributes", "no_missing_labels", "missing_labels", "attribute_value_filter"),
    *("expression", "custom_filters"),
)


def _conditions(settings: Settings) -> dict[str, Any]:
    if settings.values.get("condition_class") == "expression":
        require_functions(settings, settings.text("parameter_expression"))
    conditions = []
    for entry in settings.items("filters_list"):
        column, comparator, value = first_fields(entry, 3)
        comparator = {"equals": "eq", "does_not_equal": "ne"}.get(comparator, comparator)
        conditions.append({"column": column, "comparator": comparator, "value": value})
    return {"filters_list": conditions}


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
        adjust=[role_rows],
    ),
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
