"""RapidMiner's operator classes, and how their parameters become ours."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.operators.parameters import Kind, specs
from portwire.rapidminer.elements import Settings, Unsupported, encoding, tuple_fields

Translation = Callable[[Settings], dict[str, Any]]

PARAMETER_ALIASES = {"repository_entry": "file"}
# A choice may be stored as its position, so these lists are in RapidMiner's order.
FILTER_TYPES = (
    *("all", "single", "subset", "regular_expression", "value_type", "block_type"),
    *("no_missing_values", "numeric_value_filter"),
)
VALUE_TYPES = (
    *("attribute_value", "nominal", "numeric", "integer", "real", "text", "binominal"),
    *("polynominal", "file_path", "date_time", "date", "time"),
)
CONDITION_CLASSES = (
    *("all", "correct_predictions", "wrong_predictions", "no_missing_attributes"),
    *("missing_attributes", "no_missing_labels", "missing_labels", "attribute_value_filter"),
    *("expression", "custom_filters"),
)
OUR_VALUE_TYPES = {
    "attribute_value": "any",
    "file_path": "none",
    "date": "date_time",
    "time": "date_time",
}
NEWER_FILTER_TYPES = {
    "all attributes": "all",
    "one attribute": "single",
    "a subset": "subset",
    "regular expression": "regular_expression",
    "type(s) of values": "value_type",
    "no missing values": "no_missing_values",
}


def translate(rapidminer_class: str, settings: Settings) -> tuple[str, dict[str, Any]]:
    """Our operator's key and parameters. Those of the same name and kind carry over as they are."""
    if rapidminer_class.startswith("text:filter_stopwords_") and rapidminer_class not in CLASSES:
        key, special = "filter_stopwords", {"language": rapidminer_class.split("_")[-1].title()}
    elif rapidminer_class in CLASSES:
        key, translation = CLASSES[rapidminer_class]
        special = translation(settings)
    else:
        raise Unsupported(f"Portwire has no operator for RapidMiner's '{rapidminer_class}' yet.")
    parameters: dict[str, Any] = {}
    for name, spec in specs(catalogue()[key]).items():
        if name not in settings.values or spec.kind in (Kind.COLUMNS, Kind.WORDS, Kind.ROWS):
            continue
        parameters[name] = (
            settings.switch(name) if spec.kind is Kind.SWITCH else settings.text(name)
        )
        if spec.kind is Kind.CHOICE:
            parameters[name] = settings.choice(name, CHOICE_ORDERS.get(name, spec.choices))
        with suppress(ValueError):
            if spec.kind in (Kind.INTEGER, Kind.NUMBER) and abs(float(settings.text(name))) < 1e300:
                parameters[name] = (int if spec.kind is Kind.INTEGER else float)(
                    settings.text(name)
                )
    return key, parameters | special


def _same(settings: Settings) -> dict[str, Any]:
    return {}


def _retrieve(settings: Settings) -> dict[str, Any]:
    # Without its slashes, `//Local Repository/x` cannot be taken for a network path.
    return {"file": settings.text("repository_entry").lstrip("/"), "guess_text": False}


def _selection(settings: Settings) -> dict[str, Any]:
    mode = settings.choice("attribute_filter_type", FILTER_TYPES)
    if mode == "block_type":
        raise Unsupported("Portwire does not choose columns by block type.")

    def value_type(key: str, default: str) -> str:
        name = settings.choice(key, VALUE_TYPES, default)
        return OUR_VALUE_TYPES.get(name, name)

    has_exception = settings.switch("use_value_type_exception")
    return {
        "attribute_filter_type": mode,
        "attributes": [name for name in settings.text("attributes").split("|") if name],
        "except_regular_expression": settings.text("except_regular_expression")
        * bool(settings.switch("use_except_expression")),
        "value_type": value_type("value_type", "attribute_value"),
        "except_value_type": value_type("except_value_type", "time") if has_exception else "none",
    }


