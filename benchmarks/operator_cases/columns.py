import json

import numpy as np
import pandas as pd
import pyarrow as pa

from operator_cases.case import box, case, only
from operator_cases.comparing import equal, equal_columns
from operator_cases.data import as_table
from operator_cases.made_tables import labelled_sales, measurements, sales, wide

for title, expression, peer in (
    ("", "price * weight + 1", lambda f: f["price"] * f["weight"] + 1),
    ("if", "if(weight > 10, weight, 0)", lambda f: f["weight"].where(f["weight"] > 10, 0)),
    ("text", "upper(note)", lambda f: f["note"].str.upper()),
):
    new = box(
        "generate_attributes", function_descriptions=[{"name": "new", "expression": expression}]
    )
    case(sales, new, title=title)(lambda frame, peer=peer: frame.assign(new=peer(frame)))


@case(sales, box("rename", rename_attributes=[{"column": "price", "new_name": "cost"}]))
def rename(frame):
    return frame.rename(columns={"price": "cost"})


@case(wide, box("rename", replace_what="^x", replace_by="answer "))
def many_columns(frame):
    return frame.rename(columns=lambda name: name.replace("x", "answer "))


@case(sales, box("reorder", attribute_ordering=["note", "size"], others="drop"), same=equal_columns)
def reorder(frame):
    return frame[["note", "size"]]


@case(wide, box("reorder", sort_others=True), same=equal_columns, title="many columns")
def by_name(frame):
    return frame.sort_index(axis=1)


@case(sales, box("generate_id"))
def generate_id(frame):
    return frame.assign(id=np.arange(1, len(frame) + 1))


def notes(frame):
    """As Arrow's type, on which pandas splits and extracts many times faster."""
    return frame["note"].astype(pd.ArrowDtype(pa.large_string()))


@case(sales, box("split", **only("note"), trim_parts=False))
def split(frame):
    parts = notes(frame).str.split(",").list
    return frame.drop(columns="note").assign(note_1=parts[0], note_2=parts[1])


ORDER = r"(?P<order>[0-9]+)-(?P<line>[0-9]+)"


@case(sales, box("extract_pattern", attribute="note", regular_expression=ORDER))
def extract_pattern(frame):
    return frame.join(notes(frame).str.extract(ORDER))


@case(measurements, box("aggregate_columns"))
def aggregate_columns(frame):
    return frame.assign(total=frame.sum(axis=1, numeric_only=True))


@case(wide, box("aggregate_columns"), title="many columns")
def of_many(frame):
    return pd.DataFrame({"total": frame.sum(axis=1)})


@case(sales, box("date_to_numerical", attribute_name="day", time_unit="month"))
def date_to_numerical(frame):
    return frame.assign(day_month=frame["day"].dt.month)


@measurements.derive
def with_useless(frame):
    return frame.assign(constant=1.0, again=2 * frame["x3"])


@case(with_useless, box("remove_useless"), same=equal_columns)
def remove_useless(frame):
    deviations = frame.std(numeric_only=True)
    return frame.drop(columns=deviations.index[deviations == 0])


@case(wide.at(2000), box("remove_useless", method="correlate"), same=equal_columns, power=2)
def correlated(frame):
    repeats = np.triu(abs(np.corrcoef(frame, rowvar=False)) > 0.95, 1).any(axis=0)
    return frame.loc[:, ~repeats]


@case(labelled_sales.derive(lambda frame: frame.drop(columns="weight")), box("weight_classes"))
def weight_classes(frame):
    sizes = frame["label"].value_counts(sort=False).to_numpy()
    return frame.assign(weight=(len(frame) / len(sizes) / sizes)[frame["label"].cat.codes])


records = sales.at(50_000).derive(lambda frame: frame[["customer", "price", "city"]])


@records.derive
def json_texts(frame):
    return pd.DataFrame({"json": frame.to_json(orient="records", lines=True).splitlines()})


@case(json_texts, box("convert_json", attribute_name="json"))
def convert_json(frame):
    return frame.join(pd.json_normalize([json.loads(text) for text in frame["json"]]))


def as_parsed(ours, theirs):
    own, other = (pd.DataFrame(map(json.loads, side)) for side in (ours.frame.iloc[:, -1], theirs))
    equal(as_table(own), other)


@case(records, box("convert_json", direction="rows to JSON"), same=as_parsed)
def from_rows(frame):
    return frame.to_json(orient="records", lines=True).splitlines()
