from datetime import datetime

import numpy as np
from making import table
from rapidminer.case import Case, Refusal
from rapidminer.cases_tables import DATA, changes, has_columns, on_data, only, step
from rapidminer.writing import op

MIXED = table(
    {"b:real": [1, 2], "y:nominal:label": ["p", "q"], "C:real": [3, None], "a:real": [5, 8]}
)
WORDS = table({"y:nominal:label": ["p", "q"]}, np.array([[1, 0, 2], [0, 0, 5]]))
DAYS = table({"day:date_time": [datetime(2021, 12, 27, 13, 5), None]})
COLOURS = table({"c:nominal": ["red", "blue", "green", None], "two:nominal": ["n", "y", "y", "n"]})
TEXTS = table({"t:nominal": ["1,5", "x"], "u:nominal": ["2", "3"]})


def named(expected):
    return lambda result: result.schema.names == expected.split()


def dictionary(name, expected):
    return lambda result: list(result.frame[name].cat.categories) == expected


def date_part(expected, unit, **parameters):
    parameters |= {"attribute_name": "day", "time_unit": unit, "keep_old_attribute": True}
    return step("date_to_numerical", DAYS, {f"day_{unit}": [expected, None]}, **parameters)


NESTED = op("text:create_document", {"text": '{"a": {"b": 1}, "c": ["é", true]}'})["output"]

