"""Operators for label sets: several tags on each row."""

OPERATORS = ()
