"""Every kind of value that a wire can carry."""

from typing import TypeAlias

import pandas as pd

from portwire.ports.any_table import AnyTable
from portwire.ports.chart import Chart
from portwire.ports.collection import Collection
from portwire.ports.documents import Documents
from portwire.ports.model import Model
from portwire.ports.performance import Performance
from portwire.ports.port import PortType
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table
from portwire.ports.weights import Weights
from portwire.ports.word_list import WordList

Tabular: TypeAlias = AnyTable | Documents | WordList | Performance | Model | Weights | Collection
Value: TypeAlias = Tabular | Chart

_PORT_TYPES = {
    Documents: PortType.DOCUMENTS,
    WordList: PortType.WORD_LIST,
    Performance: PortType.PERFORMANCE,
    Chart: PortType.CHART,
    Model: PortType.MODEL,
    Weights: PortType.WEIGHTS,
    Collection: PortType.COLLECTION,
}


def port_type_of(value: Value) -> PortType:
    return _PORT_TYPES.get(type(value), PortType.TABLE)


def row_count(value: Value) -> int | None:
    """Its rows, documents or words, if that takes no scan."""
    if isinstance(value, AnyTable):
        return value.known_rows
    if isinstance(value, Documents):
        return value.count
    return len(value.words) if isinstance(value, WordList) else None


def as_table(value: Tabular) -> AnyTable:
    if isinstance(value, AnyTable):
        return value
    if isinstance(value, Documents):
        tokens = pd.array([" ".join(tokens) for tokens in value.tokens()], dtype="str")
        return Table.of({Column("tokens", ColumnType.TEXT): tokens})
    return value.as_table()
