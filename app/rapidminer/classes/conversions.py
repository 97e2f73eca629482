"""Changing types."""

from collections.abc import Sequence
from typing import Any

from portwire.operators.expressions.vocabulary import column_reference
from portwire.process.model import End
from portwire.rapidminer.documents import TEXT, gathered
from portwire.rapidminer.entry import Entry, Only, Rule, Step, Take, Unused
from portwire.rapidminer.formulas import ENGLISH, date_format, formulas, literal
from portwire.rapidminer.selection import fitting_selection, one_column
from portwire.rapidminer.settings import Settings
from portwire.rapidminer.site import Site

UNPARSABLE = ("fail", "skip attribute", "replace with missing values")
CODINGS = ("dummy coding", "effect coding", "unique integers")
NUMBER_FORMATS = {
    "number": "#,##0.###",
    "integer": "#,##0",
    "currency": "$#,##0.00",
    "percent": "#,##0%",
}
UNDERSCORE: dict[str, Rule] = {"use_underscore_in_name": Take(False)}
UNUSED_REMARK = "A value that no row has gets no column or number."


def _retyping(name: str, source: str, target: str, **more: Any) -> Entry:
    fixed = {"source_type": source, "target_type": target}
    adjust = [fitting_selection, *more.pop("adjust", ())]
    return Entry(name, "change_type", fixed=fixed, adjust=adjust, **more)


def _parse_numbers(site: Site) -> None:
    handling = site.settings.choice("unparsable_value_handling", UNPARSABLE)
    parameters = site.parameters()
    if handling == "skip attribute":
        box = site.add("guess_types", parameters, {"exa": site.input("example set input")}, True)
        site.give("example set output", End(box, "exa"))
    else:
        types = {"source_type": "nominal", "target_type": "real"}
        site.chain({**parameters, **types, "unreadable_as_missing": handling != "fail"})
    site.hand_on()


def _number_format(settings: Settings) -> dict[str, Any]:
    kind = settings.choice("format_type", (*NUMBER_FORMATS, "pattern"))
    pattern = NUMBER_FORMATS.get(kind, settings.text("pattern"))
    return {
        "number_format": pattern if settings.switch("use_grouping") else pattern.replace(",", "")
    }


def _coding(settings: Settings) -> dict[str, Any]:
    former = "unique integers" if settings.version <= (5, 2, 8) else None
    coding = settings.choice("coding_type", CODINGS, former)
    groups = [{"column": c, "value": value} for c, value in settings.pairs("comparison_groups")]
    is_compared = settings.switch("use_comparison_groups") or coding == "effect coding"
    return {"coding_type": coding, "comparison_groups": groups if is_compared else []}


def _remapping(settings: Settings) -> dict[str, Any]:
    return {"first_values": [settings.text("negative_value"), settings.text("positive_value")]}


def _to_date(settings: Settings) -> dict[str, Any]:
    return {**one_column(settings.text("attribute_name")), "date_format": date_format(settings)}


def _old_kept(settings: Settings) -> Sequence[Step]:
    name = settings.text("attribute_name")
    copy = Step("generate_attributes", formulas([(f"{name}_old", column_reference(name))]))
    return [copy] if settings.switch("keep_old_attribute") else []


def _computed(settings: Settings, suffix: str, function: str, rest: str) -> dict[str, Any]:
    """In the column's place, or beside it under a name with the suffix."""
    name = settings.text("attribute_name")
    expression = f"{function}({column_reference(name)}{rest})"
    return formulas([(name + suffix * settings.switch("keep_old_attribute"), expression)])


def _from_milliseconds(settings: Settings) -> dict[str, Any]:
    offset = settings.text("time_offset", "0")
    return _computed(settings, "_AS_DATE", "date_parse", f" + {offset}" * (offset != "0"))


def _from_date(settings: Settings) -> dict[str, Any]:
    return _computed(settings, "_nominal", "date_str_custom", f", {literal(date_format(settings))}")


