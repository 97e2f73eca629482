"""Operators that choose, retype and filter the columns and rows of a table."""

from portwire.operators.tables.change_type import ChangeType
from portwire.operators.tables.filter_examples import FilterExamples
from portwire.operators.tables.select_attributes import SelectAttributes
from portwire.operators.tables.set_role import SetRole

OPERATORS = (SelectAttributes, SetRole, ChangeType, FilterExamples)
