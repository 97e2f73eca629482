"""Operators that find structure without a label: clusters and components."""

OPERATORS = ()
