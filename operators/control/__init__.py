"""Operators that steer a process."""

from portwire.operators.control.set_macro import SetMacro
from portwire.operators.control.subprocess import Subprocess

OPERATORS = (Subprocess, SetMacro)
