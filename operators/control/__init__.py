"""Operators that steer a process."""

from portwire.operators.control.branch import Branch
from portwire.operators.control.execute_process import ExecuteProcess
from portwire.operators.control.extract_macro import ExtractMacro
from portwire.operators.control.log import Log
from portwire.operators.control.loop import Loop
from portwire.operators.control.remember import Recall, Remember
from portwire.operators.control.select_subprocess import SelectSubprocess
from portwire.operators.control.set_macro import SetMacro
from portwire.operators.control.subprocess import Subprocess

OPERATORS = (
    Subprocess,
    Loop,
    Branch,
    SelectSubprocess,
    SetMacro,
    ExtractMacro,
    Remember,
    Recall,
    Log,
    ExecuteProcess,
)
