"""Making tables."""

from collections.abc import Sequence
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.process.model import End
from portwire.rapidminer.entry import Entry, Step, Take
from portwire.rapidminer.formulas import ISO_DATES, date_format, formulas, listed_formulas, literal
from portwire.rapidminer.our_settings import AS_LABEL
from portwire.rapidminer.parameter_groups import SEED
from portwire.rapidminer.selection import role_rows
from portwire.rapidminer.settings import Settings, first_fields
from portwire.rapidminer.site import Site

TARGETS = {
    "random": "rand()",
    "sum": "{sum}",
    "polynomial": "att1^3 + att2^2 + att3",
    "non linear": "att1 * att2 * att3 + att1 * att2 + att2^2",
    "random classification": 'if(rand() < 0.5, "positive", "negative")',
    "sum classification": 'if({sum} > 0, "positive", "negative")',
}
MOST_SUMMED = 1000
GENERATORS = ("attribute functions", "numeric series", "date series", "comma separated text")
STEPS = "(row_number() - 1)"


def _label(settings: Settings) -> Sequence[Step]:
    if (target := settings.text("target_function", "random")) not in TARGETS:
        settings.refuse("target_function")
        return []
    count = int(settings.number("number_of_attributes", 5)) if "sum" in target else 0
    if count > MOST_SUMMED:
        settings.refuse("number_of_attributes")
    terms = " + ".join(f"att{place + 1}" for place in range(min(count, MOST_SUMMED)))
    return [
        Step("generate_attributes", formulas([("label", TARGETS[target].format(sum=terms))])),
        Step("set_role", AS_LABEL),
    ]


def _specified(settings: Settings) -> Sequence[Step]:
    steps = [Step("generate_attributes", listed_formulas(settings, "attribute_values"))]
    roles = role_rows(settings)
    return [*steps, Step("set_role", roles)] if roles["set_additional_roles"] else steps


def _numeric_series(settings: Settings) -> dict[str, Any]:
    """Each is a start, a step or an end, and a kind."""
    key, pairs = "numeric_series_configuration", []
    for name, described in settings.pairs(key):
        start, second, kind = first_fields(described, 3)
        if kind != "linear" or not settings.switch("use_stepsize"):
            settings.refuse(key)
        pairs.append((name, f"{start} + {STEPS} * {second}"))
    return formulas(pairs)


def _date_series(settings: Settings) -> dict[str, Any]:
    key, pairs = "date_series_configuration (interval)", []
    if not settings.switch("use_stepsize"):
        settings.refuse("date_series_configuration")
    pattern = literal(date_format(settings) or ISO_DATES)
    for name, described in settings.pairs(key):
        start, count, unit = first_fields(described, 3)
        if unit not in ("week", "day", "hour", "minute", "second", "millisecond"):
            settings.refuse(key)
        first = f"date_parse_custom({literal(start.strip(chr(34)))}, {pattern})"
        pairs.append((name, f"date_add({first}, {STEPS} * {count}, DATE_UNIT_{unit.upper()})"))
    return formulas(pairs)


def _create(site: Site) -> None:
    settings = site.settings
    kind = settings.text("generator_type", GENERATORS[0]).replace("_", " ")
    if kind == "comma separated text":
        typed = {
            "text": settings.text("input_csv_text"),
            "column_separators": settings.text("column_separator", ","),
            "decimal_character": settings.text("decimal_point_character", "."),
            "guess_types": not settings.switch("parse_all_as_nominal"),
            "guess_text": False,
        }
        site.give("output", End(site.add("create_table", typed, {}, is_main=True), "out"))
        return
    if kind not in GENERATORS:
        settings.refuse("generator_type")
    columns = {"numeric series": _numeric_series, "date series": _date_series}
    steps = [Step("generate_attributes", columns.get(kind, listed_formulas)(settings))]
    if kind == GENERATORS[0]:  # its expressions may use the row's number as `id`
        steps.insert(0, Step("generate_id", {}))
        names = [name for name, _ in settings.pairs("function_descriptions")]
        if not settings.switch("add_id_attribute"):
            kept = {"attributes": names, "include_special_attributes": True}
            steps.append(Step("select_attributes", kept))
    rows = {
        "number_examples": settings.text("number_of_examples", "100"),
        "number_of_attributes": 0,
    }
    end = End(site.add("generate_data", rows, {}, is_main=True), "out")
    for step in steps:
        box = site.add(step.operator, step.parameters, {"exa": end})
        end = End(box, catalogue()[step.operator].outputs[0].name)
    site.give("output", end)


ENTRIES = (
    Entry(
        "utility:create_exampleset operator_toolbox:create_exampleset",
        "create_table",
        # Each kind of generator reads its own of these, and the others do not count.
        harmless=[
            *("number_of_examples", "use_stepsize", "add_id_attribute", "function_descriptions"),
            *("*_series_configuration*", "date_format", "time_zone", "input_csv_text"),
            *("column_separator", "parse_all_as_nominal", "decimal_point_character"),
            "trim_attribute_names",
        ],
        build=_create,
        remark="Names are always trimmed. A series must be linear, and have a step size.",
    ),
    Entry(
        "generate_data",
        "generate_data",
        {
            **SEED,
            "number_examples": Take(100),
            "number_of_attributes": Take(5),
            "attributes_lower_bound": Take(-10.0),
            "attributes_upper_bound": Take(10.0),
        },
        harmless=["gaussian_standard_deviation", "largest_radius"],
        after=_label,
        differs="It draws other random numbers than RapidMiner.",
    ),
    Entry(
        "generate_data_user_specification",
        "generate_data",
        fixed={"number_examples": 1, "number_of_attributes": 0},
        after=_specified,
    ),
)
