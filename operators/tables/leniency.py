"""Leaving out the values that a new type cannot take."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from portwire.operators.tables.conversion import as_strings, convert, from_arrow
from portwire.operators.tables.dates import readable_dates
from portwire.operators.tables.numbers import spells_number
from portwire.operators.tables.spelling import without_blanks
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Series


def convert_or_miss(
    values: Series, column: Column, decimal: str = ".", date_format: str = ""
) -> Series:
    """As `convert`, but what spells no number or date is missing, as is a third class."""
    try:
        return convert(values, column, decimal, date_format)
    except PortwireError:
        cells = without_blanks(as_strings(values))
    if column.two_valued:
        values = values.where(pd.factorize(values)[0] < 2)
    elif column.type is not ColumnType.DATE_TIME:
        values = from_arrow(pc.if_else(spells_number(cells, decimal), cells, None))
    elif date_format:
        values = from_arrow(readable_dates(cells, date_format))
    return convert(values, column, decimal, date_format)


def without_fractions(values: Series, rounds: bool) -> Series:
    """Halves round upwards. Without rounding, fractions are cut off."""
    below = np.floor(values)
    return pd.Series(below + (values - below >= 0.5) if rounds else np.trunc(values))
