"""Operators that use models."""

from portwire.operators.learning.apply_model import ApplyModel

OPERATORS = (ApplyModel,)
