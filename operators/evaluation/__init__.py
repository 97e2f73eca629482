"""Operators that measure how good a result is."""

from portwire.operators.evaluation.performance import ClassificationPerformance

OPERATORS = (ClassificationPerformance,)
