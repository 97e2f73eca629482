"""Operators that test a way of learning on rows that it has not seen."""

from portwire.operators.validation.cross_validation import CrossValidation
from portwire.operators.validation.optimize_parameters import OptimizeParameters
from portwire.operators.validation.split_validation import SplitValidation

OPERATORS = (CrossValidation, SplitValidation, OptimizeParameters)
