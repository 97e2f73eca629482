"""Whether the parts of a value from a file fit each other. The kernels trust their positions."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from portwire.ports.block import Block
from portwire.ports.documents import Documents
from portwire.ports.model import FittedStep, Model
from portwire.ports.pair_table import Comparison, PairTable
from portwire.ports.performance import Confusion, Performance
from portwire.ports.schema import ColumnType
from portwire.ports.table import Array, Table
from portwire.ports.weights import Weights
from portwire.ports.word_list import WordList

_PLAIN_FIELDS: dict[object, Any] = {"str": str, "int": int | float, "ColumnType": ColumnType}


def is_sound(value: Any) -> bool:
    """Its parts have been checked before it. One of a wrong type may also raise."""
    for field in fields(value) if is_dataclass(value) else ():
        if not isinstance(getattr(value, field.name), _PLAIN_FIELDS.get(field.type, object)):
            return False
    match value:
        case Block():
            matrix = value.matrix
            return bool(
                matrix.shape[1] == len(value.columns)
                and matrix.dtype == np.float64
                and matrix.has_canonical_format
            )
        case Table():
            columns = value.schema.columns
            return (
                len(set(value.schema.names)) == len(columns)
                and all(block.matrix.shape[0] == len(value) for block in value.blocks)
                and all(_holds(value.array(column.name), column.type) for column in columns)
            )
        case Documents():
            return (
                value.vocabulary.type == pa.large_string()
                and len(value.offsets) == value.count * len(value.fields) + 1
                and _are_below(value.ids, len(value.vocabulary))
                and _are_edges(value.offsets, len(value.ids))
            )
        case Confusion():
            return all(
                len(side) == len(value.counts) and _are_below(side, len(value.classes))
                for side in (value.true, value.predicted)
            )
        case PairTable():
            batches = map(value.selection.batch, range(len(value.sizes)))
            first, second = value.comparison.sides
            sides = {"first": len(first), "second": len(second)}
            return (
                all(len(own.values) == sides[own.side] for own in value.layout.carried.values())
                and all(
                    len(pairs.first) == len(pairs.second) == len(pairs.scores)
                    and _are_below(pairs.first, len(first))
                    and _are_below(pairs.second, len(second))
                    for pairs in batches
                )
                and value.page(0, 1).schema == value.schema
            )
        case Comparison():
            rows = [len(side) for side in value.sides]
            return all(
                [len(side) for side in part.comparison.sides] == rows
                and all(own is None or own.shape == (rows[0],) for own in (part.weights, part.sums))
                for part in value.parts
            )
        case FittedStep():
            return isinstance(value.fitted, dict) and all(isinstance(m, Model) for m in value.inner)
        case Model():
            return all(isinstance(step, FittedStep) for step in value.steps)
        case WordList():
            tokens = value.words if value.tokens is None else value.tokens
            return len(tokens) == len(value.words) and is_sound(value.as_table())
        case Performance() | Weights():
            return is_sound(value.as_table())
        case _ if hasattr(value, "indptr"):  # scipy's own check passes any matrix without values
            width = value.shape[1]
            return _are_edges(value.indptr, len(value.data)) and _are_below(value.indices, width)
    return True


def _holds(cells: Any, column_type: ColumnType) -> bool:
    if column_type.is_string:
        return bool(cells.dtype == ("category" if column_type is ColumnType.NOMINAL else "str"))
    return cells.dtype.kind in ("if" if column_type.is_number else "M")


def _are_edges(offsets: Array, count: int) -> bool:
    return _are_below(offsets, count + 1) and bool((offsets[:-1] <= offsets[1:]).all())


def _are_below(positions: Array, count: int) -> bool:
    if positions.ndim != 1 or positions.dtype.kind not in "iu":
        return False
    return bool(not len(positions) or 0 <= positions.min() <= positions.max() < count)
