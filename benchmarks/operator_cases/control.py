"""These do little by themselves. Most of their time is what the engine spends on any box."""

from pathlib import Path

import numpy as np
import pandas as pd
from making import built

from operator_cases.case import box, case
from operator_cases.comparing import in_any_order
from operator_cases.data import count, data, new_path
from operator_cases.made_tables import sales
from operator_cases.tables import HEAVY
from operator_cases.tables import filter_examples as heavy_rows
from portwire.process import file_format
from portwire.process.model import ROOT, Process

FILTER = box("filter_examples", filters_list=HEAVY)
case(sales, box("subprocess", [FILTER]))(heavy_rows)


@data(1)
def few_sales(_, random):
    return sales.make(2000, random)


def generating(expression):
    new = [{"name": "new", "expression": expression}]
    return box("generate_attributes", function_descriptions=new)


MULTIPLES = generating("weight * %{iteration}")


@case(few_sales, box("loop", [MULTIPLES], number_of_iterations=count(300)))
def loop(frame, rounds):
    return pd.concat(frame.assign(new=frame["weight"] * n) for n in range(1, rounds + 1))


EACH_CUSTOMER = box(
    "loop",
    [box("filter_range", last_example=1)],
    over="values of a column",
    attribute="customer",
)


@case(sales.at(30_000), EACH_CUSTOMER, same=in_any_order("weight"))
def over_values(frame):
    return pd.concat(rows[:1] for _, rows in frame.groupby("customer"))[["weight"]]


case(sales, box("branch", [FILTER], condition_type="enough rows"))(heavy_rows)
case(sales, box("select_subprocess", [FILTER]))(heavy_rows)


@case(sales, box("set_macro", value="3"), generating("weight * %{name}"))
def set_macro(frame):
    return frame.assign(new=frame["weight"] * 3)


@case(sales, box("extract_macro", macro_type="median", attribute="price"), generating("%{name}"))
def extract_macro(frame):
    return frame.assign(new=frame["price"].median())


for key in ("remember", "recall"):
    case(sales, box("remember"), box("recall"), of=key)(lambda frame: {"value": frame}["value"])

LOGGING = box("log", entries=[{"column": "round", "value": "%{iteration}"}])


@case(
    few_sales.derive(lambda frame: frame[:1]),
    box("loop", [LOGGING], number_of_iterations=count(500)),
    box("recall", name="log"),
    of="log",
)
def log(_, rounds):
    return pd.DataFrame([{"round": n} for n in np.arange(1, rounds + 1)])


@data(1)
def filtering(_, random):
    boxes = [("Filter", FILTER.key, FILTER.parameters)]
    process = built(Process(), ROOT, boxes, "inp 1 > Filter:exa", "Filter:exa > res 1")
    file_format.save(process, Path(path := new_path(".portwire")))
    return path


@case(sales, box("execute_process", file=filtering))
def execute_process(frame, _):
    return heavy_rows(frame)


SCRIPT = 'def rm_main(data):\n    return data[data["weight"] > 10]\n'
case(sales, box("execute_python", script=SCRIPT))(heavy_rows)
