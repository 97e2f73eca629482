"""Operators that rank columns and words by how much they tell."""

OPERATORS = ()
