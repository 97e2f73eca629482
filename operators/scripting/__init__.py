"""Operators that run the user's own code."""

from portwire.operators.scripting.execute_python import ExecutePython

OPERATORS = (ExecutePython,)
