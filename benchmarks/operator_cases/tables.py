import pandas as pd

from operator_cases.case import box, case, only
from operator_cases.comparing import equal, equal_columns
from operator_cases.made_tables import sales, wide


@case(sales, box("select_attributes", **only("price", "note")), same=equal_columns)
def select_attributes(frame):
    return frame[["price", "note"]]


BY_PATTERN = {"attribute_filter_type": "regular_expression", "regular_expression": "x.*[05]"}


@case(wide, box("select_attributes", **BY_PATTERN), same=equal_columns)
def many_columns(frame):
    return frame.filter(regex="x.*[05]$")


def as_labelled(ours, theirs):
    assert ours.schema.require("size").role == "label"
    equal(ours, theirs[0])


@case(sales, box("set_role", attribute_name="size"), same=as_labelled)
def set_role(frame):
    return frame.copy(deep=False), frame["size"]


@case(sales, box("change_type", **only("note"), target_type="nominal"))
def change_type(frame):
    return frame.astype({"note": "category"})


spelled = sales.at(300_000).derive(lambda frame: frame[["price", "day"]].astype("str"))


@case(spelled, box("change_type", **only("price"), target_type="real"))
def to_numbers(frame):
    return frame.astype({"price": "float64[pyarrow]"})


@case(spelled, box("change_type", **only("day"), target_type="date_time"))
def to_dates(frame):
    return frame.assign(day=pd.to_datetime(frame["day"], format="ISO8601"))


HEAVY = [{"column": "weight", "comparator": "gt", "value": "10"}]


@case(sales, box("filter_examples", filters_list=HEAVY))
def filter_examples(frame):
    return frame[frame["weight"] > 10]


BOTH = {"condition_class": "expression", "parameter_expression": 'weight > 10 && size == "M"'}


@case(sales, box("filter_examples", **BOTH))
def expression(frame):
    return frame[(frame["weight"] > 10) & (frame["size"] == "M")]
