"""Operators that bring data in."""

from portwire.operators.access.retrieve import Retrieve

OPERATORS = (Retrieve,)
