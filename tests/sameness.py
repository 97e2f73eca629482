"""Any value as plain data, so that two can be compared with `==`."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import issparse

from portwire.ports.any_table import AnyTable
from portwire.ports.documents import Documents


def plain(value):
    match value:
        case AnyTable():
            table = value.whole()
            columns = [table.series(name) for name in table.schema.names]
            return plain([table.schema, len(table), columns, table.blocks])
        case Documents():
            return value.tokens()
        case pd.Series() if isinstance(value.dtype, pd.CategoricalDtype):
            return plain([value.tolist(), value.cat.categories])
        case pd.Series() | pd.Index() | np.ndarray() | np.generic() | pa.Array():
            return plain(value.tolist())
        case Mapping():
            return plain(list(value.items()))
        case list() | tuple():
            return list(map(plain, value))
        case _ if is_dataclass(value):
            return plain({field.name: getattr(value, field.name) for field in fields(value)})
        case _ if issparse(value):
            return plain(value.toarray())
    return None if pd.isna(value) else value