CASES = [
    Case(
        "text:data_to_json",
        op(
            "text:data_to_json",
            {"generate_array": True},
            {"example set 1": COLOURS.take(slice(2, 4))},
        )["documents"],
        {"text": ['[{"c": "green", "two": "y"}, {"two": "n"}]']},
    ),
    Case(
        "text:json_to_data",
        op("text:json_to_data", {}, {"documents 1": NESTED})["example set"],
        {"a.b": [1], "c[0]": ["é"], "c[1]": ["true"]},
    ),
    step(
        "generate_attributes",
        DATA,
        {"x": [2.5, 4, None]},
        function_descriptions=[("x", "id + size")],
    ),
    Case(
        "blending:generate_columns",
        op(
            "blending:generate_columns",
            {"function_descriptions": [("n", "row_number()")], "keep_all_columns": False},
            {"table input": DATA},
        )["table output"],
        has_columns("n:integer"),
    ),
    step(
        "generate_attributes",
        DAYS,
        {"h": [13, None], "d": [datetime(2021, 2, 27, 13, 5), None], "b": [4, 4]},
        function_descriptions=[
            ("h", 'date_get(day, DATE_UNIT_HOUR, "de", "Europe/Berlin")'),
            ("d", "date_set(day, 1, DATE_UNIT_MONTH)"),
            ("b", "bit_and(6, 12)"),
        ],
    ),
    Refusal(
        on_data("generate_attributes", function_descriptions=[("x", 'param("f(", [g(x)])')]),
        "function 'param'",
    ),
    step(
        "rename",
        MIXED,
        named("a y C b"),
        old_name="a",
        new_name="t",
        rename_additional_attributes=[("b", "a"), ("t", "b")],
    ),
    step(
        "blending:rename",
        MIXED,
        named("b z C a"),
        from_attribute="",
        **{"rename attributes": [("y", "z")]},
    ),
    step(
        "rename_by_replacing blending:rename_by_replacing",
        MIXED,
        named("b_ y C a_"),
        replace_what="([a-z])",
        replace_by="$1_",
    ),
    step("rename_by_replacing", WORDS, {"v2": [2, 5]}, replace_what="w", replace_by="v"),
    step("rename_by_generic_names", MIXED, named("x1 y x2 x3"), generic_name_stem="x"),
    step("order_attributes", MIXED, named("C a b y"), attribute_ordering="C|absent"),
    step(
        "order_attributes",
        MIXED,
        named("y C b a"),
        sort_mode="alphabetically",
        sort_direction="descending",
    ),
    step(
        "order_attributes",
        MIXED,
        named("a b y"),
        attribute_ordering="[ab]",
        use_regular_expressions=True,
        handle_unmatched="remove",
    ),
    step("generate_id blending:generate_id", DATA, {"id": [11, 12, 13]}, offset=10),
    step(
        "generate_copy",
        DATA,
        {"new one": ["a.b", "c", "c"]},
        attribute_name="kind",
        new_name="new one",
    ),
    step(
        "generate_concatenation",
        DATA,
        {"note/size": ["x/1.5", "y/2", None]},
        first_attribute="note",
        second_attribute="size",
        separator="/",
    ),
    changes(
        "generate_empty_attribute",
        "id:integer kind:nominal size:real note:text e:nominal",
        name="e",
        value_type="polynominal",
    ),
    step(
        "generate_aggregation",
        MIXED,
        {"m": [3, 5]},
        attribute_name="m",
        aggregation_function="average",
    ),
    step(
        "generate_aggregation", MIXED, {"m": [9, None]}, attribute_name="m", ignore_missings=False
    ),
    step("generate_aggregation", WORDS, {"m": [3, 5]}, attribute_name="m", keep_all=False),
    step(
        "generate_weight_stratification",
        table({"y:nominal:label": list("aab")}),
        {"weight": [2, 2, 4]},
        total_weight=8,
    ),
    step(
        "exchange_roles",
        MIXED,
        has_columns("b:real C:real y:nominal a:real:label"),
        first_attribute="y",
        second_attribute="a",
    ),
    date_part(27, "day"),
    date_part(2, "day", day_relative_to="week"),
    date_part(1, "week"),
    date_part(3, "month", month_relative_to="quarter"),
    date_part(2, "half year"),
    date_part(785, "minute", minute_relative_to="day"),
    step(
        "split",
        DATA,
        {"kind_1": ["a", "c", "c"], "kind_2": ["b", None, None]},
        **only("kind"),
        split_pattern=r"\.",
    ),
    step(
        "remove_useless_attributes",
        table(
            {
                "same:real": [0.1] * 3,
                "x:real": [1, 2, 3],
                "one:nominal": list("aaa"),
                "id:nominal": list("abc"),
                "k:nominal": list("aab"),
            }
        ),
        named("x k"),
        nominal_remove_id_like=True,
    ),
    step(
        "remove_correlated_attributes",
        table({"a:real": [1, 2, 3], "b:real": [1, 0, 1], "c:real": [6, 4, 2]}),
        named("b c"),
        attribute_order="reverse",
    ),
    step(
        "nominal_to_text",
        MIXED,
        has_columns("b:real y:nominal:label C:real a:real"),
        attribute_filter_type="subset",
        attributes="y|a",
    ),
    step("real_to_integer", table({"x:real": [1.7, -1.7]}), {"x": [1, -1]}),
    step("real_to_integer", table({"x:real": [1.5, -1.5]}), {"x": [2, -1]}, round_values=True),
    step(
        "format_numbers",
        table({"x:real": [1234.5, None]}),
        {"x": ["1234", None]},
        format_type="integer",
    ),
    step(
        "format_numbers",
        table({"x:real": [1234.5]}),
        {"x": ["1,234.50 kg"]},
        format_type="pattern",
        pattern="#,##0.00 kg",
        use_grouping=True,
    ),
    step(
        "parse_numbers",
        TEXTS,
        {"t": [1.5, None], "u": [2, 3]},
        decimal_character=",",
        unparsable_value_handling=2,
    ),
    step(
        "parse_numbers",
        TEXTS,
        {"t": ["1,5", "x"], "u": [2, 3]},
        unparsable_value_handling="skip attribute",
    ),
    step("guess_types", TEXTS, has_columns("t:nominal u:integer")),
    step("nominal_to_numerical", COLOURS, {"c = blue": [0, 1, 0, 0], "two = n": [1, 0, 0, 1]}),
    step("nominal_to_numerical", COLOURS, {"c": [0, 1, 2, None]}, coding_type="unique integers"),
    step(
        "nominal_to_numerical",
        COLOURS,
        {"c_red": [1, -1, 0, 0], "c_green": [0, -1, 1, 0]},
        **only("c"),
        coding_type="effect coding",
        comparison_groups=[("c", "blue")],
        use_underscore_in_name=True,
    ),
    step(
        "nominal_to_binominal",
        COLOURS,
        {"c = red": ["true", "false", "false", "false"], "two": ["n", "y", "y", "n"]},
    ),
    step(
        "nominal_to_binominal",
        COLOURS,
        {"two = y": ["false", "true", "true", "false"]},
        transform_binominal=True,
    ),
    step(
        "numerical_to_binominal",
        DATA,
        {"id": ["true", "false", "true"], "size": ["false", "false", None]},
        min=1.5,
        max=2,
    ),
    step("numerical_to_binominal", WORDS, {"w0": [0, 0], "w2": [1, 1]}, max=1),
    step(
        "remap_binominals",
        COLOURS,
        dictionary("two", ["y", "n"]),
        negative_value="y",
        positive_value="n",
    ),
    step("remove_unused_values", COLOURS.take(slice(0, 2)), dictionary("c", ["blue", "red"])),
    step(
        "nominal_to_date",
        table({"d:nominal": ["3/4/20"]}),
        {"d": [datetime(2020, 3, 4)], "d_old": ["3/4/20"]},
        attribute_name="d",
        date_format="M/d/yy",
        keep_old_attribute=True,
    ),
    step(
        "numerical_to_date",
        table({"t:integer": [1000]}),
        {"t": [datetime(1970, 1, 1, 0, 0, 3)]},
        attribute_name="t",
        time_offset=2000,
    ),
    step(
        "date_to_nominal",
        DAYS,
        {"day_nominal": ["27 Dec 21", None]},
        attribute_name="day",
        date_format="d MMM yy",
        keep_old_attribute=True,
    ),
]
