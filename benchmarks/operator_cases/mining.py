import numpy as np
import pandas as pd
from making import apply
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import scale

from operator_cases.case import box, case
from operator_cases.comparing import equal_cells, near
from operator_cases.data import Both, Words, as_table, data
from operator_cases.made_tables import blobs, features, measurements, wide

SUPPORT = 0.005


@data(30_000)
def baskets(rows, random):
    """Each is of one of 20 kinds, which prefer different items."""
    tastes = random.lognormal(-0.5, 1, (20, 300)) * 0.6 / np.arange(1, 301) ** 0.7
    marks = random.random((rows, 300), np.float32) < tastes[random.integers(20, size=rows)]
    frame = pd.DataFrame(marks).add_prefix("item")
    return Both(as_table(Words(marks, frame.columns)), frame)


def same_sets(ours, theirs):
    assert {frozenset(cell.split(", ")) for cell in ours.frame["items"]} == set(theirs["itemsets"])


@case(baskets, box("fp_growth", min_support=SUPPORT), same=same_sets)
def fp_growth(frame):
    """By Apriori, which in mlxtend is far faster than FP-Growth."""
    from mlxtend.frequent_patterns import apriori

    return apriori(frame, SUPPORT, use_colnames=True, low_memory=True)


@baskets.derive
def item_sets(both):
    ours = apply("fp_growth", {"min_support": SUPPORT}, exa=both.ours)["fre"]
    return Both(ours, (fp_growth(both.theirs), len(both.theirs)))


def same_rules(ours, theirs):
    equal_cells("confidence", ours.frame["confidence"], theirs.sort_values(ascending=False))


@case(item_sets, box("create_association_rules", min_confidence=0.3), same=same_rules)
def create_association_rules(found):
    from mlxtend.frequent_patterns import association_rules

    return association_rules(*found, min_threshold=0.3 - 1e-12)["confidence"]


def correlations(frame):
    return pd.DataFrame(np.corrcoef(frame, rowvar=False), columns=frame.columns)


case(measurements.derive(features), box("correlation_matrix"))(correlations)
case(wide.at(1000), box("correlation_matrix"), power=2, title="many columns")(correlations)


@case(blobs.at(10_000), box("detect_outliers"), same=near(1e-3), power=2)
def detect_outliers(frame):
    search = NearestNeighbors(n_neighbors=10, algorithm="brute", n_jobs=-1).fit(scale(frame))
    return pd.DataFrame({"outlier score": search.kneighbors()[0][:, -1]})


BY_DENSITY = box("detect_outliers", method="local outlier factor")


@case(blobs.at(10_000), BY_DENSITY, same=near(1e-3), power=2)
def local_outlier_factor(frame):
    model = LocalOutlierFactor(10, algorithm="brute", n_jobs=-1).fit(scale(frame))
    return pd.DataFrame({"outlier score": -model.negative_outlier_factor_})


@case(blobs.at(30_000), box("detect_outliers", method="isolation forest"), same=near(0.1))
def isolation_forest(frame):
    scores = IsolationForest(random_state=0).fit(frame).score_samples(frame)
    return pd.DataFrame({"outlier score": -scores})
