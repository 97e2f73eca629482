"""Operators that order and choose rows."""

from portwire.operators.rows.filter_range import FilterRange
from portwire.operators.rows.remove_duplicates import RemoveDuplicates
from portwire.operators.rows.sample import Sample
from portwire.operators.rows.shuffle import Shuffle
from portwire.operators.rows.smote import Smote
from portwire.operators.rows.sort import Sort
from portwire.operators.rows.split_data import SplitData

OPERATORS = (
    Sort,
    Sample,
    Shuffle,
    SplitData,
    FilterRange,
    RemoveDuplicates,
    Smote,
)
