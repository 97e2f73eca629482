"""Operators that tell what unlabelled text is about."""

OPERATORS = ()
