"""Seeded tables with gaps in every type of column, and comparing results with pandas' frames."""

import numpy as np
import pandas as pd
from making import table


def mixed(seed=0, rows=200, words=False):
    """`row` numbers the rows, and is their id."""
    random = np.random.default_rng(seed)

    def drawn(values):
        return [None if random.random() < 0.15 else random.choice(values) for _ in range(rows)]

    columns = {
        "row:integer:id": range(rows),
        "count:integer": drawn(range(-3, 6)),
        "price:real": drawn(random.normal(5, 3, 30)),
        "city:nominal": drawn(["Oslo", "lyon", "Émpoli", "Bern"]),
        "note:text": drawn(["tea", "Tea", "milk, tea", "NA", "zoë"]),
        "day:date_time": drawn(["2024-02-29", "1969-07-20", "2001-01-01 12:30:00"]),
    }
    return table(columns, random.poisson(0.3, (rows, 6)) if words else None)


def plain(result):
    """A table or a frame as a frame of reals, strings and dates."""
    frame = getattr(result, "frame", result).reset_index(drop=True)
    kinds = {"i": float, "f": float, "b": float, "M": "datetime64[us]"}
    return frame.astype({name: kinds.get(kind.kind, "str") for name, kind in frame.dtypes.items()})


def assert_same(result, expected):
    """Also that the values are stored as the schema says."""
    outline = result.outline(result.schema).frame
    assert list(map(str, result.frame.dtypes)) == list(map(str, outline.dtypes))
    pd.testing.assert_frame_equal(
        plain(result), plain(expected), check_column_type=False, check_names=False, rtol=1e-9
    )


def words_of(result):
    """The block as a dense frame, once it is seen to be sparse and in its canonical form."""
    (block,) = result.blocks
    assert block.matrix.format == "csr" and block.matrix.dtype == float
    assert block.matrix.has_canonical_format and block.matrix.data.all()
    assert block.matrix.shape == (len(result), len(block.columns))
    return pd.DataFrame(block.matrix.toarray(), columns=block.columns)


def chosen(*names, **more):
    return {"attribute_filter_type": "subset", "attributes": list(names), **more}
