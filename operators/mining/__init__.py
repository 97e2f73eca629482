"""Operators that find rules, correlations and outliers."""

OPERATORS = ()
