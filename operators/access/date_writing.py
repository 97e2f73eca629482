"""One spelling for a column's dates, however its rows are cut into batches."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.ports.any_table import AnyTable
from portwire.ports.documents import Strings
from portwire.ports.runner import Runner
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table

_SPARED = {"D": len(" 00:00:00.000000"), "s": len(".000000"), "ms": len("000"), "us": 0}
"""By the unit of which a date is a whole number, the characters at its end that say nothing."""


def date_spellings(table: AnyTable, runner: Runner) -> dict[str, int]:
    """For each column of dates, how many characters all can spare. It takes a pass over them."""
    names = [column.name for column in table.schema.columns if column.type is ColumnType.DATE_TIME]
    parts = list(table.map_batches(_spared, names, runner, names)) if names else []
    return {name: min((part[name] for part in parts), default=0) for name in names}


def spelled_dates(dates: Any, spared: int) -> Strings:
    full = pa.array(dates, pa.timestamp("us")).cast(pa.large_string())
    return pc.utf8_slice_codeunits(full, 0, -spared) if spared else full


def _spared(batch: Table, names: list[str]) -> dict[str, int]:
    found = {}
    for name in names:
        dates = np.asarray(batch.array(name).dropna())
        unit = next(own for own in _SPARED if (dates.astype(f"M8[{own}]") == dates).all())
        found[name] = _SPARED[unit]
    return found
