"""The choice of columns that many classes share, in its two spellings."""

from typing import Any

from portwire.rapidminer.settings import Settings, names_in

# A choice may be stored as its position, so these lists are in RapidMiner's order.
FILTER_TYPES = (
    *("all", "single", "subset", "regular_expression", "value_type", "block_type"),
    *("no_missing_values", "numeric_value_filter"),
)
VALUE_TYPES = (
    *("attribute_value", "nominal", "numeric", "integer", "real", "text", "binominal"),
    *("polynominal", "file_path", "date_time", "date", "time"),
)
OUR_VALUE_TYPES = {
    "attribute_value": "any",
    "file_path": "none",
    "date": "date_time",
    "time": "date_time",
}
OUR_COLUMN_TYPES = {
    **dict.fromkeys(("nominal", "polynominal", "file_path"), "nominal"),
    **dict.fromkeys(("numeric", "real"), "real"),
    **dict.fromkeys(("date_time", "date", "time"), "date_time"),
    **{name: name for name in ("integer", "text", "binominal")},
}
NEWER_FILTER_TYPES = {
    "all attributes": "all",
    "one attribute": "single",
    "a subset": "subset",
    "regular expression": "regular_expression",
    "type(s) of values": "value_type",
    "no missing values": "no_missing_values",
}


def selection(settings: Settings) -> dict[str, Any]:
    mode = settings.choice("attribute_filter_type", FILTER_TYPES)
    if mode == "block_type":
        settings.refuse("attribute_filter_type")
    settings.accounted |= {"block_type", "use_block_type_exception", "except_block_type"}

    def value_type(key: str, default: str) -> str:
        name = settings.choice(key, VALUE_TYPES, default)
        return OUR_VALUE_TYPES.get(name, name)

    exception = value_type("except_value_type", "time")
    return {
        "attribute_filter_type": "all" if mode == "block_type" else mode,
        "attribute": settings.text("attribute"),
        "attributes": names_in(settings.text("attributes")),
        "regular_expression": settings.text("regular_expression"),
        "except_regular_expression": settings.text("except_regular_expression")
        * settings.switch("use_except_expression"),
        "value_type": value_type("value_type", "attribute_value"),
        "except_value_type": exception if settings.switch("use_value_type_exception") else "none",
        "numeric_condition": settings.text("numeric_condition"),
        "invert_selection": settings.switch("invert_selection"),
        "include_special_attributes": settings.switch("include_special_attributes"),
    }


def newer_selection(settings: Settings) -> dict[str, Any]:
    mode = NEWER_FILTER_TYPES[settings.choice("attribute_filter_type", tuple(NEWER_FILTER_TYPES))]
    types = names_in(settings.text("type_of_value"), "\u241e")
    if mode == "value_type" and len(types) != 1:
        settings.refuse("type_of_value")
    return {
        "attribute_filter_type": mode,
        "attribute": settings.text("select_attribute"),
        "attributes": names_in(settings.text("select_subset"), "\u241e"),
        "regular_expression": settings.text("expression"),
        "except_regular_expression": settings.text("exclude_expression"),
        "value_type": types[0].replace("non-binominal", "polynominal").replace("-", "_")
        if types
        else "any",
        "invert_selection": settings.text("type") == "exclude attributes",
        "include_special_attributes": settings.switch(
            "also_apply_to_special_attributes_(id,_label..)"
        ),
    }


def fitting_selection(settings: Settings) -> dict[str, Any]:
    """For an operator of ours that is a `ChoosesFittingColumns`."""
    return {**selection(settings), "skip_unfit": True}


def one_column(name: str) -> dict[str, Any]:
    """Whatever its role."""
    return {
        "attribute_filter_type": "single",
        "attribute": name,
        "include_special_attributes": True,
    }


def all_but(name: str) -> dict[str, Any]:
    return {**one_column(name), "invert_selection": True}


def role_rows(settings: Settings) -> dict[str, Any]:
    """The parameters of a Set Role."""
    pairs = settings.pairs("set_additional_roles") + settings.pairs("set_roles")
    return {"set_additional_roles": [{"column": column, "role": role} for column, role in pairs]}
