"""Operators that name, order and make columns."""

from portwire.operators.columns.extract_pattern import ExtractPattern
from portwire.operators.columns.generate_attributes import GenerateAttributes
from portwire.operators.columns.generate_id import GenerateId
from portwire.operators.columns.rename import Rename
from portwire.operators.columns.reorder import Reorder
from portwire.operators.columns.split import Split

OPERATORS = (GenerateAttributes, Rename, Reorder, GenerateId, Split, ExtractPattern)