def _newer_selection(settings: Settings) -> dict[str, Any]:
    mode = settings.text("attribute_filter_type", "all")
    types = [name for name in settings.text("type_of_value").split("\u241e") if name]
    if NEWER_FILTER_TYPES.get(mode) == "value_type" and len(types) != 1:
        raise Unsupported("Portwire chooses columns by one type at a time.")
    return {
        "attribute_filter_type": NEWER_FILTER_TYPES.get(mode, mode),
        "attribute": settings.text("select_attribute"),
        "attributes": [name for name in settings.text("select_subset").split("\u241e") if name],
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


def _retyping(source: str, target: str) -> Translation:
    return lambda settings: _selection(settings) | {"source_type": source, "target_type": target}


def _set_role(settings: Settings) -> dict[str, Any]:
    pairs = settings.pairs("set_additional_roles") + settings.pairs("set_roles")
    return {
        "attribute_name": settings.text("attribute_name", settings.text("name")),
        "target_role": settings.text("target_role", settings.text("role", "regular")),
        "set_additional_roles": [{"column": column, "role": role} for column, role in pairs],
    }


def _filter_examples(settings: Settings) -> dict[str, Any]:
    condition_class = settings.choice("condition_class", CONDITION_CLASSES, "custom_filters")
    conditions = []
    for _, entry in settings.pairs("filters_list"):
        column, comparator, value, *_ = (*tuple_fields(entry), "", "", "")
        comparator = {"equals": "eq", "does_not_equal": "ne"}.get(comparator, comparator)
        conditions.append({"column": column, "comparator": comparator, "value": value})
    return {"condition_class": condition_class, "filters_list": conditions}


def _performance(settings: Settings) -> dict[str, Any]:
    return {
        "usual_criteria": False,
        "class_weights": [{"label": c, "weight": w} for c, w in settings.pairs("class_weights")],
    }


def _process_documents(settings: Settings) -> dict[str, Any]:
    weights = [{"column": c, "weight": w} for c, w in settings.pairs("specify_weights")]
    translated: dict[str, Any] = {"keep_source_text": False, "specify_weights": weights}
    if "prunde_below_percent" in settings.values:  # sic
        translated["prune_below_percent"] = settings.text("prunde_below_percent")
    return translated


def _stop_word_file(settings: Settings) -> dict[str, Any]:
    return {"source": "file", "encoding": encoding(settings.text("encoding"))}


def _token_content(settings: Settings) -> dict[str, Any]:
    return {
        "condition": settings.choice(
            "condition", ("equals", "contains", "matches", "contains match"), "contains"
        ),
        "invert_condition": settings.switch("invert condition")
        or settings.switch("invert_condition"),
    }


# Where our options are not in RapidMiner's order.
CHOICE_ORDERS = {
    "kernel_type": ("dot", "radial", "polynomial", "sigmoid"),
    "language": ("English",),
}
CLASSES: dict[str, tuple[str, Translation]] = {
    "retrieve": ("retrieve", _retrieve),
    "select_attributes": ("select_attributes", _selection),
    "blending:select_attributes": ("select_attributes", _newer_selection),
    "set_role": ("set_role", _set_role),
    "blending:set_role": ("set_role", _set_role),
    "nominal_to_text": ("change_type", _retyping("nominal", "text")),
    "text_to_nominal": ("change_type", _retyping("text", "nominal")),
    "numerical_to_polynominal": ("change_type", _retyping("numeric", "nominal")),
    "numerical_to_real": ("change_type", _retyping("numeric", "real")),
    "filter_examples": ("filter_examples", _filter_examples),
    "data_to_similarity_data": ("data_to_similarity_data", _same),
    "performance_classification": ("performance", _performance),
    "set_macro": ("set_macro", _same),
    "subprocess": ("subprocess", _same),
    "text:process_document_from_data": ("process_documents", _process_documents),
    "text:transform_cases": ("transform_cases", _same),
    "text:tokenize": ("tokenize", _same),
    "text:filter_stopwords_dictionary": ("filter_stopwords", _stop_word_file),
    "text:filter_by_length": ("filter_tokens", lambda _: {"condition": "length"}),
    "text:filter_tokens_by_content": ("filter_tokens", _token_content),
    "text:stem_porter": ("stem", lambda _: {"algorithm": "Porter"}),
    "text:stem_snowball": ("stem", lambda _: {"algorithm": "Snowball"}),
    "text:generate_n_grams_terms": ("generate_n_grams", lambda _: {"unit": "terms"}),
    "text:generate_n_grams_characters": ("generate_n_grams", lambda _: {"unit": "characters"}),
}
