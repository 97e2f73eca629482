"""Which items each row holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import regex
from scipy.sparse import csr_array, hstack

from portwire.operators.contract import Notes
from portwire.operators.evaluation.classification import AFFIRMATIVE
from portwire.operators.matrices import one_hot
from portwire.operators.mining.fp_growth import DUMMIES, LISTS, SEPARATOR
from portwire.operators.patterns import between_matches, compiled
from portwire.operators.tables.conversion import convert
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.label_sets import LabelMatrix, label_matrix
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Series, Table

if TYPE_CHECKING:
    from portwire.operators.mining.fp_growth import FpGrowth

YES_OR_NO = {*AFFIRMATIVE, "false", "no", "n", "negative", "neg", "-1", "0"}


def baskets_of(table: Table, settings: FpGrowth, notes: Notes) -> LabelMatrix:
    columns = table.schema.regular
    if settings.input_format == LISTS:
        columns = [column for column in columns if column.type.is_string][:1]
    found = {c.name: _of_column(c, table.frame[c.name], settings) for c in columns}
    parts = [part for part in found.values() if part]
    if settings.input_format in ("automatic", DUMMIES):
        parts += [LabelMatrix(table.block_names(b), b.matrix > 0) for b in table.blocks]
    remedy = "Use Discretize on numbers and Process Documents on texts, or choose another format."
    if not parts:
        raise PortwireError(f"No column holds items. {remedy}", "input_format")
    if unused := [name for name, part in found.items() if not part]:
        notes.warn(f"Left out, as they hold no items: {quoted(unused)}. {remedy}", "input_format")
    # A no-break space keeps a name apart from a list of two.
    names = pd.Index(
        [name.replace(SEPARATOR, ",\u00a0") for part in parts for name in part.labels], dtype="str"
    )
    codes, distinct = names.where(names != "").factorize(sort=True)
    marks = hstack([part.marks for part in parts], format="csr") @ one_hot(codes, len(distinct))
    return LabelMatrix(pd.Index(distinct), csr_array(marks > 0))


def _of_column(column: Column, cells: Series, settings: FpGrowth) -> LabelMatrix | None:
    form = settings.input_format
    if column.type is ColumnType.LABEL_SET and form != DUMMIES:
        return label_matrix(cells, column.separator)
    if column.type.is_number and form in ("automatic", DUMMIES):
        return _single(column, cells.isin([1])) if cells.dropna().isin([0, 1]).all() else None
    if not column.type.is_string or (column.type is ColumnType.TEXT and form == "automatic"):
        return None
    coded = convert(cells, Column(column.name, ColumnType.NOMINAL)).cat
    values = coded.categories
    if form == DUMMIES or (form == "automatic" and values.str.lower().isin(YES_OR_NO).all()):
        yes = [value for value in values if value.lower() in AFFIRMATIVE]
        if form == DUMMIES:
            yes = [settings.positive_value] if settings.positive_value else yes or list(values[1:2])
        return _single(column, cells.isin(yes)) if len(values) <= 2 or form != DUMMIES else None
    marks = one_hot(coded.codes.to_numpy(), len(values))
    if form == LISTS:
        names, in_values = _split(values.tolist(), settings)
        return LabelMatrix(names, marks @ in_values)
    return LabelMatrix(f"{column.name} = " + values if form == "automatic" else values, marks)


def _single(column: Column, holds: Series) -> LabelMatrix:
    return LabelMatrix(
        pd.Index([column.name], dtype="str"), csr_array(holds.to_numpy(bool)[:, None])
    )


def _split(lists: list[str], settings: FpGrowth) -> tuple[pd.Index[str], csr_array[Any]]:
    written = settings.item_separators
    pattern = compiled(written if len(written) > 1 else regex.escape(written), "item_separators")
    items = [list(between_matches(pattern, text)) for text in lists]
    names = pd.Index([item for own in items for item in own], dtype="str")
    codes, distinct = (names.str.strip() if settings.trim_item_names else names).factorize()
    starts = np.cumsum([0, *map(len, items)])
    marks = csr_array((np.ones(len(codes)), codes, starts), (len(lists), len(distinct)))
    return pd.Index(distinct), marks
