"""The cases of every_operator.py: a module for each palette group, or for two that belong together.

A case is a peer, written as a plain function, under the process that does the same job.
"""

from importlib import import_module

import processes  # noqa: F401  (it puts the tests' ways of making things on the path)

from operator_cases.case import CASES

MODULES = (
    "access tables text exploring similarity embedding columns rows cleaning combining learning "
    "tagging clustering weighting mining evaluation control"
)


def all_cases():
    for module in MODULES.split():
        import_module(f"operator_cases.{module}")
    return CASES
