import numpy as np
import pandas as pd

from operator_cases.case import box, case, only
from operator_cases.made_tables import sales, wide


@case([sales, sales.at(500_000)], box("append"))
def append(*frames):
    return pd.concat(frames, ignore_index=True)


@case([wide, wide], box("append"))
def many_columns(*frames):
    return pd.concat(frames, ignore_index=True)


@sales.derive
def customers(frame):
    known = frame.drop_duplicates("customer").query("customer % 10 > 0")
    return known[["customer", "weight"]].rename(columns={"weight": "credit"})


for how in ("inner", "left"):
    join = box("join", join_type=how, key_attributes=[{"left": "customer", "right": "customer"}])
    case([sales, customers], join, title=how)(
        lambda frame, other, how=how: frame.merge(other, how, on="customer")
    )


@case([sales, sales.derive(lambda f: f[["price"]].add_prefix("old "))], box("merge_attributes"))
def merge_attributes(*frames):
    return pd.concat(frames, axis=1)


FIGURES = [{"column": "price"}, {"column": "weight", "function": "sum"}]
NAMED = {"average(price)": ("price", "mean"), "sum(weight)": ("weight", "sum")}
for keys in (["city"], ["customer"], ["city", "size"]):
    grouping = box("aggregate", group_by_attributes=keys, aggregation_attributes=FIGURES)
    case(sales, grouping, title=f"by {', '.join(keys)}")(
        lambda frame, keys=keys: frame.groupby(keys).agg(**NAMED).reset_index()
    )


def pivoting(rows, columns):
    figures = {"aggregation_attributes": FIGURES[:1]}
    return box("pivot", group_by_attributes=[rows], column_grouping_attribute=columns, **figures)


@case(sales, pivoting("city", "size"))
def pivot(frame):
    wide = frame.pivot_table("price", "city", "size", dropna=False, observed=True)
    return wide.add_prefix("average(price)_").reset_index()


@case(sales.at(100_000), pivoting("size", "customer"))
def many_values(frame):
    return frame.pivot_table("price", "size", "customer").add_prefix("average(price)_")


@case(sales, box("de_pivot", **only("price", "weight"), keep_missings=True))
def de_pivot(frame):
    """Row by row, as ours. `melt` is faster, but goes column by column."""
    names = pd.Categorical.from_codes(np.tile([0, 1], len(frame)), ["price", "weight"])
    values = frame[["price", "weight"]].to_numpy().ravel()
    others = frame.drop(columns=["price", "weight"])
    return others.take(frame.index.repeat(2)).assign(index=names, value=values)


@case(
    wide, box("transpose"), same=lambda t, f: np.testing.assert_array_equal(t.frame.iloc[:, 1:], f)
)
def transpose(frame):
    return frame.T.copy()
