"""Operators that put tables together, or give one another shape."""

from portwire.operators.combining.aggregate import Aggregate
from portwire.operators.combining.append import Append
from portwire.operators.combining.de_pivot import DePivot
from portwire.operators.combining.join import Join
from portwire.operators.combining.merge import MergeAttributes
from portwire.operators.combining.pivot import Pivot
from portwire.operators.combining.transpose import Transpose

OPERATORS = (Append, Join, MergeAttributes, Aggregate, Pivot, DePivot, Transpose)
