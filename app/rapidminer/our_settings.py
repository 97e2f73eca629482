"""The parameters of the boxes that we add around an operator, to do what RapidMiner's does."""

from collections.abc import Mapping
from typing import Any

AS_LABEL = {"attribute_name": "label", "target_role": "label"}
"""Of a Set Role."""


def macro_setting(macro: str, value: str = "", expression: str = "") -> dict[str, Any]:
    """Of a Set Macro."""
    return {
        "macro": macro,
        "value": value,
        "expression": expression,
        "is_calculated": bool(expression),
    }


def increment(macro: str) -> dict[str, Any]:
    return macro_setting(macro, expression=f"eval(%{{{macro}}}) + 1")


def rows_where(column: str, value: str) -> dict[str, Any]:
    """Of a Filter Examples."""
    return {"filters_list": [{"column": column, "comparator": "eq", "value": value}]}


def renaming(names: Mapping[str, str]) -> dict[str, Any]:
    """Of a Rename."""
    return {"rename_attributes": [{"column": old, "new_name": new} for old, new in names.items()]}
