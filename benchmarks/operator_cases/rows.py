import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from operator_cases.case import box, case, only
from operator_cases.comparing import drawn_alike
from operator_cases.data import count
from operator_cases.made_tables import features, labelled_sales, measurements, sales, wide

random, alike = np.random.default_rng(0), drawn_alike("weight")

for source, names in (
    (sales, ["price"]),
    (sales, ["city", "customer"]),
    (sales.at(300_000), ["note"]),
    (wide, ["x0"]),
):
    by = box("sort", sort_by=[{"column": name} for name in names])
    case(source, by, title="many columns" if source is wide else f"by {', '.join(names)}")(
        lambda frame, names=names: frame.sort_values(names, kind="stable", ignore_index=True)
    )

for sampling, peer in {
    "simple": lambda f: f.sample(frac=0.1, random_state=random),
    "bootstrap": lambda f: f.sample(frac=0.1, replace=True, random_state=random),
    "stratified": lambda f: f.groupby("label").sample(frac=0.1, random_state=random),
}.items():
    tenth = box("sample", sample="relative", sampling=sampling)
    case(labelled_sales, tenth, same=alike, title=sampling)(peer)


@case(sales, box("shuffle"), same=alike)
def shuffle(frame):
    return frame.sample(frac=1, random_state=random)


@case(sales, box("split_data", sampling_type="shuffled sampling"), same=alike)
def split_data(frame):
    return frame[random.permutation(len(frame)) < 0.7 * len(frame)]


@case(sales, box("filter_range", first_example=11, last_example=count(500_000)))
def filter_range(frame, last):
    return frame.iloc[10:last].reset_index(drop=True)


@case(sales, box("remove_duplicates", **only("customer", "size")))
def remove_duplicates(frame):
    return frame.drop_duplicates(["customer", "size"])


@case(sales.at(500_000), box("remove_duplicates"))
def all_columns(frame):
    return frame.drop_duplicates()


@case(wide, box("remove_duplicates"))
def many_columns(frame):
    return frame.drop_duplicates()


@measurements.at(50_000).derive
def unbalanced(frame):
    return frame[(frame["label"] == "no") | (frame.index % 5 == 0)]


@case(unbalanced, box("smote"), same=drawn_alike("x0"), power=2)
def smote(frame):
    rare = features(frame[frame["label"] == "yes"])
    points, wanted = rare.to_numpy(), len(frame) - 2 * len(rare)
    search = NearestNeighbors(n_neighbors=5, n_jobs=-1).fit(points / points.std(axis=0))
    starts = random.integers(len(points), size=wanted)
    ends = search.kneighbors(return_distance=False)[starts, random.integers(5, size=wanted)]
    new = points[starts] + random.random((wanted, 1)) * (points[ends] - points[starts])
    return pd.concat([frame, pd.DataFrame(new, columns=rare.columns).assign(label="yes")])
