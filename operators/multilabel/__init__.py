"""Learners that predict label sets."""

OPERATORS = ()
