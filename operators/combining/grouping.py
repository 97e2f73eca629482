"""Numbering the groups of equal rows, and summing up each group."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.combining.summaries import OF_NUMBERS, has_figure
from portwire.operators.tables.conversion import as_strings, from_arrow
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.sorting import sort_keys, stable_order
from portwire.ports.table import Array, Series, Table, for_columns

_PANDAS_NAMES = {
    "sum": "sum",
    "average": "mean",
    "median": "median",
    "standard_deviation": "std",
    "variance": "var",
    "product": "prod",
    "minimum": "min",
    "maximum": "max",
    "count_distinct": "nunique",
}
_SHARES = {
    "fractional_sum": ("sum", 1),
    "fractional_count": ("count", 1),
    "percentage_count": ("count", 100),
}


class Figure(NamedTuple):
    values: Series
    column: Column
    function: str
    percent: float
    only_distinct: bool = False
    skips_missing: bool = True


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
    others = for_columns(runner, len(keys[0])).map(_codes, keys, None)
    codes, size = next(others)
    for more, count in others:
        if size * count >= 2**62:
            codes, distinct = pd.factorize(codes)
            if (size := len(distinct)) == len(codes):  # no further key can part any rows
                break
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

    def add_empty_ones(self, runner: Runner) -> None:
        """So that each combination of the keys' values is a group."""
        each = [Groups(self.keys, [name], runner) for name in self.keys.schema.names]
        shape = [one.size for one in each]
        size = math.prod(shape)
        require_memory(32 * size * len(each), f"{size:,} combinations take", "Group by less.")
        if size:
            self.codes = np.ravel_multi_index([one.codes for one in each], shape)[self.codes]
            places = zip(each, np.unravel_index(np.arange(size), shape), strict=True)
            cells = [one.keys.take(rows).cells() for one, rows in places]
            self.keys, self.size = Table.of({c: own[c] for own in cells for c in own}), size


def aggregated(figure: Figure, codes: Array, size: int) -> Series:
    """One value for each of `size` groups."""
    values, column, function = figure.values, figure.column, figure.function
    if not has_figure(column, function):
        raise PortwireError(
            f"Wrong type: '{column.name}' is {column.type}, so it has no "
            f"{function.replace('_', ' ')}. Choose another function."
        )
    if function in _SHARES:
        parts = aggregated(figure._replace(function=_SHARES[function][0]), codes, size)
        return parts.astype("float64") / float(parts.sum() or np.nan) * _SHARES[function][1]
    if figure.only_distinct:
        is_first = ~pd.DataFrame({"group": codes, "value": values.array}).duplicated().to_numpy()
        values, codes = values[is_first].reset_index(drop=True), codes[is_first]
    if function in ("count", "count_including_missing"):
        skips = function == "count" and figure.skips_missing and values.hasnans
        counted = codes[values.notna().to_numpy()] if skips else codes
        return pd.Series(np.bincount(counted, minlength=size), dtype="Int64")
    if function == "concatenation":
        return _concatenation(values, codes, size)
    if function in ("mode", "least"):
        return _by_count(values, codes, size, is_rarest=function == "least")
    result = _reduced(figure._replace(values=values), codes, size)
    if figure.skips_missing or function == "count_distinct":
        return result
    return result.mask(np.bincount(codes[values.isna().to_numpy()], minlength=size) > 0)


def of_groups(figure: Figure, groups: Groups) -> Series:
    return aggregated(figure, groups.codes, groups.size)


def _reduced(figure: Figure, codes: Array, size: int) -> Series:
    values, function = figure.values, figure.function
    if figure.column.type is ColumnType.INTEGER and function in OF_NUMBERS:
        largest = max(abs(int(values.min())), abs(int(values.max()))) if values.count() else 0
        if function == "sum" and largest * len(values) >= 2**63:
            raise PortwireError(
                f"The sum of '{figure.column.name}' may be too large for integers. "
                "Make the column real first."
            )
        values = values if function == "sum" else values.astype("float64")
    if function == "percentile":
        return _percentile(values.to_numpy(), codes, size, figure.percent)
    if function == "log_product":
        with np.errstate(all="ignore"):
            known = values.notna().to_numpy()
            logarithms = np.log(values.to_numpy()[known])
        return pd.Series(np.bincount(codes[known], logarithms, size), dtype="float64")
    grouper: Any = pd.Categorical.from_codes(codes, pd.RangeIndex(size), validate=False)
    how = _PANDAS_NAMES.get(function, function)
    result = pd.Series(values.groupby(grouper, observed=False).agg(how).array, copy=False)
    return result.astype("Int64") if function == "count_distinct" else result


def _percentile(numbers: Array, codes: Array, size: int, percent: float) -> Series:
    known = ~np.isnan(numbers)
    numbers, codes = numbers[known], codes[known]
    ordered = np.append(numbers[np.lexsort([numbers, codes])], np.nan)
    counts = np.bincount(codes, minlength=size)
    places = np.clip(percent * (counts + 1) / 100, 1, np.maximum(counts, 1)) - 1
    starts = np.where(counts, np.cumsum(counts) - counts, len(numbers))
    low, high = (ordered[starts + side(places).astype(int)] for side in (np.floor, np.ceil))
    with np.errstate(invalid="ignore"):
        return pd.Series(np.where(low == high, low, low + places % 1 * (high - low)))


def _by_count(values: Series, codes: Array, size: int, is_rarest: bool) -> Series:
    """A tie goes to the value that comes first in the group."""
    which, distinct = values.array.factorize()
    known = np.flatnonzero(which >= 0)
    pairs, groups = pd.factorize(codes[known] * len(distinct) + which[known])[0], codes[known]
    counts = np.bincount(pairs)[pairs] * (-1 if is_rarest else 1)
    best = np.full(size, -len(values))
    np.maximum.at(best, groups, counts)
    winners, rows = known[counts == best[groups]], np.full(size, len(values))
    np.minimum.at(rows, codes[winners], winners)
    rows[rows == len(values)] = -1
    return pd.Series(values.array.take(rows, allow_fill=True))


def _concatenation(values: Series, codes: Array, size: int) -> Series:
    known = np.flatnonzero(values.notna())
    counts = np.bincount(codes[known], minlength=size)
    texts = as_strings(values).take(known[stable_order(codes[known])]).combine_chunks()
    lists = pa.LargeListArray.from_arrays(
        np.append(0, np.cumsum(counts)), texts, mask=pa.array(counts == 0)
    )
    return from_arrow(pc.binary_join(lists, pa.scalar("|", texts.type)))
