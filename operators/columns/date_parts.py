"""Counting the units of a date within a larger one."""

from typing import Any

import numpy as np
import pandas as pd

from portwire.ports.table import Array, Series

_MILLISECONDS = {"millisecond": 1, "second": 1000, "minute": 60_000, "hour": 3_600_000}
_MILLISECONDS |= {"day": 86_400_000, "week": 604_800_000}
_MONTHS = {"month": 1, "quarter": 3, "half year": 6, "year": 12}
_THURSDAY = 4
"""1 January 1970, in days after Sunday."""


def date_part(dates: Series, unit: str, within: str) -> Series:
    gaps = dates.isna().to_numpy()
    moments = np.where(gaps, np.datetime64(0, "us"), dates.to_numpy())
    return pd.Series(pd.arrays.IntegerArray(_counted(moments, unit, within), gaps.copy()))


def _counted(moments: Array, unit: str, within: str) -> Any:
    if unit in _MONTHS:
        months = _whole(moments, "M")
        months = months % _MONTHS[within] if within in _MONTHS else months
        return months // _MONTHS[unit] + (1970 if within == "era" else unit != "year")
    if within == "epoch":
        return _whole(moments, "ms") // _MILLISECONDS[unit]
    if unit not in ("day", "week"):
        return _whole(moments, "ms") % _MILLISECONDS[within] // _MILLISECONDS[unit]
    days = _whole(moments, "D")
    weekday = (days + _THURSDAY) % 7
    if within == "week":
        return weekday + 1
    if unit == "day":
        return days - _first_day(moments, within) + 1
    # The week that holds New Year's Day is week 1 from its Sunday on.
    saturday = days + 6 - weekday
    start = _first_day(saturday.astype("M8[D]") if within == "year" else moments, within)
    return (saturday - start) // 7 + 1


def _whole(moments: Array, code: str) -> Array:
    return moments.astype(f"M8[{code}]").astype(np.int64)


def _first_day(moments: Array, span: str) -> Array:
    return _whole(moments.astype("M8[Y]" if span == "year" else "M8[M]"), "D")
