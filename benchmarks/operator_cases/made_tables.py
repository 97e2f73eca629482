"""Made-up tables: skewed values, accents and gaps, as real ones have."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs, make_classification

from operator_cases.data import data


def zipf(random, values, size):
    shares = 1 / np.arange(2, values + 2)
    return random.choice(values, size, p=shares / shares.sum())


def nominal(codes, names):
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"))


def with_gaps(random, values, share=0.05):
    return pd.Series(values).mask(random.random(len(values)) < share)


def numbered(matrix):
    return pd.DataFrame(matrix).add_prefix("x")


def features(frame):
    return frame.drop(columns="label")


@data(1_000_000)
def sales(rows, random):
    notes = [f" order {n}-{n % 97},box {n % 13} à Nîmes " for n in range(rows // 25 + 1)]
    seconds = random.integers(1.5e9, 1.7e9, rows)
    return pd.DataFrame(
        {
            "customer": random.integers(rows // 50 + 1, size=rows),
            "price": with_gaps(random, random.lognormal(3, 1, rows).round(2)),
            "weight": random.normal(10, 2, rows),
            "city": nominal(zipf(random, 1000, rows), [f"Città {n:04}" for n in range(1000)]),
            "size": nominal(random.integers(5, size=rows), ["L", "M", "S", "XL", "XS"]),
            "note": pd.array(notes, "str").take(random.integers(len(notes), size=rows)),
            "day": seconds.astype("datetime64[s]").astype("datetime64[us]"),
        }
    )


@sales.derive
def labelled_sales(frame):
    return frame.rename(columns={"size": "label"})


@data(2000)
def wide(columns, random):
    """Its columns grow, not its rows."""
    return numbered(random.normal(size=(300, columns)).round(4))


@data(100_000)
def measurements(rows, random):
    """40 numbers of very different sizes, and two classes."""
    matrix, classes = make_classification(
        rows, 40, n_informative=20, n_redundant=0, random_state=random.integers(2**31)
    )
    return numbered(matrix * np.logspace(-2, 3, 40)).assign(label=nominal(classes, ["no", "yes"]))


@data(300)
def many_classes(classes, random):
    """Its classes grow, not its rows."""
    matrix, codes = make_blobs(10_000, 20, centers=classes + 1, random_state=random.integers(2**31))
    return numbered(matrix).assign(label=nominal(codes, [f"c{n:04}" for n in range(classes + 1)]))


@data(100_000)
def blobs(rows, random):
    return numbered(make_blobs(rows, 10, centers=5, random_state=random.integers(2**31))[0])
