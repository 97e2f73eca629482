"""Numbering the groups of equal rows, and summing up each group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.conversion import as_strings, from_arrow
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table, sort_keys, stable_order

_OF_NUMBERS = {
    "sum": "sum",
    "average": "mean",
    "median": "median",
    "standard_deviation": "std",
    "variance": "var",
    "product": "prod",
}


def _codes(values: Series, _: None) -> tuple[Array, int]:
    """From 0, which stands for a missing value, and how many there can be."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.codes.to_numpy() + np.int64(1), len(values.cat.categories) + 1
    if values.dtype.kind == "i" and len(values) and not values.hasnans:
        whole = values.to_numpy(np.int64)
        least = int(whole.min())
        if (span := int(whole.max()) - least) < len(whole):  # close together: no need to hash
            codes = whole - least
            codes += 1
            return codes, span + 2
    codes, distinct = values.factorize()
    return codes + 1, len(distinct) + 1


def group_codes(keys: Sequence[Series], runner: Runner) -> Array:
    """A number for each row, equal exactly where all keys are."""
    (codes, size), *others = runner.map(_codes, keys, None)
    for more, count in others:
        if size * count >= 2**62:
            codes, size = _codes(pd.Series(codes), None)
        codes, size = codes * count + more, size * count
    return codes


class Groups:
    """The rows with equal keys, in the keys' order. Missing values make a group too, the last."""

    def __init__(self, table: Table, names: Sequence[str], runner: Runner) -> None:
        table = table.lifted(names)
        keys = table.with_schema(table.schema.only(names))
        codes = (
            group_codes([keys.frame[name] for name in names], runner)
            if names
            else np.zeros(len(table), np.int64)
        )
        if (greatest := codes.max(initial=0)) > len(table):
            codes, distinct = pd.factorize(codes)
            greatest = len(distinct)
        members = np.full(greatest + 1, -1)
        members[codes] = np.arange(len(table))
        used = np.flatnonzero(members >= 0) if names else np.zeros(1, int)
        found = keys.take(members[used])
        order = np.lexsort(
            [sort_keys(found.frame[n], False, fold_case=False) for n in reversed(names)] or [used]
        )
        members[used[order]] = np.arange(len(used))
        self.codes: Array = members.take(codes)
        self.keys = found.take(order).with_cells(
            {found.schema.require(n): found.frame[n].take(order) for n in names}
        )
        self.size = len(used)

    def sizes(self) -> Array:
        return np.bincount(self.codes, minlength=self.size)


def aggregated(values: Series, column: Column, function: str, codes: Array, size: int) -> Series:
    """One value for each of `size` groups. Missing values are left out."""
    grouper: Any = pd.Categorical.from_codes(codes, pd.RangeIndex(size), validate=False)
    if function in ("count", "count_including_missing"):
        counted = (
            codes if function != "count" or not values.hasnans else codes[values.notna().to_numpy()]
        )
        return pd.Series(np.bincount(counted, minlength=size), dtype="Int64")
    if function in ("mode", "concatenation"):
        return (_mode if function == "mode" else _concatenation)(values, column, codes, size)
    is_extreme = function in ("minimum", "maximum")
    if (function in _OF_NUMBERS and not column.type.is_number) or (
        is_extreme and column.type.is_string
    ):
        raise PortwireError(
            f"Wrong type: '{column.name}' is {column.type}, so it has no "
            f"{function.replace('_', ' ')}. Choose another function."
        )
    if column.type is ColumnType.INTEGER and function in _OF_NUMBERS:
        largest = max(abs(int(values.min())), abs(int(values.max()))) if values.count() else 0
        if function == "sum" and largest * len(values) >= 2**63:
            raise PortwireError(
                f"The sum of '{column.name}' may be too large for integers. "
                "Make the column real first."
            )
        values = values if function == "sum" else values.astype("float64")
    how = _OF_NUMBERS.get(function) or {
        "minimum": "min",
        "maximum": "max",
        "count_distinct": "nunique",
    }.get(function, function)
    result: Series = values.groupby(grouper, observed=False).agg(how).reset_index(drop=True)
    return result.astype("Int64") if function == "count_distinct" else result


def of_groups(figure: tuple[Series, Column, str], groups: Groups) -> Series:
    return aggregated(*figure, groups.codes, groups.size)


def _mode(values: Series, column: Column, codes: Array, size: int) -> Series:
    """A tie goes to the value that comes first in the group."""
    pairs = pd.DataFrame(
        {"group": codes, "value": values.factorize()[0], "row": np.arange(len(codes))}
    )
    counts = (
        pairs[pairs["value"] >= 0]
        .groupby(["group", "value"], sort=False)["row"]
        .agg(["size", "first"])
        .reset_index()
    )
    best = counts.sort_values("size", ascending=False, kind="stable").drop_duplicates("group")
    rows = np.full(size, -1)
    rows[best["group"]] = best["first"]
    return pd.Series(values.array.take(rows, allow_fill=True))


def _concatenation(values: Series, column: Column, codes: Array, size: int) -> Series:
    known = np.flatnonzero(values.notna())
    counts = np.bincount(codes[known], minlength=size)
    texts = as_strings(values).take(known[stable_order(codes[known])]).combine_chunks()
    lists = pa.LargeListArray.from_arrays(
        np.append(0, np.cumsum(counts)), texts, mask=pa.array(counts == 0)
    )
    return from_arrow(pc.binary_join(lists, pa.scalar("|", texts.type)))
