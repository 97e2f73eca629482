"""Whether the parts of a value from a file fit each other. The kernels trust their positions."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from portwire.ports.block import Block
from portwire.ports.documents import Documents
from portwire.ports.model import FittedStep, Model
from portwire.ports.pair_table import PairTable
from portwire.ports.performance import Confusion, Performance
from portwire.ports.schema import ColumnType
from portwire.ports.table import Array, Table
from portwire.ports.word_list import WordList

_PLAIN_FIELDS: dict[object, Any] = {"str": str, "int": int | float, "ColumnType": ColumnType}


def is_sound(value: Any) -> bool:
    """Its parts have been checked before it. One of a wrong type may also raise."""
    for field in fields(value) if is_dataclass(value) else ():
        if not isinstance(getattr(value, field.name), _PLAIN_FIELDS.get(field.type, object)):
            return False
    match value:
        case Block():
            return bool(value.matrix.shape[1] == len(value.columns))
        case Table():
            return all(block.matrix.shape[0] == len(value) for block in value.blocks) and all(
                (cells.dtype.kind == "O") == column.type.is_string
                for column, cells in value.cells().items()
            )
        case Documents():
            return (
                value.vocabulary.type in (pa.string(), pa.large_string())
                and len(value.offsets) == value.count * len(value.fields) + 1
                and _are_below(value.ids, len(value.vocabulary))
                and _are_below(value.offsets, len(value.ids) + 1)
                and bool((np.diff(value.offsets) >= 0).all())
            )
        case Confusion():
            return all(
                len(side) == len(value.counts) and _are_below(side, len(value.classes))
                for side in (value.true, value.predicted)
            )
        case PairTable():
            batches = map(value.selection.batch, range(len(value.sizes)))
            first, second = value.comparison.sides
            return value.page(0, 1).schema == value.schema and all(
                _are_below(pairs.first, len(first)) and _are_below(pairs.second, len(second))
                for pairs in batches
            )
        case FittedStep():
            return isinstance(value.fitted, dict) and all(isinstance(m, Model) for m in value.inner)
        case Model():
            return all(isinstance(step, FittedStep) for step in value.steps)
        case WordList() | Performance():
            return is_sound(value.as_table())
    return True


def _are_below(positions: Array, count: int) -> bool:
    return positions.dtype.kind in "iu" and bool(
        not len(positions) or 0 <= positions.min() <= positions.max() < count
    )
