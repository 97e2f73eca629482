"""Each table operator on 5 million rows, against the same step in pandas, outputs compared.

Usage: python benchmarks/tables.py [columns] [rows] [cleaning] [combining] [expressions]

pandas gets the same columns, with plain int64 for integers, and makes only the main output.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from reporting import best_of, main, report

from portwire.engine.context import RunContext
from portwire.engine.preparing import prepare
from portwire.ports.table import Table, column_for
from portwire.process import edits

ROWS = 5_000_000
CUSTOMERS = 100_000
TARGET = 1.2
SECONDS = 1.0
"""A quick step is repeated for about so long. The best time counts: fresh memory is slow."""


def drawn(random, words, rows=ROWS):
    return pd.Categorical.from_codes(random.integers(len(words), size=rows), pd.Index(words))


@cache
def sales():
    random = np.random.default_rng(0)
    price = random.lognormal(3, 1, ROWS).round(2)
    price[random.random(ROWS) < 0.05] = np.nan
    notes = [f" order {n}-{n % 97},box {n % 13} " for n in range(200_000)]
    return pd.DataFrame(
        {
            "customer": random.integers(CUSTOMERS, size=ROWS),
            "price": price,
            "weight": random.normal(10, 2, ROWS),
            "city": drawn(random, [f"city {n:04}" for n in range(1000)]),
            "size": drawn(random, ["L", "M", "S", "XL", "XS"]),
            "note": pd.Series(drawn(random, notes)).astype("str"),
        }
    )


def as_table(frame):
    columns = {n: v.astype("Int64") if v.dtype == "int64" else v for n, v in frame.items()}
    return Table.of({column_for(name, values): values for name, values in columns.items()})


@cache
def sales_table():
    table = as_table(sales())
    return table.with_schema(table.schema.assigning("size", "label"))


def only(*names, **more):
    return {"attributes": list(names), **more}


def timed(function):
    first, result = best_of(1, function)
    if first > 3 * SECONDS:
        return first, result
    return min(first, best_of(int(np.clip(SECONDS / first, 4, 10)), function)[0]), result


def assert_equal(ours, theirs):
    assert list(ours.columns) == list(theirs.columns), (ours.columns, theirs.columns)
    assert len(ours) == len(theirs)
    for (name, own), (_, other) in zip(ours.items(), theirs.items(), strict=True):
        if pd.api.types.is_numeric_dtype(own):
            numbers = (side.to_numpy(float, na_value=np.nan) for side in (own, other))
            assert np.allclose(*numbers, rtol=1e-9, atol=1e-9, equal_nan=True), name
        else:
            if isinstance(other.dtype, pd.CategoricalDtype) and own.dtype.name == "category":
                own, other = own.cat.codes, other.cat.set_categories(own.cat.categories).cat.codes
            else:
                own, other = own.astype("str"), other.astype("str")
            assert own.array.equals(other.array), name


def assert_alike(ours, theirs):
    """For random draws, whose generators differ."""
    assert ours.shape == theirs.shape
    assert abs(ours["weight"].mean() - theirs["weight"].mean()) < 0.03


def compare(work, key, parameters, peer, check=assert_equal, **inputs):
    operator = prepare(edits.new_node(key, key, parameters), {}, Path.cwd())
    inputs, frame = inputs or {"exa": sales_table()}, sales()
    seconds, outputs = timed(lambda: operator.run(inputs, RunContext()))
    peer_seconds, theirs = timed(lambda: peer(frame))
    check(next(iter(outputs.values())).frame, theirs)
    times = f"{1000 * seconds:7.1f} ms, pandas {1000 * peer_seconds:7.1f} ms"
    report(f"{work:<33}{times}", seconds / peer_seconds, "×", TARGET)
    return outputs


def columns():
    compare(
        "Rename",
        "rename",
        {"rename_attributes": [{"column": "price", "new_name": "cost"}]},
        lambda f: f.rename(columns={"price": "cost"}),
    )
    order = list(sales().columns[::-1])
    compare("Reorder", "reorder", {"attribute_ordering": order}, lambda f: f[order])
    compare("Generate ID", "generate_id", {}, lambda f: f.assign(id=np.arange(1, len(f) + 1)))

    def notes(frame):
        """As Arrow's type, on which pandas splits and extracts many times faster."""
        return frame["note"].astype(pd.ArrowDtype(pa.large_string()))

    def split(frame):
        parts = notes(frame).str.split(",").list
        return frame.drop(columns="note").assign(note_1=parts[0], note_2=parts[1])

    compare("Split", "split", only("note", trim_parts=False), split)
    pattern = r"(?P<order>[0-9]+)-(?P<line>[0-9]+)"
    compare(
        "Extract Pattern",
        "extract_pattern",
        {"attribute": "note", "regular_expression": pattern},
        lambda f: f.join(notes(f).str.extract(pattern)),
    )


