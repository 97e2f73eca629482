"""Writing numbers by a pattern such as #,##0.00."""

import math
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from portwire.ports.errors import PortwireError
from portwire.ports.table import Series

_PATTERN = re.compile(r"([^#0,.;]*)([#,]*[0,]*)(?:\.(0*)(#*))?([^#0,.;]*)")


def written_numbers(values: Series, pattern: str) -> Series:
    codes, distinct = values.factorize()
    texts = pd.Series(distinct).astype(object).map(_writer(pattern)).astype("str").array
    return pd.Series(texts.take(codes, allow_fill=True))


def _writer(pattern: str) -> Callable[[Any], str]:
    """0 is a digit, # one that is left out if it is zero. Halves round to even."""
    match = _PATTERN.fullmatch(pattern)
    if not match or not re.search("[#0]", pattern) or len(pattern) > 100:
        raise PortwireError(
            f"'{pattern[:80]}' is no number format. Write one like 0.00, #,##0 or 0.#%.",
            "number_format",
        )
    prefix, whole, sure, optional, suffix = match.groups("")
    factor, places = 100 if "%" in pattern else 1, len(sure + optional)

    def written(number: float) -> str:
        if math.isinf(number):
            return "-" * (number < 0) + "∞"
        scaled = abs(number) * factor
        spelled = f"{scaled}.{'0' * places}" if isinstance(scaled, int) else f"{scaled:.{places}f}"
        before, _, after = spelled.partition(".")
        after = after.rstrip("0").ljust(len(sure), "0")
        before = before.lstrip("0").zfill(max(whole.count("0"), not sure))
        if "," in whole:
            before = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", before)
        return "-" * (number < 0) + prefix + before + "." * bool(after) + after + suffix

    return written
