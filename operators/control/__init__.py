"""Operators that steer a process."""

from portwire.operators.control.branch import Branch
from portwire.operators.control.extract_macro import ExtractMacro
from portwire.operators.control.loop import Loop
from portwire.operators.control.set_macro import SetMacro
from portwire.operators.control.subprocess import Subprocess

OPERATORS = (Subprocess, Loop, Branch, SetMacro, ExtractMacro)
