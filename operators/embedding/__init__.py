"""Operators that turn documents into dense vectors, and map them."""

OPERATORS = ()