def rows():
    for names in (["price"], ["city", "customer"], ["note"]):
        compare(
            f"Sort by {', '.join(names)}",
            "sort",
            {"sort_by": [{"column": name} for name in names]},
            lambda f, names=names: f.sort_values(names, kind="stable", ignore_index=True),
        )
    random = np.random.default_rng(0)
    for sampling, peer in {
        "simple": lambda f: f.sample(frac=0.1, random_state=random),
        "bootstrap": lambda f: f.sample(frac=0.1, replace=True, random_state=random),
        "stratified": lambda f: f.groupby("size").sample(frac=0.1, random_state=random),
    }.items():
        compare(
            f"Sample, {sampling}",
            "sample",
            {"sample": "relative", "sampling": sampling},
            peer,
            lambda ours, theirs: assert_alike(ours[:499_990], theirs[:499_990]),  # pandas rounds
        )
    compare("Shuffle", "shuffle", {}, lambda f: f.sample(frac=1, random_state=random), assert_alike)

    def parts(frame):
        is_first = random.permutation(len(frame)) < 0.7 * len(frame)
        return [frame[is_first], frame[~is_first]][0]

    compare("Split Data", "split_data", {"sampling_type": "shuffled sampling"}, parts, assert_alike)
    compare(
        "Filter Range",
        "filter_range",
        {"first_example": 1001, "last_example": ROWS // 2},
        lambda f: f.iloc[1000 : ROWS // 2].reset_index(drop=True),
    )
    for names in (["customer", "size"], list(sales().columns)):
        compare(
            f"Remove Duplicates, {len(names)} columns",
            "remove_duplicates",
            only(*names, attribute_filter_type="subset"),
            lambda f, names=names: f.drop_duplicates(names),
        )


def cleaning():
    compare(
        "Replace",
        "replace",
        only("note", replace_what="box [0-9]+", replace_by="parcel"),
        lambda f: f.assign(note=f["note"].str.replace("box [0-9]+", "parcel", regex=True)),
    )
    compare(
        "Map",
        "map",
        only("size", value_mappings=[{"old_value": "XL", "new_value": "L"}]),
        lambda f: f.assign(size=f["size"].mask(f["size"] == "XL", "L")),
    )
    compare("Trim", "trim", {}, lambda f: f.assign(note=f["note"].str.strip()))
    compare(
        "Replace Missing Values",
        "replace_missing_values",
        only("price", attribute_filter_type="subset"),
        lambda f: f.fillna({"price": f["price"].mean()}),
    )
    numbers = sales()[["customer", "price", "weight"]]
    mean, deviation = numbers.mean(), numbers.std()

    def scaled(frame, mean, deviation):
        return frame.assign(**{n: (frame[n] - mean[n]) / deviation[n] for n in numbers})

    fitted = compare(
        "Normalize", "normalize", {}, lambda f: scaled(f, numbers.mean(), numbers.std())
    )
    compare(
        "Apply Model",
        "apply_model",
        {},
        lambda f: scaled(f, mean, deviation),
        unl=sales_table(),
        mod=fitted["mod"],
    )
    for method, cut in (("equal width", pd.cut), ("equal frequency", pd.qcut)):
        compare(
            f"Discretize, {method}",
            "discretize",
            only("weight", method=method, number_of_bins=10),
            lambda f, cut=cut: f.assign(weight=cut(f["weight"], 10, labels=False)),
            lambda ours, theirs: assert_equal(ours.assign(weight=ours["weight"].cat.codes), theirs),
        )
    compare(
        "Nominal to Numerical",
        "nominal_to_numerical",
        only("size"),
        lambda f: pd.get_dummies(f, columns=["size"], prefix_sep=" = ", dtype="int64"),
        lambda ours, theirs: assert_equal(ours.sort_index(axis=1), theirs.sort_index(axis=1)),
    )


def combining():
    halves = sales()[: ROWS // 2], sales()[ROWS // 2 :]
    tables = {f"exa {n}": as_table(half) for n, half in enumerate(halves, 1)}
    compare("Append", "append", {}, lambda _: pd.concat(halves, ignore_index=True), **tables)
    random = np.random.default_rng(1)
    known = random.permutation(CUSTOMERS)[: CUSTOMERS * 9 // 10]
    customers = pd.DataFrame({"customer": known, "credit": random.random(len(known))})
    for how in ("inner", "left"):
        compare(
            f"Join, {how}",
            "join",
            {"join_type": how, "key_attributes": [{"left": "customer", "right": "customer"}]},
            lambda f, how=how: f.merge(customers, how, on="customer"),
            lef=sales_table(),
            rig=as_table(customers),
        )
    figures = [{"column": "price"}, {"column": "weight", "function": "sum"}]
    named = {"average(price)": ("price", "mean"), "sum(weight)": ("weight", "sum")}
    for keys in (["city"], ["customer"], ["city", "size"]):
        compare(
            f"Aggregate by {', '.join(keys)}",
            "aggregate",
            {"group_by_attributes": keys, "aggregation_attributes": figures},
            lambda f, keys=keys: f.groupby(keys).agg(**named).reset_index(),
        )
    compare(
        "Pivot",
        "pivot",
        {
            "group_by_attributes": ["city"],
            "column_grouping_attribute": "size",
            "aggregation_attributes": figures[:1],
        },
        lambda f: (
            f.pivot_table("price", "city", "size").add_prefix("average(price)_").reset_index()
        ),
    )
    others = ["customer", "city", "size", "note"]

    def long(frame):
        """Row by row, as ours. `melt` is faster, but goes column by column."""
        names = pd.Categorical.from_codes(np.tile([0, 1], len(frame)), ["price", "weight"])
        values = frame[["price", "weight"]].to_numpy().ravel()
        return frame[others].take(frame.index.repeat(2)).assign(index=names, value=values)

    compare("De-Pivot", "de_pivot", only("price", "weight", keep_missings=True), long)
    # Five million columns are refused, so this one has five million cells.
    square = pd.DataFrame(random.random((1000, ROWS // 1000))).add_prefix("c")
    compare(
        "Transpose, 1,000 × 5,000",
        "transpose",
        {},
        lambda _: square.T.copy(),
        lambda ours, theirs: np.testing.assert_array_equal(ours.iloc[:, 1:], theirs),
        exa=as_table(square),
    )


def expressions():
    for work, expression, peer in (
        ("arithmetic", "price * weight + 1", lambda f: f["price"] * f["weight"] + 1),
        ("if", "if(weight > 10, weight, 0)", lambda f: f["weight"].where(f["weight"] > 10, 0)),
        ("text", "upper(note)", lambda f: f["note"].str.upper()),
    ):
        compare(
            f"Generate Attributes, {work}",
            "generate_attributes",
            {"function_descriptions": [{"name": "new", "expression": expression}]},
            lambda f, peer=peer: f.assign(new=peer(f)),
        )
    compare(
        "Filter Examples, condition",
        "filter_examples",
        {"filters_list": [{"column": "weight", "comparator": "gt", "value": "10"}]},
        lambda f: f[f["weight"] > 10],
    )
    compare(
        "Filter Examples, expression",
        "filter_examples",
        {"condition_class": "expression", "parameter_expression": 'weight > 10 && size == "M"'},
        lambda f: f[(f["weight"] > 10) & (f["size"] == "M")],
    )


if __name__ == "__main__":
    main(columns, rows, cleaning, combining, expressions)
