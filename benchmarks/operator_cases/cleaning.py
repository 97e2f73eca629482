import numpy as np
import pandas as pd
from making import apply
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from operator_cases.case import box, case, only
from operator_cases.comparing import equal, equal_cells, near
from operator_cases.data import Both, as_table, data
from operator_cases.made_tables import features, measurements, sales, wide

NUMBERS = ["customer", "price", "weight"]


@case(sales, box("replace", **only("note"), replace_what="box [0-9]+", replace_by="parcel"))
def replace(frame):
    return frame.assign(note=frame["note"].str.replace("box [0-9]+", "parcel", regex=True))


@case(sales, box("map", **only("size"), value_mappings=[{"old_value": "XL", "new_value": "L"}]))
def map_values(frame):
    return frame.assign(size=frame["size"].mask(frame["size"] == "XL", "L"))


@case(sales, box("trim"))
def trim(frame):
    return frame.assign(note=frame["note"].str.strip())


@case(sales, box("replace_missing_values", **only("price")))
def replace_missing_values(frame):
    return frame.fillna({"price": frame["price"].mean()})


@case(wide.derive(lambda frame: frame.mask(frame > 2)), box("replace_missing_values"))
def many_columns(frame):
    return frame.fillna(frame.mean())


def scaled(frame, mean, deviation):
    return frame.assign(**{n: (frame[n] - mean[n]) / deviation[n] for n in NUMBERS})


@case(sales, box("normalize"))
def normalize(frame):
    return scaled(frame, frame[NUMBERS].mean(), frame[NUMBERS].std())


@case(wide, box("normalize"), title="many columns")
def all_scaled(frame):
    return (frame - frame.mean()) / frame.std()


@sales.derive
def scaling(frame):
    model = apply("normalize", exa=as_table(frame))["mod"]
    return Both(model, (frame[NUMBERS].mean(), frame[NUMBERS].std()))


@case([scaling, sales], box("denormalize"), box("apply_model"))
def denormalize(scaling, frame):
    return frame.assign(**{n: frame[n] * scaling[1][n] + scaling[0][n] for n in NUMBERS})


def same_bins(ours, theirs):
    equal_cells("the bin", ours.series("weight").cat.codes, theirs)


for method, cut in (("equal width", pd.cut), ("equal frequency", pd.qcut)):
    binning = box("discretize", **only("weight"), method=method, number_of_bins=10)
    case(sales, binning, same=same_bins, title=method)(
        lambda frame, cut=cut: cut(frame["weight"], 10, labels=False)
    )


@case(sales, box("nominal_to_numerical", **only("size")))
def nominal_to_numerical(frame):
    return pd.get_dummies(frame, columns=["size"], prefix_sep=" = ", dtype="int64")


@data(1000)
def many_codes(values, random):
    return pd.DataFrame({"code": pd.Categorical(random.integers(values, size=10_000).astype(str))})


@case(many_codes, box("nominal_to_numerical", **only("code")))
def many_values(frame):
    return pd.get_dummies(frame, prefix_sep=" = ", dtype="int64")


def as_words(ours, theirs):
    equal_cells("weight", ours.series("weight") == "true", theirs)


@case(sales, box("numerical_to_binominal", **only("weight"), min=9, max=11), same=as_words)
def numerical_to_binominal(frame):
    return ~frame["weight"].between(9, 11)


@case(sales.at(300_000).derive(lambda f: f[[*NUMBERS, "note"]].astype("str")), box("guess_types"))
def guess_types(frame):
    def guessed(values):
        try:
            return values.astype("float64[pyarrow]")
        except ValueError:
            return values

    return frame.apply(guessed)


SHORT_FORMS = pd.DataFrame({"from": [f"box {n} " for n in range(10)], "to": list("ABCDEFGHIJ")})
BY_TABLE = box("replace_dictionary", **only("note"), from_attribute="from", to_attribute="to")


@case([sales.at(300_000), sales.at(1).derive(lambda _: SHORT_FORMS)], BY_TABLE)
def replace_dictionary(frame, dictionary):
    notes = frame["note"]
    for old, new in dictionary.itertuples(index=False):
        notes = notes.str.replace(old, new)
    return frame.assign(note=notes)


@measurements.derive
def with_gaps(frame):
    return features(frame).assign(x0=frame["x0"].mask(np.arange(len(frame)) % 10 == 0))


RIDGE = box("linear_regression", penalty="ridge")


@case(with_gaps, box("impute_missing_values", inside=[RIDGE]), same=near(1e-5))
def impute_missing_values(frame):
    is_gap, others = frame["x0"].isna(), StandardScaler().fit_transform(frame.drop(columns="x0"))
    filled = frame["x0"].copy()
    filled[is_gap] = Ridge().fit(others[~is_gap], filled[~is_gap]).predict(others[is_gap])
    return frame.assign(x0=filled)


ORDER = ["XS", "S", "M", "L", "XL"]


def in_order(ours, theirs):
    assert list(ours.series("size").cat.categories) == ORDER
    equal(ours, theirs)


@case(sales, box("order_values", **only("size"), first_values=ORDER), same=in_order)
def order_values(frame):
    return frame.assign(size=frame["size"].cat.reorder_categories(ORDER))