def _from_json(site: Site) -> None:
    box = site.add("convert_json", site.parameters(), {"exa": gathered(site)}, is_main=True)
    site.give("example set", End(box, "exa"))


ENTRIES = (
    Entry(
        "text:data_to_json",
        "convert_json",
        {"generate_array": Take(False), "include_missing_values": Take(False)},
        harmless=["ignore_arrays"],
        fixed={"direction": "rows to JSON"},
        inputs={"example set 1": "exa", "example set": "further tables"},
        outputs={"documents": "exa"},
        differs="Names such as a.b and a[0] stay flat, and the text may be spaced differently.",
    ),
    Entry(
        "text:json_to_data",
        "convert_json",
        {
            "ignore_arrays": Take(False),
            "limit_attributes": Only(False),
            "skip_invalid_documents": Only(False),
            "guess_data_types": Only(True),
            "keep_missing_attributes": Unused(False),
            "missing_values_aliases": Unused(),
        },
        harmless=["minimal_examples*"],
        fixed={"attribute_name": TEXT, "keep_all": False},
        build=_from_json,
        differs="Values keep their JSON types, and only null is missing.",
    ),
    _retyping("nominal_to_text", "nominal", "text"),
    _retyping("text_to_nominal", "text", "nominal"),
    _retyping("numerical_to_polynominal", "numeric", "nominal"),
    _retyping("numerical_to_real", "numeric", "real"),
    _retyping(
        "real_to_integer",
        "real",
        "integer",
        parameters={
            "round_values": Take(
                False, to="fractions", values={"true": "round", "false": "cut off"}
            )
        },
    ),
    _retyping(
        "format_numbers",
        "numeric",
        "nominal",
        parameters={"locale": Only(ENGLISH, at=(ENGLISH, "English"))},
        adjust=[_number_format],
    ),
    Entry(
        "parse_numbers",
        "change_type",
        {"decimal_character": Take("."), "infinity_representation": Only("")},
        harmless=["grouped_digits", "grouping_character"],
        adjust=[fitting_selection],
        build=_parse_numbers,
        remark="Marks between thousands are always understood.",
    ),
    Entry(
        "guess_types",
        "guess_types",
        {"decimal_point_character": Take(".", to="decimal_character")},
        harmless=["number_grouping_character"],
        adjust=[fitting_selection],
        remark="It finds numbers only, and leaves a numeric column as it is.",
    ),
    Entry(
        "nominal_to_numerical",
        "nominal_to_numerical",
        UNDERSCORE,
        harmless=["unexpected_value_handling"],
        adjust=[fitting_selection, _coding],
        remark=UNUSED_REMARK,
    ),
    Entry(
        "nominal_to_binominal",
        "nominal_to_numerical",
        {**UNDERSCORE, "transform_binominal": Take(False)},
        fixed={"coding_type": "true or false"},
        adjust=[fitting_selection],
        remark=UNUSED_REMARK,
    ),
    Entry(
        "numerical_to_binominal",
        "numerical_to_binominal",
        {"min": Take(0.0), "max": Take(0.0)},
        adjust=[fitting_selection],
        remark="Word columns get 0 and 1.",
    ),
    Entry("remap_binominals", "order_values", adjust=[fitting_selection, _remapping]),
    Entry(
        "remove_unused_values",
        "order_values",
        {"sort_alphabetically": Take(True)},
        fixed={"remove_unused": True},
        adjust=[fitting_selection],
    ),
    Entry(
        "nominal_to_date",
        "change_type",
        harmless=["date_type"],
        fixed={"target_type": "date_time"},
        adjust=[_to_date],
        before=_old_kept,
        remark="The column keeps its role. A time without a date is on 1 January 1900.",
    ),
    Entry("numerical_to_date", "generate_attributes", adjust=[_from_milliseconds]),
    Entry("date_to_nominal", "generate_attributes", adjust=[_from_date]),
)
