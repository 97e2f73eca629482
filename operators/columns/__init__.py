"""Operators that name, order and make columns."""

from portwire.operators.columns.aggregate_columns import AggregateColumns
from portwire.operators.columns.convert_json import ConvertJson
from portwire.operators.columns.date_to_numerical import DateToNumerical
from portwire.operators.columns.extract_pattern import ExtractPattern
from portwire.operators.columns.generate_attributes import GenerateAttributes
from portwire.operators.columns.generate_id import GenerateId
from portwire.operators.columns.remove_useless import RemoveUseless
from portwire.operators.columns.rename import Rename
from portwire.operators.columns.reorder import Reorder
from portwire.operators.columns.split import Split
from portwire.operators.columns.weight_classes import WeightClasses

OPERATORS = (
    GenerateAttributes,
    Rename,
    Reorder,
    GenerateId,
    Split,
    ExtractPattern,
    AggregateColumns,
    DateToNumerical,
    RemoveUseless,
    WeightClasses,
    ConvertJson,
)
